#include "io/Trace.h"

#include "io/CaseDraft.h"
#include "io/Npy.h"
#include "io/Zip.h"
#include "problem/Backward.h"
#include "tensor/InputError.h"
#include "tensor/Memory.h"

#include <deque>

namespace convscope {
namespace {

constexpr Index Version = 1;

Json selectionJson(const Selection& selection, const Problem& problem)
{
    return Json::object({{"stage", selection.position.stage},
                         {"unit", selection.position.unit},
                         {"step", selection.position.step},
                         {"lane", selection.lane},
                         {"output", usersCoordinates(problem, Role::Output, selection.element)}});
}

Selection readSelection(const Json& json, const Problem& problem)
{

    const Shape output = json["output"].integers();
    const Index element = outputAt(problem, output);
    if (element < 0)
        refuse("position.output is {}, which is outside the output, {}", listText(output),
               shapeText(usersShape(problem, Role::Output)));
    return {{json["stage"].integer(), json["unit"].integer(), json["step"].integer()},
            element,
            int(std::clamp<Index>(json["lane"].integer(), 0, INT32_MAX))};
}

Json memoryJson(const Case& data)
{
    std::vector<Json::Member> members;
    for (const auto& [role, tensor] : data.inMemory) {
        std::vector<Shape> order;
        for (const auto& [axis, block] : tensor.layout().order())
            order.push_back({axis, block});
        members.emplace_back(nameIn(TensorRoleNames, role),
                             Json::object({{"order", order},
                                           {"strides", tensor.layout().strides()},
                                           {"offset", tensor.layout().offset()}}));
    }
    return Json::object(members);
}

/// The logical tensors give all of a dense layout's memory. One with gaps has a file of its own.
void readMemory(const Json& json, const ZipReader& archive, Case& data)
{
    for (const auto& [name, entry] : json.members()) {
        const Role role = rowNamed(TensorRoleNames, "role", name).value;
        const Tensor& tensor = role == Role::Output
                                   ? data.actual.value()
                                   : data.operand(role == Role::Bias ? Role::Input : role);
        const std::string letters = std::string("ABCEFGIJK").substr(0, tensor.shape().size());
        AxisOrder order;
        for (const Json& item : entry["order"].items()) {
            const Shape pair = item.integers();
            if (role == Role::Bias || pair.size() != 2 || pair[0] < 0
                || pair[0] >= std::ssize(letters) || pair[1] > 1 << 10)
                refuse("memory.{} has the axis {}", name, listText(pair));
            order.push_back({int(pair[0]), pair[1]});
        }
        const Layout dense(tensor.shape(), parseAxisOrder(axisOrderName(order, letters), letters));
        const Layout layout =
            dense.withStrides(entry["strides"].integers(), entry["offset"].integer());
        if (layout == dense) {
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

std::string passFile(size_t pass)
{
    return fmt::format("pass{}.spv", pass);
}

Shader readShader(const ZipReader& archive, const Defines& defines, const Json& path)
{
    Shader shader{std::string(archive.read("launch.json").text()), defines, {}};
    if (const std::optional<Json> size = path.find("subgroup_size"))
        shader.subgroupSize = int(std::clamp<Index>(size->integer(), 0, INT32_MAX));
    for (size_t pass = 0; archive.contains(passFile(pass)); ++pass)
        shader.passes.push_back({wordsOf(archive.read(passFile(pass)).text())});
    return shader;
}

} // namespace

void writeTrace(const std::string& file, const Trace& trace)
{
    const Case& data = trace.data;
    std::vector<Json::Member> variant(trace.variant.begin(), trace.variant.end());
    std::vector<Json::Member> caseFile = caseFileOf(data).members();
    caseFile.emplace_back(
        "actual",
        Json::object({{"file", "actual.npy"}, {"dtype", traits(data.problem.types.output).name}}));
    const std::string manifest =
        Json::object(
            {
                {"format", "convtrace"},
                {"version", Version},
                {"written_by", "convscope " CONVSCOPE_VERSION},
                {"case", Json::object(caseFile)},
                {"memory", memoryJson(data)},
                {"remarks", data.notes},
                {"path", Json::object({{"name", trace.path},
                                       {"variant", Json::object(variant)},
                                       {"ran_on", trace.ranOn},
                                       {"on_device", trace.onDevice},
                                       {"subgroup_size",
                                        trace.shader ? Json(trace.shader->subgroupSize) : Json()},
                                       {"seconds", trace.seconds}})},
                {"result", trace.result},
                {"position", selectionJson(trace.selection, data.problem)},
            })
            .dump(1);

    std::vector<ZipEntry> entries{{"trace.json", {manifest}, true}};
    std::deque<std::string> headers;
    // The entries point into these until the archive is written.
    std::deque<Tensor> tensors;
    const auto addTensor = [&](std::string_view name, Tensor added) {
        const Tensor& tensor = tensors.emplace_back(std::move(added));
        entries.push_back({fmt::format("{}.npy", name),
                           {headers.emplace_back(npyHeader(tensor)),
                            {tensor.data<char>(), tensor.bytes().size()}}});
    };
    for (const Role role : data.operandRoles()) {
        if (!data.generated.contains(role))
            addTensor(nameIn(TensorRoleNames, role), usersOperand(data, role));
    }
    addTensor("actual", data.actual.value().stored(usersOutputOrder(data.problem)));
    for (const auto& [role, tensor] : data.inMemory) {
        if (tensor.layout().isStrided())
            addTensor(
                fmt::format("{}-memory", nameIn(TensorRoleNames, role)),
                tensor.viewed(Layout({tensor.layout().span()}))
                    .rowMajor(role == Role::Output ? data.problem.types.output : tensor.type()));
    }
    if (trace.variation)
        addTensor("variation", *trace.variation);
    if (const auto& shader = trace.shader) {
        entries.push_back({"launch.json", {shader->launch}, true});
        for (size_t pass = 0; pass < shader->passes.size(); ++pass) {
            const SpirvWords& spirv = shader->passes[pass].spirv;
            const std::string_view binary(reinterpret_cast<const char*>(spirv.data()),
                                          std::span(spirv).size_bytes());
            entries.push_back({passFile(pass), {binary}, true});
        }
    }
    if (!trace.kernelSource.empty())
        entries.push_back({"source.txt", {trace.kernelSource}, true});
    concerning(file, [&] { writeZip(file, entries); });
}

Trace readTrace(const std::string& file)
{
    const ZipReader archive(file);
    const Json manifest = Json::parse(archive.read("trace.json").text());
    if (const Index version = manifest["version"].integer(); version != Version) {
        refuse("its format is version {}, and convscope " CONVSCOPE_VERSION
               " reads version {}; use a newer convscope",
               version, Version);
    }
    CaseDraft draft;
    draft.merge(manifest["case"], [&](const std::string& name) { return archive.read(name); });
    const Json path = manifest["path"];
    Trace trace{.data = buildCase(std::move(draft), {}),
                .path = path["name"].text(),
                .ranOn = path["ran_on"].text(),
                .onDevice = path["on_device"].boolean(),
                .seconds = path["seconds"].number(),
                .result = manifest["result"]};
    if (!trace.data.actual)
        refuse("case.actual is missing");
    readMemory(manifest["memory"], archive, trace.data);
    if (archive.contains("variation.npy")) {
        trace.variation = parseNpy(archive.read("variation.npy")).rowMajor(DType::I16);
        if (trace.variation->shape() != trace.data.problem.outputShape())
            refuse("variation.npy is {}, which is not the output's shape",
                   shapeText(trace.variation->shape()));
    }
    trace.data.notes = manifest["remarks"].texts();
    for (const auto& [name, value] : path["variant"].members())
        trace.variant[name] = value.text();
    trace.selection = readSelection(manifest["position"], trace.data.problem);
    if (archive.contains("launch.json"))
        trace.shader = readShader(archive, trace.variant, path);
    else if (archive.contains("source.txt"))
        trace.kernelSource = archive.read("source.txt").text();
    return trace;
}

} // namespace convscope
