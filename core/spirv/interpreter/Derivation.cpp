// How tags pass through the interpreter's arithmetic.
#include "spirv/interpreter/Workgroup.h"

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

/// Operands that are all functions of one value make another, as in rounding by a float's bits.
Tag functionOf(Lineage& lineage, const std::array<Cell, 3>& cells, int lane)
{
    Tag only = PlainTag;
    for (const Cell& cell : cells) {
        if (only != PlainTag && cell.tag != PlainTag
            && rootOf(lineage, cell.tag) != rootOf(lineage, only))
            return opaque(lineage, cells, lane);
        only = cell.tag == PlainTag ? only : cell.tag;
    }
    return lineage.add(NodeKind::Function, only, PlainTag, lane);
}

/// For an operation that moves bits. Where the data decide how far, nothing can be followed.
Tag deriveBits(Subgroup& subgroup, const Operation& operation, size_t element, int lane,
               const std::array<Cell, 3>& cells)
{
    const auto word = [&](size_t i) { return subgroup.word(operation.operands[i][element], lane); };
    const auto amount = [&](size_t i) { return int(std::min<Bits>(word(i).bits, 63)); };
    const int invocation = subgroup.firstLane() + lane;
    const Bits all = operation.operandType.mask();
    const double result =
        valueOf(subgroup.bits(operation.result[element])[lane], operation.resultType);
    Fields fields = subgroup.group->fields(operation.operandType.width, invocation);
    const bool steered = cells[1].tag != PlainTag || cells[2].tag != PlainTag;
    if (operation.derivation == Derivation::Merge)
        return fields.merged(word(0), word(1));
    if (operation.derivation == Derivation::Mask && cells[0].tag == PlainTag)
        return fields.moved(cells[1].tag, word(0).bits, 0, result);
    switch (steered ? Derivation::Opaque : operation.derivation) {
    case Derivation::Narrow:
        return fields.moved(cells[0].tag, operation.resultType.mask(), 0, result);
    case Derivation::ShiftLeft:
        return fields.moved(cells[0].tag, all >> amount(1), amount(1), result);
    case Derivation::ShiftRight:
        return fields.moved(cells[0].tag, all << amount(1), -amount(1), result);
    case Derivation::Extract:
        return fields.moved(cells[0].tag, firstLanes(amount(2)) << amount(1), -amount(1), result);
    case Derivation::Mask:
        return fields.moved(cells[0].tag, word(1).bits, 0, result);
    default:
        return functionOf(subgroup.group->lineage(), cells, invocation);
    }
}

Step& beginCompute(Subgroup& subgroup, const Operation& operation)
{
    Step& step = subgroup.group->beginStep(StepKind::Compute, subgroup, operation);
    const bool listed = subgroup.hasLineage() && subgroup.group->wantsAccesses();
    forLanes(listed ? subgroup.active() : 0, [&](int lane) {
        for (const Row row : operation.result) {
            step.accesses.push_back({subgroup.firstLane() + lane, subgroup.tag(row, lane), 0,
                                     valueOf(subgroup.bits(row)[lane], operation.resultType)});
        }
    });
    return step;
}

/// Tags the lanes of one result that have a tagged operand. Returns false if there are none.
[[gnu::noinline]] bool deriveRow(Subgroup& subgroup, const Operation& operation, size_t element)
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
        lineage.multiplyAdd(any, first, subgroup.tags(rows[0]), subgroup.tags(rows[1]),
                            subgroup.tags(rows[2]), subgroup.tags(result));
        subgroup.markWritten(result, any);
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
        subgroup.setTag(result, lane,
                        operation.derivation > Derivation::Opaque
                            ? deriveBits(subgroup, operation, element, lane, cells)
                            : derive(lineage, operation.derivation, cells, first + lane));
    });
    return any != 0;
}

} // namespace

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
        return lineage.multiplyAdd(a, b, c, lane);
    case Derivation::Select:
        return a.value != 0 ? selected(lineage, a, b, c, lane) : selected(lineage, a, c, b, lane);
    case Derivation::Quotient:
        return b.tag == PlainTag
                   ? lineage.combine(NodeKind::Product, a, {1 / b.value, PlainTag}, lane)
                   : opaque(lineage, cells, lane);
    case Derivation::Function:
        return functionOf(lineage, cells, lane);
    default:
        return opaque(lineage, cells, lane);
    }
}

void traceElementwise(Subgroup& subgroup, const Operation& operation)
{
    // Most operations are on one index.
    const auto isPlain = [&](const Rows& rows) {
        return rows.empty() || subgroup.tagged(rows[0]) == 0;
    };
    const auto& [a, b, c] = operation.operands;
    if (operation.result.size() == 1 && isPlain(a) && isPlain(b) && isPlain(c))
        return subgroup.markWritten(operation.result[0]);
    int touched = 0;
    for (size_t i = 0; i < operation.result.size(); ++i)
        touched += deriveRow(subgroup, operation, i) ? 1 : 0;
    const bool multiplies = operation.derivation == Derivation::Product
                            || operation.derivation == Derivation::MultiplyAdd;
    if (touched > 0)
        beginCompute(subgroup, operation).multiplies =
            multiplies ? touched * subgroup.laneCount() : 0;
}

void traceResults(Subgroup& subgroup, const Operation& operation)
{
    if (std::ranges::any_of(operation.result, [&](Row row) { return subgroup.tagged(row) != 0; }))
        beginCompute(subgroup, operation);
}

void traceUnset(Subgroup& subgroup, const Operation& operation, Row row, LaneMask lanes)
{
    if (lanes == 0)
        return;
    Step& step = subgroup.group->beginStep(StepKind::UnsetVariable, subgroup, operation);
    step.name = operation.region.size > 0 ? operation.name : "an inactive lane's value";
    step.mask = lanes;
    forLanes(lanes, [&](int lane) {
        const int invocation = subgroup.firstLane() + lane;
        subgroup.setTag(row, lane,
                        subgroup.hasLineage() ? subgroup.group->lineage().leaf(
                            NodeKind::Unwritten, row, invocation, LocalVariables)
                                              : UnwrittenTag);
        step.accesses.push_back({invocation, subgroup.tag(row, lane)});
    });
}

} // namespace convscope::spirv
