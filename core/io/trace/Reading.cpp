// From a file, which may be a stranger's, to a Trace.
#include "io/Trace.h"

#include "io/Npy.h"
#include "io/trace/Layouts.h"
#include "io/trace/Limits.h"
#include "problem/Backward.h"
#include "tensor/InputError.h"
#include "tensor/Memory.h"

namespace convscope {
namespace {

Json readManifest(const ZipReader& archive)
{
    if (!archive.contains("trace.json"))
        refuse("it is a ZIP archive, but not a trace: it has no trace.json");
    requireModestEntries(archive);
    Json manifest = Json::parse(decodedText(archive.read("trace.json")));
    if (const Index version = manifest["version"].integer(); version != TraceVersion) {
        refuse("its format is version {}, and convscope " CONVSCOPE_VERSION " reads version {}{}",
               version, TraceVersion, version > TraceVersion ? "; use a newer convscope" : "");
    }
    return manifest;
}

Selection readSelection(const Json& json, const Problem& problem)
{
    const Shape output = json["output"].integers();
    const Index element = outputAt(problem, output);
    if (element < 0)
        refuse("a position's output is {}, which is outside the output, {}", listText(output),
               shapeText(usersShape(problem, Role::Output)));
    return {{json["stage"].integer(), json["unit"].integer(), json["step"].integer()},
            element,
            int(std::clamp<Index>(json["lane"].integer(), 0, INT32_MAX))};
}

/// The logical tensors give all of a dense layout's memory. One with gaps has a file of its own.
void readMemory(const Json& json, const ZipReader& archive, Case& data)
{
    for (const auto& [name, entry] : json.members()) {
        const Role role = rowNamed(TensorRoleNames, "role", name).value;
        if (role == Role::Bias)
            refuse("memory.bias is set, but a bias has no layout");
        const Tensor& tensor = role == Role::Output ? data.actual.value() : data.operand(role);
        const Layout layout = readLayout(entry, tensor.shape());
        if (!layout.isStrided()) {
            requireMemory(16 * double(layout.span()), "a tensor's blocks");
            data.inMemory[role] = tensor.converted(tensor.type(), layout);
            continue;
        }
        const Tensor memory = parseNpy(archive.read(name + "-memory.npy"), tensor.type());
        if (memory.size() < layout.span())
            refuse("{}-memory.npy has {} values, and its strides need {}", name, memory.size(),
                   layout.span());
        data.inMemory[role] = memory.viewed(layout);
    }
}

Case readStoredCase(const Json& manifest, const ZipReader& archive)
{
    requireModestTensors(manifest["case"]);
    CaseDraft draft;
    draft.merge(manifest["case"], [&](const std::string& name) { return archive.read(name); });
    if (!draft.tensors.contains(Role::Output))
        refuse("case.actual is missing");
    Case data = buildCase(std::move(draft), {});
    requireModestWork(data.problem);
    readMemory(manifest["memory"], archive, data);
    if (const std::optional<Json> order = manifest.find("output_order"))
        data.outputOrder = readAxisOrder(*order, data.problem.rank + 2);
    if (const std::optional<Json> order = manifest.find("operand_order"))
        data.operandOrder = readAxisOrder(*order, data.problem.rank + 2);
    data.notes = manifest["remarks"].texts();
    return data;
}

Notebook readNotebook(const Json& manifest, const Problem& problem)
{
    Notebook notebook{manifest["notes"].text()};
    const std::vector<Json> bookmarks = manifest["bookmarks"].items();
    if (bookmarks.size() > MostBookmarks)
        refuse("it is too large: it has over {} bookmarks", MostBookmarks);
    for (const Json& bookmark : bookmarks)
        notebook.bookmarks.push_back({readSelection(bookmark, problem), bookmark["text"].text()});
    return notebook;
}

void readShader(const ZipReader& archive, const Json& path, Trace& trace)
{
    constexpr std::string_view Folder = "source/";
    Shader& shader = trace.shader.emplace();
    shader.launch = archive.read("launch.json").text();
    shader.defines = trace.variant;
    shader.subgroupSize = int(std::clamp<Index>(path["subgroup_size"].integer(), 0, INT32_MAX));
    for (size_t pass = 0; archive.contains(passEntry(pass)); ++pass)
        shader.passes.push_back({wordsOf(archive.read(passEntry(pass)).text())});
    for (const std::string& name : archive.names()) {
        if (name.starts_with(Folder))
            trace.shaderSources.push_back(
                {name.substr(Folder.size()), std::string(archive.read(name).text())});
    }
}

} // namespace

Trace readTrace(const std::string& file)
{
    const ZipReader archive(file);
    const Json manifest = readManifest(archive);
    Trace trace{.data = readStoredCase(manifest, archive), .result = manifest["result"]};
    trace.data.sourceFiles = {file};
    const Problem& problem = trace.data.problem;
    trace.selection = readSelection(manifest["position"], problem);
    trace.notebook = readNotebook(manifest, problem);
    for (const EnvironmentField& field : EnvironmentFields)
        trace.environment.*field.member =
            manifest["environment"].find(field.name).value_or("").text();

    const Json path = manifest["path"];
    trace.path = path["name"].text();
    trace.command = path.find("command").value_or("").text();
    trace.ranOn = path["ran_on"].text();
    trace.onDevice = path["on_device"].boolean();
    trace.seconds = path["seconds"].number();
    trace.repeat = path["repeat"].integer();
    trace.remarks = path["remarks"].texts();
    for (const auto& [name, value] : path["variant"].members())
        trace.variant[name] = value.text();

    if (archive.contains("variation.npy")) {
        trace.variation = parseNpy(archive.read("variation.npy")).rowMajor(DType::I16);
        if (trace.variation->shape() != problem.outputShape())
            refuse("variation.npy is {}, which is not the output's shape",
                   shapeText(trace.variation->shape()));
    }
    if (archive.contains("launch.json")) {
        readShader(archive, path, trace);
    } else if (const std::optional<Json> json = manifest.find("recording")) {
        Recording recording = readRecording(*json, archive, trace.data);
        recording.info.variant = trace.variant;
        trace.recording = std::make_shared<const Recording>(std::move(recording));
    }
    return trace;
}

} // namespace convscope
