#include "vulkan/Capabilities.h"

#include "vulkan/Devices.h"

#include <spirv/unified1/spirv.hpp11>

namespace convscope {
namespace {

constexpr const char* HalfExtension = VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME;
using HalfStorage = vk::PhysicalDevice16BitStorageFeatures;
using HalfArithmetic = vk::PhysicalDeviceShaderFloat16Int8Features;

} // namespace

Capabilities::Capabilities(const vk::raii::PhysicalDevice& physical)
    : m_properties(physical.getProperties())
    , m_features(physical.getFeatures())
    , m_halfStorage(physical.getFeatures2<vk::PhysicalDeviceFeatures2, HalfStorage>()
                        .get<HalfStorage>()
                        .storageBuffer16BitAccess)
{
    for (const vk::ExtensionProperties& extension : physical.enumerateDeviceExtensionProperties()) {
        if (std::string_view(extension.extensionName.data()) == HalfExtension)
            m_halfArithmetic = physical.getFeatures2<vk::PhysicalDeviceFeatures2, HalfArithmetic>()
                                   .get<HalfArithmetic>()
                                   .shaderFloat16;
    }
}

vk::raii::Device Capabilities::createDevice(const vk::raii::PhysicalDevice& physical,
                                            std::uint32_t queueFamily) const
{
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue{
        .queueFamilyIndex = queueFamily, .queueCount = 1, .pQueuePriorities = &priority};
    const vk::PhysicalDeviceFeatures features{.robustBufferAccess = VK_TRUE,
                                              .shaderFloat64 = m_features.shaderFloat64,
                                              .shaderInt64 = m_features.shaderInt64};
    HalfArithmetic arithmetic{.shaderFloat16 = VK_TRUE};
    const HalfStorage storage{.pNext = m_halfArithmetic ? &arithmetic : nullptr,
                              .storageBuffer16BitAccess = m_halfStorage};
    return physical.createDevice({.pNext = &storage,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = m_halfArithmetic ? 1U : 0U,
                                  .ppEnabledExtensionNames = &HalfExtension,
                                  .pEnabledFeatures = &features});
}

void Capabilities::requireFeatures(std::span<const std::uint32_t> spirv) const
{
    struct Feature {
        spv::Capability capability;
        std::string_view name;
        bool present;
    };
    const auto features = std::to_array<Feature>({
        {spv::Capability::Float64, "shaderFloat64", m_features.shaderFloat64 != 0},
        {spv::Capability::Int64, "shaderInt64", m_features.shaderInt64 != 0},
        {spv::Capability::Float16, "shaderFloat16", m_halfArithmetic},
        {spv::Capability::StorageBuffer16BitAccess, "storageBuffer16BitAccess", m_halfStorage},
    });
    // A module's capabilities come straight after its five words of header.
    for (size_t at = 5; spv::Op(spirv[at] & spv::OpCodeMask) == spv::Op::OpCapability; at += 2) {
        const auto* const feature =
            std::ranges::find(features, spv::Capability(spirv[at + 1]), &Feature::capability);
        if (feature != features.end() && !feature->present)
            refuse("it needs {}, which {} lacks; --device interpreter can run it", feature->name,
                   m_properties.deviceName.data());
    }
}

void Capabilities::require(const Dispatch& dispatch) const
{
    const auto excess = [&](std::string_view limit, Index needed, Index allowed) {
        return fmt::format("needs {} of {}, and {} allows {}", limit, countText(needed),
                           m_properties.deviceName.data(), countText(allowed));
    };
    const auto within = [&](std::string_view limit, Index needed, Index allowed) {
        if (needed > allowed)
            throw DeviceLimit(fmt::format("The shader {}.", excess(limit, needed, allowed)));
    };
    for (const Dispatch::Pass& pass : dispatch.passes) {
        for (size_t axis = 0; axis < 3; ++axis) {
            within("maxComputeWorkGroupCount", pass.originOffset ? 1 : pass.groupCount[axis],
                   limits().maxComputeWorkGroupCount[axis]);
            within("maxComputeWorkGroupSize", pass.localSize[axis],
                   limits().maxComputeWorkGroupSize[axis]);
        }
        within("maxComputeWorkGroupInvocations", volume(pass.localSize),
               limits().maxComputeWorkGroupInvocations);
        within("maxComputeSharedMemorySize", pass.sharedBytes, limits().maxComputeSharedMemorySize);
        within("maxPushConstantsSize", std::ssize(pass.pushConstants),
               limits().maxPushConstantsSize);
        requireFeatures(pass.spirv);
    }
    for (const Dispatch::Memory& memory : dispatch.memories) {
        if (memory.bytes > limits().maxStorageBufferRange)
            refuse("it {}", excess("maxStorageBufferRange", Index(memory.bytes),
                                   limits().maxStorageBufferRange));
    }
}

} // namespace convscope
