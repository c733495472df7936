#include "analysis/checks/Races.h"

#include <fmt/core.h>

namespace convscope {

bool sameBits(double a, double b)
{
    return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

Races::Shadow& Races::shadowOf(const Buffer& buffer, int index, Index address)
{
    Shadow& shadow =
        buffer.isGlobal() ? m_sparse[index][address] : m_dense[size_t(index)][size_t(address)];
    if (shadow.epoch != m_epoch)
        shadow = {.epoch = m_epoch};
    return shadow;
}

void Races::observe(Scene& scene, const Step& step)
{
    if (step.kind == StepKind::Barrier) {
        ++m_epoch;
        m_laterWriters.clear();
    }
    m_turn += step.kind == StepKind::SubgroupBarrier ? 1 : 0;
    if (!step.isAccess() || !scene.buffers[size_t(step.buffer)].written)
        return;
    for (const Buffer& buffer : std::span(scene.buffers).subspan(m_dense.size()))
        m_dense.emplace_back(buffer.isGlobal() ? 0 : size_t(buffer.size));

    const Buffer& buffer = scene.buffers[size_t(step.buffer)];
    for (const Access& access : step.accesses) {
        if (!buffer.holds(access.address))
            continue;
        if (step.kind == StepKind::Load)
            load(scene, step, access, shadowOf(buffer, step.buffer, access.address));
        else
            store(scene, step, access, shadowOf(buffer, step.buffer, access.address));
    }
}

bool Races::isSettled(const Use& use, const Step& step) const
{
    // Subgroups run in turn, so any such barrier since a use by this subgroup was its own.
    return use.lane < 0
           || (use.turn != m_turn && use.lane >= step.firstLane
               && use.lane < step.firstLane + step.laneCount);
}

void Races::note(Uses& uses, const Step& step, const Access& access) const
{
    if (isSettled(uses[0], step))
        uses[0] = {access.lane, step.line, m_turn};
    else if (uses[0].lane != access.lane && isSettled(uses[1], step))
        uses[1] = {access.lane, step.line, m_turn};
}

void Races::checkAgainst(const Uses& uses, std::string_view verb, Scene& scene, const Step& step,
                         const Access& access)
{
    for (const Use& use : uses) {
        if (use.lane != access.lane && !isSettled(use, step))
            return report(scene, step, access, use, verb, false);
    }
}

void Races::load(Scene& scene, const Step& step, const Access& access, Shadow& shadow)
{
    if (shadow.atomics[0].lane >= 0 && !step.atomic)
        checkAgainst(shadow.atomics, "atomically changes", scene, step, access);
    // A thread that has stored here is already set against every other thread that does.
    if (!isSettled(shadow.writer, step)) {
        if (shadow.writer.lane == access.lane
            || (shadow.severalWriters && m_laterWriters.contains({&shadow, access.lane})))
            return;
        report(scene, step, access, shadow.writer, "stores to", false);
    }
    if (!step.atomic)
        note(shadow.readers, step, access);
}

void Races::store(Scene& scene, const Step& step, const Access& access, Shadow& shadow)
{
    checkAgainst(shadow.readers, "loads", scene, step, access);
    if (step.atomic) {
        checkAgainst({shadow.writer}, "stores to", scene, step, access);
        return note(shadow.atomics, step, access);
    }
    checkAgainst(shadow.atomics, "atomically changes", scene, step, access);
    if (isSettled(shadow.writer, step)) {
        shadow.writer = {access.lane, step.line, m_turn};
        shadow.severalWriters = shadow.severalValues = false;
        shadow.value = access.value;
        return;
    }
    shadow.severalValues = shadow.severalValues || !sameBits(shadow.value, access.value);
    if (shadow.writer.lane != access.lane) {
        shadow.severalWriters = true;
        m_laterWriters.emplace(&shadow, access.lane);
        report(scene, step, access, shadow.writer, "stores to", !shadow.severalValues);
    } else if (shadow.severalWriters && shadow.severalValues) {
        report(scene, step, access,
               {m_laterWriters.lower_bound({&shadow, 0})->second, shadow.writer.line}, "stores to",
               false);
    }
}

void Races::report(Scene& scene, const Step& step, const Access& access, const Use& other,
                   std::string_view otherVerb, bool sameValue)
{
    for (const SourceLine& line : {step.line, other.line}) {
        if (!sameValue && std::ranges::count(m_racingLines, line) == 0)
            m_racingLines.push_back(line);
    }
    scene.report(sameValue ? FindingKind::SameValueRace : FindingKind::Race, step.line, step.buffer,
                 access.address, {access.lane, other.lane}, [&](const Wording& wording) {
                     return fmt::format("{} {} {}, and {} {} it at {}, with no barrier between.{}",
                                        scene.actor(access.lane, scene.position.unit),
                                        step.kind == StepKind::Load ? "loads" : "stores to",
                                        wording.cell(step.buffer, access.address),
                                        wording.lane(other.lane), otherVerb,
                                        wording.line(other.line),
                                        sameValue ? " Both store the same value." : "");
                 });
}

} // namespace convscope
