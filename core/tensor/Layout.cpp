#include "tensor/Layout.h"

#include "tensor/InputError.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

namespace convscope {
namespace {

constexpr size_t MostAxes = 9; // of a grouped 3-D locally connected layer's weights

Index blockOf(const AxisOrder& order, int axis)
{
    for (const StoredAxis& stored : order) {
        if (stored.logicalAxis == axis && stored.block > 0)
            return stored.block;
    }
    return 1;
}

/// Letters for the same axes that other tools use, and HW for all spatial axes at any rank.
std::string withOurLetters(std::string_view name, std::string_view letters)
{
    std::string ours(name);
    if (std::ranges::none_of(ours, [](unsigned char c) { return std::isupper(c); }))
        std::ranges::transform(ours, ours.begin(), [](unsigned char c) { return std::toupper(c); });
    std::ranges::replace(ours, 'L', 'W');
    if (const size_t at = ours.find("HW"); at != ours.npos && ours.find('D') == ours.npos)
        ours.replace(at, 2, letters.substr(2));
    return ours;
}

} // namespace

AxisOrder plainOrder(size_t rank)
{
    AxisOrder order;
    for (size_t axis = 0; axis < rank; ++axis)
        order.push_back({int(axis)});
    return order;
}

AxisOrder parseAxisOrder(std::string_view name, std::string_view logicalLetters)
{
    const std::string text = withOurLetters(name, logicalLetters);
    const char* const end = text.data() + text.size();
    AxisOrder order;
    size_t wholeAxes = 0;
    bool valid = true;
    for (const char* at = text.data(); valid && at < end; ++at) {
        StoredAxis stored;
        const char* const letter = std::from_chars(at, end, stored.block).ptr;
        const size_t axis = logicalLetters.find(char(std::toupper(*letter & 0x7f)));
        stored.logicalAxis = int(axis);
        const bool inner = letter != at;
        const auto earlier =
            std::ranges::count(order, stored.logicalAxis, &StoredAxis::logicalAxis);
        valid = axis != text.npos && earlier == (inner ? 1 : 0) && (!inner || stored.block > 0);
        wholeAxes += inner ? 0 : 1;
        order.push_back(stored);
        at = letter;
    }
    if (!valid || wholeAxes != logicalLetters.size()) {
        refuse("\"{}\" must hold each of the letters {} once, then any blocks, as in {}4{}", name,
               logicalLetters, logicalLetters, char(std::tolower(logicalLetters[1])));
    }
    return order;
}

std::string axisOrderName(const AxisOrder& order, std::string_view logicalLetters)
{
    std::string name;
    for (const auto& [axis, block] : order) {
        const char letter = logicalLetters[size_t(axis)];
        name +=
            block > 0 ? std::to_string(block) + char(std::tolower(letter)) : std::string(1, letter);
    }
    return name;
}

Layout::Layout(const Shape& shape)
    : Layout(shape, plainOrder(shape.size()))
{
}

Layout::Layout(const Shape& shape, const AxisOrder& order)
    : m_shape(shape)
{
    for (const StoredAxis& stored : order) {
        const auto axis = size_t(stored.logicalAxis);
        const Index unit = stored.block > 0 ? 1 : blockOf(order, stored.logicalAxis);
        const Index extent = stored.block > 0 ? stored.block : ceilDivide(shape[axis], unit);
        m_parts.push_back({axis, extent, unit, 0});
    }
    elementCount(storedShape());
    Index stride = 1;
    for (size_t i = m_parts.size(); i-- > 0;) {
        m_parts[i].stride = stride;
        stride *= m_parts[i].extent;
    }
}

Layout::Layout(const Shape& shape, const Shape& strides, Index offset)
    : Layout(shape)
{
    if (strides.size() != shape.size())
        refuse("strides {} do not fit the shape {}", listText(strides), shapeText(shape));
    if (offset < 0 || std::ranges::any_of(strides, [](Index stride) { return stride < 0; }))
        refuse("offset {} and strides {} must not be negative", offset, listText(strides));
    m_offset = elementCount({offset});
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        elementCount({shape[axis], strides[axis]});
        m_parts[axis].stride = strides[axis];
    }
}

Layout Layout::tabulated(const Shape& shape, std::vector<Index> addresses, Index span)
{
    Table table{std::move(addresses), std::vector<Index>(size_t(span), -1)};
    for (Index element = 0; element < std::ssize(table.addresses); ++element) {
        const Index address = table.addresses[size_t(element)];
        Index& holder = table.elements.at(size_t(address));
        if (holder >= 0)
            refuse("elements {} and {} are both at address {}",
                   listText(coordinatesOf(holder, shape)), listText(coordinatesOf(element, shape)),
                   address);
        holder = element;
    }
    Layout layout(shape);
    layout.m_table = std::make_shared<const Table>(std::move(table));
    return layout;
}

