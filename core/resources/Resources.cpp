#include "resources/Resources.h"

#include <algorithm>
#include <cassert>

namespace convscope {

std::string_view resource(std::string_view name)
{
    const auto found = std::ranges::find(resources(), name, &Resource::name);
    assert(found != resources().end());
    return found->bytes;
}

} // namespace convscope
