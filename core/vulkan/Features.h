// The optional features that a device has and a compute shader may need, by their Vulkan names.
#pragma once

#include "vulkan/Declarations.h"

#include <vulkan/vulkan_core.h>

namespace convscope {

class Features {
public:
    struct Offer {
        std::uint32_t apiVersion = 0;
        /// The validation layer complains of whatever is newer than itself, so that stays off.
        std::uint32_t layerVersion = UINT32_MAX;
        std::set<std::string, std::less<>> extensions;
        /// vkGetPhysicalDeviceFeatures2.
        std::function<void(VkPhysicalDeviceFeatures2&)> query;
    };

    explicit Features(const Offer& offer);
    Features(const Features&) = delete;
    Features& operator=(const Features&) = delete;

    /// These two turn them all on, in a VkDeviceCreateInfo.
    const void* chain() const { return &m_core; }
    const std::vector<const char*>& extensions() const { return m_extensions; }

    bool has(std::string_view name) const { return m_names.contains(name); }
    /// For what Vulkan gives as a property, and not as a feature.
    void addSubgroupOperations(VkSubgroupFeatureFlags operations);

    struct Lack {
        std::string name;
        bool interpreterHasIt = true;
    };
    /// The first thing that the module needs and the device does not have.
    std::optional<Lack> lackFor(const Declarations& module) const;

private:
    /// Every feature structure is laid out so, which lets us use those that our headers lack.
    struct Structure {
        VkStructureType sType{};
        void* pNext = nullptr;
        std::array<VkBool32, 12> flags{};
    };

    void takeCore();

    VkPhysicalDeviceFeatures2 m_core{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    std::vector<Structure> m_structures;
    std::vector<const char*> m_extensions;
    std::set<std::string_view> m_names;
    std::uint32_t m_spirvMinor = 3;
};

} // namespace convscope
