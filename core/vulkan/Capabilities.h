// What a device can run: its limits, its formats, and the optional features that we turn on.
#pragma once

#include "vulkan/Devices.h"
#include "vulkan/Features.h"

#include <vulkan/vulkan_raii.hpp>

namespace convscope {

/// What Vulkan has to say of one DescriptorKind.
struct DescriptorTraits {
    enum Form : std::uint8_t { Buffer, TexelBuffer, Image, Sampler };

    std::string_view noun;
    vk::DescriptorType type;
    Form form;
    bool isStorage;
    vk::FormatFeatureFlags formatNeeds;
};

const DescriptorTraits& traits(DescriptorKind kind);

size_t texelBytes(const Texels& texels);
/// Integers are signed or not as the module declares them, since Vulkan allows nothing else.
vk::Format formatOf(const Dispatch::Binding& binding, const Declarations& module);
/// With no usage yet.
vk::ImageCreateInfo imageFor(const Texels& texels, vk::Format format);
/// How many bytes of its memory a binding covers.
size_t rangeOf(const Dispatch::Binding& binding, const Dispatch& dispatch);

class Capabilities {
public:
    /// `apiVersion` is the instance's, and `layerVersion` the validation layer's if it is on.
    Capabilities(const vk::raii::PhysicalDevice& physical, std::uint32_t apiVersion,
                 std::uint32_t layerVersion);

    const vk::raii::PhysicalDevice& physical() const { return m_physical; }
    const vk::PhysicalDeviceLimits& limits() const { return m_properties.limits; }
    /// All but its kind.
    const DeviceInfo& info() const { return m_info; }
    /// With robust access, and every feature that `require` accepts.
    vk::raii::Device createDevice(std::uint32_t queueFamily) const;

    struct SubgroupRequest {
        /// 0 leaves it to the device.
        std::uint32_t size = 0;
        bool full = false;

        auto operator<=>(const SubgroupRequest&) const = default;
    };
    SubgroupRequest subgroupRequest(const Dispatch::Pass& pass, int size) const;

    /// Throws DeviceLimit where the shader asks for too much. Refuses a buffer that is too large
    /// or a feature that the device lacks, since neither is the shader's mistake.
    void require(const Dispatch& dispatch) const;

private:
    void requireLimits(const Dispatch::Pass& pass) const;
    void requireSubgroups(const Dispatch::Pass& pass, int size) const;
    void requireBinding(const Dispatch::Binding& binding, const Dispatch& dispatch,
                        const Declarations& module) const;
    void requireRoom(std::string_view limit, Index needed, Index allowed) const;
    std::string excess(std::string_view limit, Index needed, Index allowed) const;
    [[noreturn]] void refuseLack(const Features::Lack& lack) const;

    vk::raii::PhysicalDevice m_physical;
    vk::PhysicalDeviceProperties m_properties;
    Features m_features;
    DeviceInfo m_info;
    /// In a group whose pipeline chooses their size; 0 if none can.
    Index m_mostSubgroups = 0;
};

} // namespace convscope
