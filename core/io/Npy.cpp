#include "io/Npy.h"

#include "io/Zip.h"
#include "io/tensors/Archives.h"
#include "io/tensors/Elements.h"
#include "tensor/InputError.h"
#include "tensor/Names.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstring>

namespace convscope {
namespace {

constexpr std::string_view Magic = "\x93NUMPY";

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
    if (file.starts_with(ZipMagic))
        refuse("it is a ZIP archive: name it .npz if np.savez wrote it, or else save it with {}",
               SavingAdvice);
    if (file.starts_with('\x80'))
        refusePickle();
    if (!file.starts_with(Magic.substr(0, file.size())))
        refuse("it is not a .npy file; if it holds raw bytes, name it .bin");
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

Layout layoutOf(const Header& header)
{
    AxisOrder order = plainOrder(header.shape.size());
    if (header.fortranOrder)
        std::ranges::reverse(order);
    return {header.shape, order};
}

/// NumPy pads each string with zeros, and gives each character of a "U" string four bytes.
std::vector<Json> stringsIn(const Header& header, std::string_view data)
{
    const Index count = elementCount(header.shape);
    const Index unit = header.code[0] == 'U' ? 4 : 1;
    Index length = 0;
    std::from_chars(header.code.begin() + 1, header.code.end(), length);
    if (length < 1 || elementCount({count, length, unit}) != std::ssize(data))
        refuse("it has {} bytes, which are not {} strings of {}", data.size(), count, length);
    const char* const encoding = unit == 1 ? "UTF-8" : header.bigEndian ? "UTF-32BE" : "UTF-32LE";
    std::vector<Json> strings;
    for (const auto size = size_t(length * unit); !data.empty(); data.remove_prefix(size)) {
        const std::string text = asUtf8(data.substr(0, size), encoding);
        strings.emplace_back(text.substr(0, text.find('\0')));
    }
    return strings;
}

} // namespace

TensorDraft readNpy(const Bytes& bytes)
{
    const Header header = parseHeader(bytes.text());
    if (header.code.starts_with('O'))
        refusePickle();
    const ElementType* const element = findElementType(&ElementType::npyCode, header.code);
    if (!element)
        refuse(R"(its type is "{}", which no convolution here has; if it holds numbers, save them )"
               R"(with np.save("x.npy", x.astype(np.{})))",
               header.code, header.code.ends_with('1') ? "float32" : "float64");
    return readElements(bytes, header.size, *element, layoutOf(header), header.bigEndian);
}

Tensor parseNpy(const Bytes& bytes, std::optional<DType> declared)
{
    TensorDraft draft = readNpy(bytes);
    if (declared)
        declareType(draft, *declared);
    return *draft.stored;
}

Json npyAttribute(const Bytes& bytes)
{
    constexpr Index MostValues = 1 << 20;
    const Header header = parseHeader(bytes.text());
    if (header.code.starts_with('O'))
        refuse("it is a pickled object; give np.savez a number, a string or a list of either");
    if (elementCount(header.shape) > MostValues
        || std::ranges::count_if(header.shape, [](Index size) { return size > 1; }) > 1)
        refuse("it is {}, but must be one value or a list", shapeText(header.shape));
    std::vector<Json> items;
    if (header.code.starts_with('U') || header.code.starts_with('S')) {
        items = stringsIn(header, bytes.text().substr(header.size));
    } else {
        const Tensor numbers = parseNpy(bytes);
        for (Index i = 0; i < numbers.size(); ++i)
            items.emplace_back(numbers.at(i));
    }
    return items.size() == 1 ? items[0] : Json::array(items);
}

bool isNpyOfNone(const Bytes& bytes)
{
    // The pickle ends with its list of objects: None, append, and the end of the array's state.
    constexpr size_t Ending = 8;
    const Header header = parseHeader(bytes.text());
    return header.code.starts_with('O') && header.shape.empty()
           && bytes.text().find("Nat", bytes.size - Ending) != std::string_view::npos;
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
