#include "debugger/Run.h"

#include "analysis/Wording.h"
#include "debugger/Breakdown.h"
#include "debugger/Judging.h"
#include "debugger/SavedRun.h"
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

/// If a shader cannot go to a device, the interpreter runs it, and `notes` gets the reason.
Execution executeNoting(const Program& program, const PathRequest& request, Devices& devices,
                        std::vector<std::string>& notes)
{
    const auto* const shader = dynamic_cast<const ShaderProgram*>(&program);
    if (!shader || request.interpret)
        return program.run();
    const auto interpret = [&](std::string_view why) {
        notes.push_back(fmt::format("{}, so the shader ran in the interpreter.", why));
        return program.run();
    };
    if (devices.list().empty())
        return interpret("There is no Vulkan device");
    const auto device = size_t(request.device.value_or(0));
    const Dispatch dispatch = shader->dispatch();
    const DeviceInfo info = devices.list()[device];
    try {
        if (const int size = dispatch.subgroupSize;
            size > 0 && (size < info.smallestSubgroup || size > info.largestSubgroup))
            throw DeviceLack(
                fmt::format("it needs subgroups of {}, which {} lacks", size, info.name));
        return {dispatch.output, devices.run(device, dispatch, request.timeLimit), info.name, true};
    } catch (const DeviceLack& lack) {
        if (!shader->unsupported().empty())
            refuse("{}, and {}", lack.what(), shader->unsupported());
        if (request.device)
            refuse("{}; --device interpreter can run it", lack.what());
        return interpret(capitalised(lack.what()));
    } catch (const DeviceFailure& failure) {
        throw Breakdown(failure.what(), fmt::format("{} on the device",
                                                    failure.timedOut ? HangSymptom : "crashed"));
    }
}

/// Nothing if a finding keeps the program from running, or from finishing.
std::optional<Execution> tryToExecute(Run& run, Inspector& inspector, const PathRequest& request,
                                      Devices& devices)
{
    if (inspector.hasHalted())
        return std::nullopt;
    try {
        Execution execution = executeNoting(*run.program, request, devices, run.notes);
        if (!execution.halted)
            return execution;
        inspector.inspect(execution.halted->stage, {execution.halted->unit});
    } catch (const DeviceLimit& limit) {
        inspector.add({.kind = FindingKind::DeviceLimit, .text = limit.what()});
    } catch (const Breakdown& breakdown) {
        // A finding, such as a wild address, says more than the crash that it causes.
        if (!inspector.result().hasErrors())
            throw;
        run.notes.push_back(capitalised(breakdown.what()));
    }
    return std::nullopt;
}

const DeviceInfo& deviceFor(const PathRequest& request, Devices& devices)
{
    return devices.list()[size_t(request.device.value_or(0))];
}

Run runBuiltIn(const Case& data, const Path& path, PathRequest request, Devices& devices)
{
    request.name = path.name;
    return runProgram(data, path.make(data, request.defines), request, devices);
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
            .runSeconds = execution.seconds,
            .device = deviceFor(request, devices)};
    judgeOutput(run, execution.output, request);
    return run;
}

Run runUserShader(const Case& data, PathRequest request, Devices& devices)
{
    request.name = fileNameOf(launchFileOf(request.shader));
    std::vector<std::string> files;
    std::shared_ptr<const ShaderProgram> program = makeUserShader(data, request, devices, files);
    Run run = runProgram(data, std::move(program), request, devices);
    run.pathFiles = std::move(files);
    return run;
}

} // namespace

Environment environmentOf(const Run& run)
{
    if (run.saved)
        return run.saved->environment;
    Environment environment = thisMachine();
    const bool choseOne = run.program && run.program->info().variant.contains("isa");
    environment.instructionSet = choseOne ? run.program->info().variant.at("isa")
                                          : std::string(cpuInstructionSets().front());
    if (run.device) {
        environment.device = run.device->name;
        environment.driver = run.device->driver;
        environment.vulkan = run.device->vulkan;
    }
    return environment;
}

Execution execute(const Program& program, const PathRequest& request, Devices& devices)
{
    std::vector<std::string> notes;
    return executeNoting(program, request, devices, notes);
}

Run runProgram(const Case& data, std::shared_ptr<const Program> program, const PathRequest& request,
               Devices& devices)
{
    validate(request, devices);
    if (const auto* const shader = dynamic_cast<const ShaderProgram*>(program.get());
        shader && !shader->unsupported().empty()) {
        Run run = runUnstepped(data, *shader, request, devices);
        run.unstepped = std::move(program);
        return run;
    }
    Run run{.data = data,
            .path = request.name,
            .defines = request.defines,
            .checks = request.checks,
            .program = std::move(program)};
    Inspector inspector(*run.program, run.data, request.checks);
    if (const std::optional<Execution> execution = tryToExecute(run, inspector, request, devices)) {
        run.ranOn = execution->ranOn;
        run.onDevice = execution->onDevice;
        run.runSeconds = execution->seconds;
        if (run.onDevice)
            run.device = deviceFor(request, devices);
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
