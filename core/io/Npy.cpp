#include "io/Npy.h"

#include "io/Raw.h"
#include "tensor/InputError.h"
#include "tensor/Names.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstring>

namespace convscope {
namespace {

constexpr std::string_view Magic = "\x93NUMPY";

/// A file's code means the first type that has it.
constexpr auto Codes = std::to_array<Named<DType>>({
    {"f8", DType::F64},
    {"f4", DType::F32},
    {"f2", DType::F16},
    {"i4", DType::I32},
    {"i2", DType::I16},
    {"i1", DType::I8},
    {"u1", DType::U8},
    {"i1", DType::I4},
    {"u1", DType::U4},
    {"V2", DType::BF16},
});

struct Header {
    std::string_view code;
    bool bigEndian = false;
    bool fortranOrder = false;
    Shape shape;
    size_t size = 0;
};

/// What follows `'key':` in the header's dictionary, which must start with one of `starts`.
std::string_view valueOf(std::string_view dictionary, std::string_view key, std::string_view starts)
{
    const size_t at = dictionary.find_first_not_of(
        "'\": ", std::min(dictionary.find(key), dictionary.size()) + key.size());
    if (at == dictionary.npos || starts.find(dictionary[at]) == starts.npos)
        refuse("its header has no plain \"{}\"; only arrays of numbers can be read", key);
    return dictionary.substr(at);
}

Header parseHeader(std::string_view file)
{
    if (!file.starts_with(Magic.substr(0, file.size())))
        refuse("it is not a .npy file; for raw data, give an object with file, dtype and shape");
    const size_t lengthBytes = file.size() > Magic.size() && file[Magic.size()] > 1 ? 4 : 2;
    const size_t start = Magic.size() + 2 + lengthBytes;
    std::uint32_t length = 0;
    if (file.size() >= start)
        std::memcpy(&length, &file[start - lengthBytes], lengthBytes);
    if (file.size() < start + length)
        refuse("it is truncated: its header takes {} bytes, and it has {}", start + length,
               file.size());

    const std::string_view dictionary = file.substr(start, length);
    const std::string_view descr = valueOf(dictionary, "descr", "<>|=");
    Header header{.code = descr.substr(1, descr.find_first_of("'\"") - 1),
                  .bigEndian = descr[0] == '>',
                  .fortranOrder = valueOf(dictionary, "fortran_order", "TF")[0] == 'T',
                  .size = start + length};
    std::string_view sizes = valueOf(dictionary, "shape", "(");
    for (;;) {
        sizes.remove_prefix(std::min(sizes.find_first_not_of("(, L"), sizes.size()));
        if (sizes.starts_with(')'))
            return header;
        const auto [end, error] =
            std::from_chars(sizes.begin(), sizes.end(), header.shape.emplace_back());
        if (error != std::errc())
            refuse("its header has a shape that is not a tuple of sizes");
        sizes.remove_prefix(size_t(end - sizes.begin()));
    }
}

DType typeOf(std::string_view code, std::optional<DType> declared)
{
    if (declared == DType::BF16 && (code == "V2" || code == "u2" || code == "i2"))
        return DType::BF16;
    const std::string_view ours = code == "i8" ? "i4" : code;
    const auto* const found = std::ranges::find(Codes, ours, &Named<DType>::name);
    if (found == Codes.end() || found->value == DType::BF16) {
        refuse("its type is \"{}\", which is not one of ours{}", code,
               code.ends_with('2') ? R"(; if it holds bf16, give {"file": ..., "dtype": "bf16"})"
                                   : "");
    }
    if (declared && nameIn(Codes, *declared) != ours)
        refuse("it holds {}, but its dtype is given as {}", traits(found->value).name,
               traits(*declared).name);
    return declared.value_or(found->value);
}

Layout layoutOf(const Header& header)
{
    AxisOrder order = plainOrder(header.shape.size());
    if (header.fortranOrder)
        std::ranges::reverse(order);
    return {header.shape, order};
}

/// The same tensor with each value checked against a type that is narrower than its storage.
template <class Stored>
Tensor narrowed(const Tensor& tensor, DType type)
{
    const std::vector<double> values(tensor.data<Stored>(), tensor.data<Stored>() + tensor.size());
    return checkedTensor(type, {tensor.size()}, values).viewed(tensor.layout());
}

} // namespace

Tensor parseNpy(const Bytes& bytes, std::optional<DType> declared)
{
    const Header header = parseHeader(bytes.text());
    const DType type = typeOf(header.code, declared);
    const bool wide = header.code == "i8";
    Tensor tensor = rawTensor(bytes, header.size, wide ? DType::F64 : type, layoutOf(header), true);
    if (header.bigEndian) {
        const std::span<std::byte> data = tensor.bytes();
        const int size = traits(tensor.type()).bytes;
        for (auto element = data.begin(); element != data.end(); element += size)
            std::reverse(element, element + size);
    }
    if (wide)
        tensor = narrowed<std::int64_t>(tensor, type);
    else if (type == DType::I4 || type == DType::U4)
        tensor = narrowed<std::int8_t>(tensor, type);
    return tensor.rowMajor();
}

std::string npyHeader(const Tensor& tensor)
{
    constexpr size_t Alignment = 64;
    const size_t start = Magic.size() + 4;
    const bool ordered = traits(tensor.type()).bytes > 1 && tensor.type() != DType::BF16;
    std::string dictionary = fmt::format(
        "{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},), }}", ordered ? '<' : '|',
        nameIn(Codes, tensor.type()), fmt::join(tensor.shape(), ", "));
    dictionary.resize((start + dictionary.size()) / Alignment * Alignment + Alignment - start, ' ');
    dictionary.back() = '\n';
    return std::string(Magic) + '\1' + '\0' + char(dictionary.size() & 0xff)
           + char(dictionary.size() >> 8) + dictionary;
}

void saveNpy(const std::string& path, const Tensor& tensor)
{
    const Tensor rowMajor = tensor.rowMajor();
    writeFile(path, {npyHeader(rowMajor), {rowMajor.data<char>(), rowMajor.bytes().size()}});
}

} // namespace convscope
