#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

namespace convscope {

/// Refuses, naming `what`, if `bytes` is more than this process may have.
void requireMemory(double bytes, std::string_view what);

/// Uninitialised, and aligned to a cache line.
std::shared_ptr<std::byte> allocateBytes(size_t bytes);
/// Costs only the pages that are touched, so it suits a large table that is used sparsely.
std::shared_ptr<std::byte> allocateZeros(size_t bytes);

} // namespace convscope
