// What a device can run: its limits, and the optional features that we turn on.
#pragma once

#include "spirv/Dispatch.h"

#include <vulkan/vulkan_raii.hpp>

namespace convscope {

class Capabilities {
public:
    explicit Capabilities(const vk::raii::PhysicalDevice& physical);

    const vk::PhysicalDeviceLimits& limits() const { return m_properties.limits; }
    /// With robust buffer access, and every feature that `require` accepts.
    vk::raii::Device createDevice(const vk::raii::PhysicalDevice& physical,
                                  std::uint32_t queueFamily) const;

    /// Throws DeviceLimit where the shader asks for too much. Refuses a buffer that is too large
    /// or a type that the device lacks, since neither is the shader's mistake.
    void require(const Dispatch& dispatch) const;

private:
    void requireFeatures(std::span<const std::uint32_t> spirv) const;

    vk::PhysicalDeviceProperties m_properties;
    vk::PhysicalDeviceFeatures m_features;
    bool m_halfStorage = false;
    bool m_halfArithmetic = false;
};

} // namespace convscope
