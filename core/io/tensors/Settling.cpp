#include "io/tensors/Settling.h"

#include "io/Attributes.h"
#include "io/tensors/Elements.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

std::optional<DType> askedType(const CaseDraft& draft, Role role)
{
    const std::optional<DType> own = role == Role::Weights  ? typeField(draft, "weights_dtype")
                                     : role == Role::Output ? typeField(draft, "output_dtype")
                                                            : std::nullopt;
    return own ? own : typeField(draft, "dtype");
}

/// The other operand's type if that will do, and otherwise the nearest to it that will.
DType typeBeside(const TensorDraft& draft, DType other)
{
    const Tensor& values = *draft.stored;
    if (draft.foreignType == TextType && isFloat(other))
        return other;
    // Beside floats, uint16 is more likely to be the bits of bf16, so it is not taken as numbers.
    if (mayHoldBf16Bits(draft))
        return values.type();
    const std::array nearest = isFloat(other) ? std::array{other, DType::F32, DType::F64}
                                              : std::array{other, DType::I8, DType::I32};
    const auto* const found =
        std::ranges::find_if(nearest, [&](DType type) { return holdsExactly(type, values); });
    return found == nearest.end() ? values.type() : *found;
}

} // namespace

void chooseOperandTypes(CaseDraft& draft)
{
    for (auto& [role, tensor] : draft.tensors) {
        if (mayHoldBf16Bits(tensor) && askedType(draft, role) == DType::BF16)
            declareType(tensor, DType::BF16);
    }
    TensorDraft& input = draft.tensors[Role::Input];
    TensorDraft& weights = draft.tensors[Role::Weights];
    const auto choose = [&](Role role, TensorDraft& own, const TensorDraft& other) {
        if (own.foreignType.empty())
            return;
        std::optional<DType> beside =
            typeOf(draft, role == Role::Input ? Role::Weights : Role::Input);
        if (!beside && (own.foreignType == TextType || other.foreignType == TextType))
            beside = draft.fields.contains("input_scale") ? DType::I8 : DType::F32;
        own.type = askedType(draft, role);
        if (!own.type)
            own.type = beside ? typeBeside(own, *beside) : own.stored->type();
    };
    choose(Role::Input, input, weights);
    choose(Role::Weights, weights, input);
}

void settleTypes(CaseDraft& draft, const Types& types)
{
    for (auto& entry : draft.tensors) {
        TensorDraft& tensor = entry.second;
        const DType type =
            std::array{types.input, types.weights, types.bias, types.output}[size_t(entry.first)];
        if (tensor.raw)
            tensor.type = tensor.type.value_or(type);
        if (tensor.foreignType.empty())
            continue;
        if (tensor.foreignType != TextType)
            tensor.remarks.push_back(
                fmt::format("{} is read as {}", tensor.foreignType, traits(type).name));
        const bool asNumbers = tensor.type && type != DType::F16;
        if (mayHoldBf16Bits(tensor) && isFloat(type) && type != DType::BF16 && !asNumbers)
            refuse("{} is uint16, and may be numbers or the bits of floats; save it as floats",
                   keyOf(entry.first));
        concerning(keyOf(entry.first), [&] { declareType(tensor, type); });
    }
}

bool isFlat(const TensorDraft& draft)
{
    return draft.stored && draft.stored->shape().size() <= 2;
}

std::optional<Tensor> folded(const Tensor& flat, const Layout& layout)
{
    const Shape shape = layout.storedShape();
    const Index columns = flat.shape().empty() ? 1 : flat.shape().back();
    Index row = 1;
    for (size_t axis = shape.size(); axis > 0 && row < columns; --axis)
        row *= shape[axis - 1];
    if (flat.size() != layout.span() || row != columns)
        return std::nullopt;
    return flat.rowMajor().viewed(layout);
}

} // namespace convscope
