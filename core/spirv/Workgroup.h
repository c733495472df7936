// One workgroup in the interpreter. Its subgroups take turns, each running until the next barrier.
// All its state is a value, so a checkpoint is a copy.
#pragma once

#include "spirv/Subgroup.h"

namespace convscope::spirv {

/// What the code runs on.
struct Bindings {
    const Code* code = nullptr;
    /// One for each of Code::storage, then one for each of Code::shared.
    std::vector<Buffer> buffers;
    std::vector<Tensor> storage;
    std::vector<std::vector<std::byte>> uniforms;
    std::array<Index, 3> groupCount{};
};

struct SharedMemory {
    std::vector<Bits> bits;
    std::vector<Cell> cells; // only while tracing
};

class Workgroup final : public Unit {
public:
    /// A traced group keeps its stores to itself; any other writes to the bound tensors.
    Workgroup(const Bindings& bindings, Index index, bool tracing);

    void runUntraced();
    void run(Lineage& lineage, const StepObserver& observe, Index detailFrom) override;
    std::unique_ptr<Unit> checkpoint() const override { return std::make_unique<Workgroup>(*this); }
    const std::vector<Buffer>& buffers() const override { return m_bindings->buffers; }
    std::vector<Cell> cells(int buffer) const override;
    std::vector<Variable> variables(int lane) const override;

    const Bindings& bindings() const { return *m_bindings; }
    const Code& code() const { return *m_bindings->code; }
    Lineage& lineage() { return *m_lineage; }
    bool wantsAccesses() const { return m_lineage->cursor().step >= m_detailFrom; }
    SharedMemory& shared(Index variable) { return m_shared[size_t(variable)]; }
    /// A traced group's stores, by buffer and address.
    std::map<std::pair<int, Index>, std::pair<Bits, Tag>>& stored() { return m_stored; }

    /// Starts the step that the observer sees when the operation is done.
    Step& beginStep(StepKind kind, const Subgroup& subgroup, const Operation& operation);
    /// Ends the running subgroup's turn at a barrier, or for good.
    void endTurn(const Operation* barrier);

private:
    void setBuiltIns(Subgroup& subgroup, Index index) const;
    void execute(const StepObserver* observe);

    const Bindings* m_bindings;
    std::vector<Subgroup> m_subgroups;
    std::vector<SharedMemory> m_shared;
    std::map<std::pair<int, Index>, std::pair<Bits, Tag>> m_stored;
    size_t m_turn = 0;
    const Operation* m_barrier = nullptr; // where the first subgroup's turn ended

    Lineage* m_lineage = nullptr;
    Index m_detailFrom = 0;
    Step m_step;
    size_t m_stepFrame = 0;
    bool m_stepped = false;
};

/// Gives an element-wise operation's results their tags, and makes it a step if it touched data.
void traceElementwise(Subgroup& subgroup, const Operation& operation);

} // namespace convscope::spirv
