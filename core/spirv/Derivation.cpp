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

/// Tags the lanes of one result that have a tagged operand. Returns false if there are none.
bool deriveRow(Subgroup& subgroup, const Operation& operation, size_t element)
{
    std::array<Row, 3> rows{};
    size_t arity = 0;
    LaneMask any = 0;
    LaneMask all = subgroup.active();
    for (; arity < rows.size() && !operation.operands[arity].empty(); ++arity) {
        rows[arity] = operation.operands[arity][element];
        any |= subgroup.tagged(rows[arity]);
        all &= subgroup.tagged(rows[arity]);
    }
    Lineage& lineage = subgroup.group->lineage();
    const Row result = operation.result[element];
    const int first = subgroup.firstLane();

    if (!subgroup.hasLineage()) {
        const bool selects = operation.derivation == Derivation::Select;
        subgroup.setTags(result,
                         selects ? subgroup.tagged(rows[1]) | subgroup.tagged(rows[2]) : any,
                         [](int) { return ZeroTag; });
        return any != 0;
    }

    // Nearly all of a convolution is this case, in which no operand's value is needed.
    if (operation.derivation == Derivation::MultiplyAdd && all == any) {
        subgroup.setTags(result, any, [&](int lane) {
            const Tag product = lineage.add(NodeKind::Product, subgroup.tag(rows[0], lane),
                                            subgroup.tag(rows[1], lane), first + lane);
            return lineage.add(NodeKind::Sum, subgroup.tag(rows[2], lane), product, first + lane);
        });
        return any != 0;
    }
    subgroup.markWritten(result);
    forLanes(any, [&](int lane) {
        std::array<Cell, 3> cells{{{0, PlainTag}, {0, PlainTag}, {0, PlainTag}}};
        for (size_t j = 0; j < arity; ++j) {
            const bool isCondition = operation.derivation == Derivation::Select && j == 0;
            cells[j] = {valueOf(subgroup.bits(rows[j])[lane],
                                isCondition ? Scalar() : operation.operandType),
                        subgroup.tag(rows[j], lane)};
        }
        subgroup.setTag(result, lane, derive(lineage, operation.derivation, cells, first + lane));
    });
    return any != 0;
}

} // namespace

void traceElementwise(Subgroup& subgroup, const Operation& operation)
{
    int touched = 0;
    for (size_t i = 0; i < operation.result.size(); ++i)
        touched += deriveRow(subgroup, operation, i) ? 1 : 0;
    if (touched == 0)
        return;

    Step& step = subgroup.group->beginStep(StepKind::Compute, subgroup, operation);
    if (operation.derivation == Derivation::Product
        || operation.derivation == Derivation::MultiplyAdd)
        step.multiplies = touched * subgroup.laneCount();
    const bool listed = subgroup.hasLineage() && subgroup.group->wantsAccesses();
    forLanes(listed ? subgroup.active() : 0, [&](int lane) {
        for (const Row row : operation.result) {
            step.accesses.push_back({subgroup.firstLane() + lane, subgroup.tag(row, lane), 0,
                                     valueOf(subgroup.bits(row)[lane], operation.resultType)});
        }
    });
}

} // namespace convscope::spirv
