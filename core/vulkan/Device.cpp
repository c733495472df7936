#include "vulkan/Device.h"

#include "vulkan/Descriptors.h"

#include <cstring>

namespace convscope {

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

Device::Device(const Capabilities& capabilities, std::uint32_t queueFamily)
    : m_capabilities(capabilities)
    , m_timestampBits(
          capabilities.physical().getQueueFamilyProperties()[queueFamily].timestampValidBits)
    , m_device(capabilities.createDevice(queueFamily))
    , m_queue(m_device.getQueue(queueFamily, 0))
    , m_commands(m_device.createCommandPool({.queueFamilyIndex = queueFamily}))
    , m_pipelines(m_device, capabilities)
{
}

void Device::launch(const Commands& commands, const Dispatch::Pass& pass, const Pipeline& pipeline,
                    std::vector<std::byte> push, const Extents& groups) const
{
    Shape most;
    Shape launches;
    for (size_t axis = 0; axis < 3; ++axis) {
        most.push_back(
            std::clamp<Index>(pass.originOffset ? pass.groupsPerLaunch[axis] : groups[axis], 1,
                              m_capabilities.limits().maxComputeWorkGroupCount[axis]));
        launches.push_back(ceilDivide(groups[axis], most[axis]));
    }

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
        finishEarlierWork(commands);
    }
}

void Device::submit(const std::function<void(const Commands&)>& record) const
{
    const vk::raii::CommandBuffers buffers(m_device,
                                           {.commandPool = *m_commands, .commandBufferCount = 1});
    const Commands& commands = buffers.front();
    commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    record(commands);
    finishEarlierWork(commands);
    commands.end();
    m_queue.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*commands});
    m_queue.waitIdle();
}

double Device::secondsIn(const vk::raii::QueryPool& timestamps, std::uint32_t passCount) const
{
    using Ticks = std::array<std::uint64_t, 2>;
    const auto flags = vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait;
    std::uint64_t elapsed = 0;
    for (std::uint32_t pass = 0; pass < passCount; ++pass) {
        const Ticks ticks = timestamps.getResult<Ticks>(2 * pass, 2, sizeof elapsed, flags).second;
        elapsed += (ticks[1] - ticks[0]) & firstLanes(int(m_timestampBits));
    }
    return double(elapsed) * m_capabilities.limits().timestampPeriod * 1e-9;
}

double Device::run(const Job& job)
{
    const Dispatch& dispatch = job.dispatch;
    const auto passCount = std::uint32_t(dispatch.passes.size());
    const Pipelines::Prepared pipelines = m_pipelines.prepare(dispatch);
    const Memories memories(m_device, m_capabilities, job);
    std::deque<Descriptors> descriptors;
    for (size_t i = 0; i < passCount; ++i)
        descriptors.emplace_back(m_device, memories, dispatch, dispatch.passes[i],
                                 *pipelines.passes[i]->setLayout);
    const vk::raii::QueryPool timestamps = m_device.createQueryPool(
        {.queryType = vk::QueryType::eTimestamp, .queryCount = 2 * passCount});

    const auto runPasses = [&](const Commands& commands, bool oneGroup) {
        constexpr auto Done = vk::PipelineStageFlagBits::eBottomOfPipe;
        memories.upload(commands);
        commands.resetQueryPool(*timestamps, 0, 2 * passCount);
        for (std::uint32_t i = 0; i < passCount; ++i) {
            const Dispatch::Pass& pass = dispatch.passes[i];
            const Pipeline& pipeline = *pipelines.passes[i];
            std::vector<std::byte> push = paddedPushConstants(pass);
            memories.addAddresses(pass, push);
            descriptors[i].fillImages(commands);
            commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline.pipeline);
            commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *pipeline.layout, 0,
                                        descriptors[i].set(), {});
            commands.writeTimestamp(Done, *timestamps, 2 * i);
            launch(commands, pass, pipeline, std::move(push),
                   oneGroup ? Extents{1, 1, 1} : pass.groupCount);
            commands.writeTimestamp(Done, *timestamps, 2 * i + 1);
            descriptors[i].storeImages(commands);
        }
    };

    // Some drivers compile at the first dispatch, so one group runs before the run that is timed.
    if (pipelines.someAreNew)
        submit([&](const Commands& commands) { runPasses(commands, true); });
    submit([&](const Commands& commands) {
        runPasses(commands, false);
        memories.download(commands);
    });
    job.deliver(memories.output());
    return secondsIn(timestamps, passCount);
}

} // namespace convscope
