#include "tensor/Shape.h"

#include "tensor/InputError.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace convscope {

Index elementCount(const Shape& shape)
{
    constexpr Index Most = Index{1} << 56;
    Index count = 1;
    for (const Index size : shape) {
        if (size < 0)
            refuse("the shape {} has a negative size", listText(shape));
        if (size > 0 && count > Most / size)
            refuse("a tensor of shape {} is too large for any memory", shapeText(shape));
        count *= size;
    }
    return count;
}

Shape coordinatesOf(Index element, const Shape& shape)
{
    Shape coordinates(shape.size());
    for (size_t axis = shape.size(); axis-- > 0;) {
        coordinates[axis] = element % shape[axis];
        element /= shape[axis];
    }
    return coordinates;
}

Index elementAt(const Shape& coordinates, const Shape& shape)
{
    Index element = 0;
    for (size_t axis = 0; axis < shape.size(); ++axis)
        element = element * shape[axis] + coordinates[axis];
    return element;
}

bool contains(const Shape& shape, const Shape& coordinates)
{
    return std::ranges::equal(shape, coordinates,
                              [](Index size, Index at) { return at >= 0 && at < size; });
}

std::string shapeText(const Shape& shape)
{
    return shape.empty() ? "a scalar" : fmt::format("{}", fmt::join(shape, "x"));
}

std::string listText(const Shape& values)
{
    return fmt::format("[{}]", fmt::join(values, ","));
}

std::string countText(Index count)
{
    if (count < 1000)
        return fmt::format("{}", count);
    return fmt::format("{},{:03}", countText(count / 1000), count % 1000);
}

} // namespace convscope
