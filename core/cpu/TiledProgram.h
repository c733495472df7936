#pragma once

#include "cpu/CpuProgram.h"
#include "cpu/Tiling.h"

namespace convscope {

/// A path whose units are those of a Tiling, and whose packing is the phase "pack".
class TiledProgram : public CpuProgram {
public:
    std::string unitName(Index /*stage*/, Index unit) const final
    {
        return m_tiling.unitName(unit);
    }
    Index writerOf(Index output) const final { return m_tiling.unitOf(output); }

protected:
    /// The plan's grid is the tiling's.
    TiledProgram(const Case& data, const Tiling& tiling, const Plan& plan, const Variant& variant);

    /// Runs tasks at full speed, with scratch for `filters` filters.
    virtual void runTasks(const Operands& operands, std::span<const Tiling::Place> tasks,
                          Index filters) const = 0;
    virtual void traceUnit(Recorder& recorder, const Operands& operands,
                           const Tiling::Place& unit) const = 0;

private:
    void runAll(const Operands& operands) const final;
    void trace(Recorder& recorder, const Operands& operands, Index unit) const final;

    Tiling m_tiling;
};

} // namespace convscope
