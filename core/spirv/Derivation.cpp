// How tags pass through the interpreter's arithmetic.
#include "spirv/Workgroup.h"

namespace convscope::spirv {
namespace {

Tag selected(Lineage& lineage, const Cell& condition, const Cell& chosen, const Cell& rejected,
             int lane)
{
    if (chosen.tag != PlainTag || rejected.tag == PlainTag)
        return chosen.tag;
    // A choice that depends on the data is an activation. One that depends on indices is a mask.
    if (condition.tag != PlainTag)
        return lineage.add(NodeKind::Function, rejected.tag, PlainTag, lane);
    return lineage.combine(NodeKind::Masked, rejected, chosen, lane);
}

Tag opaque(Lineage& lineage, const std::array<Cell, 3>& cells, int lane)
{
    const Tag two = lineage.add(NodeKind::Opaque, cells[0].tag, cells[1].tag, lane);
    return cells[2].tag == PlainTag ? two : lineage.add(NodeKind::Opaque, two, cells[2].tag, lane);
}

Tag derive(Lineage& lineage, Derivation derivation, const std::array<Cell, 3>& cells, int lane)
{
    const auto& [a, b, c] = cells;
    switch (derivation) {
    case Derivation::Same:
        return a.tag;
    case Derivation::Product:
        return lineage.combine(NodeKind::Product, a, b, lane);
    case Derivation::Sum:
        return lineage.sum(a, b, lane);
    case Derivation::Difference:
        return b.tag == PlainTag ? lineage.sum(a, {-b.value, PlainTag}, lane)
                                 : opaque(lineage, cells, lane);
    case Derivation::MultiplyAdd:
        return lineage.sum(c, {0, lineage.combine(NodeKind::Product, a, b, lane)}, lane);
    case Derivation::Select:
        return a.value != 0 ? selected(lineage, a, b, c, lane) : selected(lineage, a, c, b, lane);
    case Derivation::Function:
        if (int(a.tag != PlainTag) + int(b.tag != PlainTag) + int(c.tag != PlainTag) == 1)
            return lineage.add(NodeKind::Function, a.tag | b.tag | c.tag, PlainTag, lane);
        break;
    case Derivation::Opaque:
        break;
    }
    return opaque(lineage, cells, lane);
}

} // namespace

void traceElementwise(Subgroup& subgroup, const Operation& operation)
{
    size_t arity = 0;
    LaneMask touched = 0;
    for (; arity < operation.operands.size() && !operation.operands[arity].empty(); ++arity) {
        for (const Row row : operation.operands[arity])
            touched |= subgroup.tagged(row);
    }
    for (const Row row : operation.result)
        subgroup.markWritten(row);
    if (touched == 0)
        return;

    Lineage& lineage = subgroup.group->lineage();
    Step& step = subgroup.group->beginStep(StepKind::Compute, subgroup, operation);
    const bool selecting = operation.derivation == Derivation::Select;
    forLanes(subgroup.active(), [&](int lane) {
        const int invocation = subgroup.firstLane() + lane;
        for (size_t i = 0; i < operation.result.size(); ++i) {
            std::array<Cell, 3> cells{{{0, PlainTag}, {0, PlainTag}, {0, PlainTag}}};
            for (size_t j = 0; j < arity; ++j) {
                const Row row = operation.operands[j][i];
                const bool isCondition = selecting && j == 0;
                cells[j].tag = subgroup.tag(row, lane);
                if (cells[j].tag == PlainTag || isCondition) {
                    cells[j].value = valueOf(subgroup.bits(row)[lane],
                                             isCondition ? Scalar() : operation.operandType);
                }
            }
            const bool plain = (cells[0].tag | cells[1].tag | cells[2].tag) == PlainTag;
            const Tag tag =
                plain ? PlainTag : derive(lineage, operation.derivation, cells, invocation);
            const Row result = operation.result[i];
            subgroup.setTag(result, lane, tag);
            step.accesses.push_back(
                {invocation, tag, 0, valueOf(subgroup.bits(result)[lane], operation.resultType)});
        }
    });
}

} // namespace convscope::spirv
