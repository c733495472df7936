#pragma once

#include "spirv/Dispatch.h"

#include <vulkan/vulkan_raii.hpp>

namespace convscope {

/// One logical device with a compute queue, and robust buffer access.
class Device {
public:
    /// A queue family that computes and has timestamps.
    static std::optional<std::uint32_t> findQueueFamily(const vk::raii::PhysicalDevice& physical);

    Device(const vk::raii::PhysicalDevice& physical, std::uint32_t queueFamily);

    double run(const Dispatch& dispatch);

private:
    struct Allocation {
        vk::raii::DeviceMemory memory;
        vk::raii::Buffer buffer;
    };
    /// A binding's buffer on the device, and its copy that the host can reach.
    struct Bound {
        Allocation device;
        Allocation host;
        void* mapped;
    };
    struct Pipeline {
        vk::raii::DescriptorSetLayout setLayout;
        vk::raii::PipelineLayout layout;
        vk::raii::Pipeline pipeline;
    };

    void requireWithinLimits(const Dispatch& dispatch) const;
    Allocation allocate(size_t bytes, vk::BufferUsageFlags usage,
                        std::initializer_list<vk::MemoryPropertyFlags> preferences) const;
    Bound upload(const Dispatch::Binding& binding) const;
    Pipeline compile(const Dispatch& dispatch) const;
    void submit(const std::function<void(const vk::raii::CommandBuffer&)>& record) const;

    vk::PhysicalDeviceProperties m_properties;
    vk::PhysicalDeviceMemoryProperties m_memory;
    std::uint32_t m_timestampBits;
    vk::raii::Device m_device;
    vk::raii::Queue m_queue;
    vk::raii::CommandPool m_commands;
};

} // namespace convscope
