#include "io/CaseSource.h"

#include "io/Descriptor.h"
#include "resources/Resources.h"
#include "tensor/InputError.h"

#include <charconv>
#include <filesystem>
#include <sstream>

namespace convscope {
namespace {

namespace fs = std::filesystem;

Bytes readExample(std::string_view name)
{
    constexpr std::string_view Folder = "examples/";
    std::vector<Resource> examples;
    for (const Resource& file : resources()) {
        if (file.name.starts_with(Folder))
            examples.push_back({file.name.substr(Folder.size()), file.bytes});
    }
    Bytes bytes = Bytes::copyOf(rowNamed(examples, "example", name).bytes);
    bytes.source = std::string(ExamplePrefix).append(name);
    return bytes;
}

/// Reads names relative to the folder of `source`, and notes each file in `read`.
FileReader readerBeside(const std::string& source, std::vector<std::string>& read)
{
    return [source, &read](std::string name) {
        if (name.starts_with(ExamplePrefix))
            return readExample(name.substr(ExamplePrefix.size()));
        if (source.starts_with(ExamplePrefix))
            return readExample(name);
        // A case file written on Windows separates its folders with backslashes.
        if (!source.empty())
            std::ranges::replace(name, '\\', '/');
        return readFile(read.emplace_back((fs::path(source).parent_path() / name).string()));
    };
}

Json flagValue(const std::string& name, const std::string& text)
{
    const FieldKind kind = rowNamed(caseFields(), "field", name).kind;
    if (kind == FieldKind::Text || kind == FieldKind::Tensor)
        return text;
    std::string list = text;
    std::ranges::replace_if(
        list, [](char c) { return std::string_view("[](),").find(c) != std::string::npos; }, ' ');
    if (kind == FieldKind::Numbers)
        std::ranges::replace(list, 'x', ' ');
    std::vector<Json> items;
    std::istringstream words(list);
    for (std::string word; words >> word;) {
        double number = 0;
        const bool numeric =
            std::from_chars(word.data(), &word[word.size()], number).ptr == &word[word.size()];
        items.push_back(numeric && kind == FieldKind::Numbers ? Json(number) : Json(word));
    }
    return items.size() == 1 ? items[0] : Json::array(items);
}

CaseDraft draftFromFile(const CaseRequest& request, std::vector<std::string>& read)
{
    const std::string& source = request.source;
    const std::string extension = extensionOf(source);
    if (extension == ".npy" || isPictureFile(source))
        refuse("it is one tensor, not a case; give it with --input, after a case file, a model or "
               "a descriptor");
    const bool example = source.starts_with(ExamplePrefix);
    std::error_code ignored;
    if (!example && !fs::exists(source, ignored))
        refuse("there is no such file, and it is not a descriptor such as mb1ic3ih32oc8kh3ph1");
    const Bytes bytes =
        readerBeside("", read)(example && extension.empty() ? source + ".json" : source);
    if (extension == ".onnx")
        return draftFromOnnx(bytes, request.node, readerBeside(source, read));
    CaseDraft draft;
    draft.merge(Json::parse(bytes.text()), readerBeside(source, read));
    return draft;
}

bool isDescriptorSource(const std::string& source)
{
    std::error_code ignored;
    const std::string extension = extensionOf(source);
    return looksLikeDescriptor(source) && extension != ".json" && extension != ".onnx"
           && !fs::is_regular_file(source, ignored);
}

} // namespace

Case loadCase(const CaseRequest& request)
{
    if (!request.node.empty() && extensionOf(request.source) != ".onnx")
        refuse("--node is \"{}\", but {} is not an .onnx model", request.node, request.source);
    return concerning(request.source, [&] {
        std::vector<std::string> read;
        CaseDraft draft;
        std::map<std::string, std::string> fields = request.flags;
        if (!isDescriptorSource(request.source)) {
            draft = draftFromFile(request, read);
        } else {
            draft.descriptor = request.source;
            fields.insert(request.usualFlags.begin(), request.usualFlags.end());
            if (request.generateBias && !request.flags.contains("weights"))
                draft.tensors[Role::Bias] = {};
        }
        std::vector<Json::Member> flags;
        for (const auto& [name, text] : fields)
            flags.emplace_back(name, flagValue(name, text));
        draft.merge(Json::object(flags), readerBeside("", read));
        Case data = buildCase(std::move(draft), request.generator);
        data.sourceFiles = std::move(read);
        return data;
    });
}

Case withOtherInput(const Case& data, const std::string& file, const Generator& generator)
{
    CaseDraft draft;
    for (const auto& [key, value] : caseFileOf(data).members()) {
        if (!value.isNull() && rowNamed(caseFields(), "field", key).kind != FieldKind::Tensor)
            draft.fields.emplace(key, value);
    }
    for (const Role role : data.operandRoles()) {
        const Tensor& tensor = data.operand(role);
        TensorDraft& operand =
            draft.tensors[role] = {.shape = tensor.shape(), .type = tensor.type()};
        const auto generated = data.generated.find(role);
        if (role != Role::Input && generated == data.generated.end())
            operand.stored = tensor;
        else if (role != Role::Input && !file.empty())
            operand.generator = generated->second;
    }
    std::vector<std::string> read = data.sourceFiles;
    if (!file.empty())
        draft.merge(Json::object({{"input", file}}), readerBeside("", read));
    Case result = buildCase(std::move(draft), generator);
    result.sourceFiles = std::move(read);
    return result;
}

} // namespace convscope
