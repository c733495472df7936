#include "vulkan/Descriptors.h"

namespace convscope {
namespace {

constexpr auto General = vk::ImageLayout::eGeneral;
constexpr vk::ImageSubresourceRange EveryLayer{vk::ImageAspectFlagBits::eColor, 0, 1, 0,
                                               VK_REMAINING_ARRAY_LAYERS};

vk::raii::DescriptorPool poolFor(const vk::raii::Device& device, const Dispatch::Pass& pass)
{
    // A pool may not be empty, and a pass that uses only pointers has no bindings.
    std::vector<vk::DescriptorPoolSize> sizes{{vk::DescriptorType::eStorageBuffer, 1}};
    for (const Dispatch::Binding& binding : pass.bindings)
        sizes.push_back({traits(binding.kind).type, 1});
    return device.createDescriptorPool(
        {.flags = vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet,
         .maxSets = 1,
         .poolSizeCount = std::uint32_t(sizes.size()),
         .pPoolSizes = sizes.data()});
}

void changeLayout(const Commands& commands, vk::Image image, vk::ImageLayout from,
                  vk::ImageLayout to)
{
    using Use = vk::AccessFlagBits;
    constexpr auto All = vk::PipelineStageFlagBits::eAllCommands;
    const vk::ImageMemoryBarrier change{.srcAccessMask = Use::eMemoryWrite,
                                        .dstAccessMask = Use::eMemoryRead | Use::eMemoryWrite,
                                        .oldLayout = from,
                                        .newLayout = to,
                                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .image = image,
                                        .subresourceRange = EveryLayer};
    commands.pipelineBarrier(All, All, {}, {}, {}, change);
}

} // namespace

Descriptors::Descriptors(const vk::raii::Device& device, const Memories& memories,
                         const Dispatch& dispatch, const Dispatch::Pass& pass,
                         vk::DescriptorSetLayout layout)
    : m_device(device)
    , m_memories(memories)
    , m_module(pass.spirv)
    , m_pool(poolFor(device, pass))
    , m_set(std::move(
          vk::raii::DescriptorSets(
              device, {.descriptorPool = *m_pool, .descriptorSetCount = 1, .pSetLayouts = &layout})
              .front()))
{
    planImages(pass);
    for (Image& image : m_images)
        create(image);
    const bool samplesIntegers =
        std::ranges::none_of(pass.bindings, [](const Dispatch::Binding& binding) {
            return binding.kind == DescriptorKind::SampledImage && isFloat(binding.texels.type);
        });
    for (const Dispatch::Binding& binding : pass.bindings)
        write(binding, dispatch, samplesIntegers);
}

Descriptors::Image& Descriptors::imageOf(const Dispatch::Binding& binding)
{
    const vk::ImageCreateInfo shape = imageFor(binding.texels, formatOf(binding, m_module));
    for (Image& image : m_images) {
        vk::ImageCreateInfo known = image.shape;
        known.usage = {};
        if (image.memory == binding.memory && image.layered == binding.texels.layered
            && known == shape)
            return image;
    }
    return m_images.emplace_back(Image{binding.memory, binding.texels.layered, shape});
}

void Descriptors::planImages(const Dispatch::Pass& pass)
{
    using ImageUsage = vk::ImageUsageFlagBits;
    std::multiset<size_t> written;
    for (const Dispatch::Binding& binding : pass.bindings) {
        const DescriptorTraits& kind = traits(binding.kind);
        const bool writes = kind.isStorage && m_module.writable.contains(binding.number);
        Image* const image = kind.form == DescriptorTraits::Image ? &imageOf(binding) : nullptr;
        if (writes && !(image && image->isWritten))
            written.insert(binding.memory);
        if (image) {
            image->isWritten = image->isWritten || writes;
            image->shape.usage |= ImageUsage::eTransferSrc | ImageUsage::eTransferDst
                                  | (kind.isStorage ? ImageUsage::eStorage : ImageUsage::eSampled);
        }
    }
    // Copying the image back would undo what the other wrote.
    for (const Image& image : m_images) {
        if (image.isWritten && written.count(image.memory) > 1)
            refuse("one pass may write a buffer both as an image and in another way, which a "
                   "device cannot do; declare one of them readonly, or use --device interpreter");
    }
}

void Descriptors::create(Image& image) const
{
    using View = vk::ImageViewType;
    constexpr std::array Plain{View::e1D, View::e2D, View::e3D};
    constexpr std::array Layered{View::e1DArray, View::e2DArray};
    const auto type = size_t(image.shape.imageType);
    image.image = m_device.createImage(image.shape);
    image.storage = m_memories.allocate(image.image.getMemoryRequirements(),
                                        {vk::MemoryPropertyFlagBits::eDeviceLocal, {}});
    image.image.bindMemory(*image.storage, 0);
    image.view =
        m_device.createImageView({.image = *image.image,
                                  .viewType = image.layered ? Layered.at(type) : Plain.at(type),
                                  .format = image.shape.format,
                                  .subresourceRange = EveryLayer});
}

vk::Sampler Descriptors::addSampler(bool ofIntegers)
{
    constexpr auto Border = vk::SamplerAddressMode::eClampToBorder;
    m_samplers.push_back(m_device.createSampler(
        {.magFilter = vk::Filter::eNearest,
         .minFilter = vk::Filter::eNearest,
         .addressModeU = Border,
         .addressModeV = Border,
         .addressModeW = Border,
         .borderColor = ofIntegers ? vk::BorderColor::eIntTransparentBlack
                                   : vk::BorderColor::eFloatTransparentBlack}));
    return *m_samplers.back();
}

void Descriptors::write(const Dispatch::Binding& binding, const Dispatch& dispatch,
                        bool samplesIntegers)
{
    const DescriptorTraits& kind = traits(binding.kind);
    vk::DescriptorBufferInfo buffer;
    vk::DescriptorImageInfo image{.imageLayout = General};
    vk::BufferView texels;
    if (kind.form == DescriptorTraits::Sampler) {
        image.sampler = addSampler(samplesIntegers);
    } else if (kind.form == DescriptorTraits::Image) {
        image.imageView = *imageOf(binding).view;
        if (binding.kind == DescriptorKind::CombinedImage)
            image.sampler = addSampler(!isFloat(binding.texels.type));
    } else {
        buffer =
            vk::DescriptorBufferInfo{m_memories.buffer(binding.memory),
                                     m_memories.offset(binding.memory), rangeOf(binding, dispatch)};
    }
    if (kind.form == DescriptorTraits::TexelBuffer) {
        m_texelViews.push_back(m_device.createBufferView({.buffer = buffer.buffer,
                                                          .format = formatOf(binding, m_module),
                                                          .offset = buffer.offset,
                                                          .range = buffer.range}));
        texels = *m_texelViews.back();
    }
    // Vulkan reads only the one of the three that suits the type.
    m_device.updateDescriptorSets(vk::WriteDescriptorSet{.dstSet = *m_set,
                                                         .dstBinding = binding.number,
                                                         .descriptorCount = 1,
                                                         .descriptorType = kind.type,
                                                         .pImageInfo = &image,
                                                         .pBufferInfo = &buffer,
                                                         .pTexelBufferView = &texels},
                                  {});
}

vk::BufferImageCopy Descriptors::wholeOf(const Image& image) const
{
    return {.bufferOffset = m_memories.offset(image.memory),
            .imageSubresource = {vk::ImageAspectFlagBits::eColor, 0, 0, image.shape.arrayLayers},
            .imageExtent = image.shape.extent};
}

void Descriptors::fillImages(const Commands& commands) const
{
    for (const Image& image : m_images) {
        constexpr auto Filled = vk::ImageLayout::eTransferDstOptimal;
        changeLayout(commands, *image.image, vk::ImageLayout::eUndefined, Filled);
        commands.copyBufferToImage(m_memories.buffer(image.memory), *image.image, Filled,
                                   wholeOf(image));
        changeLayout(commands, *image.image, Filled, General);
        finishEarlierWork(commands);
    }
}

void Descriptors::storeImages(const Commands& commands) const
{
    for (const Image& image : m_images) {
        if (image.isWritten) {
            constexpr auto Stored = vk::ImageLayout::eTransferSrcOptimal;
            changeLayout(commands, *image.image, General, Stored);
            commands.copyImageToBuffer(*image.image, Stored, m_memories.buffer(image.memory),
                                       wholeOf(image));
            finishEarlierWork(commands);
        }
    }
}

} // namespace convscope
