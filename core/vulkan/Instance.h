#pragma once

#include "vulkan/Devices.h"
#include "vulkan/Job.h"

namespace convscope {

/// Vulkan, in this process. Only the server has one.
class Instance {
public:
    /// With a listener, everything runs under the validation layer, whose messages go to it.
    explicit Instance(Devices::Listener validationListener);
    ~Instance();

    /// Best first.
    std::vector<DeviceInfo> list() const;
    /// Anything but an InputError is a failure of the device, which may not work again.
    double run(size_t device, const Job& job);

private:
    struct Started;

    Devices::Listener m_listener;
    /// Null if there is no loader or no driver.
    std::unique_ptr<Started> m_started;
};

} // namespace convscope
