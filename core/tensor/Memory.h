#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

namespace convscope {

/// Refuses, naming `what`, if `bytes` is more than this process may have.
void requireMemory(double bytes, std::string_view what);

/// Uninitialised, and aligned to a cache line.
std::shared_ptr<std::byte> allocateBytes(size_t bytes);

} // namespace convscope
