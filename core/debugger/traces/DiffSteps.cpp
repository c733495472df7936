// Where two runs' steps part. Paths that cut the work alike are compared step by step, whatever
// lines those are on. Any others have only an output's terms in common.
#include "debugger/Session.h"
#include "debugger/traces/Diff.h"
#include "io/trace/Recording.h"

#include <cmath>

namespace convscope {
namespace {

/// About a second's worth, for a search with no output to lead it.
constexpr Index MostComparedSteps = 2'000'000;

struct StepDigest {
    Index step = 0;
    /// Of what the step does, and to what. It is 0 for one that was not recorded.
    std::uint64_t hash = 0;
};

std::uint64_t hashOf(const Step& step, const std::vector<Buffer>& buffers)
{
    std::uint64_t hash =
        step.kind == StepKind::Compute ? std::hash<std::string_view>()(step.name) : 0;
    const auto mix = [&](auto value) {
        hash = std::rotl(hash ^ std::uint64_t(value), 29) * 0x9e3779b97f4a7c15;
    };
    mix(step.kind);
    mix(step.firstLane);
    mix(step.mask);
    if (step.isAccess())
        mix(buffers[size_t(step.buffer)].role);
    for (const Access& access : step.accesses) {
        mix(access.address);
        mix(std::isnan(access.value) ? 1 : std::bit_cast<std::uint64_t>(access.value));
    }
    return hash | 1;
}

/// Scopes only name the work, so they are left out.
std::vector<StepDigest> digestsOf(const Program& program, const Position& at)
{
    const std::unique_ptr<Unit> unit = program.startUnit(at.stage, at.unit, Tracing::Lineage);
    std::vector<StepDigest> digests;
    Lineage lineage;
    Index index = 0;
    const auto observe = [&](const Step& step) {
        if (step.kind != StepKind::Scope)
            digests.push_back(
                {index, step.name == UnrecordedStep ? 0 : hashOf(step, unit->buffers())});
        ++index;
        return !lineage.isFull();
    };
    unit->run(lineage, observe, 0);
    return digests;
}

class StepComparer {
public:
    explicit StepComparer(const RunPair& runs)
        : m_runs(runs)
        , m_sessions{Session(runs[0]), Session(runs[1])}
    {
    }

    StepDiff forOutput(Index output)
    {
        for (Session& session : m_sessions)
            session.selectOutput(output);
        const Position unit{program(0).info().lastStage(), program(0).writerOf(output)};
        if (!cutAlike(program(0).info(), program(1).info()) || unit.unit < 0
            || unit.unit != program(1).writerOf(output))
            return byTerms(output);
        if (parts(unit))
            return found(
                fmt::format("In the {} that writes it, this is the first {}step that differs.",
                            noun(), recorded()));
        if (m_skipped)
            return byTerms(output);
        return {fmt::format("The {} that writes it takes the same steps in both, so the difference "
                            "comes from where they "
                            "ran: a race, or the device's own arithmetic.",
                            noun())};
    }

    StepDiff fromTheStart(const Progress& progress)
    {
        if (!cutAlike(program(0).info(), program(1).info()))
            return {"The two cut the work up differently, so their steps are not compared."};
        const std::vector<Stage>& stages = program(0).info().stages;
        Index units = 0;
        for (Position at; at.stage < std::ssize(stages); ++at.stage) {
            for (at.unit = 0; at.unit < stages[size_t(at.stage)].units(); ++at.unit, ++units) {
                const double done = double(m_compared) / MostComparedSteps;
                if (done >= 1 || (progress && !progress("comparing steps", done)))
                    return {fmt::format(
                        "The {}steps of the first {} {}s are the same; the rest were not compared.",
                        recorded(), countText(units), noun())};
                if (parts(at))
                    return found(fmt::format("This is the first {}step that differs.", recorded()));
            }
        }
        return {fmt::format("All their {}steps are the same.", recorded())};
    }

private:
    const Program& program(size_t side) const { return *m_runs[side]->program; }
    const std::string& noun() const { return program(0).info().unitNoun; }
    std::string_view recorded() const { return m_skipped ? "recorded " : ""; }

