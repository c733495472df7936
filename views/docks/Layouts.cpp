#include "views/docks/Layouts.h"

namespace convscope {

const std::vector<DockLayout>& dockLayouts()
{
    static const std::vector<DockLayout> Layouts{
        {"debugging",
         "Layout for debugging",
         {},
         {{{{"input"}, 370}, {{"memory", "flow"}, 625}, {{"source"}, 572}},
          {{{"output"}, 420},
           {{"error", "histogram"}, 375},
           {{"mask", "stops", "notes"}, 325},
           {{"terms", "sum", "findings", "lanes"}, 455}}}},
        {"learning",
         "Layout for learning",
         "lesson",
         {{{{"input"}, 400}, {{"flow", "memory"}, 800}},
          {{{"output", "error", "histogram"}, 400},
           {{"terms", "sum", "mask"}, 400},
           {{"source", "lanes", "findings"}, 400}}}},
        {"comparing",
         "Layout for comparing",
         {},
         {{{{"beside"}, 1150}, {{"source", "memory", "terms", "sum", "input", "findings"}, 450}}}},
    };
    return Layouts;
}

} // namespace convscope
