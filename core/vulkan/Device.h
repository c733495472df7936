#pragma once

#include "vulkan/Capabilities.h"

namespace convscope {

/// One logical device with a compute queue, and robust buffer access.
class Device {
public:
    /// A queue family that computes and has timestamps.
    static std::optional<std::uint32_t> findQueueFamily(const vk::raii::PhysicalDevice& physical);

    Device(const vk::raii::PhysicalDevice& physical, std::uint32_t queueFamily);

    double run(const Dispatch& dispatch);

private:
    using Commands = vk::raii::CommandBuffer;

    struct Allocation {
        vk::raii::DeviceMemory memory;
        vk::raii::Buffer buffer;
    };

    /// A buffer on the device, with a copy that the host can reach if it is sent or fetched.
    struct Bound {
        Allocation device;
        std::optional<Allocation> host;
        void* mapped = nullptr;
    };

    struct Pipeline {
        vk::raii::DescriptorSetLayout setLayout;
        vk::raii::PipelineLayout layout;
        vk::raii::Pipeline pipeline;
    };

    Allocation allocate(size_t bytes, vk::BufferUsageFlags usage,
                        std::initializer_list<vk::MemoryPropertyFlags> preferences) const;
    Bound place(const Dispatch::Memory& memory, bool fetched) const;
    const Pipeline& compile(const Dispatch::Pass& pass);
    void launch(const Commands& commands, const Dispatch::Pass& pass, const Pipeline& pipeline,
                const Extents& groups) const;
    void submit(const std::function<void(const Commands&)>& record) const;

    Capabilities m_capabilities;
    vk::PhysicalDeviceMemoryProperties m_memory;
    std::uint32_t m_timestampBits;
    vk::raii::Device m_device;
    vk::raii::Queue m_queue;
    vk::raii::CommandPool m_commands;
    /// By module and entry point, which between them decide the layout too.
    std::map<std::pair<SpirvWords, std::string>, Pipeline> m_pipelines;
};

} // namespace convscope
