#include "io/CaseSource.h"

#include "io/Zip.h"
#include "io/pasted/Pasted.h"
#include "io/tensors/Archives.h"
#include "io/tensors/Matrix.h"
#include "io/tensors/TensorFile.h"
#include "problem/Backward.h"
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
        if (source.empty() && name == "-")
            return readFile(read.emplace_back(StandardInput));
        // A case file written on Windows separates its folders with backslashes.
        if (!source.empty())
            std::ranges::replace(name, '\\', '/');
        return readFile(read.emplace_back((fs::path(source).parent_path() / name).string()));
    };
}

Json flagValue(const std::string& name, const std::string& text)
{
    const FieldKind kind = rowNamed(caseFields(), "field", name).kind;
    if (kind == FieldKind::Tensor && text.starts_with('{') && text.find("\":") != text.npos)
        return concerning(name, [&] { return Json::parse(text); });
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

/// What a request's source says, before its flags.
struct Source {
    CaseDraft draft;
    /// It is a line of text, whose tensors are all to be generated.
    bool isLine = false;
};

Source readLine(const std::string& text, const CaseRequest& request)
{
    const auto shape = request.flags.find("input_shape");
    return {draftFromPasted(text, shape == request.flags.end()
                                      ? Shape()
                                      : flagValue(shape->first, shape->second).integers()),
            true};
}

[[noreturn]] void refuseOneTensor()
{
    refuse("it is one tensor, not a case; give it with --input, and the kernel with --weights or "
           "as a case file, a model or a descriptor");
}

Source readCaseText(const std::string& text, const CaseRequest& request, const FileReader& readFile)
{
    const size_t start = text.find_first_not_of(" \t\r\n");
    if (start == text.npos)
        refuse("it is empty");
    // A case file may open with comments, and those may quote a line.
    const bool isJson = text[start] == '{' || text.find("\"weights\"") != text.npos;
    if (!isJson && looksPasted(text))
        return readLine(text, request);
    if (!isJson && looksLikeMatrix(text))
        refuseOneTensor();
    if (!isJson && text.find('{') == text.npos)
        refuse("it is not a case file, and holds no descriptor or line that is known here");
    Source source;
    source.draft.merge(Json::parse(text), readFile);
    return source;
}

Source readCaseFile(const std::string& file, const CaseRequest& request,
                    std::vector<std::string>& read)
{
    if (hasExtensionAmong(file, PickleExtensions))
        refusePickle();
    if (isTensorFile(file) && !hasExtensionAmong(file, ".npz .txt "))
        refuseOneTensor();
    const std::string extension = extensionOf(file);
    const bool bareExample = file.starts_with(ExamplePrefix) && extension.empty();
    const Bytes bytes = readerBeside("", read)(bareExample ? file + ".json" : file);
    if (extension == ".onnx")
        return {draftFromOnnx(bytes, request.node, readerBeside(file, read))};
    if (extension == ".npz" || bytes.text().starts_with(ZipMagic))
        return {draftFromNpz(bytes)};
    return readCaseText(decodedText(bytes), request, readerBeside(file, read));
}

Source readSource(const CaseRequest& request, std::vector<std::string>& read)
{
    const std::string& source = request.source;
    std::error_code ignored;
    const bool isFolder = fs::is_directory(source, ignored);
    if (isFolder && isOnnxTest(source))
        return {draftFromOnnxTest(source, request.node, readerBeside("", read))};
    if (!request.node.empty() && extensionOf(source) != ".onnx")
        refuse("--node is \"{}\", but this is not an .onnx model", request.node);
    if (source.empty())
        return {};
    if (const fs::path file = fs::path(source) / "case.json"; fs::exists(file, ignored))
        return readCaseFile(file.string(), request, read);
    if (source == "-" || source.starts_with(ExamplePrefix)
        || (!isFolder && fs::exists(source, ignored)))
        return readCaseFile(source, request, read);

    // A saved file is often named after its descriptor, and must not be taken for one when missing.
    const bool isFileName = source.find_first_of(" \n") == source.npos
                            && (isTensorFile(source) || hasExtensionAmong(source, ".json .onnx "));
    if (!isFileName && looksPasted(source))
        return readLine(source, request);
    if (isFolder)
        refuse("it is a folder with no case.json, and is not an ONNX test");
    if (isFileName ? extensionOf(source).find(':') != source.npos : looksLikeMatrix(source))
        refuseOneTensor();
    if (isFileName)
        refuse("there is no such file");
    refuse("there is no such file, and it is not a descriptor such as mb1ic3ih32oc8kh3ph1, or a "
           "line from benchdnn, oneDNN, MIOpenDriver, PyTorch or ggml");
}

/// What a refusal calls the source, which may be pages of pasted text.
std::string subjectOf(const std::string& source)
{
    if (source == "-")
        return "standard input";
    return source.find('\n') == source.npos ? source : "the pasted text";
}

Case readCase(const CaseRequest& request)
{
    std::vector<std::string> read;
    auto [draft, generated] = readSource(request, read);
    std::map<std::string, std::string> fields = request.flags;
    if (generated) {
        for (const auto& [name, text] : request.usualFlags) {
            if (!draft.fields.contains(name))
                fields.emplace(name, text);
        }
        if (!request.generateBias || request.flags.contains("weights"))
            draft.tensors.erase(Role::Bias);
    }
    std::vector<Json::Member> flags;
    for (const auto& [name, text] : fields)
        flags.emplace_back(name, flagValue(name, text));
    draft.merge(Json::object(flags), readerBeside("", read));
    Case data = buildCase(std::move(draft), request.generator);
    data.sourceFiles = std::move(read);
    return data;
}

} // namespace

Case loadCase(const CaseRequest& request)
{
    if (request.source.empty())
        return readCase(request);
    return concerning(subjectOf(request.source), [&] { return readCase(request); });
}

Case withOtherInput(const Case& data, const std::string& file, const Generator& generator)
{
    CaseDraft draft;
    for (const auto& [key, value] : caseFileOf(data).members()) {
        if (!value.isNull() && rowNamed(caseFields(), "field", key).kind != FieldKind::Tensor)
            draft.fields.emplace(key, value);
    }
    for (const Role role : data.operandRoles()) {
        const Tensor tensor = usersOperand(data, role);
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
