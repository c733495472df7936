#pragma once

#include "spirv/Compiler.h"

namespace convscope {

/// Everything that a device needs to run a shader's passes once. It refers to its maker's memory.
struct Dispatch {
    struct Memory {
        size_t bytes;
        /// Empty for memory that starts as the sentinel.
        std::span<const std::byte> contents;
        bool isUniform = false;
    };

    struct Binding {
        std::uint32_t number;
        size_t memory;
    };

    struct Pass {
        std::span<const std::uint32_t> spirv;
        std::string entry;
        std::vector<Binding> bindings;
        std::span<const std::byte> pushConstants;
        Extents groupCount{};
        Extents localSize{};
        Index sharedBytes = 0;
        /// Where among the push constants three integers give a launch's first group. If there is
        /// such a place, a grid that is too large for the device is split.
        std::optional<size_t> originOffset;
        Extents groupsPerLaunch{};
    };

    std::vector<Memory> memories;
    std::vector<Pass> passes;
    size_t outputMemory = 0;
    /// Receives the result.
    Tensor output;
};

} // namespace convscope
