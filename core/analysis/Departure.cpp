#include "analysis/Departure.h"

#include "analysis/Wording.h"

#include <fmt/core.h>

namespace convscope {
namespace {

struct Blame {
    Event event;
    std::string text;
};

std::optional<Blame> fromTerms(const TermReport& report, const Wording& wording)
{
    const TermRow* first = nullptr;
    const auto eventOf = [](const TermRow& row) {
        // Padding that is a constant has no load, and the weight's load is not at fault.
        return row.loaded() && (!row.input || row.input->entered) ? row.loaded() : row.multiplied;
    };
    for (const TermRow& row : report.rows) {
        if (row.isWrong()
            && (!first
                || (eventOf(row)
                    && (!eventOf(*first) || eventOf(row).step < eventOf(*first).step))))
            first = &row;
    }
    if (!first)
        return std::nullopt;
    const std::string factor = wording.origin(first->factor);
    if (!first->input)
        return Blame{{}, fmt::format("it is stored without {}", factor)};
    if (first->isAddend)
        return Blame{eventOf(*first),
                     fmt::format("{} is added to it", wording.origin(*first->input))};
    const Origin& input = *first->input;
    const std::string handed =
        input.handedBuffer < 0
            ? ""
            : fmt::format(". An earlier pass left it in {}, so the fault may be there",
                          wording.cell(input.handedBuffer, input.handedAddress));
    if (!first->required && first->factor.entered)
        return Blame{first->factor.entered,
                     fmt::format("{} is loaded, and will meet {}, but is not due here{}", factor,
                                 wording.did(*first), handed)};
    return Blame{eventOf(*first), fmt::format("{} will meet {}, but should meet {}{}", factor,
                                              wording.did(*first), wording.should(*first), handed)};
}

/// One of the values that an output is made from.
struct Link {
    double seen = NAN;
    double exact = 0;
    /// How far rounding in the declared accumulator may take the one from the other.
    double slack = 0;
    /// It is added to or multiplied by other data later, so it is no part of the ending.
    bool isInner = false;
};

std::map<Tag, Link> linksOf(const Program& program, const Position& unit, const Lineage& lineage,
                            Tag stored)
{
    std::map<Tag, Link> links{{stored, {}}};
    for (auto link = links.rbegin(); link != links.rend(); ++link) {
        const Node& node = lineage[link->first];
        const auto isData = [&](Tag tag) {
            return lineage[tag].kind != NodeKind::Constant && lineage[tag].kind != NodeKind::Zero;
        };
        const bool inner = link->second.isInner
                           || ((node.kind == NodeKind::Sum || node.kind == NodeKind::Product)
                               && isData(node.first) && isData(node.second));
        if (node.hasFirst() && node.kind != NodeKind::Masked)
            links[node.first].isInner = inner;
        if (node.hasSecond())
            links[node.second].isInner = inner;
    }
    std::vector<bool> wanted(stored + 1);
    for (const auto& [tag, link] : links)
        wanted[tag] = true;

    // A lineage holds no values, so the unit runs again to show them.
    Lineage again;
    const auto note = [&](const Step& step) {
        for (const Access& access : step.accesses) {
            if (access.tag < wanted.size() && wanted[access.tag] && access.tag > UnwrittenTag) {
                links[access.tag].seen = access.value;
                wanted[access.tag] = false;
            }
        }
        return again.cursor().step <= lineage[stored].step;
    };
    program.startUnit(unit.stage, unit.unit, Tracing::Lineage)->run(again, note, 0);
    return links;
}

std::optional<Blame> fromValues(const Origins& origins, std::map<Tag, Link> links)
{
    const Problem& problem = origins.problem();
    const double roundoff = 2 * unitRoundoff(problem.types.accumulator);
    std::optional<Blame> ending;
    for (auto& [tag, link] : links) {
        const Node& node = origins.lineage()[tag];
        const Link first =
            node.hasFirst() && node.kind != NodeKind::Masked ? links[node.first] : Link();
        const Link second = node.hasSecond() ? links[node.second] : Link();
        if (node.kind == NodeKind::Sum || node.kind == NodeKind::Product) {
            link.exact = node.kind == NodeKind::Sum ? first.exact + second.exact
                                                    : first.exact * second.exact;
            link.slack = node.kind == NodeKind::Sum ? first.slack + second.slack
                                                    : first.slack * std::abs(second.exact)
                                                          + second.slack * std::abs(first.exact);
            link.slack += roundoff * std::abs(link.exact);
        } else if (node.kind == NodeKind::Copy || node.kind == NodeKind::Function
                   || node.kind == NodeKind::Masked) {
            const Link& from = node.kind == NodeKind::Masked ? second : first;
            std::tie(link.exact, link.slack) =
                std::pair(from.exact, from.slack + roundoff * std::abs(from.exact));
        } else {
            link.exact = node.kind == NodeKind::Constant ? node.constant()
                         : node.kind == NodeKind::Zero   ? 0
                                                         : link.seen;
        }

        const double due =
            problem.isInteger() ? roundedTo(problem.types.accumulator, link.exact) : link.exact;
        const double seen =
            problem.isInteger() ? roundedTo(problem.types.accumulator, link.seen) : link.seen;
        if (std::isnan(link.seen) || !(std::abs(seen - due) > link.slack))
            continue;
        if (node.kind != NodeKind::Function || link.isInner)
            return Blame{origins.eventOf(tag),
                         fmt::format("a value becomes {}, where exact arithmetic gives {}",
                                     valueText(link.seen), valueText(due))};
        // An activation or a rescale is meant to change the value, so it is blamed only if the sum
        // was right to the end.
        ending = Blame{origins.eventOf(tag), fmt::format("the right sum, {}, is turned into {}",
                                                         valueText(due), valueText(link.seen))};
        link.exact = link.seen;
    }
    return ending;
}

} // namespace

std::optional<Departure> departureOf(const Program& program, const Case& data,
                                     const Judgement& judgement)
{
    const Index output = judgement.firstWrong;
    Position position{program.info().lastStage(), program.writerOf(output)};
    if (position.unit < 0)
        return std::nullopt;
    const UnitTrace trace(program, position.stage, position.unit);
    const OutputWrite* const write = trace.outline().writeOf(output);
    if (!write
        || agrees(write->stored.value, judgement.expected(output), judgement.bound(output),
                  data.problem.types.output))
        return std::nullopt;

    const Origins origins(trace, data.problem);
    const Wording wording(data.problem, program.info(), trace.outline().buffers);
    const TermReport terms = compareTerms(origins, *write);
    std::optional<Blame> blame = fromTerms(terms, wording);
    if (!blame && !terms.complete)
        return std::nullopt;
    if (!blame)
        blame = fromValues(origins, linksOf(program, position, trace.lineage(), write->stored.tag));
    const Event store{write->step, write->lane, trace.outline().steps[size_t(write->step)].line};
    const Event event = blame && blame->event ? blame->event : store;
    position.step = event.step;
    return Departure{
        position, event.lane, event.line,
        fmt::format("For {}, at step {} of {}, in {}, {}.", wording.element(Role::Output, output),
                    event.step, program.unitName(position.stage, position.unit),
                    wording.lane(event.lane),
                    blame ? blame->text
                          : "a wrong value is stored, though its terms and their sum are right")};
}

} // namespace convscope
