#include "io/StoredAxes.h"

#include "io/tensors/Settling.h"
#include "tensor/InputError.h"

#include <cctype>

namespace convscope {
namespace {

constexpr auto CaseOperations = std::to_array<CaseOperation>({
    {"conv", Op::Conv, Gradient::None, {"NC", "OI", "NC"}},
    {"conv_transpose", Op::ConvTranspose, Gradient::None, {"NC", "IO", "NC"}},
    {"local", Op::Local, Gradient::None, {"NC", "", "NC"}},
    {"conv_backward_data", Op::Conv, Gradient::Data, {"NC", "OI", "NC"}},
    {"conv_backward_weights",
     Op::Conv,
     Gradient::Weights,
     {"NC", "NC", "IO"},
     {"layout", "layout", "weights_layout"}},
});

size_t slotOf(Role role)
{
    return std::min<size_t>(size_t(role), 2);
}

/// What an operand would have by itself. It is out of range if the operand has too few axes.
Index spatialAxesOf(const CaseDraft& draft, Role role)
{
    const TensorDraft& tensor = draft.tensors.at(role);
    if (tensor.shape.empty() && tensor.picture)
        return 2;
    if (tensor.shape.empty() && tensor.raw)
        refuse("{0} is raw bytes, whose shape is not known; give --{0}-shape, and --dtype unless "
               "it is f32",
               keyOf(role));
    if (!tensor.stored || (isFlat(tensor) && !tensor.shape.empty()))
        return std::ssize(tensor.shape) - 2;
    const Index axes = std::ssize(tensor.stored->shape());
    if (isFlat(tensor))
        return std::max<Index>(axes, 1);
    const std::string layout = layoutField(draft, role).value_or("").text();
    const auto isDigit = [&](size_t i) { return std::isdigit(layout[i] & 0x7f) != 0; };
    Index blocks = 0;
    for (size_t i = 1; i < layout.size(); ++i)
        blocks += isDigit(i) && !isDigit(i - 1) ? 1 : 0;
    return axes - 2 - blocks;
}

Tensor withLeadingAxes(const Tensor& stored, const AxisOrder& order)
{
    const Index missing = std::ssize(order) - std::ssize(stored.shape());
    const auto isBlock = [](const StoredAxis& axis) { return axis.block > 0; };
    if (missing <= 0 || std::ranges::any_of(order, isBlock))
        return stored;
    Shape shape;
    auto size = stored.shape().begin();
    for (const StoredAxis& axis : order)
        shape.push_back(axis.logicalAxis < missing ? 1 : *size++);
    return stored.rowMajor().viewed(Layout(shape));
}

} // namespace

const CaseOperation& operationOf(const CaseDraft& draft)
{
    return rowNamed(CaseOperations, "op", lowerCase(draft.field("op").value_or("conv").text()));
}

std::optional<Json> layoutField(const CaseDraft& draft, Role role)
{
    const auto own = role == Role::Output ? draft.field("output_layout") : std::nullopt;
    return own ? own : draft.field(operationOf(draft).layouts[slotOf(role)]);
}

size_t rankOf(const CaseDraft& draft)
{
    for (const Role role : {Role::Input, Role::Weights}) {
        if (!draft.tensors.contains(role))
            refuse("{} is missing: a case needs input and weights", keyOf(role));
    }
    const TensorDraft& input = draft.tensors.at(Role::Input);
    Index rank = spatialAxesOf(draft, Role::Input);
    const Index ofWeights = spatialAxesOf(draft, Role::Weights);
    if (input.stored && operationOf(draft).op != Op::Local && ofWeights >= 1
        && ofWeights <= Index(SpatialAxes)) {
        // As in PyTorch, the weights decide whether an input's first axis is its batch.
        const bool isMatrix = isFlat(input) && input.shape.empty();
        if (isMatrix && !isFlat(draft.tensors.at(Role::Weights)))
            rank = ofWeights;
        else if (ofWeights == rank + 1)
            ++rank;
    }
    if (rank < 1 || rank > Index(SpatialAxes)) {
        refuse(
            "input is {}, but needs axes for the batch, the channels, 1 to 3 of space, and any "
            "blocks of its layout",
            shapeText(input.shape.empty() && input.stored ? input.stored->shape() : input.shape));
    }
    return size_t(rank);
}

AxisOrder storedOrder(const CaseDraft& draft, Role role, size_t rank, size_t storedAxes)
{
    if (role == Role::Bias)
        return plainOrder(storedAxes);
    const CaseOperation& operation = operationOf(draft);
    const std::string_view leading = operation.letters[slotOf(role)];
    const std::optional<Json> given = layoutField(draft, role);
    if (leading.empty() && given)
        refuse("weights_layout is set, but the weights of local have one layout: OH, OW, I, KH, "
               "KW, O");
    if (leading.empty())
        return plainOrder(storedAxes);
    const bool gradient = role == Role::Output && operation.gradient == Gradient::Weights;
    const std::string name = given ? given->text() : axisLetters(gradient ? "OI" : leading, rank);
    return concerning(operation.layouts[slotOf(role)],
                      [&] { return parseAxisOrder(name, axisLetters(leading, rank)); });
}

Tensor logically(const CaseDraft& draft, Role role, size_t rank, const Tensor& stored)
{
    const AxisOrder order = storedOrder(draft, role, rank, stored.shape().size());
    const Tensor whole = withLeadingAxes(stored, order);
    if (order.size() != whole.shape().size()) {
        refuse("{} is {}, with {} axes, but this {}-D problem needs {}", keyOf(role),
               shapeText(stored.shape()), stored.shape().size(), rank, order.size());
    }
    return whole.viewed(concerning(keyOf(role), [&] { return whole.layout().readAs(order); }));
}

} // namespace convscope
