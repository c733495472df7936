// From a Trace to its file.
#include "io/Trace.h"

#include "io/Npy.h"
#include "io/Privacy.h"
#include "io/trace/Layouts.h"
#include "io/trace/Limits.h"
#include "io/trace/Scrubbing.h"
#include "problem/Backward.h"
#include "tensor/InputError.h"

#include <deque>

namespace convscope {
namespace {

std::vector<Json::Member> selectionMembers(const Selection& selection, const Problem& problem)
{
    return {{"stage", selection.position.stage},
            {"unit", selection.position.unit},
            {"step", selection.position.step},
            {"lane", selection.lane},
            {"output", usersCoordinates(problem, Role::Output, selection.element)}};
}

Json storedCaseJson(Case data)
{
    for (std::string& name : data.filterNames)
        name = withoutAbsolutePaths(name);
    std::vector<Json::Member> members = caseFileOf(data).members();
    members.emplace_back(
        "actual",
        Json::object({{"file", "actual.npy"}, {"dtype", traits(data.problem.types.output).name}}));
    return Json::object(members);
}

Json memoryJson(const Case& data)
{
    std::vector<Json::Member> members;
    for (const auto& [role, tensor] : data.inMemory)
        members.emplace_back(nameIn(TensorRoleNames, role), layoutJson(tensor.layout()));
    return Json::object(members);
}

Json pathJson(const Trace& trace)
{
    const Defines variant = withoutPathsIn(trace.variant);
    return Json::object(
        {{"name", withoutPaths(trace.path)},
         {"variant", Json::object({variant.begin(), variant.end()})},
         {"command", trace.command.empty() ? Json() : trace.command},
         {"ran_on", withoutPaths(trace.ranOn)},
         {"on_device", trace.onDevice},
         {"subgroup_size", trace.shader ? Json(trace.shader->subgroupSize) : Json()},
         {"seconds", trace.seconds},
         {"repeat", trace.repeat},
         {"remarks", withoutPathsIn(Json(trace.remarks))}});
}

/// Gathers an archive's entries, and holds what they point into.
class TracePacker {
public:
    explicit TracePacker(const Trace& trace)
        : m_trace(trace)
    {
    }

    Bytes pack()
    {
        const Case& data = m_trace.data;
        const Json caseFile = storedCaseJson(data);
        requireModestTensors(caseFile);
        requireModestWork(data.problem);
        if (m_trace.notebook.bookmarks.size() > MostBookmarks)
            refuse("there are over {} bookmarks", MostBookmarks);
        addTensors();
        if (m_trace.shader)
            addShader(withoutPathsIn(*m_trace.shader));
        const Notebook notebook = withoutPathsIn(m_trace.notebook);
        const auto orderJson = [](const AxisOrder& order) {
            return order.empty() ? Json() : axisOrderJson(order);
        };
        const std::string manifest =
            Json::object(
                {{"format", "convtrace"},
                 {"version", TraceVersion},
                 {"written_by", "convscope " CONVSCOPE_VERSION},
                 {"notes", notebook.notes},
                 {"environment", environmentJson(m_trace.environment)},
                 {"case", caseFile},
                 {"memory", memoryJson(data)},
                 {"output_order", orderJson(data.outputOrder)},
                 {"operand_order", orderJson(data.operandOrder)},
                 {"remarks", withoutPathsIn(Json(data.notes))},
                 {"path", pathJson(m_trace)},
                 {"result", withoutPathsIn(m_trace.result)},
                 {"position", Json::object(selectionMembers(m_trace.selection, data.problem))},
                 {"bookmarks", bookmarksJson(notebook, data.problem)},
                 {"recording",
                  m_trace.recording ? recordingJson(*m_trace.recording, m_entries) : Json()}})
                .dump(1);
        m_entries.insert(m_entries.begin(), {"trace.json", {manifest}, true});
        Bytes file = zipped(m_entries);
        requireModestEntries(ZipReader(file));
        return file;
    }

private:
    std::string_view kept(std::string text) { return m_texts.emplace_back(std::move(text)); }

    void addTensor(std::string_view name, Tensor added, bool compressed = false)
    {
        const Tensor& tensor = m_tensors.emplace_back(std::move(added));
        m_entries.push_back(
            {fmt::format("{}.npy", name),
             {kept(npyHeader(tensor)), {tensor.data<char>(), tensor.bytes().size()}},
             compressed});
    }

    void addTensors()
    {
        const Case& data = m_trace.data;
        for (const Role role : data.operandRoles()) {
            if (!data.generated.contains(role))
                addTensor(nameIn(TensorRoleNames, role), usersOperand(data, role));
        }
        addTensor("actual", data.actual.value().stored(usersOutputOrder(data.problem)));
        for (const auto& [role, tensor] : data.inMemory) {
            if (tensor.layout().isStrided())
                addTensor(fmt::format("{}-memory", nameIn(TensorRoleNames, role)),
                          tensor.viewed(Layout({tensor.layout().span()}))
                              .rowMajor(role == Role::Output ? data.problem.types.output
                                                             : tensor.type()));
        }
        if (m_trace.variation)
            addTensor("variation", *m_trace.variation, true);
    }

    void addShader(const Shader& shader)
    {
        m_entries.push_back({"launch.json", {kept(shader.launch)}, true});
        for (size_t pass = 0; pass < shader.passes.size(); ++pass) {
            const SpirvWords& spirv = shader.passes[pass].spirv;
            const auto* const start = reinterpret_cast<const char*>(spirv.data());
            m_entries.push_back(
                {passEntry(pass), {kept({start, std::span(spirv).size_bytes()})}, true});
        }
        for (const auto& [name, text] : m_trace.shaderSources) {
            // Whoever unpacks the archive gets nothing outside its folder.
            const bool staysInside = name.find("..") == name.npos && withoutPaths(name) == name
                                     && !name.starts_with('/');
            const std::string entry =
                "source/"
                + unusedName(staysInside ? name : fileNameOf(name), [&](const std::string& each) {
                      return std::ranges::count(m_entries, "source/" + each, &ZipEntry::name) > 0;
                  });
            m_entries.push_back({entry, {kept(sourceWithoutPaths(text))}, true});
        }
    }

    const Trace& m_trace;
    std::vector<ZipEntry> m_entries;
    std::deque<std::string> m_texts;
    std::deque<Tensor> m_tensors;
};

} // namespace

std::string passEntry(size_t pass)
{
    return fmt::format("pass{}.spv", pass);
}

Json environmentJson(const Environment& environment)
{
    std::vector<Json::Member> members;
    for (const EnvironmentField& field : EnvironmentFields) {
        const std::string& value = environment.*field.member;
        members.emplace_back(field.name, value.empty() ? Json() : withoutPaths(value));
    }
    return Json::object(members);
}

Json bookmarksJson(const Notebook& notebook, const Problem& problem)
{
    std::vector<Json> bookmarks;
    for (const auto& [selection, text] : notebook.bookmarks) {
        std::vector<Json::Member> members = selectionMembers(selection, problem);
        members.emplace_back("text", text);
        bookmarks.push_back(Json::object(members));
    }
    return Json::array(bookmarks);
}

Bytes packTrace(const Trace& trace)
{
    return TracePacker(trace).pack();
}

} // namespace convscope
