#include "vulkan/Capabilities.h"

namespace convscope {
namespace {

using Descriptor = vk::DescriptorType;
using Limits = vk::PhysicalDeviceLimits;
using FormatFeature = vk::FormatFeatureFlagBits;
using vk::Format;

constexpr std::string_view InterpreterHint = "; --device interpreter can run it";
constexpr auto Copied = FormatFeature::eTransferSrc | FormatFeature::eTransferDst;

/// In the order of DescriptorKind.
constexpr auto DescriptorRows = std::to_array<DescriptorTraits>({
    {"storage buffer", Descriptor::eStorageBuffer, DescriptorTraits::Buffer, true},
    {"uniform buffer", Descriptor::eUniformBuffer, DescriptorTraits::Buffer, false},
    {"storage texel buffer", Descriptor::eStorageTexelBuffer, DescriptorTraits::TexelBuffer, true,
     FormatFeature::eStorageTexelBuffer},
    {"uniform texel buffer", Descriptor::eUniformTexelBuffer, DescriptorTraits::TexelBuffer, false,
     FormatFeature::eUniformTexelBuffer},
    {"storage image", Descriptor::eStorageImage, DescriptorTraits::Image, true,
     Copied | FormatFeature::eStorageImage},
    {"sampled image", Descriptor::eSampledImage, DescriptorTraits::Image, false,
     Copied | FormatFeature::eSampledImage},
    {"sampled image", Descriptor::eCombinedImageSampler, DescriptorTraits::Image, false,
     Copied | FormatFeature::eSampledImage},
    {"sampler", Descriptor::eSampler, DescriptorTraits::Sampler, false},
});

struct CountLimit {
    std::string_view name;
    std::uint32_t Limits::*allowed;
    std::vector<DescriptorKind> counted;
};

std::vector<CountLimit> countLimits()
{
    using enum DescriptorKind;
    return {
        {"maxPerStageDescriptorStorageBuffers",
         &Limits::maxPerStageDescriptorStorageBuffers,
         {StorageBuffer}},
        {"maxPerStageDescriptorUniformBuffers",
         &Limits::maxPerStageDescriptorUniformBuffers,
         {UniformBuffer}},
        {"maxPerStageDescriptorStorageImages",
         &Limits::maxPerStageDescriptorStorageImages,
         {StorageTexels, StorageImage}},
        {"maxPerStageDescriptorSampledImages",
         &Limits::maxPerStageDescriptorSampledImages,
         {UniformTexels, SampledImage, CombinedImage}},
        {"maxPerStageDescriptorSamplers",
         &Limits::maxPerStageDescriptorSamplers,
         {CombinedImage, Sampler}},
    };
}

struct FormatRow {
    enum Numbers : std::uint8_t { Float, Signed, Unsigned };

