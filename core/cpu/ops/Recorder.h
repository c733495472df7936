// The part of CPU tracing that is the same for every instruction set and element type.
//
// The tracing operations do their real work on real memory, and then report it here. The recorder
// finds which buffer each pointer is in, extends the lineage, and makes the step. It holds a step
// back until the next one begins, so that the observer sees the result in its named register.
#pragma once

#include "cpu/ops/VectorPool.h"
#include "steps/Program.h"

#include <source_location>

namespace convscope {

using Site = std::source_location;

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

class Recorder final : public Unit {
public:
    using Vector = VectorPool::Vector;
    using Kernel = std::function<void(Recorder&)>;
    using TagOf = std::function<Tag(Lineage&, int lane)>;

    Recorder(const ProgramInfo& info, Kernel kernel);

    /// A global one.
    void addBuffer(Buffer buffer, const Block& block);
    /// At full speed, `units` units have a phase done once between them.
    void share(std::string_view phase, Index units) { m_shared.push_back({phase, units}); }

    void run(Lineage& lineage, const StepObserver& observe, Index detailFrom) override;
    std::unique_ptr<Unit> checkpoint() const override;
    const std::vector<Buffer>& buffers() const override { return m_buffers; }
    std::vector<Cell> cells(int buffer) const override;
    std::vector<Variable> variables(int lane) const override;

    std::byte* addScratch(const ScratchShape& shape, DType type, size_t elementBytes);
    /// Scratch for pointers, which the kernel fills even while it passes over steps.
    std::byte* addTable(const ScratchShape& shape, size_t entryBytes);
    /// The buffer that shows `count` registers under one name.
    int registers(std::string_view name, int count);
    void assign(int buffer, int index, const Vector& value);
    VectorPool& vectors() { return m_vectors; }

    /// The kernel is on its way to the checkpoint that it resumes from, and does no work.
    bool isPassingOver() const { return m_stepsToPass > 0; }
    /// An operation that makes a step calls this first. False if it is to be passed over.
    bool takesStep()
    {
        endStep();
        m_pending = true;
        return !isPassingOver();
    }

    void enterScope(std::string_view name, std::initializer_list<Watch> watches, const Site& site)
    {
        endStep();
        ++m_depth;
        m_pending = !name.empty();
        if (!isPassingOver())
            addScope(name, watches, site);
    }
    void leaveScope() { --m_depth; }

    /// These set the tags of values that the operation has already worked out. Of several parts,
    /// each lane's lie in consecutive elements.
    void load(Pointer from, const Spread& spread, VectorCells& value, const Site& site);
    void compute(std::string_view name, int multiplies, VectorCells& value, const Site& site,
                 const TagOf& tagOf);
    /// Adds the product of each part of `a` and `b` to `sum`, in the lanes of `mask`.
    void multiplyAdd(std::string_view name, const VectorCells& a, const VectorCells& b,
                     const VectorCells& sum, std::uint64_t mask, VectorCells& value,
                     const Site& site);

    void store(Pointer to, const Spread& spread, const VectorCells& value, const Site& site);
    void storePointer(const void* slot, Pointer target, const Site& site);

private:
    struct Contents {
        std::vector<std::byte> bytes;
        std::vector<Cell> cells;
    };

    struct Memory {
        Block block;
        int elementBits = 8;
        std::vector<Cell> cells;
        bool holdsPointers = false;
        /// Checkpoints share it until the memory changes.
        mutable std::shared_ptr<const Contents> saved;
    };

    struct Scope {
        std::string_view name;
        /// Its watches in `m_watches` end here.
        size_t watchesEnd = 0;
        std::string_view phase;
        int sharedBy = 1;
    };

    struct Saved {
        Index steps = 0;
        std::vector<Scope> scopes;
        std::vector<Watch> watches;
        std::vector<VectorPool::Held> vectors;
        std::vector<std::shared_ptr<const Contents>> contents;
    };

    struct Place {
        int buffer;
        Index address;
        /// How many of the buffer's cells one element of the pointer's type covers.
        Index width;
    };

    void endStep()
    {
        if (!std::exchange(m_pending, false))
            return;
        if (!isPassingOver())
            report();
        else if (--m_stepsToPass == 0)
            resume();
    }
    void report();
    std::shared_ptr<const Saved> save() const;
    void resume();

    void addScope(std::string_view name, std::initializer_list<Watch> watches, const Site& site);
    Place locate(Pointer pointer) const;
    int fileOf(const Site& site);
    void begin(StepKind kind, std::string_view name, std::uint64_t mask, const Site& site);
    bool wantsAccesses() const { return m_lineage->cursor().step >= m_detailFrom; }
    void listResults(const VectorCells& value);

    const ProgramInfo& m_info;
    int m_lanes;
    Kernel m_kernel;
    std::vector<Buffer> m_buffers;
    std::vector<Memory> m_memory;
    VectorPool m_vectors;
    std::vector<Named<Index>> m_shared;
    std::vector<std::pair<const char*, int>> m_files;
    /// Those of the step in hand. The kernel may since have left all but `m_depth` of them.
    std::vector<Scope> m_scopes;
    std::vector<Watch> m_watches;
    size_t m_depth = 0;
    Step m_step;
    bool m_pending = false;
    Lineage* m_lineage = nullptr;
    const StepObserver* m_observe = nullptr;
    Index m_detailFrom = 0;

    std::shared_ptr<const Saved> m_resumed;
    Index m_stepsToPass = 0;
    mutable Index m_savedAt = 0;
};

} // namespace convscope
