#include "vulkan/Features.h"
#include "support/Catch.h"

namespace convscope {
namespace {

constexpr std::uint32_t CooperativeMatrices = 6022;

/// A device that has the first feature of each structure that it is asked about.
Features::Offer offerWith(std::uint32_t apiVersion, std::set<std::string, std::less<>> extensions)
{
    const auto query = [](VkPhysicalDeviceFeatures2& features) {
        for (auto* next = static_cast<VkBaseOutStructure*>(features.pNext); next;
             next = next->pNext)
            *reinterpret_cast<VkBool32*>(next + 1) = VK_TRUE;
    };
    return {.apiVersion = apiVersion, .extensions = std::move(extensions), .query = query};
}

std::string lackOf(const Features& features, std::uint32_t capability, std::uint32_t minor = 0)
{
    const SpirvWords words{0x07230203, 0x10000 + 0x100 * minor, 0, 1, 0, 0x20011, capability};
    const std::optional<Features::Lack> lack = features.lackFor(Declarations(words));
    return !lack ? ""
                 : lack->name + (lack->interpreterHasIt ? "" : ", and so does the interpreter");
}

} // namespace

TEST_CASE("a feature comes with its version of Vulkan or with its extension", "[vulkan]")
{
    const Features old(offerWith(VK_API_VERSION_1_1, {}));
    CHECK(lackOf(old, 9) == "shaderFloat16");
    CHECK(lackOf(old, 1, 4) == "SPIR-V 1.4");

    const std::string halves = "VK_KHR_shader_float16_int8";
    Features extended(offerWith(VK_API_VERSION_1_1, {halves, "VK_KHR_swapchain"}));
    CHECK(lackOf(extended, 9).empty());
    CHECK(lackOf(extended, 39) == "shaderInt8");
    REQUIRE(extended.extensions().size() == 1);
    CHECK(extended.extensions()[0] == halves);
    extended.addSubgroupOperations(VK_SUBGROUP_FEATURE_SHUFFLE_BIT);
    CHECK(lackOf(extended, 65).empty());
    CHECK(lackOf(extended, 67) == "clustered subgroup operations");

    const Features recent(offerWith(VK_API_VERSION_1_3, {halves}));
    CHECK(lackOf(recent, 9, 6).empty());
    CHECK(recent.extensions().empty());
}

TEST_CASE("features newer than our headers are on, unless the validation layer is older",
          "[vulkan]")
{
    Features::Offer offer =
        offerWith(VK_API_VERSION_1_3, {"VK_KHR_cooperative_matrix", "VK_KHR_shader_bfloat16"});
    CHECK(lackOf(Features(offer), CooperativeMatrices).empty());
    CHECK(lackOf(Features(offer), 5116).empty());
    offer.layerVersion = VK_MAKE_API_VERSION(0, 1, 3, 239);
    CHECK(lackOf(Features(offer), CooperativeMatrices)
          == "cooperativeMatrix, and so does the interpreter");
}

} // namespace convscope
