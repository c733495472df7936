#include "debugger/traces/Diff.h"

#include "debugger/Report.h"
#include "debugger/ResultJson.h"
#include "debugger/traces/Outcome.h"
#include "problem/Backward.h"

#include <cmath>

namespace convscope {
namespace {

std::vector<RunDiff::Row> rowsOf(const RunPair& runs)
{
    std::vector<RunDiff::Row> rows;
    const auto add = [&](std::string_view label, std::string first, std::string second,
                         bool isResult = false) {
        if (!first.empty() || !second.empty())
            rows.push_back({std::string(label), {std::move(first), std::move(second)}, isResult});
    };
    const auto& [a, b] = runs;
    const std::array words{outcomeWords(resultJson(*a)), outcomeWords(resultJson(*b))};
    add("Verdict", words[0].verdict, words[1].verdict, true);
    add("Causes", words[0].causes, words[1].causes, true);
    add("Errors", words[0].errors, words[1].errors, true);
    add("Path", a->path, b->path);
    add("Command", a->command, b->command);
    std::map<std::string, std::array<std::string, 2>> settings;
    for (size_t side = 0; side < runs.size(); ++side) {
        for (const auto& [name, value] :
             runs[side]->program ? runs[side]->program->info().variant : runs[side]->defines)
            settings[name][side] = value;
    }
    for (const auto& [name, values] : settings) {
        if (values[0] != values[1] && a->path == b->path)
            add("-D " + name, values[0], values[1]);
    }
    add("Ran on", a->ranOn, b->ranOn);
    const std::array machines{environmentOf(*a), environmentOf(*b)};
    for (const EnvironmentField& field : EnvironmentFields) {
        if (field.member != &Environment::device) // "Ran on" has it
            add(field.label, machines[0].*field.member, machines[1].*field.member);
    }
    return rows;
}

void compareOutputs(const RunPair& runs, RunDiff& diff)
{
    const auto& [a, b] = runs;
    if (a->heldBack || b->heldBack) {
        diff.outputs = "There are not two outputs to compare.";
        return;
    }
    const Tensor& first = a->judgement.actual;
    const Tensor& second = b->judgement.actual;
    const Index count = std::ranges::equal(first.bytes(), second.bytes()) ? 0 : first.size();
    for (Index output = 0; output < count; ++output) {
        if (isSameValue(first.at(output), second.at(output)))
            continue;
        const bool isBeyond =
            differsBeyondRounding(a->data, a->judgement, output, second.at(output));
        if (!diff.output || (isBeyond && diff.beyondRounding == 0))
            diff.output = output;
        ++diff.different;
        diff.beyondRounding += isBeyond ? 1 : 0;
    }
    if (!diff.output) {
        diff.outputs = "The outputs are the same.";
        return;
    }
    const std::array values{first.at(*diff.output), second.at(*diff.output),
                            a->judgement.expected(*diff.output)};
    const bool lookAlike = valueText(values[0]) == valueText(values[1]);
    const auto text = [&](size_t i) {
        return lookAlike ? fmt::format("{}", values[i]) : valueText(values[i]);
    };
    diff.outputs = fmt::format("{} of {} outputs differ, {} by more than rounding. The first, {}, "
                               "is {} and {}, and should be {}.",
                               countText(diff.different), countText(count),
                               diff.beyondRounding == 0 ? "none" : countText(diff.beyondRounding),
                               elementText(a->data.problem, Role::Output, *diff.output), text(0),
                               text(1), text(2));
}

} // namespace

bool isSameValue(double one, double other)
{
    return one == other || (std::isnan(one) && std::isnan(other));
}

bool RunDiff::agrees() const
{
    return beyondRounding == 0 && std::ranges::none_of(rows, [](const Row& row) {
               return row.isResult && row.differs();
           });
}

RunDiff diffRuns(const RunPair& runs, const Progress& progress)
{
    const Case& first = runs[0]->data;
    const Case& second = runs[1]->data;
    if (first.problem != second.problem)
        refuse("they are of different problems:\n  {}\n  {}", problemSummary(first.problem),
               problemSummary(second.problem));
    RunDiff diff{rowsOf(runs)};
    compareOutputs(runs, diff);
    for (const Role role : first.operandRoles()) {
        if (!std::ranges::equal(first.operand(role).bytes(), second.operand(role).bytes()))
            diff.outputs +=
                fmt::format(" They were not given the same {}.", nameIn(TensorRoleNames, role));
    }
    diff.steps = diffSteps(runs, diff.output, progress);
    return diff;
}

Json diffJson(const RunDiff& diff, const Problem& problem)
{
    std::vector<Json> rows;
    for (const RunDiff::Row& row : diff.rows)
        rows.push_back(
            Json::object({{"label", row.label}, {"a", row.values[0]}, {"b", row.values[1]}}));
    const auto sideJson = [](const StepDiff::Side& side) {
        const auto& [stage, unit, step] = side.selection.position;
        return Json::object({{"stage", stage},
                             {"unit", unit},
                             {"step", step},
                             {"lane", side.selection.lane},
                             {"place", side.place},
                             {"text", side.text}});
    };
    const auto& sides = diff.steps.sides;
    return Json::object(
        {{"agree", diff.agrees()},
         {"rows", Json::array(rows)},
         {"different", diff.different},
         {"beyond_rounding", diff.beyondRounding},
         {"first_output",
          diff.output ? Json(usersCoordinates(problem, Role::Output, *diff.output)) : Json()},
         {"outputs", diff.outputs},
         {"steps", diff.steps.summary},
         {"first_step",
          sides ? Json::object({{"a", sideJson((*sides)[0])}, {"b", sideJson((*sides)[1])}})
                : Json()}});
}

} // namespace convscope
