#include "io/trace/Layouts.h"

#include "tensor/InputError.h"

namespace convscope {

Json axisOrderJson(const AxisOrder& order)
{
    std::vector<Shape> pairs;
    for (const auto& [axis, block] : order)
        pairs.push_back({axis, block});
    return pairs;
}

AxisOrder readAxisOrder(const Json& json, size_t axes)
{
    constexpr Index LargestBlock = 1 << 10;
    const std::string letters = std::string("ABCEFGIJK").substr(0, axes);
    AxisOrder order;
    for (const Json& item : json.items()) {
        const Shape pair = item.integers();
        if (pair.size() != 2 || pair[0] < 0 || pair[0] >= std::ssize(letters)
            || pair[1] > LargestBlock)
            refuse("a layout has the axis {}", listText(pair));
        order.push_back({int(pair[0]), pair[1]});
    }
    return parseAxisOrder(axisOrderName(order, letters), letters);
}

Json layoutJson(const Layout& layout)
{
    return Json::object({{"order", axisOrderJson(layout.order())},
                         {"strides", layout.strides()},
                         {"offset", layout.offset()}});
}

Layout readLayout(const Json& json, const Shape& shape)
{
    // Room for blocks of filters and of channels around a tensor that has one of each.
    constexpr double MostFiller = 1 << 12;
    const Layout dense(shape, readAxisOrder(json["order"], shape.size()));
    if (double(dense.span()) > MostFiller * double(elementCount(shape)))
        refuse("a layout's blocks take {} values for a tensor of {}", countText(dense.span()),
               shapeText(shape));
    return dense.withStrides(json["strides"].integers(), json["offset"].integer());
}

} // namespace convscope
