#pragma once

#include "vulkan/Memories.h"

namespace convscope {

/// One pass's descriptor set, with the views, images and samplers in it. An image is a copy of its
/// memory that lasts for the pass.
class Descriptors {
public:
    /// Refuses an image that may be written while another binding may write its memory too.
    Descriptors(const vk::raii::Device& device, const Memories& memories, const Dispatch& dispatch,
                const Dispatch::Pass& pass, vk::DescriptorSetLayout layout);

    vk::DescriptorSet set() const { return *m_set; }
    void fillImages(const Commands& commands) const;
    void storeImages(const Commands& commands) const;

private:
    struct Image {
        size_t memory = 0;
        bool layered = false;
        vk::ImageCreateInfo shape;
        bool isWritten = false;
        vk::raii::DeviceMemory storage = nullptr;
        vk::raii::Image image = nullptr;
        vk::raii::ImageView view = nullptr;
    };

    /// Bindings that see one memory in the same way share an image.
    Image& imageOf(const Dispatch::Binding& binding);
    void planImages(const Dispatch::Pass& pass);
    void create(Image& image) const;
    vk::Sampler addSampler(bool ofIntegers);
    void write(const Dispatch::Binding& binding, const Dispatch& dispatch, bool samplesIntegers);
    vk::BufferImageCopy wholeOf(const Image& image) const;

    const vk::raii::Device& m_device;
    const Memories& m_memories;
    Declarations m_module;
    std::vector<Image> m_images;
    std::vector<vk::raii::BufferView> m_texelViews;
    std::vector<vk::raii::Sampler> m_samplers;
    vk::raii::DescriptorPool m_pool;
    vk::raii::DescriptorSet m_set;
};

} // namespace convscope
