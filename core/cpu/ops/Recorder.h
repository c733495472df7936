// The part of CPU tracing that is the same for every instruction set and element type.
//
// The tracing operations do their real work on real memory, and then report it here. The recorder
// finds which buffer each pointer is in, extends the lineage, and makes the step. It holds a step
// back until the next one begins, so that the observer sees the result in its named register.
#pragma once

#include "cpu/ops/Block.h"
#include "steps/Program.h"

#include <source_location>

namespace convscope {

using Site = std::source_location;

/// One vector's values and tags.
struct LaneCells {
    int count = 0;
    std::array<Cell, MostLanes> cells{};
};

/// Which lanes touch memory, and how many elements from a base pointer each does.
struct Spread {
    std::uint64_t mask = 0;
    std::array<Index, MostLanes> offsets{};

    bool has(Index lane) const { return (mask >> lane & 1) != 0; }
    void add(Index lane, Index offset)
    {
        mask |= std::uint64_t{1} << lane;
        offsets[size_t(lane)] = offset;
    }
};

inline Spread evenlySpaced(Index lanes, Index step)
{
    Spread spread;
    for (Index lane = 0; lane < lanes; ++lane)
        spread.add(lane, lane * step);
    return spread;
}

/// A kernel's integer variable, as a scope shows it.
struct Watch {
    std::string_view name;
    Index value;
};

/// How a kernel's scratch buffer is named and drawn.
struct ScratchShape {
    std::string_view name;
    Index size;
    Index columns;
    Role role = Role::Scratch;
};

/// A vector of four bytes to a lane is a LaneCells for each byte.
using Quads = std::array<LaneCells, 4>;

class Recorder final : public Unit {
public:
    using Kernel = std::function<void(Recorder&)>;
    using TagOf = std::function<Tag(Lineage&, int lane)>;

    Recorder(const ProgramInfo& info, Kernel kernel);

    void addBuffer(Buffer buffer, const Block& block);
    /// At full speed, `units` units have a phase done once between them.
    void share(std::string_view phase, Index units) { m_shared.push_back({phase, units}); }

    void run(Lineage& lineage, const StepObserver& observe, Index detailFrom) override;
    const std::vector<Buffer>& buffers() const override { return m_buffers; }
    std::vector<Cell> cells(int buffer) const override;
    std::vector<Variable> variables(int lane) const override;

    std::byte* addScratch(const ScratchShape& shape, DType type, size_t elementBytes);
    /// The buffer that shows `count` registers under one name.
    int registers(std::string_view name, int count);
    void assign(int buffer, int index, const LaneCells& value);

    void enterScope(std::string_view name, std::initializer_list<Watch> watches, const Site& site);
    void leaveScope() { --m_depth; }

    /// These set the tags of values that the operation has already worked out. Of several
    /// values, each lane's lie in consecutive elements.
    void load(Pointer from, const Spread& spread, std::span<LaneCells> values, const Site& site);
    void compute(std::string_view name, std::uint64_t mask, int multiplies, LaneCells& value,
                 const Site& site, const TagOf& tagOf);

    void store(Pointer to, const Spread& spread, std::span<const LaneCells> values,
               const Site& site);
    void storePointer(const void* slot, Pointer target, const Site& site);

private:
    struct Memory {
        Block block;
        int elementBits = 8;
        std::vector<Cell> cells;
    };

    struct Scope {
        std::string_view name;
        std::vector<Watch> watches;
    };

    struct Place {
        int buffer;
        Index address;
        /// How many of the buffer's cells one element of the pointer's type covers.
        Index width;
    };

    Place locate(Pointer pointer) const;
    Tag tagAt(const Place& place, Index address, int lane);
    int fileOf(const Site& site);
    void flush();
    void begin(StepKind kind, std::string_view name, std::uint64_t mask, const Site& site);

    const ProgramInfo& m_info;
    int m_lanes;
    Kernel m_kernel;
    std::vector<Buffer> m_buffers;
    std::vector<Memory> m_memory;
    std::vector<Named<Index>> m_shared;
    std::vector<std::pair<const char*, int>> m_files;
    std::vector<Scope> m_scopes;
    size_t m_depth = 0;
    Step m_step;
    bool m_pending = false;
    Lineage* m_lineage = nullptr;
    const StepObserver* m_observe = nullptr;
};

} // namespace convscope
