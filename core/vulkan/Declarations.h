// What a module asks of a device, read straight from its words. A device may run a module that is
// too new for our validator, and so for spirv::Module.
#pragma once

#include "spirv/Dispatch.h"

#include <set>

namespace convscope {

inline constexpr size_t SpirvHeaderWords = 5;

/// Each instruction's words, its opcode and length first.
std::vector<std::span<const std::uint32_t>> instructionWords(std::span<const std::uint32_t> spirv);

struct Declarations {
    explicit Declarations(std::span<const std::uint32_t> spirv);

    /// 3 for SPIR-V 1.3.
    std::uint32_t minorVersion = 0;
    std::vector<std::uint32_t> capabilities;
    std::vector<std::string> extensions;
    /// The bindings that have a variable which is not declared read-only.
    std::set<std::uint32_t> writable;
    /// For each binding whose texels are integers, whether they are signed.
    std::map<std::uint32_t, bool> isSigned;
};

} // namespace convscope
