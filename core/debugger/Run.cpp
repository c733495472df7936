#include "debugger/Run.h"

#include "debugger/Breakdown.h"
#include "debugger/Judging.h"
#include "debugger/UserProgram.h"
#include "debugger/UserShader.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

/// What runs when no path is named: the first of these that can.
constexpr std::array<std::string_view, 5> UsualPaths{"depthwise", "lds", "local", "im2col",
                                                     "direct"};
constexpr Index MostRepeats = 10'000;

void validate(const PathRequest& request, Devices& devices)
{
    if (request.device && (*request.device < 0 || *request.device >= std::ssize(devices.list())))
        refuse("--device is {}, but there are {} Vulkan devices, numbered from 0", *request.device,
               devices.list().size());
    if (request.checks.repeat < 1 || request.checks.repeat > MostRepeats)
        refuse("--repeat is {}, but must be from 1 to {}", request.checks.repeat, MostRepeats);
    request.checks.banks.validate();
}

/// As `concerning`, but a breakdown stays one.
Run runConcerning(std::string_view subject, const std::function<Run()>& work)
{
    try {
        return work();
    } catch (const Breakdown&) {
        throw;
    } catch (const InputError& error) {
        refuse("{}: {}", subject, error.what());
    }
}

double runOnDevice(size_t device, const Dispatch& dispatch, double timeLimit, Devices& devices)
{
    try {
        return devices.run(device, dispatch, timeLimit);
    } catch (const InputError& error) {
        // The process that talks to devices outlives a refusal, and not a crash or a hang.
        if (devices.serverProcess() != 0)
            throw;
        const bool hung = std::string_view(error.what()).find(HangSymptom) != std::string::npos;
        throw Breakdown(error.what(),
                        fmt::format("{} on the device", hung ? HangSymptom : "crashed"));
    }
}

/// Nothing if a finding keeps the program from running, or from finishing.
std::optional<Execution> tryToExecute(const Program& program, Inspector& inspector,
                                      const PathRequest& request, Devices& devices)
{
    if (inspector.hasHalted())
        return std::nullopt;
    try {
        Execution execution = execute(program, request, devices);
        if (!execution.halted)
            return execution;
        inspector.inspect(execution.halted->stage, {execution.halted->unit});
    } catch (const DeviceLimit& limit) {
        inspector.add({.kind = FindingKind::DeviceLimit, .text = limit.what()});
    }
    return std::nullopt;
}

/// With a note, if a shader could not go where it was asked to.
Run runNoting(const Case& data, std::shared_ptr<const Program> program, const PathRequest& request,
              Devices& devices)
{
    const auto* const shader = dynamic_cast<const ShaderProgram*>(program.get());
    Run run = runProgram(data, std::move(program), request, devices);
    if (!shader || run.heldBack || run.onDevice || request.interpret)
        return run;
    run.notes.push_back(
        devices.list().empty()
            ? "There is no Vulkan device, so the shader ran in the interpreter."
            : fmt::format(
                "The device has no subgroups of {}, so the shader ran in the interpreter.",
                shader->shader().subgroupSize));
    return run;
}

Run runBuiltIn(const Case& data, const Path& path, PathRequest request, Devices& devices)
{
    request.name = path.name;
    return runNoting(data, path.make(data, request.defines), request, devices);
}

/// A shader that the interpreter cannot run still gets the device's verdict.
Run runUnstepped(const Case& data, const ShaderProgram& program, const PathRequest& request,
                 Devices& devices)
{
    const Execution execution = execute(program, request, devices);
    Run run{.data = data,
            .path = request.name,
            .defines = request.defines,
            .checks = request.checks,
            .ranOn = execution.ranOn,
            .onDevice = true,
            .notes = {fmt::format("There are no steps or findings, because {}.",
                                  program.unsupported())},
            .runSeconds = execution.seconds};
    judgeOutput(run, execution.output, request);
    return run;
}

