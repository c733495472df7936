// Atomics, on shared variables, buffers and images. Lanes take their turns from the lowest up.
#include "spirv/interpreter/Cells.h"
#include "spirv/interpreter/Combiner.h"
#include "spirv/interpreter/Memory.h"

namespace convscope::spirv {
namespace {

using spv::Op;

/// With no combiner it exchanges, if there is no second operand or the cell equals it.
template <class Cells>
void runAtomic(Subgroup& subgroup, const Operation& operation)
{
    const Cells cells(subgroup, operation);
    const Scalar type = operation.components[0].type;
    Step* const step =
        subgroup.isTracing() && cells.lanes() != 0 ? &cells.beginStep(StepKind::Store) : nullptr;
    // Groups that are not traced run side by side, on the same buffers.
    std::unique_lock lock(*subgroup.group->bindings().atomics, std::defer_lock);
    if (!step && operation.region.kind != Region::Shared)
        lock.lock();
    forLanes(cells.lanes(), [&](int lane) {
        const Index offset = offsetOf(subgroup, operation, 0, lane);
        const Fields::Word old =
            step ? cells.load(offset, type, lane, nullptr) : Fields::Word{cells.read(offset, type)};
        Fields::Word now = subgroup.word(operation.operands[0][0], lane);
        if (operation.combiner)
            now = operation.combiner->combine(subgroup, lane, type, old, now);
        subgroup.set(operation.result[0], lane, old);
        // Swapping a constant for itself is how GLSL reads atomically.
        if (!operation.operands[1].empty()
            && (subgroup.bits(operation.operands[1][0])[lane] != old.bits
                || operation.operands[0] == operation.operands[1]))
            return;
        if (!step)
            return cells.write(offset, type, now.bits);
        // A swap that guessed the cell's value rightly still builds on what other groups left.
        if (!operation.combiner && subgroup.hasLineage()
            && subgroup.group->lineage()[old.tag].kind == NodeKind::Opaque)
            now.tag = subgroup.group->lineage().sum(
                {0, old.tag}, {valueOf(now.bits, type), now.tag}, subgroup.firstLane() + lane);
        cells.store(offset, type, now, lane, *step);
        if (operation.combiner && old.tag == UnwrittenTag && !step->accesses.empty())
            step->accesses.back().tag = UnwrittenTag;
    });
}

/// A loop around a compare-and-swap starts from a plain load, which it checks, so that is no race.
void excuseEarlierLoad(Decoder& decoder, const Region& region)
{
    std::vector<Operation>& operations = decoder.code().operations;
    const auto last =
        std::find_if(operations.rbegin(), operations.rend(), [&](const Operation& each) {
            return each.region.kind == region.kind && each.region.first == region.first;
        });
    for (auto each = last; each != operations.rend() && each->result == last->result; ++each)
        each->atomic = each->atomic || (each->frame == decoder.call().frame && !each->stores);
}

Rows decodeChange(Decoder& decoder, const Instruction& instruction, const Combiner* combiner)
{
    const auto& operands = instruction.operands;
    const Address address = decoder.address(operands[0]);
    const bool compares = instruction.op == Op::OpAtomicCompareExchange;
    Operation model{.result = decoder.allocate(1),
                    .combiner = combiner,
                    .components = componentsAt(decoder, address),
                    .atomic = true};
    model.operands[0] =
        operands.size() == 3 ? decoder.constant(1) : decoder.rows(operands[compares ? 4 : 3]);
    if (compares) {
        model.operands[1] = decoder.rows(operands[5]);
        excuseEarlierLoad(decoder, address.region);
    }
    emitAccess(decoder, address, {runAtomic<SharedCells>, runAtomic<GlobalCells>}, model, true);
    if (!compares && address.region.kind == Region::Placed && decoder.code().setting.groups > 1)
        decoder.forbid(
            instruction.result,
            fmt::format(
                "using the result of {} on a buffer, since workgroups are stepped one at a time",
                opcodeName(instruction.op)));
    return model.result;
}

Rows decodeExchange(Decoder& decoder, const Instruction& instruction)
{
    return decodeChange(decoder, instruction, nullptr);
}

Rows decodeAtomicLoad(Decoder& decoder, const Instruction& instruction)
{
    const Address address = decoder.address(instruction.operands[0]);
    return emitLoad(decoder, address, componentsAt(decoder, address), true);
}

Rows decodeAtomicStore(Decoder& decoder, const Instruction& instruction)
{
    const Address address = decoder.address(instruction.operands[0]);
    emitStore(decoder, address, componentsAt(decoder, address),
              decoder.rows(instruction.operands[3]), true);
    return {};
}

} // namespace

void addAtomics(Opcodes& table)
{
    table.insert({{Op::OpAtomicLoad, decodeAtomicLoad},
                  {Op::OpAtomicStore, decodeAtomicStore},
                  {Op::OpAtomicExchange, decodeExchange},
                  {Op::OpAtomicCompareExchange, decodeExchange}});
    for (const Combiner& combiner : combiners()) {
        if (combiner.atomic != Op::OpNop) {
            table[combiner.atomic] = [&combiner](Decoder& decoder, const Instruction& instruction) {
                return decodeChange(decoder, instruction, &combiner);
            };
        }
    }
}

} // namespace convscope::spirv
