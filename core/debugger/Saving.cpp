#include "debugger/Saving.h"

#include "debugger/ResultJson.h"
#include "io/CaseDraft.h"
#include "io/Npy.h"
#include "io/Trace.h"
#include "problem/Backward.h"
#include "tensor/InputError.h"

#include <filesystem>

namespace convscope {
namespace {

std::string wholeSource(const ProgramInfo& info)
{
    std::string text;
    for (const auto& [name, source] : info.sources)
        text += fmt::format("// {}\n{}", name, source);
    return text;
}

/// Gives a trace's run the steps of the CPU kernel that made it, or of the nearest one here.
void attachKernel(OpenedTrace& opened, const Trace& trace)
{
    Run& run = opened.run;
    const Path& path = findPath(trace.path);
    try {
        run.program = path.make(run.data, trace.variant);
    } catch (const InputError&) {
        // These three depend on the processor.
        Defines portable = trace.variant;
        std::erase_if(portable, [](const auto& entry) {
            return entry.first == "isa" || entry.first == "fused" || entry.first == "dot";
        });
        run.program = path.make(run.data, portable);
    }
    const ProgramInfo& info = run.program->info();
    opened.positionHolds = info.variant == trace.variant && wholeSource(info) == trace.kernelSource;
    if (!opened.positionHolds) {
        run.notes.emplace_back(
            "The trace was made with another instruction set or version of this kernel. The "
            "output is the saved one, but the steps are this machine's.");
    }
}

/// Where a shader's files are is no business of a trace's reader.
Run withoutFiles(Run run)
{
    run.pathFiles.clear();
    return run;
}

/// The errors that the reporter's machine found, which the steps alone may not show again.
std::vector<Finding> savedErrors(const Trace& trace, const Run& fresh)
{
    std::vector<Finding> errors;
    for (const Json& json : trace.result["findings"].items()) {
        Finding finding = findingFromJson(json, *fresh.program, fresh.data.problem);
        if (finding.isError)
            errors.push_back(std::move(finding));
    }
    return errors;
}

/// The one error that a run without steps can have.
std::vector<Finding> savedVariation(const Trace& trace)
{
    for (const Json& json : trace.result["findings"].items()) {
        if (json["kind"].text() == nameIn(FindingNames, FindingKind::VariesBetweenRuns))
            return {{.kind = FindingKind::VariesBetweenRuns,
                     .text = json["text"].text(),
                     .count = json["count"].integer()}};
    }
    return {};
}

void saveLikeOutput(const std::string& file, const Run& run, const Tensor& tensor)
{
    if (extensionOf(file) != ".npy")
        refuse("{}: the name must end in .npy", file);
    requireNotAnInput(file, run.data);
    saveNpy(file, run.data.outputOrder.empty() ? tensor : tensor.stored(run.data.outputOrder));
}

} // namespace

void requireNotAnInput(const std::string& file, const Case& data)
{
    for (const std::string& source : data.sourceFiles) {
        if (std::error_code ignored; std::filesystem::equivalent(file, source, ignored))
            refuse("{} is one of this case's own files, and is not overwritten", file);
    }
}

void requireNotAnInput(const std::string& file, const Run& run)
{
    requireNotAnInput(file, run.data);
    requireNotAnInput(file, Case{.sourceFiles = run.pathFiles});
}

OpenedTrace openTrace(const std::string& file, const PathRequest& settings)
{
    settings.checks.banks.validate();
    return concerning(file, [&] {
        Trace trace = readTrace(file);
        OpenedTrace opened{{.data = trace.data,
                            .path = trace.path,
                            .checks = settings.checks,
                            .ranOn = trace.ranOn,
                            .onDevice = trace.onDevice,
                            .heldBack = !trace.result.find("verdict"),
                            .variation = trace.variation,
                            .runSeconds = trace.seconds},
                           trace.selection};
        Run& run = opened.run;
        for (const auto& [name, value] : trace.result["defines"].members())
            run.defines[name] = value.text();
        try {
            if (trace.shader)
                run.program = bindShader(std::move(*trace.shader), trace.data);
            else if (trace.path != DumpPath && trace.path != ProgramPath)
                attachKernel(opened, trace);
        } catch (const InputError& error) {
            run.notes.push_back(
                fmt::format("This trace cannot be stepped here: {}.", error.what()));
        }
        std::vector<Finding> errors = run.program ? savedErrors(trace, run) : savedVariation(trace);
        run =
            judged(std::move(run), trace.data.actual.value(), settings.progress, std::move(errors));
        return opened;
    });
}

void saveTrace(const std::string& file, const Run& run, const Selection& selection,
               const Notebook& /*notebook*/)
{
    if (!isTraceFile(file))
        refuse("{}: a trace's name must end in {}", file, TraceExtension);
    requireNotAnInput(file, run.data);
    Trace trace{.data = run.data,
                .path = run.path,
                .ranOn = run.ranOn,
                .onDevice = run.onDevice,
                .seconds = run.runSeconds,
                .result = resultJson(withoutFiles(run)),
                .variation = run.variation,
                .selection = selection};
    trace.data.actual = run.judgement.actual;
    if (run.program) {
        trace.variant = run.program->info().variant;
        trace.kernelSource = wholeSource(run.program->info());
    }
    if (const auto* const shader = dynamic_cast<const ShaderProgram*>(run.program.get()))
        trace.shader = shader->shader();
    writeTrace(file, trace);
}

void saveCase(const std::string& folder, const Case& data)
{
    if (std::error_code error; !std::filesystem::create_directory(folder, error))
        refuse("cannot make the folder {}: {}", folder,
               error ? error.message() : "it exists, and is not overwritten");
    Case written = data;
    written.generated.clear();
    std::vector<Json::Member> members;
    for (const Json::Member& member : caseFileOf(written).members()) {
        if (!member.second.isNull())
            members.push_back(member);
    }
    for (const auto& [key, name] : layoutFields(data))
        members.emplace_back(key, name);
    for (const Role role : data.operandRoles()) {
        const Tensor tensor = usersOperand(data, role);
        const AxisOrder order = operandOrderOf(data, role);
        saveNpy(fmt::format("{}/{}.npy", folder, nameIn(TensorRoleNames, role)),
                tensor.stored(order));
    }
    writeFile(folder + "/case.json", {Json::object(members).dump(1), "\n"});
}

void saveOutput(const std::string& file, const Run& run)
{
    if (run.heldBack)
        refuse("{} was not run, so there is no output to save: {}", run.path,
               run.inspection.findings.empty() ? "" : run.inspection.findings.front().text);
    saveLikeOutput(file, run, run.judgement.actual);
}

void saveVariation(const std::string& file, const Run& run)
{
    if (!run.variation && run.checks.repeat < 2)
        refuse("--save-variation needs --repeat");
    const auto zeros = [](Index /*first*/, std::span<double> values) {
        std::ranges::fill(values, 0);
    };
    saveLikeOutput(file, run,
                   run.variation
                       ? *run.variation
                       : Tensor::generated(DType::I16, run.judgement.actual.shape(), zeros));
}

bool isTraceFile(const std::string& file)
{
    return extensionOf(file) == TraceExtension;
}

} // namespace convscope