Run runUserShader(const Case& data, PathRequest request, Devices& devices)
{
    request.name = fileNameOf(launchFileOf(request.shader));
    std::vector<std::string> files;
    std::shared_ptr<const ShaderProgram> program = makeUserShader(data, request, devices, files);
    Run run = program->unsupported().empty() ? runNoting(data, std::move(program), request, devices)
                                             : runUnstepped(data, *program, request, devices);
    run.pathFiles = std::move(files);
    return run;
}

} // namespace

Execution execute(const Program& program, const PathRequest& request, Devices& devices)
{
    const auto* const shader = dynamic_cast<const ShaderProgram*>(&program);
    if (!shader || request.interpret || devices.list().empty())
        return program.run();
    const auto device = size_t(request.device.value_or(0));
    const Dispatch dispatch = shader->dispatch();
    const DeviceInfo& info = devices.list()[device];
    if (const int size = dispatch.subgroupSize;
        size > 0 && (size < info.smallestSubgroup || size > info.largestSubgroup))
        return program.run();
    const double seconds = runOnDevice(device, dispatch, request.timeLimit, devices);
    return {dispatch.output, seconds, info.name, true};
}

Run runProgram(const Case& data, std::shared_ptr<const Program> program, const PathRequest& request,
               Devices& devices)
{
    Run run{.data = data,
            .path = request.name,
            .defines = request.defines,
            .checks = request.checks,
            .program = std::move(program)};
    Inspector inspector(*run.program, run.data, request.checks);
    if (const std::optional<Execution> execution =
            tryToExecute(*run.program, inspector, request, devices)) {
        run.ranOn = execution->ranOn;
        run.onDevice = execution->onDevice;
        run.runSeconds = execution->seconds;
        judgeOutput(run, execution->output, request);
        inspector.checkOutput(run.judgement, run.onDevice);
        if (std::optional<Finding> finding =
                repeatRun(run, [&] { return execute(*run.program, request, devices); }))
            inspector.add(std::move(*finding));
    } else {
        run.heldBack = true;
        judgeOutput(run,
                    sentinelTensor(data.problem.types.output, Layout(data.problem.outputShape())),
                    request);
    }
    run.inspection = inspector.result();
    return run;
}

Run runPath(const Case& data, const PathRequest& request, Devices& devices)
{
    validate(request, devices);
    if (!request.command.empty())
        return runUserProgram(data, request);
    if (!request.shader.empty())
        return runConcerning(request.shader, [&] { return runUserShader(data, request, devices); });
    if (data.actual && (request.name.empty() || request.name == DumpPath))
        return judged({.data = data, .path = std::string(DumpPath), .checks = request.checks},
                      *data.actual, request.progress);
    for (size_t i = 0; request.name.empty() && i + 1 < UsualPaths.size(); ++i) {
        try {
            return runBuiltIn(data, findPath(UsualPaths[i]), request, devices);
        } catch (const InputError&) {
            continue;
        }
    }
    const Path& path = findPath(request.name.empty() ? UsualPaths.back() : request.name);
    return runConcerning(fmt::format("{} cannot run this", path.name),
                         [&] { return runBuiltIn(data, path, request, devices); });
}

std::vector<Declined> runAllPaths(const Case& data, const PathRequest& request, Devices& devices,
                                  const std::function<bool(const Run&)>& take)
{
    validate(request, devices);
    if (!request.defines.empty())
        refuse("-D {} belongs to one path; choose it with --path", request.defines.begin()->first);
    std::vector<Declined> declined;
    for (const Path& path : builtInPaths()) {
        std::optional<Run> run;
        try {
            if (!path.isFaulty())
                run = runBuiltIn(data, path, request, devices);
        } catch (const InputError& error) {
            declined.push_back({std::string(path.name), error.what()});
        }
        if (run && !take(*run))
            break;
    }
    return declined;
}

} // namespace convscope
