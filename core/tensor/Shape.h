#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace convscope {

using Index = std::int64_t;

/// Sizes or coordinates, outermost axis first. An "element" is a row-major index into a shape.
using Shape = std::vector<Index>;

/// Refuses a shape whose count does not fit comfortably in an Index.
Index elementCount(const Shape& shape);
Shape coordinatesOf(Index element, const Shape& shape);
Index elementAt(const Shape& coordinates, const Shape& shape);
bool contains(const Shape& shape, const Shape& coordinates);

std::string shapeText(const Shape& shape); // 1x3x8x8
std::string listText(const Shape& values); // [0,2,21,0]
std::string countText(Index count);        // 19,200

constexpr Index ceilDivide(Index value, Index divisor)
{
    return (value + divisor - 1) / divisor;
}

} // namespace convscope
