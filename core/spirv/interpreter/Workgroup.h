// One workgroup in the interpreter. Its subgroups take turns, each running until the next barrier.
// All its state is a value, so a checkpoint is a copy.
#pragma once

#include "spirv/interpreter/Subgroup.h"

#include <mutex>

namespace convscope::spirv {

/// What one pass runs on.
struct Bindings {
    const Code* code = nullptr;
    /// One for each of `globals`, then one for each of Code::shared.
    std::vector<Buffer> buffers;
    /// The same in every pass.
    std::vector<Tensor> globals;
    std::array<Index, 3> groupCount{};
    /// How often control may go backwards in one subgroup before the loop counts as endless.
    Index mostIterations = 0;
    /// If it is set, it is called before cells of an earlier pass's buffer are read, to fill them.
    std::function<void(int buffer, std::span<const Index> addresses)> await;
    std::shared_ptr<std::mutex> atomics = std::make_shared<std::mutex>();
};

struct SharedMemory {
    std::vector<Bits> bits;
    std::vector<Cell> cells; // only while tracing
};

class Workgroup final : public Unit {
public:
    /// A traced group keeps its stores to itself; any other writes to the bound tensors.
    Workgroup(const Bindings& bindings, Index index, std::optional<Tracing> tracing);

    /// Returns false if the group could not finish.
    bool runUntraced();
    void run(Lineage& lineage, const StepObserver& observe, Index detailFrom) override;
    std::unique_ptr<Unit> checkpoint() const override { return std::make_unique<Workgroup>(*this); }
    const std::vector<Buffer>& buffers() const override { return m_bindings->buffers; }
    std::vector<Cell> cells(int buffer) const override;
    std::vector<Variable> variables(int lane) const override;

    const Bindings& bindings() const { return *m_bindings; }
    const Code& code() const { return *m_bindings->code; }
    Lineage& lineage() { return *m_lineage; }
    Fields fields(int width, int invocation) { return {*m_lineage, buffers(), width, invocation}; }
    bool wantsAccesses() const { return m_lineage->cursor().step >= m_detailFrom; }
    SharedMemory& shared(Index variable) { return m_shared[size_t(variable)]; }
    /// A traced group's stores to the buffers that it also reads, by buffer and address.
    std::map<std::pair<int, Index>, Fields::Word>& stored() { return m_stored; }

    /// Starts the step that the observer sees when the operation is done.
    Step& beginStep(StepKind kind, const Subgroup& subgroup, const Operation& operation);
    /// Ends the running subgroup's turn at a barrier, or for good.
    void endTurn(const Operation* barrier);
    /// `branch` has gone backwards, for its subgroup's `count`th time. Too many times end the
    /// group.
    void noteIteration(const Operation& branch, Index count, int lane);

private:
    void setBuiltIns(Subgroup& subgroup, Index index) const;
    void execute(const StepObserver* observe);
    /// Ends the group with a step that names `lanes`.
    void halt(StepKind why, const Operation& operation, std::initializer_list<int> lanes);

    const Bindings* m_bindings;
    std::vector<Subgroup> m_subgroups;
    std::vector<SharedMemory> m_shared;
    std::map<std::pair<int, Index>, Fields::Word> m_stored;
    size_t m_turn = 0;
    const Operation* m_barrier = nullptr; // where the first subgroup's turn ended

    Lineage* m_lineage = nullptr;
    Index m_detailFrom = 0;
    Step m_step;
    size_t m_stepFrame = 0;
    const Operation* m_stepOperation = nullptr;
    bool m_stepped = false;
    bool m_halted = false;
    const Operation* m_outermostLoop = nullptr;
};

/// Gives an element-wise operation's results their tags, and makes it a step if it touched data.
void traceElementwise(Subgroup& subgroup, const Operation& operation);
/// Makes an operation a step if any of its results, which have their tags, is not plain.
void traceResults(Subgroup& subgroup, const Operation& operation);
/// Tags `lanes` of a result as read from nowhere, and makes that a step, if there are any.
void traceUnset(Subgroup& subgroup, const Operation& operation, Row row, LaneMask lanes);
/// The tag of a result, of whose operands at least one is not plain.
Tag derive(Lineage& lineage, Derivation derivation, const std::array<Cell, 3>& cells, int lane);

/// Whether the interpreter gives it a value.
bool isKnown(spv::BuiltIn builtIn);

} // namespace convscope::spirv
