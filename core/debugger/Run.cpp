#include "debugger/Run.h"

#include "analysis/Wording.h"
#include "debugger/Report.h"
#include "io/Npy.h"
#include "tensor/InputError.h"
#include "tensor/Stopwatch.h"

#include <cmath>
#include <filesystem>

namespace convscope {
namespace {

/// The steps explain a device's wrong output only if the interpreter gets that output too.
void compareWithInterpreter(Run& run)
{
    const Judgement& judgement = run.judgement;
    if (!run.program || !run.onDevice || judgement.mismatches == 0)
        return;
    const Index output = judgement.firstWrong;
    const Index unit = run.program->writerOf(output);
    if (unit < 0)
        return;
    const UnitTrace trace(*run.program, std::ssize(run.program->info().stages) - 1, unit);
    const OutputWrite* const write = trace.outline().writeOf(output);
    if (!write || !stepsDisagree(run, *write))
        return;
    run.findings.push_back({"device-disagrees", trace.outline().steps[size_t(write->step)].line,
                            fmt::format("The device stored {} at output {}, and the interpreter "
                                        "stores {}. That is a race or a "
                                        "fault in the driver, and the steps do not show it.",
                                        valueText(judgement.actual.at(output)),
                                        listText(coordinatesOf(output, judgement.actual.shape())),
                                        valueText(write->stored.value))});
}

Run judged(Run run, const Tensor& output)
{
    const Stopwatch stopwatch;
    run.judgement = judge(run.data, output);
    run.verdictSeconds = stopwatch.seconds();
    compareWithInterpreter(run);
    return run;
}

Run runProgram(const Case& data, const Path& path, const PathRequest& request, Devices& devices)
{
    Run run{
        .data = data, .path = std::string(path.name), .program = path.make(data, request.defines)};
    const Execution execution = execute(*run.program, request, devices);
    run.ranOn = execution.ranOn;
    run.onDevice = execution.onDevice;
    run.runSeconds = execution.seconds;
    if (path.isGpu && !execution.onDevice && !request.interpret)
        run.notes.emplace_back("There is no Vulkan device, so the shader ran in the interpreter.");
    return judged(std::move(run), execution.output);
}

void requireDevice(const PathRequest& request, Devices& devices)
{
    if (request.device && (*request.device < 0 || *request.device >= std::ssize(devices.list())))
        refuse("--device is {}, but there are {} Vulkan devices, numbered from 0", *request.device,
               devices.list().size());
}

/// Gives a trace's run the steps of the CPU kernel that made it, or of the nearest one here.
void attachKernel(OpenedTrace& opened, const Trace& trace)
{
    Run& run = opened.run;
    const Path& path = findPath(trace.path);
    try {
        run.program = path.make(run.data, trace.variant);
    } catch (const InputError&) {
        run.program = path.make(run.data, {});
    }
    const ProgramInfo& info = run.program->info();
    opened.positionHolds = info.variant == trace.variant && info.source == trace.kernelSource;
    if (!opened.positionHolds) {
        run.notes.emplace_back(
            "The trace was made with another instruction set or version of this kernel. The "
            "output is the saved one, but the steps are this machine's.");
    }
}

} // namespace

void requireNotAnInput(const std::string& file, const Case& data)
{
    for (const std::string& source : data.sourceFiles) {
        if (std::error_code ignored; std::filesystem::equivalent(file, source, ignored))
            refuse("{} is one of this case's own files, and is not overwritten", file);
    }
}

bool stepsDisagree(const Run& run, const OutputWrite& write)
{
    // Each may be a bound away from the exact sum of the terms that it really added, and those may
    // be larger than the required ones.
    const double actual = run.judgement.actual.at(write.element);
    const DType type = run.data.problem.types.output;
    const double slack =
        run.judgement.isWrong(write.element)
            ? std::sqrt(unitRoundoff(type))
                  * (std::abs(actual) + std::abs(run.judgement.expected(write.element)))
            : 0;
    return !agrees(actual, write.stored.value, 2 * run.judgement.bound(write.element) + slack,
                   type);
}

Execution execute(const Program& program, const PathRequest& request, Devices& devices)
{
    const auto* const shader = dynamic_cast<const ShaderProgram*>(&program);
    if (!shader || request.interpret || devices.list().empty())
        return program.run();
    const auto device = size_t(request.device.value_or(0));
    const Dispatch dispatch = shader->dispatch();
    const double seconds = devices.run(device, dispatch);
    return {dispatch.output, seconds, devices.list()[device].name, true};
}

Run runPath(const Case& data, const PathRequest& request, Devices& devices)
{
    requireDevice(request, devices);
    if (data.actual && (request.name.empty() || request.name == DumpPath))
        return judged({.data = data, .path = std::string(DumpPath)}, *data.actual);
    // The first path runs every problem, so it is the last to be tried.
    for (const Path& path : builtInPaths().subspan(1)) {
        try {
            if (request.name.empty() && !path.isFaulty())
                return runProgram(data, path, request, devices);
        } catch (const InputError&) {
            continue;
        }
    }
    const Path& path = request.name.empty() ? builtInPaths().front() : findPath(request.name);
    return concerning(fmt::format("{} cannot run this", path.name),
                      [&] { return runProgram(data, path, request, devices); });
}

std::vector<Declined> runAllPaths(const Case& data, const PathRequest& request, Devices& devices,
                                  const std::function<void(const Run&)>& take)
{
    requireDevice(request, devices);
    if (!request.defines.empty())
        refuse("-D {} belongs to one path; choose it with --path", request.defines.begin()->first);
    std::vector<Declined> declined;
    for (const Path& path : builtInPaths()) {
        std::optional<Run> run;
        try {
            if (!path.isFaulty())
                run = runProgram(data, path, request, devices);
        } catch (const InputError& error) {
            declined.push_back({std::string(path.name), error.what()});
        }
        if (run)
            take(*run);
    }
    return declined;
}

OpenedTrace openTrace(const std::string& file)
{
    return concerning(file, [&] {
        Trace trace = readTrace(file);
        OpenedTrace opened{{.data = trace.data,
                            .path = trace.path,
                            .ranOn = trace.ranOn,
                            .onDevice = trace.onDevice,
                            .runSeconds = trace.seconds},
                           trace.selection};
        try {
            if (trace.shader)
                opened.run.program = bindShader(std::move(*trace.shader), trace.data);
            else if (trace.path != DumpPath)
                attachKernel(opened, trace);
        } catch (const InputError& error) {
            opened.run.notes.push_back(
                fmt::format("This trace cannot be stepped here: {}.", error.what()));
        }
        opened.run = judged(std::move(opened.run), trace.data.actual.value());
        return opened;
    });
}

void saveTrace(const std::string& file, const Run& run, const Selection& selection)
{
    if (!isTraceFile(file))
        refuse("{}: a trace's name must end in {}", file, TraceExtension);
    requireNotAnInput(file, run.data);
    Trace trace{.data = run.data,
                .path = run.path,
                .ranOn = run.ranOn,
                .onDevice = run.onDevice,
                .seconds = run.runSeconds,
                .selection = selection};
    trace.data.actual = run.judgement.actual;
    if (run.program) {
        trace.variant = run.program->info().variant;
        trace.kernelSource = run.program->info().source;
    }
    if (const auto* const shader = dynamic_cast<const ShaderProgram*>(run.program.get()))
        trace.shader = shader->shader();
    writeTrace(file, trace, resultJson(run));
}

void saveOutput(const std::string& file, const Run& run)
{
    if (extensionOf(file) != ".npy")
        refuse("{}: an output's name must end in .npy", file);
    requireNotAnInput(file, run.data);
    const Tensor& output = run.judgement.actual;
    saveNpy(file, run.data.outputOrder.empty() ? output : output.stored(run.data.outputOrder));
}

bool isTraceFile(const std::string& file)
{
    return extensionOf(file) == TraceExtension;
}

} // namespace convscope
