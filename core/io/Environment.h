// The machine that a run was made on. It holds no user name, host name, path or environment
// variable.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace convscope {

struct Environment {
    std::string convscope;
    std::string system;
    std::string processor;
    std::string instructionSet;
    /// These three are empty unless it ran on a Vulkan device.
    std::string device;
    std::string driver;
    std::string vulkan;

    bool operator==(const Environment&) const = default;
};

struct EnvironmentField {
    /// Its key in JSON.
    std::string_view name;
    std::string_view label;
    std::string Environment::*member;
};

inline constexpr auto EnvironmentFields = std::to_array<EnvironmentField>({
    {"device", "Device", &Environment::device},
    {"driver", "Driver", &Environment::driver},
    {"vulkan", "Vulkan", &Environment::vulkan},
    {"processor", "Processor", &Environment::processor},
    {"instruction_set", "Instruction set", &Environment::instructionSet},
    {"system", "System", &Environment::system},
    {"convscope", "convscope", &Environment::convscope},
});

/// The version, the system and the processor.
Environment thisMachine();

} // namespace convscope
