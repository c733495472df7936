// The launch file's `values`, as bytes of a block and as specialisation constants.
#pragma once

#include "spirv/Interface.h"
#include "spirv/launch/Sizes.h"

namespace convscope::spirv {

/// The entry of `map` for the first of `names` that it has, or its end.
template <class Map>
auto entryFor(const Map& map, const Names& names)
{
    const auto name =
        std::ranges::find_if(names, [&](const std::string& each) { return map.contains(each); });
    return name == names.end() ? map.end() : map.find(*name);
}

/// Those that the launch file sets. The rest keep the shader's defaults.
std::map<Id, Bits> specialisationOf(const Sizes& sizes, const Launch::Pass& pass,
                                    std::span<const SpecConstant> constants);

/// Members that the launch file does not set are zero.
std::vector<std::byte> bytesOf(const Sizes& sizes, const Launch::Pass& pass,
                               std::span<const Member> members);

} // namespace convscope::spirv