    /// Whether a unit's steps differ. If so, the sessions are at the first that do.
    bool parts(const Position& unit)
    {
        const std::array digests{digestsOf(program(0), unit), digestsOf(program(1), unit)};
        m_compared += std::ssize(digests[0]) + 1;
        const auto [a, b] = std::ranges::mismatch(
            digests[0], digests[1], [this](const StepDigest& one, const StepDigest& other) {
                const bool isUnknown = one.hash == 0 || other.hash == 0;
                m_skipped = m_skipped || isUnknown;
                return isUnknown || one.hash == other.hash;
            });
        const std::array ended{a == digests[0].end(), b == digests[1].end()};
        if ((ended[0] && ended[1]) || (m_skipped && (ended[0] || ended[1])))
            return false;
        m_sessions[0].goTo({unit.stage, unit.unit, ended[0] ? INT64_MAX : a->step});
        m_sessions[1].goTo({unit.stage, unit.unit, ended[1] ? INT64_MAX : b->step});

        const std::array frames{m_sessions[0].frame(), m_sessions[1].frame()};
        const std::vector<Access>& accesses = frames[0].step.accesses;
        const auto [one, other] = std::ranges::mismatch(
            accesses, frames[1].step.accesses, [](const Access& x, const Access& y) {
                return x.lane == y.lane && x.address == y.address && isSameValue(x.value, y.value);
            });
        if (one == accesses.end() || other == frames[1].step.accesses.end())
            return true;
        // What an earlier pass left behind went astray in that pass.
        if (frames[0].step.kind == StepKind::Load && one->address == other->address
            && frames[0].unit->outline.buffers[size_t(frames[0].step.buffer)].role
                   == Role::Temporary) {
            const std::optional<Position> writer =
                program(0).writerOfCell(frames[0].step.buffer, one->address);
            if (writer && writer->stage < unit.stage && parts(*writer))
                return true;
        }
        for (Session& session : m_sessions)
            session.selectLane(std::min(one->lane, other->lane));
        return true;
    }

    StepDiff byTerms(Index output)
    {
        for (Session& session : m_sessions)
            session.selectOutput(output);
        const std::array terms{m_sessions[0].frame().terms, m_sessions[1].frame().terms};
        if (!terms[0]->write || !terms[1]->write)
            return {"One of them has no step that writes it, or none was recorded."};
        if (!terms[0]->complete || !terms[1]->complete)
            return found(
                "Their terms for it cannot all be read back. These are the steps that store it.");
        // Padding and a skipped tap add the same nothing.
        const auto inputOf = [](const TermRow& row) {
            const bool adds = row.input && row.input->kind != Origin::Padding;
            return std::tuple(row.factor.element, adds ? row.input->kind : Origin::Padding,
                              adds ? row.input->element : -1);
        };
        const auto [a, b] =
            std::ranges::mismatch(terms[0]->rows, terms[1]->rows, {}, inputOf, inputOf);
        if (a == terms[0]->rows.end() && b == terms[1]->rows.end())
            return found("Both make the same terms for it, so it differs by how they are added up "
                         "or finished. These are the steps that store it.");
        if (a != terms[0]->rows.end())
            m_sessions[0].selectEvent(a->loaded());
        if (b != terms[1]->rows.end())
            m_sessions[1].selectEvent(b->loaded());
        StepDiff diff = found("Their steps cannot be matched one by one, so its terms are "
                              "compared. These steps bring in the first that differs.");
        const auto addTerm = [&](size_t side, const TermRow& row) {
            const std::shared_ptr<const Wording> wording = m_sessions[side].frame().wording;
            diff.sides.value()[side].text +=
                fmt::format(" For {}: {}.", wording->origin(row.factor), wording->did(row));
        };
        if (a != terms[0]->rows.end())
            addTerm(0, *a);
        if (b != terms[1]->rows.end())
            addTerm(1, *b);
        return diff;
    }

    StepDiff found(std::string summary) { return {std::move(summary), {{sideOf(0), sideOf(1)}}}; }

    StepDiff::Side sideOf(size_t side)
    {
        const Frame frame = m_sessions[side].frame();
        const Step& step = frame.step;
        const Selection& selection = frame.selection;
        std::string text = frame.narration;
        const auto access = std::ranges::find(step.accesses, selection.lane, &Access::lane);
        if (access != step.accesses.end() && step.kind <= StepKind::Compute)
            text += fmt::format(
                " {} has {}{}.", capitalised(frame.wording->lane(selection.lane)),
                valueText(access->value),
                step.isAccess() ? ", at " + frame.wording->cell(step.buffer, access->address) : "");
        return {selection,
                fmt::format("{}, step {}, {}:{}", frame.unit->name,
                            countText(selection.position.step), frame.source().name,
                            step.line.number),
                text};
    }

    const RunPair& m_runs;
    std::array<Session, 2> m_sessions;
    Index m_compared = 0;
    bool m_skipped = false;
};

} // namespace

StepDiff diffSteps(const RunPair& runs, std::optional<Index> output, const Progress& progress)
{
    if (!runs[0]->program || !runs[1]->program)
        return {"There are not steps on both sides to compare."};
    StepComparer comparer(runs);
    return output ? comparer.forOutput(*output) : comparer.fromTheStart(progress);
}

} // namespace convscope
