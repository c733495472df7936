#include "debugger/Comparison.h"

#include "debugger/Report.h"

#include <fmt/ranges.h>

namespace convscope {
namespace {

constexpr auto Columns = std::to_array<ComparisonColumn>({
    {"path", "the kernel"},
    {"verdict", "whether every output is within its rounding bound"},
    {"findings", "errors and notes, each counted once for its site"},
    {"time", "the kernel alone, on the CPU or on the Vulkan device"},
    {"GFLOP/s", "two for each multiply-add of the problem, padded taps included"},
    {"global", "bytes loaded from and stored to the tensors, with no cache modelled"},
    {"LDS or scratch", "bytes through a shader's shared memory, or a CPU kernel's own buffers"},
    {"reuse", "useful multiply-adds for each value loaded from global memory"},
    {"useful", "the share of multiply-adds that meet a real input and a real weight"},
    {"checked", "how many units the checks saw; with fewer than all, the figures are estimates"},
});

std::string bytesText(double bytes)
{
    constexpr std::array Units{"B", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < Units.size(); ++unit)
        bytes /= 1000;
    return fmt::format("{:.3g} {}", bytes, Units[unit]);
}

std::string roughly(double value)
{
    return value >= 99.5 ? fmt::format("{:.0f}", value) : fmt::format("{:.2g}", value);
}

double movedThrough(const Run& run, Traffic::Memory memory)
{
    const auto& [loaded, stored] = run.inspection.traffic.bytes[memory];
    return loaded + stored;
}

} // namespace

std::span<const ComparisonColumn> comparisonColumns()
{
    return Columns;
}

double reuseOf(const Run& run)
{
    return usefulMultiplyAdds(run.data.problem)
           / std::max(run.inspection.traffic.globalValuesLoaded, 1.0);
}

double usefulShareOf(const Run& run)
{
    return std::min(usefulMultiplyAdds(run.data.problem)
                        / std::max(run.inspection.traffic.multiplyAdds, 1.0),
                    1.0);
}

ComparisonRow comparisonRow(const Run& run)
{
    const Inspection& inspection = run.inspection;
    ComparisonRow row{.isGood = run.isGood()};
    row.cells = {{run.path},
                 {std::string(run.heldBack ? "not run" : nameIn(VerdictNames, run.verdict()))},
                 {findingCounts(run)}};
    if (!run.heldBack) {
        const double speed = 2e-9 * run.data.problem.multiplyAdds() / run.runSeconds;
        const double global = movedThrough(run, Traffic::Global);
        const double local = movedThrough(run, Traffic::Lds) + movedThrough(run, Traffic::Scratch);
        row.cells.insert(
            row.cells.end(),
            {{secondsText(run.runSeconds), run.runSeconds},
             {roughly(speed), speed},
             {bytesText(global), global},
             {bytesText(local), local},
             {roughly(reuseOf(run)), reuseOf(run)},
             {fmt::format("{:.0f}%", 100 * usefulShareOf(run)), usefulShareOf(run)},
             {inspection.isComplete() ? "all"
                                      : fmt::format("{} of {}", countText(inspection.unitsChecked),
                                                    countText(inspection.units)),
              double(inspection.unitsChecked) / double(inspection.units)}});
    }
    row.cells.resize(Columns.size());
    return row;
}

std::string trafficText(const Run& run)
{
    constexpr std::array Names{"global memory", "LDS", "scratch"};
    std::vector<std::string> parts;
    for (const Traffic::Memory memory : {Traffic::Global, Traffic::Lds, Traffic::Scratch}) {
        if (movedThrough(run, memory) > 0)
            parts.push_back(
                fmt::format("{} through {}", bytesText(movedThrough(run, memory)), Names[memory]));
    }
    return fmt::format("It moves {}{}. Each value from global memory serves {} useful "
                       "multiply-adds, and {:.0f}% of its multiply-adds are useful.",
                       run.inspection.isComplete() ? "" : "about ", fmt::join(parts, " and "),
                       roughly(reuseOf(run)), 100 * usefulShareOf(run));
}

} // namespace convscope
