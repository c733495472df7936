#include "vulkan/Device.h"

#include "tensor/InputError.h"

#include <cstring>

namespace convscope {
namespace {

using Access = vk::AccessFlagBits;
using Stage = vk::PipelineStageFlagBits;
using Usage = vk::BufferUsageFlagBits;
using Property = vk::MemoryPropertyFlagBits;

vk::raii::Device createDevice(const vk::raii::PhysicalDevice& physical, std::uint32_t queueFamily)
{
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue{
        .queueFamilyIndex = queueFamily, .queueCount = 1, .pQueuePriorities = &priority};
    const vk::PhysicalDeviceFeatures offered = physical.getFeatures();
    const vk::PhysicalDeviceFeatures features{.robustBufferAccess = VK_TRUE,
                                              .shaderFloat64 = offered.shaderFloat64,
                                              .shaderInt64 = offered.shaderInt64};
    return physical.createDevice(
        {.queueCreateInfoCount = 1, .pQueueCreateInfos = &queue, .pEnabledFeatures = &features});
}

vk::DescriptorType descriptorType(const Dispatch::Binding& binding)
{
    return binding.isUniform ? vk::DescriptorType::eUniformBuffer
                             : vk::DescriptorType::eStorageBuffer;
}

/// Finishes all that came before, and makes it visible to the device and the host.
void barrier(const vk::raii::CommandBuffer& commands)
{
    const vk::MemoryBarrier all{.srcAccessMask = Access::eMemoryWrite,
                                .dstAccessMask =
                                    Access::eMemoryRead | Access::eMemoryWrite | Access::eHostRead};
    commands.pipelineBarrier(Stage::eAllCommands, Stage::eAllCommands | Stage::eHost, {}, all, {},
                             {});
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
    : m_properties(physical.getProperties())
    , m_memory(physical.getMemoryProperties())
    , m_timestampBits(physical.getQueueFamilyProperties()[queueFamily].timestampValidBits)
    , m_device(createDevice(physical, queueFamily))
    , m_queue(m_device.getQueue(queueFamily, 0))
    , m_commands(m_device.createCommandPool({.queueFamilyIndex = queueFamily}))
{
}

void Device::requireWithinLimits(const Dispatch& dispatch) const
{
    const vk::PhysicalDeviceLimits& limits = m_properties.limits;
    const auto require = [&](std::string_view limit, Index needed, Index allowed) {
        if (needed > allowed) {
            refuse("it needs {} of {}, and {} allows {}", limit, countText(needed),
                   m_properties.deviceName.data(), countText(allowed));
        }
    };
    for (size_t axis = 0; axis < 3; ++axis) {
        require("maxComputeWorkGroupCount", dispatch.groupCount[axis],
                limits.maxComputeWorkGroupCount[axis]);
        require("maxComputeWorkGroupSize", dispatch.localSize[axis],
                limits.maxComputeWorkGroupSize[axis]);
    }
    require("maxComputeWorkGroupInvocations", volume(dispatch.localSize),
            limits.maxComputeWorkGroupInvocations);
    require("maxComputeSharedMemorySize", dispatch.sharedBytes, limits.maxComputeSharedMemorySize);
    require("maxPushConstantsSize", std::ssize(dispatch.pushConstants),
            limits.maxPushConstantsSize);
    for (const Dispatch::Binding& binding : dispatch.bindings) {
        if (binding.isUniform)
            require("maxUniformBufferRange", std::ssize(binding.contents),
                    limits.maxUniformBufferRange);
        else
            require("maxStorageBufferRange", std::ssize(binding.contents),
                    limits.maxStorageBufferRange);
    }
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

Device::Bound Device::upload(const Dispatch::Binding& binding) const
{
    const size_t bytes = binding.contents.size();
    const vk::MemoryPropertyFlags reachable = Property::eHostVisible | Property::eHostCoherent;
    Bound bound{allocate(bytes, binding.isUniform ? Usage::eUniformBuffer : Usage::eStorageBuffer,
                         {Property::eDeviceLocal}),
                allocate(bytes, {}, {reachable | Property::eHostCached, reachable}), nullptr};
    bound.mapped = bound.host.memory.mapMemory(0, bytes);
    std::memcpy(bound.mapped, binding.contents.data(), bytes);
    return bound;
}

Device::Pipeline Device::compile(const Dispatch& dispatch) const
{
    constexpr auto Compute = vk::ShaderStageFlagBits::eCompute;
    std::vector<vk::DescriptorSetLayoutBinding> slots;
    for (const Dispatch::Binding& binding : dispatch.bindings)
        slots.push_back({binding.number, descriptorType(binding), 1, Compute});
    vk::raii::DescriptorSetLayout setLayout = m_device.createDescriptorSetLayout(
        {.bindingCount = std::uint32_t(slots.size()), .pBindings = slots.data()});
    const vk::PushConstantRange push{Compute, 0, std::uint32_t(dispatch.pushConstants.size())};
    vk::raii::PipelineLayout layout =
        m_device.createPipelineLayout({.setLayoutCount = 1,
                                       .pSetLayouts = &*setLayout,
                                       .pushConstantRangeCount = push.size > 0 ? 1U : 0U,
                                       .pPushConstantRanges = &push});
    const vk::raii::ShaderModule module = m_device.createShaderModule(
        {.codeSize = dispatch.spirv.size_bytes(), .pCode = dispatch.spirv.data()});
    vk::raii::Pipeline pipeline = m_device.createComputePipeline(
        nullptr, {.stage = {.stage = Compute, .module = *module, .pName = dispatch.entry.c_str()},
                  .layout = *layout});
    return {std::move(setLayout), std::move(layout), std::move(pipeline)};
}

void Device::submit(const std::function<void(const vk::raii::CommandBuffer&)>& record) const
{
    const vk::raii::CommandBuffers buffers(m_device,
                                           {.commandPool = *m_commands, .commandBufferCount = 1});
    const vk::raii::CommandBuffer& commands = buffers.front();
    commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    record(commands);
    barrier(commands);
    commands.end();
    m_queue.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*commands});
    m_queue.waitIdle();
}

double Device::run(const Dispatch& dispatch)
{
    requireWithinLimits(dispatch);
    const Pipeline pipeline = compile(dispatch);
    const auto count = std::uint32_t(dispatch.bindings.size());
    const std::array<vk::DescriptorPoolSize, 2> sizes{
        {{vk::DescriptorType::eStorageBuffer, count}, {vk::DescriptorType::eUniformBuffer, count}}};
    const vk::raii::DescriptorPool pool = m_device.createDescriptorPool(
        {.flags = vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet,
         .maxSets = 1,
         .poolSizeCount = sizes.size(),
         .pPoolSizes = sizes.data()});
    const vk::raii::DescriptorSets sets(
        m_device,
        {.descriptorPool = *pool, .descriptorSetCount = 1, .pSetLayouts = &*pipeline.setLayout});
    const vk::raii::QueryPool timestamps =
        m_device.createQueryPool({.queryType = vk::QueryType::eTimestamp, .queryCount = 2});

    std::vector<Bound> buffers;
    size_t output = 0;
    for (const Dispatch::Binding& binding : dispatch.bindings) {
        output = binding.isOutput ? buffers.size() : output;
        const vk::DescriptorBufferInfo whole{*buffers.emplace_back(upload(binding)).device.buffer,
                                             0, VK_WHOLE_SIZE};
        m_device.updateDescriptorSets(
            vk::WriteDescriptorSet{.dstSet = *sets.front(),
                                   .dstBinding = binding.number,
                                   .descriptorCount = 1,
                                   .descriptorType = descriptorType(binding),
                                   .pBufferInfo = &whole},
            {});
    }

    const auto copy = [&](const vk::raii::CommandBuffer& commands, size_t i, bool toDevice) {
        const vk::Buffer host = *buffers[i].host.buffer;
        const vk::Buffer device = *buffers[i].device.buffer;
        commands.copyBuffer(toDevice ? host : device, toDevice ? device : host,
                            vk::BufferCopy{.size = dispatch.bindings[i].contents.size()});
        barrier(commands);
    };
    const auto timedDispatch = [&](const vk::raii::CommandBuffer& commands, const Extents& groups) {
        commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline.pipeline);
        commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *pipeline.layout, 0,
                                    *sets.front(), {});
        if (const auto& push = dispatch.pushConstants; !push.empty()) {
            commands.pushConstants<std::byte>(*pipeline.layout, vk::ShaderStageFlagBits::eCompute,
                                              0, {std::uint32_t(push.size()), push.data()});
        }
        commands.resetQueryPool(*timestamps, 0, 2);
        commands.writeTimestamp(Stage::eBottomOfPipe, *timestamps, 0);
        commands.dispatch(std::uint32_t(groups[0]), std::uint32_t(groups[1]),
                          std::uint32_t(groups[2]));
        commands.writeTimestamp(Stage::eBottomOfPipe, *timestamps, 1);
        barrier(commands);
    };

    // Some drivers compile at the first dispatch, so one group runs before the run that is timed.
    submit([&](const vk::raii::CommandBuffer& commands) {
        for (size_t i = 0; i < buffers.size(); ++i)
            copy(commands, i, true);
        timedDispatch(commands, {1, 1, 1});
        copy(commands, output, true);
    });
    submit([&](const vk::raii::CommandBuffer& commands) {
        timedDispatch(commands, dispatch.groupCount);
    });
    submit([&](const vk::raii::CommandBuffer& commands) { copy(commands, output, false); });
    std::memcpy(dispatch.output.bytes().data(), buffers[output].mapped,
                dispatch.output.bytes().size());

    using Ticks = std::array<std::uint64_t, 2>;
    const auto flags = vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait;
    const Ticks ticks = timestamps.getResult<Ticks>(0, 2, sizeof(std::uint64_t), flags).second;
    const std::uint64_t elapsed = (ticks[1] - ticks[0]) & firstLanes(int(m_timestampBits));
    return double(elapsed) * m_properties.limits.timestampPeriod * 1e-9;
}

} // namespace convscope
