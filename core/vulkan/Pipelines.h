#pragma once

#include "vulkan/Capabilities.h"

namespace convscope {

/// A pass's push constants, made up to whole words as Vulkan requires.
std::vector<std::byte> paddedPushConstants(const Dispatch::Pass& pass);

struct Pipeline {
    vk::raii::DescriptorSetLayout setLayout;
    vk::raii::PipelineLayout layout;
    vk::raii::Pipeline pipeline;
};

/// A device's compiled passes, kept for later runs.
class Pipelines {
public:
    Pipelines(const vk::raii::Device& device, const Capabilities& capabilities);

    struct Prepared {
        /// For each pass. They last until the next call.
        std::vector<const Pipeline*> passes;
        bool someAreNew = false;
    };
    Prepared prepare(const Dispatch& dispatch);

private:
    /// A pipeline is made from this and nothing else.
    struct Key {
        SpirvWords spirv;
        std::string entry;
        std::map<std::uint32_t, DescriptorKind> bindings;
        std::uint32_t pushBytes = 0;
        Capabilities::SubgroupRequest subgroups;

        auto operator<=>(const Key&) const = default;
    };

    Pipeline compile(const Key& key) const;

    const vk::raii::Device& m_device;
    const Capabilities& m_capabilities;
    std::map<Key, Pipeline> m_pipelines;
};

} // namespace convscope
