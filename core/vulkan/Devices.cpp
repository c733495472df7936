#include "vulkan/Devices.h"

#include "tensor/InputError.h"
#include "vulkan/Device.h"

#include <algorithm>

namespace convscope {
namespace {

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

vk::raii::Instance createInstance(const vk::raii::Context& context, Devices::Listener& listener)
{
    const vk::ApplicationInfo application{.pApplicationName = "convscope",
                                          .apiVersion = VK_API_VERSION_1_1};
    if (!listener)
        return context.createInstance({.pApplicationInfo = &application});
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const vk::DebugUtilsMessengerCreateInfoEXT messenger = messengerFor(listener);
    return context.createInstance({.pNext = &messenger,
                                   .pApplicationInfo = &application,
                                   .enabledLayerCount = 1,
                                   .ppEnabledLayerNames = &layer,
                                   .enabledExtensionCount = 1,
                                   .ppEnabledExtensionNames = &extension});
}

} // namespace

struct Devices::Instance {
    struct Entry {
        vk::raii::PhysicalDevice physical;
        std::uint32_t queueFamily;
        std::optional<Device> device;
    };

    explicit Instance(Listener& listener)
        : instance(createInstance(context, listener))
    {
        if (listener)
            messenger.emplace(instance, messengerFor(listener));
    }

    vk::raii::Context context;
    vk::raii::Instance instance;
    std::optional<vk::raii::DebugUtilsMessengerEXT> messenger;
    std::vector<Entry> entries;
};

Devices::Devices(Listener validationListener)
    : m_listener(std::move(validationListener))
{
}

Devices::~Devices() = default;

const std::vector<DeviceInfo>& Devices::list()
{
    std::call_once(m_started, [this] {
        try {
            m_instance = std::make_unique<Instance>(m_listener);
            const vk::raii::PhysicalDevices physicals(m_instance->instance);
            for (const auto& [kind, type] : Kinds) {
                for (const vk::raii::PhysicalDevice& physical : physicals) {
                    const vk::PhysicalDeviceProperties properties = physical.getProperties();
                    const auto family = Device::findQueueFamily(physical);
                    if (properties.deviceType != type || properties.apiVersion < VK_API_VERSION_1_1
                        || !family)
                        continue;
                    m_instance->entries.push_back({physical, *family, {}});
                    m_list.push_back({properties.deviceName.data(), std::string(kind)});
                }
            }
        } catch (const std::runtime_error& error) {
            // No loader or no driver: the machine has no device, and callers say so.
            if (m_listener)
                m_listener(error.what());
        }
    });
    return m_list;
}

double Devices::run(size_t device, const Dispatch& dispatch, double /*timeLimit*/)
{
    const std::string& name = list().at(device).name;
    const std::scoped_lock lock(m_mutex);
    Instance::Entry& entry = m_instance->entries[device];
    try {
        if (!entry.device)
            entry.device.emplace(entry.physical, entry.queueFamily);
        return entry.device->run(dispatch);
    } catch (const vk::SystemError& error) {
        entry.device.reset();
        refuse("{} failed: {}", name, error.what());
    }
}

} // namespace convscope
