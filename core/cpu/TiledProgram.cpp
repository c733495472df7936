#include "cpu/TiledProgram.h"

#include "tensor/Parallel.h"

namespace convscope {
namespace {

Plan withGrid(Plan plan, const Tiling& tiling)
{
    plan.unitNoun = "tile";
    plan.grid = tiling.grid();
    return plan;
}

} // namespace

TiledProgram::TiledProgram(const Case& data, const Tiling& tiling, const Plan& plan,
                           const Variant& variant)
    : CpuProgram(data, withGrid(plan, tiling), variant)
    , m_tiling(tiling)
{
}

void TiledProgram::runAll(const Operands& operands) const
{
    parallelRanges(m_tiling.taskCount(), m_tiling.taskGrain(), [&](Index begin, Index end) {
        std::vector<Tiling::Place> tasks;
        for (Index task = begin; task < end; ++task)
            tasks.push_back(m_tiling.task(task));
        runTasks(operands, tasks, m_tiling.taskFilters());
    });
}

void TiledProgram::trace(Recorder& recorder, const Operands& operands, Index unit) const
{
    recorder.share("pack", m_tiling.unitsInTaskOf(unit));
    traceUnit(recorder, operands, m_tiling.unit(unit));
}

} // namespace convscope