    Numbers numbers;
    int bytes;
    /// With 1, 2 and 4 channels.
    std::array<Format, 3> formats;
};

constexpr auto FormatRows = std::to_array<FormatRow>({
    {FormatRow::Float, 4, {Format::eR32Sfloat, Format::eR32G32Sfloat, Format::eR32G32B32A32Sfloat}},
    {FormatRow::Float, 2, {Format::eR16Sfloat, Format::eR16G16Sfloat, Format::eR16G16B16A16Sfloat}},
    {FormatRow::Signed, 4, {Format::eR32Sint, Format::eR32G32Sint, Format::eR32G32B32A32Sint}},
    {FormatRow::Signed, 2, {Format::eR16Sint, Format::eR16G16Sint, Format::eR16G16B16A16Sint}},
    {FormatRow::Signed, 1, {Format::eR8Sint, Format::eR8G8Sint, Format::eR8G8B8A8Sint}},
    {FormatRow::Unsigned, 4, {Format::eR32Uint, Format::eR32G32Uint, Format::eR32G32B32A32Uint}},
    {FormatRow::Unsigned, 2, {Format::eR16Uint, Format::eR16G16Uint, Format::eR16G16B16A16Uint}},
    {FormatRow::Unsigned, 1, {Format::eR8Uint, Format::eR8G8Uint, Format::eR8G8B8A8Uint}},
});

Features::Offer offerOf(const vk::raii::PhysicalDevice& physical, std::uint32_t apiVersion,
                        std::uint32_t layerVersion)
{
    Features::Offer offer{std::min(apiVersion, physical.getProperties().apiVersion), layerVersion};
    for (const vk::ExtensionProperties& extension : physical.enumerateDeviceExtensionProperties())
        offer.extensions.emplace(extension.extensionName.data());
    offer.query = [&physical](VkPhysicalDeviceFeatures2& features) {
        physical.getDispatcher()->vkGetPhysicalDeviceFeatures2(VkPhysicalDevice(*physical),
                                                               &features);
    };
    return offer;
}

template <class Properties>
Properties propertiesOf(const vk::raii::PhysicalDevice& physical)
{
    return physical.getProperties2<vk::PhysicalDeviceProperties2, Properties>()
        .template get<Properties>();
}

std::string versionText(std::uint32_t version)
{
    return fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                       VK_API_VERSION_PATCH(version));
}

std::string driverOf(const vk::raii::PhysicalDevice& physical, std::uint32_t apiVersion)
{
    // Before Vulkan 1.2 there is only a number, which each vendor packs in its own way.
    const vk::PhysicalDeviceProperties properties = physical.getProperties();
    if (std::min(apiVersion, properties.apiVersion) < VK_API_VERSION_1_2)
        return fmt::format("{:#x} of vendor {:#x}", properties.driverVersion, properties.vendorID);
    const auto driver = propertiesOf<vk::PhysicalDeviceDriverProperties>(physical);
    return fmt::format("{} {}", driver.driverName.data(), driver.driverInfo.data());
}

} // namespace

const DescriptorTraits& traits(DescriptorKind kind)
{
    return DescriptorRows.at(size_t(kind));
}

size_t texelBytes(const Texels& texels)
{
    return size_t(traits(texels.type).bytes) * size_t(texels.channels);
}

vk::Format formatOf(const Dispatch::Binding& binding, const Declarations& module)
{
    const DTypeTraits& type = traits(binding.texels.type);
    const auto declared = module.isSigned.find(binding.number);
    const bool isSigned = declared == module.isSigned.end() ? type.lowest < 0 : declared->second;
    const FormatRow::Numbers numbers = isFloat(binding.texels.type) ? FormatRow::Float
                                       : isSigned                   ? FormatRow::Signed
                                                                    : FormatRow::Unsigned;
    const int channels = binding.texels.channels;
    for (const FormatRow& row : FormatRows) {
        if (row.numbers == numbers && row.bytes == type.bytes && binding.texels.type != DType::BF16
            && (channels == 1 || channels == 2 || channels == 4))
            return row.formats[size_t(channels / 2)];
    }
    refuse("binding {} has texels of {} {} channels, for which devices have no format{}",
           binding.number, channels, type.name, InterpreterHint);
}

vk::ImageCreateInfo imageFor(const Texels& texels, vk::Format format)
{
    assert(texels.dimensions >= 1 && texels.dimensions + int(texels.layered) <= 3);
    const auto along = [&](int axis) {
        return axis < texels.dimensions ? std::uint32_t(texels.size[size_t(axis)]) : 1;
    };
    return {.imageType = vk::ImageType(texels.dimensions - 1),
            .format = format,
            .extent = {along(0), along(1), along(2)},
            .mipLevels = 1,
            .arrayLayers =
                texels.layered ? std::uint32_t(texels.size[size_t(texels.dimensions)]) : 1};
}

