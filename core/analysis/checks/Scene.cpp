#include "analysis/checks/Scene.h"

#include <fmt/core.h>

namespace convscope {

std::string Scene::actor(int lane, Index unit) const
{
    const ProgramInfo& info = program.info();
    return fmt::format("{} {} of {}", info.laneNoun, lane, program.unitName(position.stage, unit));
}

} // namespace convscope
