#include "io/tensors/Elements.h"

#include "io/Raw.h"
#include "tensor/InputError.h"

#include <cmath>
#include <cstring>

namespace convscope {
namespace {

template <class Stored>
Stored loaded(const std::byte* element)
{
    Stored value{};
    std::memcpy(&value, element, sizeof value);
    return value;
}

template <class Stored>
double decodeInteger(const std::byte* element)
{
    const auto value = loaded<Stored>(element);
    if (static_cast<long double>(double(value)) != static_cast<long double>(value))
        refuse("it has the value {}, which neither int32 nor f64 holds", value);
    return double(value);
}

template <class Part>
double decodeComplex(const std::byte* element)
{
    if (const auto imaginary = loaded<Part>(element + sizeof(Part)); imaginary != 0)
        refuse("it has the imaginary part {}, and convolutions here are real; to drop it, "
               R"(np.save("x.npy", x.real))",
               imaginary);
    return loaded<Part>(element);
}

constexpr auto ElementTypes = std::to_array<ElementType>({
    {"float64", "f8", "F64", 8, DType::F64},
    {"float32", "f4", "F32", 4, DType::F32},
    {"float16", "f2", "F16", 2, DType::F16},
    {"bfloat16", "V2", "BF16", 2, DType::BF16},
    {"int32", "i4", "I32", 4, DType::I32},
    {"int16", "i2", "I16", 2, DType::I16},
    {"int8", "i1", "I8", 1, DType::I8},
    {"uint8", "u1", "U8", 1, DType::U8},
    {"bool", "b1", "BOOL", 1, DType::U8, decodeInteger<std::uint8_t>},
    {"uint16", "u2", "U16", 2, DType::I32, decodeInteger<std::uint16_t>},
    {"uint32", "u4", "U32", 4, DType::I32, decodeInteger<std::uint32_t>},
    {"int64", "i8", "I64", 8, DType::I32, decodeInteger<std::int64_t>},
    {"uint64", "u8", "U64", 8, DType::I32, decodeInteger<std::uint64_t>},
    {"complex64", "c8", "C64", 8, DType::F32, decodeComplex<float>},
    {"complex128", "c16", "C128", 16, DType::F64, decodeComplex<double>},
});

constexpr auto Spellings = std::to_array<Named<DType>>({
    {"double", DType::F64},
    {"fp64", DType::F64},
    {"float", DType::F32},
    {"fp32", DType::F32},
    {"half", DType::F16},
    {"fp16", DType::F16},
});

std::optional<double> firstChangedBy(DType type, const Tensor& tensor)
{
    for (Index i = 0, count = type == tensor.type() ? 0 : tensor.size(); i < count; ++i) {
        const double value = tensor.at(i);
        const bool inRange = value >= traits(type).lowest && value <= traits(type).highest;
        if (std::isfinite(value) ? !inRange || roundedTo(type, value) != value : !isFloat(type))
            return value;
    }
    return std::nullopt;
}

void requireRoomFor(const Tensor& numbers, DType type)
{
    for (Index i = 0, count = numbers.size(); i < count; ++i) {
        if (std::isfinite(numbers.at(i)) && !std::isfinite(roundedTo(type, numbers.at(i))))
            refuse("it has the value {}, which is too large for {}", numbers.at(i),
                   traits(type).name);
    }
}

} // namespace

const ElementType* findElementType(std::string_view ElementType::*column, std::string_view code)
{
    const auto* const found = std::ranges::find(ElementTypes, code, column);
    return found == ElementTypes.end() ? nullptr : found;
}

DType typeNamed(std::string_view name)
{
    const std::string plain = lowerCase(name.substr(name.rfind('.') + 1));
    const auto* const found = std::ranges::find(Spellings, plain, &Named<DType>::name);
    return found == Spellings.end() ? parseDType(plain) : found->value;
}

TensorDraft readElements(const Bytes& bytes, size_t skip, const ElementType& element,
                         const Layout& layout, bool bigEndian)
{
    const Index count = layout.span();
    requireSize(Index(bytes.size - skip), count * element.bytes,
                element.decode ? element.name : traits(element.type).name, layout, true);
    std::byte* const data = bytes.data.get() + skip;
    const int word = element.npyCode.starts_with('c') ? element.bytes / 2 : element.bytes;
    for (Index at = 0; bigEndian && at < count * element.bytes; at += word)
        std::reverse(data + at, data + at + word);
    if (!element.decode)
        return {.stored = rawTensor(bytes, skip, element.type, layout, true).rowMajor()};

    const auto decode = [&](Index first, std::span<double> values) {
        for (double& value : values)
            value = element.decode(data + first++ * element.bytes);
    };
    const Tensor values = Tensor::generated(DType::F64, {count}, decode);
    const DType type = holdsExactly(element.type, values) ? element.type : DType::F64;
    return {.stored = values.viewed(layout).rowMajor(type), .foreignType = element.name};
}

bool holdsExactly(DType type, const Tensor& tensor)
{
    return !firstChangedBy(type, tensor);
}

bool mayHoldBf16Bits(const TensorDraft& draft)
{
    return draft.stored && (draft.stored->type() == DType::I16 || draft.foreignType == "uint16");
}

void declareType(TensorDraft& draft, DType type)
{
    Tensor& tensor = draft.stored.value();
    const bool nibbles = (type == DType::I4 && tensor.type() == DType::I8)
                         || (type == DType::U4 && tensor.type() == DType::U8);
    if (type == DType::BF16 && mayHoldBf16Bits(draft)) {
        tensor = tensor.rowMajor(DType::I16).viewed(type);
    } else if (draft.foreignType == TextType && isFloat(type)) {
        requireRoomFor(tensor, type);
    } else if (draft.foreignType.empty() && type != tensor.type() && !nibbles) {
        refuse("it holds {}, but its dtype is given as {}", traits(tensor.type()).name,
               traits(type).name);
    } else if (const std::optional<double> value = firstChangedBy(type, tensor)) {
        refuse("it has the value {}, which {} does not hold", *value, traits(type).name);
    }
    tensor = tensor.converted(type, tensor.layout());
    draft.type = type;
    draft.foreignType = {};
}

} // namespace convscope
