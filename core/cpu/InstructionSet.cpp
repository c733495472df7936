#include "cpu/InstructionSet.h"

#include "cpu/Kernels.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>
#include <hwy/targets.h>

#include <algorithm>

namespace convscope {
namespace {

constexpr std::int64_t Portable = 0;
constexpr std::array<Named<std::int64_t>, std::tuple_size_v<TargetMakers>> Targets{{
    {"avx512", HWY_AVX3},
    {"avx2", HWY_AVX2},
    {"sse4", HWY_SSE4},
    {"neon", HWY_NEON},
    {"portable", Portable},
}};

} // namespace

std::vector<std::string_view> instructionSets()
{
    std::vector<std::string_view> names;
    const std::int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
    for (const auto& [name, target] : Targets) {
        if (target == Portable || (target & usable) != 0)
            names.push_back(name);
    }
    return names;
}

ProgramMaker chooseMaker(const TargetMakers& makers, const Defines& variant)
{
    const std::vector<std::string_view> usable = instructionSets();
    std::string_view chosen = usable.front();
    for (const auto& [name, value] : variant) {
        if (name != "isa")
            refuseUnknown("variant", name, {"isa"});
        if (std::ranges::find(usable, value) == usable.end())
            refuse("isa is \"{}\", but this processor runs {}", value, fmt::join(usable, ", "));
        chosen = value;
    }
    return makers[size_t(&rowNamed(Targets, "isa", chosen) - Targets.data())];
}

std::string_view instructionSetName(std::int64_t highwayTarget)
{
    const auto* const found =
        std::ranges::find(Targets, highwayTarget, &Named<std::int64_t>::value);
    return found == Targets.end() ? Targets.back().name : found->name;
}

} // namespace convscope
