#include "vulkan/Device.h"

#include "tensor/InputError.h"

#include <cstring>

namespace convscope {
namespace {

using Access = vk::AccessFlagBits;
using PipelineStage = vk::PipelineStageFlagBits;
using Usage = vk::BufferUsageFlagBits;
using Property = vk::MemoryPropertyFlagBits;

constexpr size_t MostPipelines = 32;

vk::DescriptorType descriptorType(DescriptorKind kind)
{
    return kind == DescriptorKind::UniformBuffer ? vk::DescriptorType::eUniformBuffer
                                                 : vk::DescriptorType::eStorageBuffer;
}

/// Finishes all that came before, and makes it visible to the device and the host.
void barrier(const vk::raii::CommandBuffer& commands)
{
    const vk::MemoryBarrier all{.srcAccessMask = Access::eMemoryWrite,
                                .dstAccessMask =
                                    Access::eMemoryRead | Access::eMemoryWrite | Access::eHostRead};
    commands.pipelineBarrier(PipelineStage::eAllCommands,
                             PipelineStage::eAllCommands | PipelineStage::eHost, {}, all, {}, {});
}

} // namespace

std::optional<std::uint32_t> Device::findQueueFamily(const vk::raii::PhysicalDevice& physical)
{
    const auto families = physical.getQueueFamilyProperties();
    for (std::uint32_t i = 0; i < families.size(); ++i) {
        if ((families[i].queueFlags & vk::QueueFlagBits::eCompute)
            && families[i].timestampValidBits > 0)
            return i;
    }
    return std::nullopt;
}

Device::Device(const vk::raii::PhysicalDevice& physical, std::uint32_t queueFamily)
    : m_capabilities(physical)
    , m_memory(physical.getMemoryProperties())
    , m_timestampBits(physical.getQueueFamilyProperties()[queueFamily].timestampValidBits)
    , m_device(m_capabilities.createDevice(physical, queueFamily))
    , m_queue(m_device.getQueue(queueFamily, 0))
    , m_commands(m_device.createCommandPool({.queueFamilyIndex = queueFamily}))
{
}

Device::Allocation
Device::allocate(size_t bytes, vk::BufferUsageFlags usage,
                 std::initializer_list<vk::MemoryPropertyFlags> preferences) const
{
    vk::raii::Buffer buffer = m_device.createBuffer(
        {.size = bytes, .usage = usage | Usage::eTransferSrc | Usage::eTransferDst});
    const vk::MemoryRequirements needs = buffer.getMemoryRequirements();
    for (const vk::MemoryPropertyFlags wanted : preferences) {
        for (std::uint32_t type = 0; type < m_memory.memoryTypeCount; ++type) {
            const bool suits = (m_memory.memoryTypes[type].propertyFlags & wanted) == wanted;
            if (!suits || (needs.memoryTypeBits >> type & 1) == 0)
                continue;
            vk::raii::DeviceMemory memory =
                m_device.allocateMemory({.allocationSize = needs.size, .memoryTypeIndex = type});
            buffer.bindMemory(*memory, 0);
            return {std::move(memory), std::move(buffer)};
        }
    }
    refuse("the device has no memory that suits a buffer");
}

Device::Bound Device::place(const Dispatch::Memory& memory, bool fetched) const
{
    const size_t bytes = (memory.bytes + 3) / 4 * 4; // filling works in words
    Bound bound{
        allocate(bytes, Usage::eUniformBuffer | Usage::eStorageBuffer, {Property::eDeviceLocal})};
    if (fetched || !memory.pieces.empty()) {
        const vk::MemoryPropertyFlags reachable = Property::eHostVisible | Property::eHostCoherent;
        bound.host = allocate(bytes, {}, {reachable | Property::eHostCached, reachable});
        bound.mapped = bound.host->memory.mapMemory(0, bytes);
        auto* const start = static_cast<std::byte*>(bound.mapped);
        std::fill_n(start, bytes, memory.fill);
        for (const auto& [offset, contents] : memory.pieces)
            std::ranges::copy(contents, start + offset);
    }
    return bound;
}

const Device::Pipeline& Device::compile(const Dispatch::Pass& pass)
{
    const std::pair key(SpirvWords(pass.spirv.begin(), pass.spirv.end()), pass.entry);
    if (const auto known = m_pipelines.find(key); known != m_pipelines.end())
        return known->second;

    constexpr auto Compute = vk::ShaderStageFlagBits::eCompute;
    std::vector<vk::DescriptorSetLayoutBinding> slots;
    for (const auto& [number, kind, memory, texels] : pass.bindings)
        slots.push_back({number, descriptorType(kind), 1, Compute});
    vk::raii::DescriptorSetLayout setLayout = m_device.createDescriptorSetLayout(
        {.bindingCount = std::uint32_t(slots.size()), .pBindings = slots.data()});
    const vk::PushConstantRange push{Compute, 0, std::uint32_t(pass.pushConstants.size())};
    vk::raii::PipelineLayout layout =
        m_device.createPipelineLayout({.setLayoutCount = 1,
                                       .pSetLayouts = &*setLayout,
                                       .pushConstantRangeCount = push.size > 0 ? 1U : 0U,
                                       .pPushConstantRanges = &push});
    const vk::raii::ShaderModule module = m_device.createShaderModule(
        {.codeSize = pass.spirv.size_bytes(), .pCode = pass.spirv.data()});
    vk::raii::Pipeline pipeline = m_device.createComputePipeline(
        nullptr, {.stage = {.stage = Compute, .module = *module, .pName = pass.entry.c_str()},
                  .layout = *layout});
    return m_pipelines
        .emplace(key, Pipeline{std::move(setLayout), std::move(layout), std::move(pipeline)})
        .first->second;
}

void Device::launch(const Commands& commands, const Dispatch::Pass& pass, const Pipeline& pipeline,
                    const Extents& groups) const
{
    Shape most;
    Shape launches;
    for (size_t axis = 0; axis < 3; ++axis) {
        most.push_back(std::min<Index>(pass.groupsPerLaunch[axis],
                                       m_capabilities.limits().maxComputeWorkGroupCount[axis]));
        launches.push_back(ceilDivide(groups[axis], most[axis]));
    }
    std::vector<std::byte> push(pass.pushConstants.begin(), pass.pushConstants.end());
    for (Index i = 0; i < elementCount(launches); ++i) {
        const Shape piece = coordinatesOf(i, launches);
        std::array<std::uint32_t, 3> first{};
        std::array<std::uint32_t, 3> count{};
        for (size_t axis = 0; axis < 3; ++axis) {
            first[axis] = std::uint32_t(piece[axis] * most[axis]);
            count[axis] = std::uint32_t(std::min(most[axis], groups[axis] - first[axis]));
        }
        if (pass.originOffset)
            std::memcpy(&push[*pass.originOffset], first.data(), sizeof first);
        if (!push.empty())
            commands.pushConstants<std::byte>(*pipeline.layout, vk::ShaderStageFlagBits::eCompute,
                                              0, push);
        commands.dispatch(count[0], count[1], count[2]);
        barrier(commands);
    }
}

void Device::submit(const std::function<void(const Commands&)>& record) const
{
    const vk::raii::CommandBuffers buffers(m_device,
                                           {.commandPool = *m_commands, .commandBufferCount = 1});
    const Commands& commands = buffers.front();
    commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    record(commands);
    barrier(commands);
    commands.end();
    m_queue.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*commands});
    m_queue.waitIdle();
}

