#include "debugger/Describe.h"

#include "debugger/Edits.h"
#include "debugger/StepValues.h"

#include <cctype>
#include <cstring>
#include <random>

namespace convscope {
namespace {

void sortAndDeduplicate(std::vector<Index>& values)
{
    if (values.empty())
        return;
    // Where the values lie close together, a bit for each is several times quicker than a sort.
    const auto [least, most] = std::ranges::minmax(values);
    const auto words = size_t(most - least) / 64 + 1;
    if (words > 16 * values.size()) {
        std::ranges::sort(values);
        values.erase(std::ranges::unique(values).begin(), values.end());
        return;
    }
    std::vector<std::uint64_t> present(words);
    for (const Index value : values)
        present[size_t(value - least) / 64] |= std::uint64_t{1} << (value - least) % 64;
    values.clear();
    for (size_t word = 0; word < words; ++word) {
        for (std::uint64_t bits = present[word]; bits != 0; bits &= bits - 1)
            values.push_back(least + 64 * Index(word) + std::countr_zero(bits));
    }
}

bool isReal(const Origin& origin, Role role)
{
    return origin.is(role) && origin.element >= 0;
}

/// The latest element with `role` that the unit has loaded or multiplied. Among the lanes of the
/// step that did, the selected one comes first.
std::optional<Index> latest(const Origins& origins, const UnitState& state, Role role, int lane)
{
    std::optional<Index> found;
    const auto consider = [&](Tag tag, int by) {
        for (const Origin& origin : origins.operandsOf(tag)) {
            if (isReal(origin, role) && (!found || by == lane))
                found = origin.element;
        }
    };
    for (const Access& access : state.step.accesses)
        consider(access.tag, access.lane);
    if (found)
        return found;

    constexpr Tag FarthestBack = 1 << 16;
    const Tag stop = state.nextTag > FarthestBack ? state.nextTag - FarthestBack : 0;
    std::uint32_t step = 0;
    for (Tag tag = state.nextTag - 1; tag > stop; --tag) {
        const Node& node = origins.lineage()[tag];
        if (found && node.step != step)
            break;
        step = node.step;
        if (node.kind == NodeKind::Element || node.kind == NodeKind::Product)
            consider(tag, node.lane);
    }
    return found;
}

/// Where there are too many variables to look through, as in a disassembly, those that the step's
/// line names come first.
void putMentionedFirst(Frame& frame)
{
    constexpr size_t Many = 40;
    if (frame.variables.size() <= Many)
        return;
    const std::vector<std::string_view> lines = sourceLines(frame.source().text);
    const auto number = size_t(frame.step.line.number - 1);
    const std::string_view line = number < lines.size() ? lines[number] : "";
    const auto isInName = [&](size_t at) {
        return at < line.size() && (std::isalnum(line[at] & 0x7f) != 0 || line[at] == '_');
    };
    std::ranges::stable_partition(frame.variables, [&](const Variable& variable) {
        const std::string& name = variable.name;
        size_t at = line.find(name);
        while (at != line.npos && (isInName(at - 1) || isInName(at + name.size())))
            at = line.find(name, at + 1);
        return at != line.npos;
    });
}

} // namespace

bool Frame::isWritten(Index output, Index writer) const
{
    if (!unit || writer < 0)
        return true;
    if (selection.position.stage < run->program->info().lastStage())
        return false;
    if (const OutputWrite* const write =
            writer == selection.position.unit ? unit->outline.writeOf(output) : nullptr)
        return write->step <= selection.position.step;
    return writer < selection.position.unit;
}

UnitSummary summariseUnit(const Origins& origins, const Usage& usage, std::string name)
{
    UnitSummary summary{std::move(name), origins.outline(), {}, {}};
    for (const Tag tag : usage.factors) {
        const Origin origin = origins.of(tag);
        if (isReal(origin, Role::Input))
            summary.inputs.push_back(origin.element);
        else if (isReal(origin, Role::Weights))
            summary.weights.push_back(origin.element);
    }
    sortAndDeduplicate(summary.inputs);
    sortAndDeduplicate(summary.weights);
    return summary;
}

void describeStep(Frame& frame, const Origins& origins, UnitState state)
{
    const Step& step = state.step;
    const Buffer* const buffer =
        step.buffer < 0 ? nullptr : &origins.outline().buffers[size_t(step.buffer)];
    frame.step = step;
    frame.values = valuesOfStep(origins, state, frame.selection.position.step);
    frame.variables = state.variables;
    putMentionedFirst(frame);
    if (!state.everyLane.empty())
        frame.lanes =
            std::make_shared<const LaneTable>(step, std::move(state.everyLane), frame.variables);
    for (const Access& access : step.accesses) {
        if (buffer && buffer->role == Role::Output) {
            frame.touched.push_back({.kind = Origin::Element,
                                     .role = Role::Output,
                                     .element = buffer->layout.elementAtAddress(access.address)});
        } else if (step.kind == StepKind::Compute) {
            std::ranges::copy(origins.operandsOf(access.tag), std::back_inserter(frame.touched));
        } else if (step.isAccess() && buffer->role != Role::Constants) {
            frame.touched.push_back(origins.of(access.tag));
        }
    }
    frame.narration = frame.wording->narration(step, frame.touched, frame.variables);
    if (buffer && buffer->role == Role::Shared)
        frame.banks = frame.run->checks.banks.loadsOf(step);

    frame.memories.resize(state.cells.size());
    for (size_t i = 0; i < state.cells.size(); ++i)
        frame.memories[i] = {origins, std::move(state.cells[i]), frame.memories[i]};
    const int lane = frame.selection.lane;
    frame.inputFocus = latest(origins, state, Role::Input, lane).value_or(frame.inputFocus);
    frame.weightFocus = latest(origins, state, Role::Weights, lane).value_or(frame.weightFocus);
}

std::string whyNoSteps(const Run& run)
{
    const auto note = std::ranges::find_if(
        run.notes, [](const std::string& text) { return text.find("no steps") != text.npos; });
    return (note == run.notes.end() ? "This output was made elsewhere, so it has no steps." : *note)
           + " Choose another path to step through the same problem.";
}

std::vector<Index> findWrongUnits(const Run& run)
{
    const Judgement& judgement = run.judgement;
    if (!run.program || run.heldBack || judgement.firstWrong < 0)
        return {};
    // Asking a shader for a writer is slow, so each stretch of outputs has one wrong one looked up.
    // The search starts at a random place, since a fixed one could keep step with the tiles.
    constexpr Index MostLookedUp = 1 << 18;
    const std::span<const std::uint8_t> wrong(judgement.wrong.data<std::uint8_t>(),
                                              size_t(judgement.actual.size()));
    const Index count = std::ssize(wrong);
    const Index stretch = judgement.mismatches > MostLookedUp ? ceilDivide(count, MostLookedUp) : 1;
    const auto nextWrong = [&](Index from, Index end) {
        const void* const found = std::memchr(wrong.data() + from, 1, size_t(end - from));
        return found ? static_cast<const std::uint8_t*>(found) - wrong.data() : end;
    };
    std::minstd_rand random;
    std::vector<Index> units;
    for (Index first = judgement.firstWrong; first < count;) {
        const Index end = std::min(first + stretch, count);
        const Index other = nextWrong(first + Index(random()) % (end - first), end);
        const Index unit = run.program->writerOf(other < end ? other : first);
        if (unit >= 0 && (units.empty() || units.back() != unit))
            units.push_back(unit);
        first = nextWrong(end, count);
    }
    sortAndDeduplicate(units);
    return units;
}

std::vector<const Fold*> presentFolds(const Frame& frame, size_t buffer)
{
    const UnitOutline& outline = frame.unit->outline;
    const Phase* const phase = outline.phaseAt(frame.selection.position.step);
    const auto isPresent = [phase](const Fold& fold) {
        return fold.phases.empty() || (phase && std::ranges::count(fold.phases, phase->name) > 0);
    };
    const std::vector<Fold>& all = outline.buffers[buffer].folds;
    std::vector<const Fold*> present;
    for (const Fold& fold : all) {
        if (isPresent(fold) || std::ranges::none_of(all, isPresent))
            present.push_back(&fold);
    }
    return present;
}

} // namespace convscope
