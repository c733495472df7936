#include "io/tensors/TensorFile.h"

#include "io/Npy.h"
#include "io/Onnx.h"

#include "io/Raw.h"
#include "io/Zip.h"
#include "io/tensors/Archives.h"
#include "io/tensors/Elements.h"
#include "io/tensors/Matrix.h"
#include "problem/Fill.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

struct TensorFormat {
    /// Each with a space after it.
    std::string_view extensions;
    /// How a file of another name is recognised, if it can be.
    std::string_view magic;
    TensorDraft (*read)(const Bytes& file, const std::string& name);
    bool holdsSeveral = false;
};

using Name = const std::string&;

TensorDraft readAsRaw(const Bytes& file, Name /*name*/)
{
    return {.raw = file};
}

TensorDraft readAsText(const Bytes& file, Name /*name*/)
{
    return parseMatrix(decodedText(file));
}

constexpr auto TensorFormats = std::to_array<TensorFormat>({
    {".npy ", "\x93NUMPY", [](const Bytes& file, Name) { return readNpy(file); }},
    {".npz ", ZipMagic, readNpzTensor, true},
    {".safetensors ", "", readSafetensor, true},
    {".pb ", "",
     [](const Bytes& file, Name) { return TensorDraft{.stored = parseTensorProto(file)}; }},
    {PictureExtensions, "\x89PNG",
     [](const Bytes& file, Name) { return TensorDraft{.picture = Picture(file)}; }},
    {".csv .tsv ", "", [](const Bytes& file, Name) { return parseSpreadsheet(decodedText(file)); }},
    {".txt ", "", readAsText},
    {PickleExtensions, "\x80\x02\x8a\x0a\x6c\xfc",
     [](const Bytes&, Name) -> TensorDraft { refusePickle(); }, true},
    {".bin .raw ", "", readAsRaw},
});

const TensorFormat* formatNamed(const std::string& file)
{

    const auto* const found = std::ranges::find_if(TensorFormats, [&](const TensorFormat& format) {
        return hasExtensionAmong(file, format.extensions);
    });
    return found == TensorFormats.end() ? nullptr : found;
}

struct TensorPlace {
    std::string file;
    std::string name;
};

TensorPlace placeOf(const std::string& text)
{
    for (size_t colon = text.find(':'); colon != text.npos; colon = text.find(':', colon + 1)) {
        const TensorFormat* const format = formatNamed(text.substr(0, colon));
        if (format && format->holdsSeveral)
            return {text.substr(0, colon), text.substr(colon + 1)};
    }
    return {text, ""};
}

/// A name decides the format. Failing that, `described` bytes are raw, whatever they look like.
TensorDraft readPlace(const TensorPlace& place, const Bytes& bytes, bool described)
{
    const TensorFormat* format = formatNamed(place.file);
    const bool unnamed = !format || format->read == readAsRaw;
    for (const TensorFormat& other : TensorFormats) {
        if (unnamed && !described && !other.magic.empty() && bytes.text().starts_with(other.magic))
            format = &other;
    }
    if (!place.name.empty() && !(format && format->holdsSeveral))
        refuse(R"(name is "{}", but only .npz and safetensors files name their tensors)",
               place.name);
    if (format)
        return format->read(bytes, place.name);
    return !described && isText(bytes) ? readAsText(bytes, "") : readAsRaw(bytes, "");
}

/// Appends nested lists' numbers to `values`, and their sizes to `shape`.
void flatten(const Json& json, size_t depth, Shape& shape, std::vector<double>& values)
{
    if (!json.isArray() && depth == shape.size())
        return values.push_back(json.number());
    const std::vector<Json> items = json.items();
    if (depth == shape.size() && values.empty())
        shape.push_back(std::ssize(items));
    if (depth == shape.size() || shape[depth] != std::ssize(items))
        refuse("its lists of values differ in length or depth");
    for (const Json& item : items)
        flatten(item, depth + 1, shape, values);
}

/// Applies the object's dtype, shape, offset and strides to what was read.
TensorDraft described(TensorDraft draft, const Json& object)
{
    if (const std::optional<Json> type = object.find("dtype"))
        draft.type = typeNamed(type->text());
    if (draft.stored && draft.type)
        declareType(draft, *draft.type);
    const std::optional<Json> strides = object.find("strides");
    const Index offset = object.find("offset").value_or(0).integer();
    const bool dense = !strides && offset == 0;
    const std::optional<Json> given = object.find("shape");
    if (!dense && !(given && (draft.stored || (draft.raw && draft.type))))
        refuse("offset and strides need a shape, and values or raw bytes with a dtype");
    if (!given)
        return draft;
    const Shape shape = given->integers();
    if (draft.raw && !draft.type)
        refuse("raw bytes with a shape need a dtype too");
    if (!draft.stored && !draft.raw) {
        draft.shape = shape;
        return draft;
    }

    const Layout rowMajor(shape);
    Shape steps;
    for (size_t axis = 0; axis < shape.size(); ++axis)
        steps.push_back(shape[axis] > 1 ? rowMajor.distance(axis, 1) : 0);
    const Layout layout =
        dense ? rowMajor : Layout(shape, strides ? strides->integers() : steps, offset);
    if (draft.raw)
        return {.stored = packedTensor(*draft.raw, *draft.type, layout, dense)};
    const Index count = draft.stored->size();
    if (dense ? layout.span() != count : layout.span() > count)
        refuse("it has {} values, and shape {} needs {}", countText(count), shapeText(shape),
               countText(layout.span()));
    draft.stored = draft.stored->viewed(layout);
    return draft;
}

TensorDraft readValueList(const Json& list)
{
    if (list.isText())
        return parseMatrix(list.text());
    Shape shape;
    std::vector<double> values;
    flatten(list, 0, shape, values);
    return {.stored = checkedTensor(DType::F64, shape, values), .foreignType = TextType};
}

} // namespace

bool isTensorFile(const std::string& name)
{
    return formatNamed(placeOf(name).file) != nullptr;
}

TensorDraft readTensor(const Json& given, const FileReader& readFile)
{
    const bool named =
        given.isText() && (isTensorFile(given.text()) || !looksLikeMatrix(given.text()));
    const Json object =
        given.isObject() ? given : Json::object({{named ? "file" : "values", given}});
    object.allowOnly(
        {"file", "name", "values", "fill", "seed", "dtype", "shape", "offset", "strides"});
    if (const std::optional<Json> list = object.find("values"))
        return described(readValueList(*list), object);
    if (const std::optional<Json> fill = object.find("fill")) {
        const Generator generator{rowNamed(FillNames, "fill", lowerCase(fill->text())).value,
                                  object.find("seed").value_or(1).integer()};
        return described({.generator = generator}, object);
    }
    const std::string text = object["file"].text();
    TensorPlace place = placeOf(text);
    place.name = object.find("name").value_or(place.name).text();
    return concerning(text, [&] {
        const bool isDescribed = object.find("dtype") && object.find("shape");
        return described(readPlace(place, readFile(place.file), isDescribed), object);
    });
}

} // namespace convscope
