#include "vulkan/Memories.h"

#include <cstring>

namespace convscope {
namespace {

using Usage = vk::BufferUsageFlagBits;
using Property = vk::MemoryPropertyFlagBits;

/// Robust access does not cover a pointer, so what one reaches lies between two of these. It is a
/// multiple of every alignment that a device may ask for.
constexpr size_t GuardBytes = 1 << 20;

vk::BufferUsageFlags usageFor(const DescriptorTraits& kind)
{
    if (kind.form == DescriptorTraits::Buffer)
        return kind.isStorage ? Usage::eStorageBuffer : Usage::eUniformBuffer;
    if (kind.form == DescriptorTraits::TexelBuffer)
        return kind.isStorage ? Usage::eStorageTexelBuffer : Usage::eUniformTexelBuffer;
    return {};
}

} // namespace

void finishEarlierWork(const Commands& commands)
{
    using Use = vk::AccessFlagBits;
    using PipelineStage = vk::PipelineStageFlagBits;
    const vk::MemoryBarrier all{.srcAccessMask = Use::eMemoryWrite,
                                .dstAccessMask =
                                    Use::eMemoryRead | Use::eMemoryWrite | Use::eHostRead};
    commands.pipelineBarrier(PipelineStage::eAllCommands,
                             PipelineStage::eAllCommands | PipelineStage::eHost, {}, all, {}, {});
}

Memories::Memories(const vk::raii::Device& device, const Capabilities& capabilities, const Job& job)
    : m_device(device)
    , m_properties(capabilities.physical().getMemoryProperties())
    , m_job(job)
{
    for (size_t memory = 0; memory < job.dispatch.memories.size(); ++memory)
        m_placed.push_back(place(memory));
    // Passes that share a block each list its pointers.
    std::set<std::pair<size_t, size_t>> done;
    for (const Dispatch::Pass& pass : job.dispatch.passes) {
        for (const Dispatch::Pointer& pointer : pass.pointers) {
            if (pointer.holder && done.emplace(*pointer.holder, pointer.offset).second)
                addAddress(pointer, m_placed[*pointer.holder].mapped);
        }
    }
}

vk::raii::DeviceMemory
Memories::allocate(const vk::MemoryRequirements& needs,
                   std::initializer_list<vk::MemoryPropertyFlags> preferences, bool addressed) const
{
    const vk::MemoryAllocateFlagsInfo flags{.flags = vk::MemoryAllocateFlagBits::eDeviceAddress};
    for (const vk::MemoryPropertyFlags wanted : preferences) {
        for (std::uint32_t type = 0; type < m_properties.memoryTypeCount; ++type) {
            const auto& [has, heap] = m_properties.memoryTypes[type];
            if ((has & wanted) == wanted && (needs.memoryTypeBits >> type & 1) != 0
                && needs.size <= m_properties.memoryHeaps[heap].size)
                return m_device.allocateMemory({.pNext = addressed ? &flags : nullptr,
                                                .allocationSize = needs.size,
                                                .memoryTypeIndex = type});
        }
    }
    refuse("the device has no memory that can hold {} bytes; --device interpreter can run it",
           countText(Index(needs.size)));
}

Memories::Allocation
Memories::createBuffer(size_t bytes, vk::BufferUsageFlags usage,
                       std::initializer_list<vk::MemoryPropertyFlags> preferences) const
{
    vk::raii::Buffer created = m_device.createBuffer(
        {.size = bytes, .usage = usage | Usage::eTransferSrc | Usage::eTransferDst});
    vk::raii::DeviceMemory memory = allocate(created.getMemoryRequirements(), preferences,
                                             bool(usage & Usage::eShaderDeviceAddress));
    created.bindMemory(*memory, 0);
    return {std::move(memory), std::move(created)};
}

Memories::Placed Memories::place(size_t memory) const
{
    const Dispatch& dispatch = m_job.dispatch;
    size_t bytes = std::max<size_t>(dispatch.memories[memory].bytes, 1);
    vk::BufferUsageFlags usage;
    bool isSent = m_job.hasPieces[memory];
    for (const Dispatch::Pass& pass : dispatch.passes) {
        for (const Dispatch::Binding& binding : pass.bindings) {
            if (binding.memory == memory) {
                bytes = std::max(bytes, rangeOf(binding, dispatch));
                usage |= usageFor(traits(binding.kind));
            }
        }
        for (const Dispatch::Pointer& pointer : pass.pointers) {
            if (pointer.memory == memory)
                usage |= Usage::eStorageBuffer | Usage::eShaderDeviceAddress;
            isSent = isSent || pointer.holder == memory;
        }
    }
    bytes = (bytes + 3) / 4 * 4; // filling works in words
    const size_t guard = usage & Usage::eShaderDeviceAddress ? GuardBytes : 0;

    Placed placed{.device = createBuffer(bytes + 2 * guard, usage, {Property::eDeviceLocal}),
                  .bytes = bytes,
                  .guard = guard,
                  .isSent = isSent};
    if (isSent || memory == dispatch.outputMemory) {
        const vk::MemoryPropertyFlags reachable = Property::eHostVisible | Property::eHostCoherent;
        placed.host = createBuffer(bytes, {}, {reachable | Property::eHostCached, reachable});
        placed.mapped = {static_cast<std::byte*>(placed.host->memory.mapMemory(0, bytes)), bytes};
    }
    if (isSent)
        m_job.fetch(memory, placed.mapped);
    return placed;
}

void Memories::addAddress(const Dispatch::Pointer& pointer, std::span<std::byte> holder) const
{
    std::uint64_t address = 0;
    assert(pointer.offset + sizeof address <= holder.size());
    std::memcpy(&address, &holder[pointer.offset], sizeof address);
    address +=
        m_device.getBufferAddress({.buffer = buffer(pointer.memory)}) + offset(pointer.memory);
    std::memcpy(&holder[pointer.offset], &address, sizeof address);
}

void Memories::addAddresses(const Dispatch::Pass& pass, std::span<std::byte> pushConstants) const
{
    for (const Dispatch::Pointer& pointer : pass.pointers) {
        if (!pointer.holder)
            addAddress(pointer, pushConstants);
    }
}

void Memories::upload(const Commands& commands) const
{
    for (size_t memory = 0; memory < m_placed.size(); ++memory) {
        const Placed& placed = m_placed[memory];
        const auto fill = [&](size_t from, size_t bytes) {
            if (bytes > 0)
                commands.fillBuffer(buffer(memory), from, bytes,
                                    0x01010101U
                                        * std::uint32_t(m_job.dispatch.memories[memory].fill));
        };
        fill(0, placed.guard);
        if (placed.isSent)
            commands.copyBuffer(*placed.host->buffer, buffer(memory),
                                vk::BufferCopy{.dstOffset = placed.guard, .size = placed.bytes});
        else
            fill(placed.guard, placed.bytes);
        fill(placed.guard + placed.bytes, placed.guard);
    }
    finishEarlierWork(commands);
}

void Memories::download(const Commands& commands) const
{
    const Placed& placed = m_placed[m_job.dispatch.outputMemory];
    assert(m_job.outputBytes <= placed.bytes);
    if (m_job.outputBytes > 0)
        commands.copyBuffer(*placed.device.buffer, *placed.host->buffer,
                            vk::BufferCopy{.srcOffset = placed.guard, .size = m_job.outputBytes});
}

std::span<const std::byte> Memories::output() const
{
    return m_placed[m_job.dispatch.outputMemory].mapped.first(m_job.outputBytes);
}

} // namespace convscope
