#pragma once

#include "vulkan/Capabilities.h"
#include "vulkan/Job.h"

namespace convscope {

using Commands = vk::raii::CommandBuffer;

/// Finishes all that came before, and makes it visible to the device and the host.
void finishEarlierWork(const Commands& commands);

/// A job's memories, each as a buffer on the device.
class Memories {
public:
    Memories(const vk::raii::Device& device, const Capabilities& capabilities, const Job& job);

    /// Of the first kind in `preferences` that the device has.
    vk::raii::DeviceMemory allocate(const vk::MemoryRequirements& needs,
                                    std::initializer_list<vk::MemoryPropertyFlags> preferences,
                                    bool addressed = false) const;

    vk::Buffer buffer(size_t memory) const { return *m_placed[memory].device.buffer; }
    /// Where the memory starts in its buffer.
    size_t offset(size_t memory) const { return m_placed[memory].guard; }
    /// Adds the device addresses that a pass has among its push constants.
    void addAddresses(const Dispatch::Pass& pass, std::span<std::byte> pushConstants) const;

    /// Gives every memory its first contents, however often it is called before `download`.
    void upload(const Commands& commands) const;
    void download(const Commands& commands) const;
    std::span<const std::byte> output() const;

private:
    struct Allocation {
        vk::raii::DeviceMemory memory;
        vk::raii::Buffer buffer;
    };

    struct Placed {
        Allocation device;
        /// Enough for every binding's range.
        size_t bytes = 0;
        /// Bytes before and after it.
        size_t guard = 0;
        /// A copy that the host can reach, if it is sent or fetched.
        std::optional<Allocation> host;
        std::span<std::byte> mapped;
        bool isSent = false;
    };

    Allocation createBuffer(size_t bytes, vk::BufferUsageFlags usage,
                            std::initializer_list<vk::MemoryPropertyFlags> preferences) const;
    Placed place(size_t memory) const;
    void addAddress(const Dispatch::Pointer& pointer, std::span<std::byte> holder) const;

    const vk::raii::Device& m_device;
    vk::PhysicalDeviceMemoryProperties m_properties;
    const Job& m_job;
    std::vector<Placed> m_placed;
};

} // namespace convscope
