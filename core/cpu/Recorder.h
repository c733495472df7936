// The part of CPU tracing that is the same for every instruction set and element type.
//
// The tracing operations do their real work on real memory, and then report it here. The recorder
// finds which buffer each pointer is in, extends the lineage, and makes the step. It holds a step
// back until the next one begins, so that the observer sees the result in its named register.
#pragma once

#include "steps/Program.h"

#include <source_location>

namespace convscope {

using Site = std::source_location;

inline constexpr int MostLanes = 16;

/// One vector's values and tags.
struct LaneCells {
    int count = 0;
    std::array<Cell, MostLanes> cells{};
};

/// Which lanes touch memory, and how many elements from a base pointer each does.
struct Spread {
    std::uint64_t mask = 0;
    std::array<Index, MostLanes> offsets{};
};

inline Spread evenlySpaced(Index lanes, Index step)
{
    Spread spread{.mask = firstLanes(int(lanes))};
    for (Index lane = 0; lane < lanes; ++lane)
        spread.offsets[lane] = lane * step;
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
    Role role;
    Index size;
    Index columns;
};

class Recorder final : public Unit {
public:
    using Kernel = std::function<void(Recorder&)>;

    Recorder(int lanes, Kernel kernel);

    void addTensor(std::string_view name, Role role, const Tensor& tensor);

    void run(Lineage& lineage, const StepObserver& observe, Index detailFrom) override;
    const std::vector<Buffer>& buffers() const override { return m_buffers; }
    std::vector<Cell> cells(int buffer) const override;
    std::vector<Variable> variables(int lane) const override;

    void* addScratch(const ScratchShape& shape, DType type, size_t elementBytes);
    /// The buffer that shows `count` registers under one name.
    int registers(std::string_view name, int count);
    void assign(int buffer, int index, const LaneCells& value);

    void enterScope(std::string_view name, std::initializer_list<Watch> watches, const Site& site);
    void leaveScope() { --m_depth; }

    /// These set the tags of `value`, whose values the operation has already filled in.
    void load(const void* base, const Spread& spread, LaneCells& value, const Site& site);
    void compute(std::string_view name, std::uint64_t mask, LaneCells& value, const Site& site,
                 const std::function<Tag(Lineage&, int lane)>& tagOf);
    void store(const void* base, const Spread& spread, const LaneCells& value, const Site& site);
    void storePointer(const void* slot, const void* target, const Site& site);

private:
    struct Memory {
        std::shared_ptr<const void> start;
        size_t bytes = 0;
        size_t elementBytes = 1;
        std::vector<Cell> cells;
    };
    struct Scope {
        std::string_view name;
        std::vector<Watch> watches;
    };
    struct Place {
        int buffer;
        Index address;
    };

    Place locate(const void* pointer) const;
    void flush();
    void begin(StepKind kind, std::string_view name, std::uint64_t mask, const Site& site);

    int m_lanes;
    Kernel m_kernel;
    std::vector<Buffer> m_buffers;
    std::vector<Memory> m_memory;
    std::vector<Scope> m_scopes;
    size_t m_depth = 0;
    Step m_step;
    bool m_pending = false;
    Lineage* m_lineage = nullptr;
    const StepObserver* m_observe = nullptr;
};

} // namespace convscope
