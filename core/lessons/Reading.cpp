#include "lessons/Reading.h"

#include "analysis/Wording.h"
#include "tensor/InputError.h"

#include <cmath>

namespace convscope::lessons {
namespace {

bool isWhole(double value)
{
    return value == std::trunc(value) && std::abs(value) < 0x1p53;
}

} // namespace

std::string readingText(const Reading& reading)
{
    if (const auto* const word = std::get_if<std::string>(&reading))
        return *word;
    const double size = std::abs(std::get<double>(reading));
    return (std::get<double>(reading) < 0 ? "−" : "")
           + (isWhole(size) ? countText(Index(size)) : valueText(size));
}

std::string Arguments::word(size_t i) const
{
    if (!std::holds_alternative<std::string>(values[i]))
        refuse("{} takes a word in quotes, not {}", of, readingText(values[i]));
    return std::get<std::string>(values[i]);
}

Index Arguments::whole(size_t i) const
{
    const auto* const number = std::get_if<double>(&values[i]);
    if (!number || !isWhole(*number))
        refuse("{} takes a whole number, not {}", of, readingText(values[i]));
    return Index(*number);
}

size_t Arguments::among(size_t i, Index count, std::string_view thing) const
{
    const Index index = whole(i);
    if (index < 0 || index >= count)
        refuse("there is no {} {} here", thing, index);
    return size_t(index);
}

Index Arguments::elementIn(const Shape& shape) const
{
    Shape coordinates;
    for (size_t i = 0; i < values.size(); ++i)
        coordinates.push_back(whole(i));
    if (coordinates.size() != shape.size() || !contains(shape, coordinates))
        refuse("{}{} is outside a tensor of {}", of, listText(coordinates), shapeText(shape));
    return elementAt(coordinates, shape);
}

} // namespace convscope::lessons
