#pragma once

#include "cpu/Variant.h"
#include "cpu/ops/Recorder.h"
#include "cpu/ops/Requantize.h"

namespace convscope {

/// A case as a kernel sees it. What the problem lacks is null.
struct Operands {
    const Problem& problem;
    Pointer input;
    Pointer weights;
    Pointer bias;
    Pointer output;
    /// For integers: one for each filter, and a vector's worth of zeros after those.
    Pointer weightsZeroPoints;
    Pointer weightSums;
    Pointer multipliers;
    Pointer exponents;
    OutputRange range;
};

/// How a path keeps a case in memory, and cuts it into units.
struct Plan {
    /// Files of core/cpu/kernels, the main one first.
    std::vector<std::string_view> files;
    std::string_view unitNoun;
    int lanes = 1;
    Shape grid;
    /// The operands are converted to this beforehand. By default each keeps its own type.
    std::optional<DType> operandType;
    /// Each is row-major unless it is set.
    std::optional<Layout> input;
    std::optional<Layout> weights;
    std::optional<Layout> bias;
    std::optional<Layout> output;
    /// How many elements beyond the input a faulty kernel may read.
    Index inputMargin = 0;
};

/// Makes the program whose lanes suit the problem's sum: int32, f64 or f32.
template <template <class> class ProgramOf, class... Rest>
std::unique_ptr<Program> makeForLanes(const Case& data, const Rest&... rest)
{
    if (data.problem.isInteger())
        return std::make_unique<ProgramOf<std::int32_t>>(data, rest...);
    if (data.problem.types.accumulator == DType::F64)
        return std::make_unique<ProgramOf<double>>(data, rest...);
    return std::make_unique<ProgramOf<float>>(data, rest...);
}

/// What every CPU path shares: its operands in the kernel's own layout, timing, and setting up a
/// recorder. A subclass calls one kernel template from both `runAll` and `trace`.
class CpuProgram : public Program {
public:
    const ProgramInfo& info() const final { return m_info; }
    Execution run() const final;
    std::unique_ptr<Unit> startUnit(Index stage, Index unit, Tracing tracing) const final;

protected:
    CpuProgram(const Case& data, const Plan& plan, const Variant& variant);

    const Problem& problem() const { return m_problem; }
    const Shape& grid() const { return m_info.stages[0].grid; }

    virtual void runAll(const Operands& operands) const = 0;
    virtual void trace(Recorder& recorder, const Operands& operands, Index unit) const = 0;

private:
    struct Held {
        Buffer buffer;
        Block block;
    };

    Pointer hold(std::string_view name, Role role, const Tensor& tensor, Index margin = 0);
    void holdIntegerConstants(const Case& data);
    size_t outputBytes() const;

    Problem m_problem;
    ProgramInfo m_info;
    Operands m_operands{m_problem};
    std::vector<Held> m_held;
    Buffer m_output;
};

} // namespace convscope
