#include "io/onnx/Protos.h"

#include "io/Onnx.h"
#include "io/Raw.h"
#include "tensor/InputError.h"

#include <charconv>
#include <climits>
#include <cstring>
#include <filesystem>

namespace convscope {
namespace {

namespace fs = std::filesystem;
using onnx::TensorProto;

template <class Stored>
std::vector<double> storedValues(const Bytes& bytes)
{
    std::vector<double> values;
    for (size_t at = 0; at < bytes.size; at += sizeof(Stored)) {
        Stored value = 0;
        std::memcpy(&value, bytes.data.get() + at, sizeof(Stored));
        values.push_back(double(value));
    }
    return values;
}

struct ProtoType {
    int code;
    DType type;
    int bits;
    /// For a type that we do not have.
    std::vector<double> (*widen)(const Bytes&) = nullptr;
};

/// Older releases of ONNX's library have no names for these.
constexpr int ProtoUint4 = 21;
constexpr int ProtoInt4 = 22;

constexpr auto ProtoTypes = std::to_array<ProtoType>({
    {TensorProto::FLOAT, DType::F32, 32},
    {TensorProto::DOUBLE, DType::F64, 64},
    {TensorProto::FLOAT16, DType::F16, 16},
    {TensorProto::BFLOAT16, DType::BF16, 16},
    {TensorProto::INT32, DType::I32, 32},
    {TensorProto::INT16, DType::I16, 16},
    {TensorProto::INT8, DType::I8, 8},
    {TensorProto::UINT8, DType::U8, 8},
    {TensorProto::BOOL, DType::U8, 8},
    {ProtoInt4, DType::I4, 4},
    {ProtoUint4, DType::U4, 4},
    {TensorProto::UINT16, DType::I32, 16, storedValues<std::uint16_t>},
    {TensorProto::UINT32, DType::I32, 32, storedValues<std::uint32_t>},
    {TensorProto::INT64, DType::I32, 64, storedValues<std::int64_t>},
    {TensorProto::UINT64, DType::I32, 64, storedValues<std::uint64_t>},
});

const ProtoType& protoTypeOf(int code)
{
    const auto* const found = std::ranges::find(ProtoTypes, code, &ProtoType::code);
    if (found != ProtoTypes.end())
        return *found;
    refuse("its element type is {}, which is not one of ours",
           TensorProto::DataType_IsValid(code)
               ? TensorProto::DataType_Name(TensorProto::DataType(code))
               : fmt::format("number {}", code));
}

Tensor fromRawData(const Bytes& bytes, const ProtoType& type, const Shape& shape)
{
    if (!type.widen)
        return packedTensor(bytes, type.type, Layout(shape), true);
    if (const Index needed = elementCount(shape) * (type.bits / 8); Index(bytes.size) != needed)
        refuse("it has {} bytes, and shape {} needs {}", bytes.size, shapeText(shape), needed);
    return checkedTensor(type.type, shape, type.widen(bytes));
}

Tensor fromLists(const TensorProto& proto, const ProtoType& type, const Shape& shape)
{
    // Half floats are listed as their bits, and 4-bit integers as the bytes that pack them.
    if (type.bits == 4 || (type.bits == 16 && isFloat(type.type))) {
        std::string bytes;
        for (const std::int32_t word : proto.int32_data())
            bytes.append(reinterpret_cast<const char*>(&word), type.bits == 4 ? 1 : 2);
        return fromRawData(Bytes::copyOf(bytes), type, shape);
    }
    std::vector<double> values;
    const auto append = [&](const auto&... lists) {
        (values.insert(values.end(), lists.begin(), lists.end()), ...);
    };
    append(proto.float_data(), proto.double_data(), proto.int32_data(), proto.int64_data(),
           proto.uint64_data());
    return checkedTensor(type.type, shape, values);
}

size_t byteCountIn(const onnx::StringStringEntryProto& entry)
{
    const std::string& text = entry.value();
    size_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc() || end != text.data() + text.size())
        refuse("its external data's {} is \"{}\", which is not a number of bytes", entry.key(),
               text);
    return count;
}

/// Where `location` leads once links are followed. A model that is itself a link, as in a model
/// hub's cache, has two folders.
fs::path fileBeside(const std::string& modelFile, const fs::path& location)
{
    std::error_code error;
    const fs::path model = fs::absolute(modelFile, error);
    fs::path file = fs::weakly_canonical(model.parent_path() / location, error);
    const auto isIn = [&](const fs::path& folder) {
        return !folder.empty() && std::ranges::mismatch(folder, file).in1 == folder.end();
    };
    const bool climbs = std::ranges::count(location, "..") > 0 || location.is_absolute();
    if (error && !climbs)
        refuse("{}: cannot read it: {}", location.string(), error.message());
    if (climbs
        || !(isIn(fs::canonical(model.parent_path(), error))
             || isIn(fs::canonical(model, error).parent_path()))) {
        refuse("its data is in \"{}\", which {} outside the model's folder", location.string(),
               climbs ? "is" : "links to a file");
    }
    return file;
}

} // namespace

