#include "views/panels/Planes.h"

#include "analysis/Wording.h"
#include "problem/Backward.h"
#include "views/drawing/Theme.h"

#include <fmt/core.h>

namespace convscope {

QString outputToolTip(const Run& run, Index output)
{
    const Judgement& judgement = run.judgement;
    return qt(fmt::format("{} is {}\nactual {}\nexpected {} ± {:.2g}",
                          elementText(run.data.problem, Role::Output, output),
                          judgement.isWrong(output) ? "wrong" : "right",
                          valueText(judgement.actual.at(output)),
                          valueText(judgement.expected(output)), judgement.bound(output)));
}

} // namespace convscope
