#pragma once

#include "vulkan/Devices.h"

namespace convscope {

/// At least one device, under the validation layer. Any message from the layer fails the test run.
Devices& validatedDevices();

} // namespace convscope
