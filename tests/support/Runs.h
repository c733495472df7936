// Short ways to run a built-in path, for tests of worked values.
#pragma once

#include "debugger/Session.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Gpu.h"

namespace convscope {

inline Run runOn(const Case& data, const std::string& path, const Defines& defines = {},
                 const CheckSettings& checks = {})
{
    return runPath(data, {.name = path, .defines = defines, .checks = checks}, validatedDevices());
}

/// With no verdict and no checks. A CPU path needs no device.
inline Values outputOf(const Case& data, const std::string& path, const Defines& defines = {})
{
    const std::unique_ptr<Program> program = findPath(path).make(data, defines);
    return valuesOf(
        (findPath(path).isGpu() ? execute(*program, {}, validatedDevices()) : program->run())
            .output);
}

inline std::vector<Step> stepsOf(const Program& program, Index unit = 0)
{
    std::vector<Step> steps;
    Lineage lineage;
    const auto keep = [&](const Step& step) {
        steps.push_back(step);
        return true;
    };
    program.startUnit(program.info().lastStage(), unit, Tracing::Accesses)->run(lineage, keep, 0);
    return steps;
}

/// The kinds of a run's errors, each once.
inline std::string errorsOf(const Inspection& inspection)
{
    std::string kinds;
    for (const Finding& finding : inspection.findings) {
        if (const std::string kind(nameIn(FindingNames, finding.kind));
            finding.isError && !kinds.ends_with(kind))
            kinds += (kinds.empty() ? "" : " ") + kind;
    }
    return kinds;
}

inline Finding findingOf(const Run& run, FindingKind kind)
{
    const auto found = std::ranges::find(run.inspection.findings, kind, &Finding::kind);
    REQUIRE(found != run.inspection.findings.end());
    return *found;
}

/// The line of source that a finding names.
inline std::string sourceOf(const Run& run, const SourceLine& line)
{
    std::istringstream lines(run.program->info().sources.at(size_t(line.file)).text);
    std::string text;
    for (int i = 0; i < line.number; ++i)
        std::getline(lines, text);
    return text;
}

} // namespace convscope
