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
    /// Its name and version.
    std::string driver;
    /// The version that the device has.
    std::string vulkan;

    bool operator==(const DeviceInfo&) const = default;
};

/// A shader asks for more than the device allows, and so was not dispatched.
class DeviceLimit : public InputError {
public:
    using InputError::InputError;
};

/// A device lacks a feature that the interpreter has.
class DeviceLack : public InputError {
public:
    using InputError::InputError;
};

/// The device took the run, and then crashed, was lost or ran out of time.
class DeviceFailure : public InputError {
public:
    DeviceFailure(const std::string& message, bool outOfTime)
        : InputError(message)
        , timedOut(outOfTime)
    {
    }

    bool timedOut;
};

/// Every main() that has Devices calls this first. In a process that Devices started, it serves
/// them and never returns.
void serveDevicesIfAsked(int argc, char** argv);

/// This machine's Vulkan devices. A child process talks to them; it starts when something asks for
/// one, stays for later runs, and is replaced after a failure. Thread-safe.
class Devices {
public:
    using Listener = std::function<void(std::string_view)>;

    /// With a listener, everything runs under the validation layer, whose messages go to it.
    explicit Devices(Listener validationListener = {});
    ~Devices();

    /// Best first. Empty if there is no loader, no driver or no device that can compute.
    /// Refuses if a driver crashes or hangs as it starts.
    const std::vector<DeviceInfo>& list();

    /// Fills `dispatch.output`, and returns the seconds between timestamps around the dispatch.
    /// Refuses, naming the limit or the feature, what the device cannot run. A crash, a lost device
    /// and a run of over `timeLimit` seconds are each a DeviceFailure.
    double run(size_t device, const Dispatch& dispatch, double timeLimit = UsualTimeLimit);

    /// The child's id, or 0 while there is none.
    int serverProcess();

private:
    class Connection;

    std::vector<DeviceInfo> connect();

    Listener m_listener;
    std::mutex m_listing;
    std::optional<std::vector<DeviceInfo>> m_list;
    std::mutex m_running;
    std::unique_ptr<Connection> m_connection;
};

} // namespace convscope
