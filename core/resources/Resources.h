// The files that are built into the programs: shaders, kernel sources and the opening examples.
#pragma once

#include <span>
#include <string_view>

namespace convscope {

struct Resource {
    std::string_view name; // relative to the project's root
    std::string_view bytes;
};

std::span<const Resource> resources();

/// The contents of a file that is known to be built in.
std::string_view resource(std::string_view name);

} // namespace convscope