size_t rangeOf(const Dispatch::Binding& binding, const Dispatch& dispatch)
{
    const DescriptorTraits& kind = traits(binding.kind);
    if (kind.form == DescriptorTraits::Sampler)
        return 0;
    if (kind.form == DescriptorTraits::Image)
        return size_t(volume(binding.texels.size)) * texelBytes(binding.texels);
    // Robust access may drop a whole 16 bytes of a uniform block if part of them is out of range.
    const Index unit = kind.form == DescriptorTraits::TexelBuffer
                           ? Index(texelBytes(binding.texels))
                       : kind.isStorage ? 4
                                        : 16;
    const auto bytes = Index(dispatch.memories.at(binding.memory).bytes);
    return size_t(std::max<Index>(1, ceilDivide(bytes, unit)) * unit);
}

Capabilities::Capabilities(const vk::raii::PhysicalDevice& physical, std::uint32_t apiVersion,
                           std::uint32_t layerVersion)
    : m_physical(physical)
    , m_properties(physical.getProperties())
    , m_features(offerOf(physical, apiVersion, layerVersion))
{
    const auto subgroups = propertiesOf<vk::PhysicalDeviceSubgroupProperties>(physical);
    m_features.addSubgroupOperations(VkSubgroupFeatureFlags(subgroups.supportedOperations));
    const auto size = int(subgroups.subgroupSize);
    m_info = {
        m_properties.deviceName.data(),      "", size, size, size, driverOf(physical, apiVersion),
        versionText(m_properties.apiVersion)};
    if (!m_features.has("subgroupSizeControl"))
        return;
    const auto control = propertiesOf<vk::PhysicalDeviceSubgroupSizeControlProperties>(physical);
    if (control.requiredSubgroupSizeStages & vk::ShaderStageFlagBits::eCompute) {
        m_info.smallestSubgroup = int(control.minSubgroupSize);
        m_info.largestSubgroup = int(control.maxSubgroupSize);
        m_mostSubgroups = control.maxComputeWorkgroupSubgroups;
    }
}

vk::raii::Device Capabilities::createDevice(std::uint32_t queueFamily) const
{
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue{
        .queueFamilyIndex = queueFamily, .queueCount = 1, .pQueuePriorities = &priority};
    return m_physical.createDevice(
        {.pNext = m_features.chain(),
         .queueCreateInfoCount = 1,
         .pQueueCreateInfos = &queue,
         .enabledExtensionCount = std::uint32_t(m_features.extensions().size()),
         .ppEnabledExtensionNames = m_features.extensions().data()});
}

Capabilities::SubgroupRequest Capabilities::subgroupRequest(const Dispatch::Pass& pass,
                                                            int size) const
{
    if (size == 0 || volume(pass.localSize) > m_mostSubgroups * size)
        return {};
    return {std::uint32_t(size),
            m_features.has("computeFullSubgroups") && pass.localSize[0] % size == 0};
}

std::string Capabilities::excess(std::string_view limit, Index needed, Index allowed) const
{
    return fmt::format("needs {} of {}, and {} allows {}", limit, countText(needed), m_info.name,
                       countText(allowed));
}

void Capabilities::requireRoom(std::string_view limit, Index needed, Index allowed) const
{
    if (needed > allowed)
        refuse("it {}{}", excess(limit, needed, allowed), InterpreterHint);
}

void Capabilities::refuseLack(const Features::Lack& lack) const
{
    const std::string text = fmt::format("it needs {}, which {} lacks", lack.name, m_info.name);
    if (lack.interpreterHasIt)
        throw DeviceLack(text);
    refuse("{}", text);
}

