#pragma once

#include "spirv/Dispatch.h"
#include "tensor/InputError.h"

#include <mutex>

namespace convscope {

/// Seconds that a device or a user's program may take for one run.
inline constexpr double UsualTimeLimit = 60;

struct DeviceInfo {
    std::string name;
    std::string kind;
    int subgroupSize = 32;
    /// The sizes that a compute pipeline may ask for; both are `subgroupSize` if it cannot choose.
    int smallestSubgroup = 32;
    int largestSubgroup = 32;
};

/// A shader asks for more than the device allows, and so was not dispatched.
class DeviceLimit : public InputError {
public:
    using InputError::InputError;
};

/// This machine's Vulkan devices. Vulkan is not started until something asks for one. Thread-safe.
class Devices {
public:
    using Listener = std::function<void(std::string_view)>;

    /// With a listener, everything runs under the validation layer, whose messages go to it.
    explicit Devices(Listener validationListener = {});
    ~Devices();

    /// Best first. Empty if there is no loader, no driver or no device that can compute.
    const std::vector<DeviceInfo>& list();

    /// Fills `dispatch.output`, and returns the seconds between timestamps around the dispatch.
    /// Refuses, naming the limit or the feature, what the device cannot run.
    double run(size_t device, const Dispatch& dispatch, double timeLimit = UsualTimeLimit);

private:
    struct Instance;

    Listener m_listener;
    std::once_flag m_started;
    std::mutex m_mutex;
    std::unique_ptr<Instance> m_instance;
    std::vector<DeviceInfo> m_list;
};

} // namespace convscope
