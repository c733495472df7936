#include "vulkan/Pipelines.h"

namespace convscope {

std::vector<std::byte> paddedPushConstants(const Dispatch::Pass& pass)
{
    std::vector<std::byte> push(pass.pushConstants.begin(), pass.pushConstants.end());
    push.resize((push.size() + 3) / 4 * 4);
    return push;
}

Pipelines::Pipelines(const vk::raii::Device& device, const Capabilities& capabilities)
    : m_device(device)
    , m_capabilities(capabilities)
{
}

Pipelines::Prepared Pipelines::prepare(const Dispatch& dispatch)
{
    constexpr size_t MostKept = 32;
    if (m_pipelines.size() > MostKept)
        m_pipelines.clear();
    Prepared prepared;
    for (const Dispatch::Pass& pass : dispatch.passes) {
        Key key{.spirv = {pass.spirv.begin(), pass.spirv.end()},
                .entry = pass.entry,
                .pushBytes = std::uint32_t(paddedPushConstants(pass).size()),
                .subgroups = m_capabilities.subgroupRequest(pass, dispatch.subgroupSize)};
        for (const Dispatch::Binding& binding : pass.bindings)
            key.bindings[binding.number] = binding.kind;
        if (!m_pipelines.contains(key)) {
            m_pipelines.emplace(key, compile(key));
            prepared.someAreNew = true;
        }
        prepared.passes.push_back(&m_pipelines.at(key));
    }
    return prepared;
}

Pipeline Pipelines::compile(const Key& key) const
{
    constexpr auto Compute = vk::ShaderStageFlagBits::eCompute;
    std::vector<vk::DescriptorSetLayoutBinding> slots;
    for (const auto& [number, kind] : key.bindings)
        slots.push_back({number, traits(kind).type, 1, Compute});
    vk::raii::DescriptorSetLayout setLayout = m_device.createDescriptorSetLayout(
        {.bindingCount = std::uint32_t(slots.size()), .pBindings = slots.data()});
    const vk::PushConstantRange push{Compute, 0, key.pushBytes};
    vk::raii::PipelineLayout layout =
        m_device.createPipelineLayout({.setLayoutCount = 1,
                                       .pSetLayouts = &*setLayout,
                                       .pushConstantRangeCount = push.size > 0 ? 1U : 0U,
                                       .pPushConstantRanges = &push});
    const vk::raii::ShaderModule module = m_device.createShaderModule(
        {.codeSize = std::span(key.spirv).size_bytes(), .pCode = key.spirv.data()});

    const vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo subgroups{.requiredSubgroupSize =
                                                                              key.subgroups.size};
    vk::PipelineShaderStageCreateInfo stage{.pNext = key.subgroups.size > 0 ? &subgroups : nullptr,
                                            .stage = Compute,
                                            .module = *module,
                                            .pName = key.entry.c_str()};
    if (key.subgroups.full)
        stage.flags = vk::PipelineShaderStageCreateFlagBits::eRequireFullSubgroups;
    vk::raii::Pipeline pipeline =
        m_device.createComputePipeline(nullptr, {.stage = stage, .layout = *layout});
    return {std::move(setLayout), std::move(layout), std::move(pipeline)};
}

} // namespace convscope
