#pragma once

#include "spirv/Compiler.h"

namespace convscope {

/// Everything that a device needs to run a shader once. It refers to its maker's memory.
struct Dispatch {
    struct Binding {
        std::uint32_t number;
        bool isUniform;
        bool isOutput;
        std::span<const std::byte> contents;
    };

    std::span<const std::uint32_t> spirv;
    std::string entry;
    std::vector<Binding> bindings;
    std::span<const std::byte> pushConstants;
    std::array<Index, 3> groupCount{};
    std::array<Index, 3> localSize{};
    Index sharedBytes = 0;
    /// Holds the sentinel, and receives the result.
    Tensor output;
};

} // namespace convscope
