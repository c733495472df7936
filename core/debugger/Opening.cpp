#include "debugger/Opening.h"

#include "debugger/LayerSource.h"
#include "debugger/UserShader.h"
#include "io/Trace.h"
#include "problem/Backward.h"
#include "tensor/InputError.h"

namespace convscope {

Case openCase(const CaseRequest& request, const PathRequest& path)
{
    if (!isTraceFile(request.source)) {
        const CaseRequest chosen = withLayerChosen(request);
        return loadCase(path.shader.empty() ? chosen : suitedToShader(chosen, path.shader));
    }
    if (!request.flags.empty())
        refuse("{} is set, but a trace's case cannot be changed", request.flags.begin()->first);
    return concerning(request.source, [&] { return readTrace(request.source).data; });
}

bool showsSavedTrace(const CaseRequest& request, const PathRequest& path)
{
    return isTraceFile(request.source) && request.flags.empty() && !path.isChosen();
}

Session openSession(const CaseRequest& request, const PathRequest& path, Devices& devices,
                    const std::function<void(Session&)>& start)
{
    if (showsSavedTrace(request, path))
        return Session(openTrace(request.source, path));
    Session session(std::make_shared<const Run>(runPath(openCase(request, path), path, devices)));
    start(session);
    return session;
}

void moveTo(Session& session, const Target& target)
{
    const Run& run = session.run();

    if (!target.output.empty()) {
        const Index output = outputAt(run.data.problem, target.output);
        if (output < 0)
            refuse("--at is {}, which is outside the output, {}", listText(target.output),
                   shapeText(usersShape(run.data.problem, Role::Output)));
        session.selectOutput(output);
    }
    if ((target.step || target.lane) && !run.program)
        refuse("--step and --lane need a path with steps; choose one with --path");
    if (target.step) {
        const Position position = session.selection().position;
        session.goTo({position.stage, position.unit, *target.step});
        if (session.selection().position.step != *target.step)
            refuse("--step is {}, but the nearest step of this unit is {}", *target.step,
                   session.selection().position.step);
    }
    if (target.lane) {
        session.selectLane(*target.lane);
        if (session.selection().lane != *target.lane)
            refuse("--lane is {}, but this path has lanes 0 to {}", *target.lane,
                   run.program->info().stages[size_t(session.selection().position.stage)].lanes
                       - 1);
    }
}

} // namespace convscope