void Capabilities::requireLimits(const Dispatch::Pass& pass) const
{
    const auto within = [&](std::string_view limit, Index needed, Index allowed) {
        if (needed > allowed)
            throw DeviceLimit(fmt::format("The shader {}.", excess(limit, needed, allowed)));
    };
    for (size_t axis = 0; axis < 3; ++axis) {
        within("maxComputeWorkGroupCount", pass.originOffset ? 1 : pass.groupCount[axis],
               limits().maxComputeWorkGroupCount[axis]);
        within("maxComputeWorkGroupSize", pass.localSize[axis],
               limits().maxComputeWorkGroupSize[axis]);
    }
    within("maxComputeWorkGroupInvocations", volume(pass.localSize),
           limits().maxComputeWorkGroupInvocations);
    within("maxComputeSharedMemorySize", pass.sharedBytes, limits().maxComputeSharedMemorySize);
    within("maxPushConstantsSize", std::ssize(pass.pushConstants), limits().maxPushConstantsSize);
    for (const CountLimit& limit : countLimits()) {
        Index count = 0;
        for (const DescriptorKind kind : limit.counted)
            count += std::ranges::count(pass.bindings, kind, &Dispatch::Binding::kind);
        requireRoom(limit.name, count, limits().*limit.allowed);
    }
}

void Capabilities::requireSubgroups(const Dispatch::Pass& pass, int size) const
{
    if (size == 0)
        return;
    if (size < m_info.smallestSubgroup || size > m_info.largestSubgroup
        || !std::has_single_bit(unsigned(size)))
        refuseLack({fmt::format("subgroups of {}", size)});
    // A device with one size has it whether the pipeline asks or not.
    if (m_info.smallestSubgroup < m_info.largestSubgroup)
        requireRoom("maxComputeWorkgroupSubgroups", ceilDivide(volume(pass.localSize), size),
                    m_mostSubgroups);
}

void Capabilities::requireBinding(const Dispatch::Binding& binding, const Dispatch& dispatch,
                                  const Declarations& module) const
{
    const DescriptorTraits& kind = traits(binding.kind);
    const auto range = Index(rangeOf(binding, dispatch));
    if (binding.kind == DescriptorKind::StorageBuffer)
        requireRoom("maxStorageBufferRange", range, limits().maxStorageBufferRange);
    if (binding.kind == DescriptorKind::UniformBuffer)
        requireRoom("maxUniformBufferRange", range, limits().maxUniformBufferRange);
    if (!kind.formatNeeds)
        return;

    const Texels& texels = binding.texels;
    const Format format = formatOf(binding, module);
    const vk::FormatProperties uses = m_physical.getFormatProperties(format);
    const bool isImage = kind.form == DescriptorTraits::Image;
    if (((isImage ? uses.optimalTilingFeatures : uses.bufferFeatures) & kind.formatNeeds)
        != kind.formatNeeds)
        refuseLack({fmt::format("the format {} for a {}", vk::to_string(format), kind.noun)});
    if (!isImage)
        return requireRoom("maxTexelBufferElements", range / Index(texelBytes(texels)),
                           limits().maxTexelBufferElements);
    const auto dimensions = size_t(texels.dimensions);
    const std::array longest{limits().maxImageDimension1D, limits().maxImageDimension2D,
                             limits().maxImageDimension3D};
    for (size_t axis = 0; axis < dimensions; ++axis)
        requireRoom(fmt::format("maxImageDimension{}D", dimensions), texels.size[axis],
                    longest.at(dimensions - 1));
    if (texels.layered)
        requireRoom("maxImageArrayLayers", texels.size.at(dimensions),
                    limits().maxImageArrayLayers);
}

void Capabilities::require(const Dispatch& dispatch) const
{
    for (const Dispatch::Pass& pass : dispatch.passes)
        requireLimits(pass);
    for (const Dispatch::Pass& pass : dispatch.passes) {
        const Declarations module(pass.spirv);
        if (const std::optional<Features::Lack> lack = m_features.lackFor(module))
            refuseLack(*lack);
        if (!pass.pointers.empty() && !m_features.has("bufferDeviceAddress"))
            refuseLack({"bufferDeviceAddress"});
        requireSubgroups(pass, dispatch.subgroupSize);
        for (const Dispatch::Binding& binding : pass.bindings)
            requireBinding(binding, dispatch, module);
    }
}

} // namespace convscope
