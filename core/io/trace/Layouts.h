// Layouts and axis orders as a trace's manifest writes them. Reading refuses any that cannot be.
#pragma once

#include "tensor/Layout.h"
#include "json/Json.h"

namespace convscope {

Json axisOrderJson(const AxisOrder& order);
AxisOrder readAxisOrder(const Json& json, size_t axes);

Json layoutJson(const Layout& layout);
Layout readLayout(const Json& json, const Shape& shape);

} // namespace convscope
