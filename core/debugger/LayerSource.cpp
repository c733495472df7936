#include "debugger/LayerSource.h"

#include "io/Descriptor.h"
#include "problem/Backward.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

#include <charconv>
#include <cstring>
#include <filesystem>

namespace convscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view CaseFileName = "case.json";

bool hasCaseFile(const fs::path& folder)
{
    std::error_code ignored;
    return fs::exists(folder / CaseFileName, ignored);
}

/// Captures are numbered, so one that was cut short of its case file still shows as a layer.
bool isNumbered(std::string_view name)
{
    const size_t digits = name.find_first_not_of("0123456789");
    return digits >= 3 && digits != name.npos && name[digits] == '-';
}

/// None if the source is anything but a folder of captures.
std::vector<Layer> capturesIn(const CaseRequest& request)
{
    std::vector<Layer> layers;
    std::error_code error;
    if (!fs::is_directory(request.source, error) || hasCaseFile(request.source)
        || isOnnxTest(request.source))
        return layers;
    for (const fs::directory_entry& entry : fs::directory_iterator(request.source, error)) {
        std::error_code ignored;
        const std::string name = entry.path().filename().string();
        const bool isFolder = entry.is_directory(ignored);
        const bool isLayer =
            isFolder ? hasCaseFile(entry) || isNumbered(name) : extensionOf(name) == ".npz";
        if (!isLayer || name.starts_with('.'))
            continue;
        Layer& layer = layers.emplace_back(Layer{name, request});
        layer.request.source = (isFolder ? entry.path() / CaseFileName : entry.path()).string();
        layer.request.node.clear();
    }
    if (error)
        refuse("cannot read it: {}", error.message());
    if (layers.empty() && !looksLikeDescriptor(request.source))
        refuse("this folder has no case.json, no captured layers, and no ONNX test");
    std::ranges::sort(layers, [](const Layer& one, const Layer& other) {
        return strverscmp(one.name.c_str(), other.name.c_str()) < 0;
    });
    return layers;
}

std::optional<OnnxModel> modelAt(const std::string& source, const Shape& inputShape = {})
{
    if (isOnnxTest(source))
        return OnnxModel::ofTest(source, readFile);
    if (extensionOf(source) != ".onnx")
        return std::nullopt;
    const auto readBeside = [folder = fs::path(source).parent_path()](const std::string& name) {
        return readFile((folder / name).string());
    };
    return OnnxModel(readFile(source), readBeside, inputShape);
}

Shape sizesIn(std::string_view text)
{
    Shape sizes;
    for (const char* at = text.begin(); at != text.end();) {
        if (std::strchr("[](),x ", *at)) {
            ++at;
            continue;
        }
        const auto [end, error] = std::from_chars(at, text.end(), sizes.emplace_back());
        if (error != std::errc() || sizes.back() < 1 || sizes.back() > INT32_MAX)
            refuse("input_shape is \"{}\", but must be sizes, as in 1,3,224,224", text);
        at = end;
    }
    return sizes;
}

void refuseFlagsOfOneLayer(const CaseRequest& request, bool isModel)
{
    for (const auto& [key, value] : request.flags) {
        const bool isTensor = rowNamed(caseFields(), "field", key).kind == FieldKind::Tensor;
        if (isTensor && !(isModel && key == "input"))
            refuse("--{} belongs to one layer; choose it with --node", key);
    }
}

} // namespace

LayerSource::LayerSource(const CaseRequest& request)
{
    concerning(request.source, [&] {
        m_layers = capturesIn(request);
        refuseFlagsOfOneLayer(request, m_layers.empty());
        if (!m_layers.empty())
            return;
        const auto shape = request.flags.find("input_shape");
        m_isResized = shape != request.flags.end();
        if (m_isResized && isOnnxTest(request.source))
            refuse("--input-shape is set, but a test has its own input");
        m_model = modelAt(request.source, m_isResized ? sizesIn(shape->second) : Shape());
        if (!m_model)
            refuse("it has no layers: it is not an .onnx model, or a folder of captures");
    });
    if (m_model)
        addNodes(request);
}

void LayerSource::addNodes(const CaseRequest& request)
{
    for (const ConvNode& node : m_model->nodes()) {
        Layer& layer = m_layers.emplace_back(Layer{node.name, request, node.weightsName});
        layer.operation = node.summary;
        layer.request.node = node.name;
        layer.request.flags.erase("input_shape");
        if (!node.readsModelInput)
            layer.request.flags.erase("input");
    }
    if (!request.flags.contains("input"))
        return;
    const std::vector<ConvNode>& nodes = m_model->nodes();
    const auto first = std::ranges::find_if(nodes, &ConvNode::readsModelInput);
    if (first == nodes.end())
        refuse("{}: --input is set, but no convolution reads the model's input directly; choose "
               "one with --node",
               request.source);
    if (m_isResized || isOnnxTest(request.source))
        return;
    // The input's size decides every later layer's.
    const Shape shape =
        loadCase(m_layers[size_t(first - nodes.begin())].request).problem.inputShape();
    m_isResized = shape != m_model->draft(first->name).tensors[Role::Input].shape;
    if (m_isResized)
        m_model = modelAt(request.source, shape);
}

Case LayerSource::load(Layer& layer) const
{
    if (!m_model)
        return loadCase(layer.request);
    CaseDraft draft = m_model->draft(layer.name);
    const bool hasFlags = !layer.request.flags.empty();
    const Shape& shape = draft.tensors[Role::Input].shape;
    if (m_isResized && !shape.empty())
        layer.request.flags["input_shape"] = fmt::format("{}", fmt::join(shape, ","));
    return hasFlags ? loadCase(layer.request)
                    : buildCase(std::move(draft), layer.request.generator);
}

std::optional<Case> LayerSource::open(Layer& layer) const
{
    try {
        Case data = load(layer);
        layer.problem = data.problem;
        layer.operation = operationName(data.problem);
        layer.descriptor = descriptorOf(data.problem);
        layer.hasGeneratedInput = data.generated.contains(Role::Input);
        return data;
    } catch (const InputError& error) {
        const std::string subject = layer.request.source + ": ";
        layer.refusal = error.what();
        if (layer.refusal.starts_with(subject))
            layer.refusal.erase(0, subject.size());
        std::error_code ignored;
        if (!m_model && !fs::exists(layer.request.source, ignored))
            layer.refusal = "it has no case.json, so its capture did not finish";
        return std::nullopt;
    }
}

bool hasSeveralLayers(const CaseRequest& request)
{
    std::error_code ignored;
    if (!request.node.empty() || !fs::exists(request.source, ignored))
        return false;
    return concerning(request.source, [&] {
        if (!capturesIn(request).empty())
            return true;
        const std::optional<OnnxModel> model = modelAt(request.source);
        return model && model->nodes().size() > 1;
    });
}

CaseRequest withLayerChosen(const CaseRequest& request)
{
    return concerning(request.source, [&] {
        const std::vector<Layer> layers = capturesIn(request);
        if (layers.empty())
            return request;
        if (request.node.empty() && layers.size() > 1)
            refuse("it has {} layers; choose one with --node NAME, from `convscope layers`",
                   layers.size());
        return (request.node.empty() ? layers[0] : rowNamed(layers, "layer", request.node)).request;
    });
}

} // namespace convscope
