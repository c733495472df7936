#pragma once

#include "spirv/Dispatch.h"

#include <deque>

namespace convscope {

/// A Dispatch as the device's process has it. The memories' contents and the output stay with the
/// program, and go straight to and from memory that the device can copy.
struct Job {
    /// With no pieces and no output.
    Dispatch dispatch;
    /// For each memory.
    std::vector<bool> hasPieces;
    size_t outputBytes = 0;
    /// What the passes refer to.
    std::deque<SpirvWords> modules;
    std::deque<std::vector<std::byte>> pushConstants;

    /// Fills `contents`, which is at least as long as the memory, as the memory starts.
    std::function<void(size_t memory, std::span<std::byte> contents)> fetch;
    std::function<void(std::span<const std::byte> output)> deliver;
};

} // namespace convscope