double Device::run(const Dispatch& dispatch)
{
    m_capabilities.require(dispatch);
    if (m_pipelines.size() > MostPipelines)
        m_pipelines.clear();
    const size_t compiled = m_pipelines.size();
    std::vector<const Pipeline*> pipelines;
    std::vector<vk::DescriptorSetLayout> setLayouts;
    std::uint32_t slots = 0;
    for (const Dispatch::Pass& pass : dispatch.passes) {
        setLayouts.push_back(*pipelines.emplace_back(&compile(pass))->setLayout);
        slots += std::uint32_t(pass.bindings.size());
    }

    const auto passCount = std::uint32_t(dispatch.passes.size());
    const std::array<vk::DescriptorPoolSize, 2> sizes{
        {{vk::DescriptorType::eStorageBuffer, slots}, {vk::DescriptorType::eUniformBuffer, slots}}};
    const vk::raii::DescriptorPool pool = m_device.createDescriptorPool(
        {.flags = vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet,
         .maxSets = passCount,
         .poolSizeCount = sizes.size(),
         .pPoolSizes = sizes.data()});
    const vk::raii::DescriptorSets sets(m_device, {.descriptorPool = *pool,
                                                   .descriptorSetCount = passCount,
                                                   .pSetLayouts = setLayouts.data()});
    const vk::raii::QueryPool timestamps =
        m_device.createQueryPool({.queryType = vk::QueryType::eTimestamp, .queryCount = 2});

    std::vector<Bound> buffers;
    for (const Dispatch::Memory& memory : dispatch.memories)
        buffers.push_back(place(memory, buffers.size() == dispatch.outputMemory));
    for (size_t i = 0; i < passCount; ++i) {
        for (const auto& [number, kind, memory, texels] : dispatch.passes[i].bindings) {
            const vk::DescriptorBufferInfo whole{*buffers[memory].device.buffer, 0, VK_WHOLE_SIZE};
            m_device.updateDescriptorSets(
                vk::WriteDescriptorSet{.dstSet = *sets[i],
                                       .dstBinding = number,
                                       .descriptorCount = 1,
                                       .descriptorType = descriptorType(kind),
                                       .pBufferInfo = &whole},
                {});
        }
    }

    const auto upload = [&](const Commands& commands) {
        for (size_t i = 0; i < buffers.size(); ++i) {
            if (const size_t bytes = dispatch.memories[i].bytes;
                !dispatch.memories[i].pieces.empty())
                commands.copyBuffer(*buffers[i].host->buffer, *buffers[i].device.buffer,
                                    vk::BufferCopy{.size = bytes});
            else
                commands.fillBuffer(*buffers[i].device.buffer, 0, VK_WHOLE_SIZE,
                                    0x01010101U * std::uint32_t(dispatch.memories[i].fill));
        }
        barrier(commands);
    };
    const auto runPasses = [&](const Commands& commands, bool oneGroup) {
        commands.resetQueryPool(*timestamps, 0, 2);
        for (size_t i = 0; i < passCount; ++i) {
            commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipelines[i]->pipeline);
            commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *pipelines[i]->layout, 0,
                                        *sets[i], {});
            if (i == 0)
                commands.writeTimestamp(PipelineStage::eBottomOfPipe, *timestamps, 0);
            launch(commands, dispatch.passes[i], *pipelines[i],
                   oneGroup ? Extents{1, 1, 1} : dispatch.passes[i].groupCount);
        }
        commands.writeTimestamp(PipelineStage::eBottomOfPipe, *timestamps, 1);
    };

    // Some drivers compile at the first dispatch, so one group runs before the run that is timed.
    if (m_pipelines.size() > compiled) {
        submit([&](const Commands& commands) {
            upload(commands);
            runPasses(commands, true);
        });
    }
    const Bound& output = buffers[dispatch.outputMemory];
    submit([&](const Commands& commands) {
        upload(commands);
        runPasses(commands, false);
        commands.copyBuffer(*output.device.buffer, *output.host->buffer,
                            vk::BufferCopy{.size = dispatch.output.bytes().size()});
    });
    std::memcpy(dispatch.output.bytes().data(), output.mapped, dispatch.output.bytes().size());

    using Ticks = std::array<std::uint64_t, 2>;
    const auto flags = vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait;
    const Ticks ticks = timestamps.getResult<Ticks>(0, 2, sizeof(std::uint64_t), flags).second;
    const std::uint64_t elapsed = (ticks[1] - ticks[0]) & firstLanes(int(m_timestampBits));
    return double(elapsed) * m_capabilities.limits().timestampPeriod * 1e-9;
}

} // namespace convscope