ExternalData::ExternalData(std::string modelFile, FileReader readFile)
    : m_modelFile(std::move(modelFile))
    , m_readFile(std::move(readFile))
{
}

Bytes ExternalData::read(const TensorProto& proto, size_t size)
{
    std::string location;
    size_t offset = 0;
    for (const auto& entry : proto.external_data()) {
        if (entry.key() == "location")
            location = entry.value();
        else if (entry.key() == "offset")
            offset = byteCountIn(entry);
        else if (entry.key() == "length" && byteCountIn(entry) != size)
            refuse("its external data has length {}, but its shape and type take {} bytes",
                   entry.value(), size);
    }
    if (location.empty() || location.find('\0') != location.npos)
        refuse("its data is external, but it does not name a file");
    std::ranges::replace(location, '\\', '/');
    const fs::path file = fileBeside(m_modelFile, location);
    return concerning(location, [&] {
        const auto requireRoom = [&](size_t available) {
            if (offset > available || size > available - offset)
                refuse("it is truncated: it has {} bytes, and this tensor takes {} from offset {}",
                       available, size, offset);
        };
        std::error_code error;
        if (const std::uintmax_t available = fs::file_size(file, error); !error)
            requireRoom(available);
        if (!m_files.contains(location))
            m_files.emplace(location, m_readFile("./" + location));
        const Bytes& whole = m_files.at(location);
        requireRoom(whole.size);
        // A copy is aligned, and does not keep the whole file alive.
        return Bytes::copyOf(whole.text().substr(offset, size));
    });
}

DType typeOfOnnx(int code)
{
    return protoTypeOf(code).type;
}

TensorProto parseProto(const Bytes& bytes)
{
    TensorProto proto;
    if (bytes.size > INT_MAX || !proto.ParseFromArray(bytes.data.get(), int(bytes.size))
        || !proto.has_data_type())
        refuse("it is truncated, or is not an ONNX TensorProto");
    return proto;
}

Tensor tensorOf(const TensorProto& proto, ExternalData* external)
{
    const ProtoType& type = protoTypeOf(proto.data_type());
    const Shape shape(proto.dims().begin(), proto.dims().end());
    const Index count = elementCount(shape);
    if (proto.data_location() != TensorProto::EXTERNAL) {
        return proto.has_raw_data() ? fromRawData(Bytes::copyOf(proto.raw_data()), type, shape)
                                    : fromLists(proto, type, shape);
    }
    if (!external)
        refuse("its values are in another file, which only a model may refer to");
    const Index size = type.bits == 4 ? ceilDivide(count, 2) : count * (type.bits / 8);
    return fromRawData(external->read(proto, size_t(size)), type, shape);
}

Tensor parseTensorProto(const Bytes& bytes)
{
    return tensorOf(parseProto(bytes));
}

} // namespace convscope
