#pragma once

#include "spirv/Compiler.h"

namespace convscope {

/// How a shader reaches a resource: Vulkan's descriptor types.
enum class DescriptorKind : std::uint8_t {
    StorageBuffer,
    UniformBuffer,
    StorageTexels,
    UniformTexels,
    StorageImage,
    SampledImage,
    CombinedImage,
    Sampler,
};

/// How a texel buffer or an image sees a memory. Texel (x, y, z) starts at element
/// ((z * size[1] + y) * size[0] + x) * channels, and an array's layer counts as the next axis.
struct Texels {
    DType type = DType::F32;
    int channels = 1;
    /// 1 to 3 for an image, without its layers.
    int dimensions = 1;
    bool layered = false;
    Extents size{1, 1, 1};
};

/// Everything that a device needs to run a shader's passes once. It refers to its maker's memory.
struct Dispatch {
    struct Piece {
        size_t offset = 0;
        std::span<const std::byte> contents;
    };

    struct Memory {
        size_t bytes = 0;
        /// What it holds at first outside its pieces.
        std::byte fill = Sentinel;
        std::vector<Piece> pieces;
    };

    /// In descriptor set 0. A sampler has no memory.
    struct Binding {
        std::uint32_t number = 0;
        DescriptorKind kind = DescriptorKind::StorageBuffer;
        size_t memory = 0;
        Texels texels;
    };

    /// Eight bytes to which the device address of `memory` is added before the passes run.
    struct Pointer {
        size_t memory = 0;
        /// The memory that they are in; none for the push constants.
        std::optional<size_t> holder;
        size_t offset = 0;
    };

    struct Pass {
        /// Already specialised.
        std::span<const std::uint32_t> spirv;
        std::string entry;
        std::vector<Binding> bindings;
        std::span<const std::byte> pushConstants;
        std::vector<Pointer> pointers;
        Extents groupCount{};
        Extents localSize{};
        Index sharedBytes = 0;
        /// The id of each shared variable, in the order of the unit's buffers.
        std::vector<std::uint32_t> sharedVariables;
        /// Where among the push constants three integers give a launch's first group. If there is
        /// such a place, a grid that is too large for the device is split.
        std::optional<size_t> originOffset;
        Extents groupsPerLaunch{};
    };

    std::vector<Memory> memories;
    std::vector<Pass> passes;
    /// What the interpreter's subgroups hold, or 0 if the shader cannot tell.
    int subgroupSize = 0;
    size_t outputMemory = 0;
    /// Receives the start of that memory.
    Tensor output;
};

} // namespace convscope