Layout Layout::readAs(const AxisOrder& order) const
{
    if (order.size() != m_parts.size())
        refuse("it is {}, but its layout has {} axes", shapeText(m_shape), order.size());
    Layout logical = *this;
    logical.m_shape.assign(size_t(std::ranges::count(order, 0, &StoredAxis::block)), 1);
    for (size_t i = 0; i < order.size(); ++i) {
        Part& part = logical.m_parts[i];
        if (order[i].block > 0 && order[i].block != part.extent) {
            refuse("it is {}, but its layout has blocks of {} on axis {}", shapeText(m_shape),
                   order[i].block, i);
        }
        part.axis = size_t(order[i].logicalAxis);
        part.unit = order[i].block > 0 ? 1 : blockOf(order, order[i].logicalAxis);
        logical.m_shape[part.axis] *= part.extent;
    }
    return logical;
}

Layout Layout::movedBy(Index offset) const
{
    Layout moved = *this;
    moved.m_offset += offset;
    return moved;
}

Layout Layout::withoutFiller(int axis, Index size) const
{
    Layout cropped = *this;
    for (const Part& part : m_parts) {
        if (part.axis == size_t(axis) && part.unit > 1
            && ceilDivide(size, part.unit) == part.extent)
            cropped.m_shape[part.axis] = size;
    }
    return cropped;
}

AxisOrder Layout::order() const
{
    AxisOrder result;
    for (const Part& part : m_parts) {
        const bool inner = std::ranges::count(result, int(part.axis), &StoredAxis::logicalAxis) > 0;
        result.push_back({int(part.axis), inner ? part.extent : 0});
    }
    return result;
}

Shape Layout::strides() const
{
    Shape result;
    for (const Part& part : m_parts)
        result.push_back(part.stride);
    return result;
}

Layout Layout::withStrides(const Shape& strides, Index offset) const
{
    const Layout checked(storedShape(), strides, offset);
    Layout result = *this;
    result.m_offset = checked.m_offset;
    for (size_t i = 0; i < m_parts.size(); ++i)
        result.m_parts[i].stride = strides[i];
    return result;
}

Layout Layout::descending() const
{
    Layout sorted = *this;
    std::erase_if(sorted.m_parts, [](const Part& part) { return part.extent == 1; });
    std::ranges::stable_sort(sorted.m_parts, std::greater(), &Part::stride);
    return sorted;
}

Shape Layout::storedShape() const
{
    Shape stored;
    for (const Part& part : m_parts)
        stored.push_back(part.extent);
    return stored;
}

Index Layout::span() const
{
    if (m_table)
        return m_offset + std::ssize(m_table->elements);
    Index last = m_offset;
    for (const Part& part : m_parts) {
        if (part.extent == 0)
            return m_offset;
        last += (part.extent - 1) * part.stride;
    }
    return last + 1;
}

bool Layout::isRowMajor() const
{
    return *this == Layout(m_shape);
}

Index Layout::address(Index element) const
{
    if (m_table)
        return m_offset + m_table->addresses[size_t(element)];
    Index result = m_offset;
    for (size_t axis = m_shape.size(); axis-- > 0;) {
        result += distance(axis, element % m_shape[axis]);
        element /= m_shape[axis];
    }
    return result;
}

Index Layout::distance(size_t axis, Index coordinate) const
{
    Index result = 0;
    for (const Part& part : m_parts) {
        if (part.axis == axis)
            result += coordinate / part.unit % part.extent * part.stride;
    }
    return result;
}

Index Layout::elementAtAddress(Index address) const
{
    Index rest = address - m_offset;
    if (rest < 0)
        return -1;
    if (m_table)
        return rest < std::ssize(m_table->elements) ? m_table->elements[size_t(rest)] : -1;
    std::array<Index, MostAxes> coordinates{};
    for (const Part& part : m_parts) {
        const Index steps = rest < part.stride || part.stride == 0 ? 0 : rest / part.stride;
        rest -= steps * part.stride;
        coordinates.at(part.axis) += std::min(steps, part.extent) * part.unit;
    }
    Index element = 0;
    for (size_t axis = 0; axis < m_shape.size(); ++axis) {
        if (coordinates[axis] >= m_shape[axis])
            return -1;
        element = element * m_shape[axis] + coordinates[axis];
    }
    return element;
}

} // namespace convscope
