#include "debugger/exploring/Growth.h"

#include "debugger/exploring/Accumulation.h"

#include <fmt/core.h>

namespace convscope {
namespace {

/// An operand as the definition has it, less its zero point.
long double definedValue(const Case& data, const Origin& origin, Index filter)
{
    if (origin.kind == Origin::Padding)
        return 0;
    const std::optional<double> value = tensorValue(data, origin);
    if (!value)
        return origin.kind == Origin::Constant ? origin.value : NAN;
    return *value
           - double(origin.role == Role::Input     ? data.problem.inputZeroPoint
                    : origin.role == Role::Weights ? data.problem.weightsZeroPoint(filter)
                                                   : 0);
}

long double definedTerm(const Case& data, const TermRow& row, const Origin& input, Index filter)
{
    const long double value = definedValue(data, input, filter);
    return row.isAddend || input.kind == Origin::Padding
               ? value
               : value * definedValue(data, row.factor, filter);
}

Origin requiredInput(const TermRow& row)
{
    const Index element = row.required.value_or(NoInput);
    return {.kind = element == NoInput ? Origin::Padding : Origin::Element,
            .role = row.isAddend ? Role::Bias : Role::Input,
            .element = element};
}

/// With no steps: the terms of the replay if there is one, and else the required ones.
void addRowsInOrder(Growth& growth, Index filter)
{
    const TermReport& terms = *growth.terms;
    long double exact = 0;
    for (Index i = 0; i < std::ssize(terms.rows); ++i) {
        const TermRow& row = terms.rows[size_t(i)];
        if (const std::optional<Origin> input = terms.isCompared ? row.input : requiredInput(row)) {
            const long double value = definedTerm(growth.run->data, row, *input, filter);
            exact += value;
            growth.points.push_back({.row = i, .value = double(value), .exact = double(exact)});
        }
    }
}

bool addStepsInOrder(Growth& growth, Index output)
{
    const Run& run = *growth.run;
    if (!run.program)
        return false;
    const Position unit{run.program->info().lastStage(), run.program->writerOf(output)};
    if (unit.unit < 0)
        return false;
    const UnitTrace trace(*run.program, unit.stage, unit.unit);
    const OutputWrite* const write = trace.outline().writeOf(output);
    if (!write)
        return false;
    const Origins origins(trace, run.data.problem);
    growth.unit = unit;
    growth.wording = std::make_shared<const Wording>(run.data.problem, run.program->info(),
                                                     trace.outline().buffers);
    growth.terms = std::make_shared<const TermReport>(compareTerms(origins, *write));
    growth.points = accumulationOf(run, unit, origins, *growth.terms);
    // An activation or a rescale is no part of the sum. A last change that gives the sum is.
    while (!growth.points.empty() && growth.points.back().kind == GrowthPoint::Change
           && growth.points.back().held != growth.required)
        growth.points.pop_back();
    return true;
}

} // namespace

Growth growthOf(const Frame& frame)
{
    const Case& data = frame.run->data;
    const Index filter = data.problem.filterOf(frame.selection.element);
    long double required = 0;
    for (const TermRow& row : frame.terms->rows)
        required += row.required ? definedTerm(data, row, requiredInput(row), filter) : 0;

    Growth growth{frame.run, frame.wording, frame.terms, {}, {}, double(required)};
    if (!addStepsInOrder(growth, frame.selection.element))
        addRowsInOrder(growth, filter);
    const double exact = growth.points.empty() ? 0 : growth.points.back().exact;
    for (Index i = 0; i < std::ssize(growth.terms->rows); ++i) {
        const TermRow& row = growth.terms->rows[size_t(i)];
        if (row.status == TermStatus::Missing && !row.input)
            growth.points.push_back(
                {.kind = GrowthPoint::Skipped,
                 .row = i,
                 .value = double(definedTerm(data, row, requiredInput(row), filter)),
                 .exact = exact});
    }
    return growth;
}

TermStatus Growth::statusOf(const GrowthPoint& point) const
{
    return point.row < 0 ? TermStatus::Unknown : terms->rows[size_t(point.row)].status;
}

std::optional<Index> Growth::reachedAt(const Position& position) const
{
    if (!unit || unit->stage != position.stage || unit->unit != position.unit)
        return std::nullopt;
    return std::ranges::partition_point(points,
                                        [&](const GrowthPoint& point) {
                                            return point.kind != GrowthPoint::Skipped
                                                   && point.event.step <= position.step;
                                        })
           - points.begin();
}

std::string Growth::description() const
{
    if (!unit)
        return fmt::format("{}, so the order and the partial sums are not known. This is the exact "
                           "sum of {}, channel by channel.",
                           run->program ? "No traced step stores it" : "It has no steps",
                           terms->isCompared ? "the confirmed cause's terms"
                                             : "the required terms");
    Index most = 1;
    bool hasGaps = false;
    for (const GrowthPoint& point : points) {
        most = std::max(most, point.partialSums);
        hasGaps = hasGaps || (!point.held && point.kind != GrowthPoint::Skipped);
    }
    std::string text = most == 1 ? "In the kernel's order, as its accumulator held it."
                                 : fmt::format("The kernel keeps up to {} partial sums. This is "
                                               "their total, in the order of its steps.",
                                               countText(most));
    if (hasGaps)
        text += " Where one step adds several terms, only its result is known.";
    if (!terms->complete)
        text += " Part of it is not a plain sum of products, and counts as one term.";
    if (run->onDevice)
        text += " The sums are the interpreter's, and the output is the device's.";
    return text;
}

std::string Growth::text(size_t index) const
{
    const GrowthPoint& point = points[index];
    std::string what = point.kind == GrowthPoint::Join     ? "Two partial sums are added"
                       : point.kind == GrowthPoint::Change ? "The sum is adjusted"
                                                           : "Another value";
    if (point.row >= 0) {
        const TermRow& row = terms->rows[size_t(point.row)];
        const bool asRequired = !row.input || point.kind == GrowthPoint::Skipped;
        const std::string input = wording->origin(asRequired ? requiredInput(row) : *row.input);
        what = row.isAddend ? input : fmt::format("{} × {}", wording->origin(row.factor), input);
        if (row.isWrong())
            what += fmt::format(" ({})", statusText(row.status));
    }
    if (point.kind == GrowthPoint::Skipped)
        return fmt::format("{} should have added {}.", what, valueText(point.value));
    if (point.kind == GrowthPoint::Term)
        what += fmt::format(" adds {}", valueText(point.value));
    if (!point.held)
        return fmt::format("{}: exactly {}.", what, valueText(point.exact));
    return fmt::format("{}: {} {}, exactly {}, off by {:.2g}.", what,
                       point.overflows ? "it overflows to" : "held", valueText(*point.held),
                       valueText(point.exact), point.error);
}

} // namespace convscope
