#include "analysis/checks/Inspector.h"

#include "analysis/checks/Bounds.h"
#include "analysis/checks/Races.h"
#include "analysis/checks/Sample.h"
#include "tensor/Parallel.h"
#include "tensor/Stopwatch.h"

#include <atomic>
#include <numeric>

namespace convscope {
namespace {

/// How many accesses, or steps of about their worth, a stage gets: a tenth of a second or so.
constexpr Index QuickCost = 12'000'000;
constexpr Index StepCost = 32;
constexpr Index UnitCost = 4000;
constexpr size_t Batch = 64;

/// For a step that is a fault in itself.
Finding findingAt(const Scene& scene, const Step& step)
{
    Finding finding{.kind = step.kind == StepKind::EndlessLoop ? FindingKind::EndlessLoop
                            : step.halts()                     ? FindingKind::DivergentBarrier
                                                               : FindingKind::OutOfBounds,
                    .line = step.line,
                    .text = scene.wording().narration(step, {}, {}) + " That is in "
                            + scene.program.unitName(scene.position.stage, scene.position.unit)
                            + '.',
                    .position = scene.position};
    for (const Access& access : step.accesses)
        finding.lanes.push_back(access.lane);
    return finding;
}

} // namespace

struct Inspector::Watched {
    std::vector<Buffer> buffers;
    FindingSet findings;
    Footprint footprint;
    std::optional<Banks> banks;
    Traffic traffic;
    Index cost = UnitCost;
};

Inspector::Inspector(const Program& program, const Case& data, const CheckSettings& settings)
    : m_program(program)
    , m_data(data)
    , m_settings(settings)
    , m_stages(program.info().stages.size())
    , m_banks(settings.banks)
{
    for (Index stage = 0; stage < std::ssize(m_stages); ++stage)
        inspectStage(stage);
}

bool Inspector::hasHalted() const
{
    return m_findings.has(FindingKind::DivergentBarrier)
           || m_findings.has(FindingKind::EndlessLoop);
}

Inspector::Watched Inspector::watch(Index stage, Index unit) const
{
    const std::unique_ptr<Unit> running = m_program.startUnit(stage, unit, Tracing::Accesses);
    Scene scene{m_program, m_data.problem, running->buffers(), {stage, unit, 0}};
    Watched watched{.banks = Banks(m_settings.banks)};
    Lineage lineage;
    Races races;
    bool unwritten = false;
    const bool threads = m_program.info().lanesAreThreads;
    const auto observe = [&](const Step& step) {
        if (step.isAccess()) {
            checkBounds(scene, step);
            unwritten = unwritten || loadsUnwritten(scene, step, lineage);
            watched.footprint.observe(scene, step);
        }
        if (threads) {
            races.observe(scene, step);
            watched.banks->observe(scene, step);
        }
        unwritten = unwritten || step.kind == StepKind::UnsetVariable;
        if (step.halts()
            || (step.kind == StepKind::OutsideVariable
                && !scene.findings.countAgain(FindingKind::OutOfBounds, true, step.line, "")))
            scene.findings.add(findingAt(scene, step));
        watched.traffic.observe(scene, step);
        watched.cost += StepCost + std::ssize(step.accesses);
        ++scene.position.step;
        // A CPU kernel makes a lineage whether or not one is wanted.
        return threads || !lineage.isFull();
    };
    running->run(lineage, observe, 0);
    watched.banks->flush();
    if (unwritten && !scene.findings.has(FindingKind::EndlessLoop))
        reportUnwrittenLoads(scene, races.racingLines());
    watched.findings = std::move(scene.findings);
    watched.buffers = running->buffers();
    return watched;
}

void Inspector::inspect(Index stage, std::vector<Index> units)
{
    const Stopwatch stopwatch;
    StageState& state = m_stages[size_t(stage)];
    std::ranges::sort(units);
    units.erase(std::ranges::unique(units).begin(), units.end());
    std::erase_if(units, [&](Index unit) { return unit < 0 || state.traffic.contains(unit); });

    for (size_t first = 0; first < units.size() && !hasHalted(); first += Batch) {
        std::vector<std::optional<Watched>> batch(std::min(Batch, units.size() - first));
        // Units after one that never ends would only cost as much again.
        std::atomic<Index> endless = std::ssize(batch);
        parallelRanges(std::ssize(batch), 1, [&](Index begin, Index end) {
            for (Index i = begin; i < end && i < endless; ++i) {
                if (batch[size_t(i)]
                        .emplace(watch(stage, units[first + size_t(i)]))
                        .findings.has(FindingKind::EndlessLoop))
                    endless = i;
            }
        });
        for (size_t i = 0;
             i < batch.size() && batch[i] && !m_findings.has(FindingKind::EndlessLoop); ++i) {
            Watched& watched = *batch[i];
            Scene scene{m_program,
                        m_data.problem,
                        watched.buffers,
                        {stage, units[first + i], 0},
                        std::move(watched.findings)};
            state.owners.claim(scene, watched.footprint);
            m_findings.merge(scene.findings);
            m_banks.merge(*watched.banks);
            state.traffic[units[first + i]] = watched.traffic;
            if (const auto& touches = watched.footprint.touches(); !touches.empty()) {
                state.outputStore = touches.back().line;
                state.swaps = state.swaps || touches.back().atomic;
            }
            if (state.buffers.empty()) {
                state.buffers = std::move(watched.buffers);
                state.cost = watched.cost;
            }
        }
    }
    m_seconds += stopwatch.seconds();
}

void Inspector::inspectStage(Index stage)
{
    const Stage& declared = m_program.info().stages[size_t(stage)];
    StageState& state = m_stages[size_t(stage)];
    inspect(stage, {0});
    const Index quick = std::max<Index>(QuickCost / std::max(state.cost, UnitCost), 3);
    if (m_settings.allUnits || declared.units() <= quick) {
        std::vector<Index> all(size_t(declared.units()));
        std::iota(all.begin(), all.end(), 0);
        return inspect(stage, std::move(all));
    }
    UnitSample sample = sampleOf(declared.grid, quick / 2 + 1);
    state.typical = sample.spread;
    sample.corners.insert(sample.corners.end(), sample.spread.begin(), sample.spread.end());
    inspect(stage, std::move(sample.corners));
}

Inspection Inspector::result() const
{
    Inspection result{.bankSites = m_banks.sites(), .seconds = m_seconds};
    FindingSet findings = m_findings;
    for (const BankSite& site : result.bankSites) {
        if (site.degree > 1)
            findings.add(conflictFinding(site, m_settings.banks));
    }
    result.findings = findings.sorted();

    for (size_t stage = 0; stage < m_stages.size(); ++stage) {
        const StageState& state = m_stages[stage];
        const Index units = m_program.info().stages[stage].units();
        result.units += units;
        result.unitsChecked += std::ssize(state.traffic);
        for (const auto& [unit, traffic] : state.traffic) {
            const auto share =
                double(std::ranges::count(state.typical, unit)) / double(state.typical.size());
            result.traffic.add(traffic, state.typical.empty() ? 1 : share * double(units));
        }
    }
    return result;
}

} // namespace convscope
