#include "vulkan/Instance.h"

#include "vulkan/Device.h"

namespace convscope {
namespace {

constexpr const char* ValidationLayer = "VK_LAYER_KHRONOS_validation";

/// Best first.
constexpr auto Kinds = std::to_array<Named<vk::PhysicalDeviceType>>({
    {"discrete GPU", vk::PhysicalDeviceType::eDiscreteGpu},
    {"integrated GPU", vk::PhysicalDeviceType::eIntegratedGpu},
    {"virtual GPU", vk::PhysicalDeviceType::eVirtualGpu},
    {"other", vk::PhysicalDeviceType::eOther},
    {"software, on the CPU", vk::PhysicalDeviceType::eCpu},
});

vk::DebugUtilsMessengerCreateInfoEXT messengerFor(Devices::Listener& listener)
{
    using Severity = vk::DebugUtilsMessageSeverityFlagBitsEXT;
    using Type = vk::DebugUtilsMessageTypeFlagBitsEXT;
    // The parameters are deduced because Vulkan-Hpp versions declare them differently.
    const auto forward = [](auto, auto, const auto* message, void* user) -> VkBool32 {
        (*static_cast<Devices::Listener*>(user))(message->pMessage);
        return VK_FALSE;
    };
    return {.messageSeverity = Severity::eWarning | Severity::eError,
            .messageType = Type::eValidation | Type::ePerformance,
            .pfnUserCallback = forward,
            .pUserData = &listener};
}

vk::raii::Instance createInstance(const vk::raii::Context& context, std::uint32_t apiVersion,
                                  Devices::Listener& listener)
{
    const vk::ApplicationInfo application{.pApplicationName = "convscope",
                                          .apiVersion = apiVersion};
    if (!listener)
        return context.createInstance({.pApplicationInfo = &application});

    const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const vk::DebugUtilsMessengerCreateInfoEXT messenger = messengerFor(listener);
    return context.createInstance({.pNext = &messenger,
                                   .pApplicationInfo = &application,
                                   .enabledLayerCount = 1,
                                   .ppEnabledLayerNames = &ValidationLayer,
                                   .enabledExtensionCount = 1,
                                   .ppEnabledExtensionNames = &extension});
}

std::uint32_t layerVersion(const vk::raii::Context& context)
{
    for (const vk::LayerProperties& layer : context.enumerateInstanceLayerProperties()) {
        if (std::string_view(layer.layerName.data()) == ValidationLayer)
            return layer.specVersion;
    }
    return 0;
}

} // namespace

struct Instance::Started {
    struct Entry {
        std::string_view kind;
        std::unique_ptr<Capabilities> capabilities;
        std::uint32_t queueFamily;
        /// Made by its first run.
        std::unique_ptr<Device> device;
    };

    explicit Started(Devices::Listener& listener)
        : apiVersion(std::min(context.enumerateInstanceVersion(), VK_API_VERSION_1_3))
        , instance(createInstance(context, apiVersion, listener))
    {
        if (listener)
            messenger.emplace(instance, messengerFor(listener));
        const std::uint32_t layer = listener ? layerVersion(context) : UINT32_MAX;
        const vk::raii::PhysicalDevices physicals(instance);
        for (const auto& [kind, type] : Kinds) {
            for (const vk::raii::PhysicalDevice& physical : physicals) {
                const vk::PhysicalDeviceProperties properties = physical.getProperties();
                const auto family = Device::findQueueFamily(physical);
                if (properties.deviceType == type && family
                    && std::min(apiVersion, properties.apiVersion) >= VK_API_VERSION_1_1)
                    entries.push_back({kind,
                                       std::make_unique<Capabilities>(physical, apiVersion, layer),
                                       *family});
            }
        }
    }

    vk::raii::Context context;
    std::uint32_t apiVersion;
    vk::raii::Instance instance;
    std::optional<vk::raii::DebugUtilsMessengerEXT> messenger;
    std::vector<Entry> entries;
};

Instance::Instance(Devices::Listener validationListener)
    : m_listener(std::move(validationListener))
{
    try {
        m_started = std::make_unique<Started>(m_listener);
    } catch (const std::runtime_error& error) {
        // No loader or no driver: the machine has no device, and callers say so.
        if (m_listener)
            m_listener(error.what());
    }
}

Instance::~Instance() = default;

std::vector<DeviceInfo> Instance::list() const
{
    std::vector<DeviceInfo> devices;
    for (size_t i = 0; m_started && i < m_started->entries.size(); ++i) {
        const Started::Entry& entry = m_started->entries[i];
        devices.emplace_back(entry.capabilities->info()).kind = entry.kind;
    }
    return devices;
}

double Instance::run(size_t device, const Job& job)
{
    Started::Entry& entry = m_started->entries.at(device);
    entry.capabilities->require(job.dispatch);
    if (!entry.device)
        entry.device = std::make_unique<Device>(*entry.capabilities, entry.queueFamily);
    try {
        return entry.device->run(job);
    } catch (const vk::DeviceLostError&) {
        throw std::runtime_error("the device was lost, as it is when a shader follows a bad "
                                 "pointer or outlasts the driver's own time limit");
    }
}

} // namespace convscope
