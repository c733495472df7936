#pragma once

#include "vulkan/Memories.h"
#include "vulkan/Pipelines.h"

namespace convscope {

/// One logical device with a compute queue.
class Device {
public:
    /// A queue family that computes and has timestamps.
    static std::optional<std::uint32_t> findQueueFamily(const vk::raii::PhysicalDevice& physical);

    Device(const Capabilities& capabilities, std::uint32_t queueFamily);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    /// Returns the seconds that the passes took, without the copying around them.
    double run(const Job& job);

private:
    void launch(const Commands& commands, const Dispatch::Pass& pass, const Pipeline& pipeline,
                std::vector<std::byte> push, const Extents& groups) const;
    void submit(const std::function<void(const Commands&)>& record) const;
    double secondsIn(const vk::raii::QueryPool& timestamps, std::uint32_t passCount) const;

    const Capabilities& m_capabilities;
    std::uint32_t m_timestampBits;
    vk::raii::Device m_device;
    vk::raii::Queue m_queue;
    vk::raii::CommandPool m_commands;
    Pipelines m_pipelines;
};

} // namespace convscope
