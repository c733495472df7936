#include "cli/Commands.h"
#include "debugger/DeviceLds.h"
#include "debugger/Report.h"
#include "debugger/ResultJson.h"

#include <fmt/core.h>

#include <sstream>

namespace convscope {
namespace {

std::string sourceLine(const std::string& source, int number)
{
    std::istringstream lines(source);
    std::string line;
    for (int i = 0; i < number && std::getline(lines, line); ++i) {}
    return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

/// A long list is cut, and its wrong terms are the last to go.
std::string termsText(const Frame& frame, bool all)
{
    constexpr Index Most = 64;
    const Wording& wording = *frame.wording;
    const std::vector<TermRow>& terms = frame.terms->rows;
    const bool cut = !all && std::ssize(terms) > Most;
    const bool onlyWrong = cut && std::ranges::any_of(terms, &TermRow::isWrong);
    std::vector<std::vector<std::string>> rows{{"weight", "should multiply"}};
    if (frame.terms->isCompared)
        rows[0].insert(rows[0].end(),
                       {"did multiply", "", frame.unit ? "step" : "", frame.unit ? "route" : ""});
    for (const TermRow& term : terms) {
        if ((onlyWrong && !term.isWrong()) || (cut && std::ssize(rows) > Most))
            continue;
        rows.push_back({wording.origin(term.factor), wording.should(term)});
        if (frame.terms->isCompared) {
            rows.back().insert(rows.back().end(),
                               {wording.did(term), std::string(statusText(term.status)),
                                term.loaded() ? std::to_string(term.loaded().step) : "",
                                frame.unit ? wording.route(term) : ""});
        }
    }
    if (!cut)
        return table(rows);
    return table(rows)
           + fmt::format("  These are {} {}rows of {}; --all-terms prints them all.\n",
                         rows.size() - 1, onlyWrong ? "wrong " : "", countText(std::ssize(terms)));
}

std::string positionText(const Frame& frame)
{
    const ProgramInfo& info = frame.run->program->info();
    std::string text = fmt::format(
        "\nStep {} of {} in {}: {}\n  {}:{}: {}\n  {} {}:", frame.selection.position.step,
        frame.stepCount(), frame.unit->name, frame.narration, frame.source().name,
        frame.step.line.number, sourceLine(frame.source().text, frame.step.line.number),
        info.laneNoun, frame.selection.lane);
    for (const Variable& variable : frame.variables)
        text += fmt::format(" {}={}", variable.name, variableText(variable));
    return text + '\n';
}

Session steppedSession(const Options& options, Devices& devices)
{
    return openSession(options.request, options.path, devices, [&options](Session& session) {
        if (options.target.output.empty()) {
            session.selectOutput(0);
            session.selectFirstWrong();
        }
    });
}

} // namespace

Outcome stepCommand(const Options& options, Devices& devices)
{
    Session session = steppedSession(options, devices);
    moveTo(session, options.target);
    const Frame frame = session.frame();
    const Run& run = session.run();
    if (!options.trace.empty())
        saveTrace(options.trace, run, frame.selection);
    const ExitStatus status = run.isGood() ? AllWell : KernelWrong;
    std::optional<DeviceLds> lds;
    if (options.deviceLds)
        lds = concerning("--device-lds", [&] {
            return readDeviceLds(run, frame.selection.position, options.path, devices);
        });
    if (options.json) {
        std::vector<Json::Member> members = frameJson(frame).members();
        if (lds)
            members.emplace_back("device_lds", deviceLdsJson(*lds));
        return {Json::object(members).dump(), status};
    }
    return {caseText(run.data) + runText(run)
                + fmt::format("\n{} is {}\n{}\n\n",
                              frame.wording->element(Role::Output, frame.selection.element),
                              outputSummary(frame), termsSummary(frame))
                + termsText(frame, options.allTerms) + (frame.unit ? positionText(frame) : "")
                + (lds ? '\n' + deviceLdsText(*lds) + '\n' : ""),
            status};
}

} // namespace convscope
