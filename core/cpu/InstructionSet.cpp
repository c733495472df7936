#include "cpu/InstructionSet.h"

#include "cpu/Kernels.h"

#include <hwy/targets.h>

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

std::unique_ptr<Program> makeForTarget(const TargetMakers& makers, const Case& data,
                                       const Defines& defines)
{
    Variant variant(defines);
    const std::vector<std::string_view> usable = instructionSets();
    const std::string_view chosen = usable[variant.choice("isa", usable)];
    return makers[size_t(&rowNamed(Targets, "isa", chosen) - Targets.data())](data, variant);
}

} // namespace convscope
