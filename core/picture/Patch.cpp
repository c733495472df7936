#include "picture/Patch.h"

#include <set>

namespace convscope {
namespace {

std::vector<Index> evenlySpread(Index count, Index most)
{
    std::vector<Index> chosen;
    for (Index i = 0, taken = std::min(count, most); i < taken; ++i)
        chosen.push_back(i * count / taken);
    return chosen;
}

/// A stride or a dilation shows as a gap, and the far side of a wide row comes close.
std::vector<Index> withNarrowGaps(const std::set<Index>& used)
{
    constexpr Index WidestGap = 3;
    std::vector<Index> kept;
    for (const Index next : used) {
        while (!kept.empty() && next - kept.back() > 1 && next - kept.back() <= WidestGap + 1)
            kept.push_back(kept.back() + 1);
        kept.push_back(next);
    }
    return kept;
}

Index placeAmong(const std::vector<Index>& sorted, Index value)
{
    const auto found = std::ranges::lower_bound(sorted, value);
    return found != sorted.end() && *found == value ? found - sorted.begin() : -1;
}

} // namespace

Patch Patch::rectangle(Index first, const GridPoint& size, Index pitch, Index most)
{
    Patch patch;
    patch.m_first = first;
    patch.m_plane = {std::max<Index>(size.row, 1), std::max<Index>(pitch, 1)};
    patch.m_planes = {0};
    patch.m_rows = evenlySpread(size.row, most);
    patch.m_columns = evenlySpread(size.column, most);
    return patch;
}

Patch Patch::around(std::span<const Index> elements, const GridPoint& plane, Index focus,
                    Index most)
{
    Patch patch;
    patch.m_plane = plane;
    if (elements.empty())
        return patch;
    const Index planeSize = plane.row * plane.column;
    const auto placeOf = [&](Index element) {
        return std::ranges::lower_bound(elements, element) - elements.begin();
    };
    // Planes nearly always have equal shares, so a page is a whole number of them.
    const Index share = placeOf((elements[0] / planeSize + 1) * planeSize);
    const Index length = share > most ? std::max<Index>(most, 1) : most / share * share;
    const Index start = std::min(placeOf(focus), std::ssize(elements) - 1) / length * length;
    patch.m_page.assign(elements.begin() + start,
                        elements.begin() + std::min(start + length, std::ssize(elements)));

    std::set<Index> rows;
    std::set<Index> columns;
    for (const Index element : patch.m_page) {
        if (patch.m_planes.empty() || patch.m_planes.back() != element / planeSize)
            patch.m_planes.push_back(element / planeSize);
        rows.insert(element % planeSize / plane.column);
        columns.insert(element % plane.column);
    }
    patch.m_rows = withNarrowGaps(rows);
    patch.m_columns = withNarrowGaps(columns);
    return patch;
}

GridPoint Patch::planeOf(const Shape& shape)
{
    size_t end = shape.size();
    while (end > 2 && shape[end - 1] == 1)
        --end;
    return {end > 1 ? shape[end - 2] : 1, shape[end - 1]};
}

GridPoint Patch::tilePitch() const
{
    const auto pitch = [](Index cells) { return cells > 1 ? cells + 1 : 1; };
    return {pitch(std::ssize(m_rows)), pitch(std::ssize(m_columns))};
}

Index Patch::rows() const
{
    const Index down = ceilDivide(std::ssize(m_planes), m_across);
    return down == 0 ? 0 : (down - 1) * tilePitch().row + std::ssize(m_rows);
}

Index Patch::columns() const
{
    return (m_across - 1) * tilePitch().column + std::ssize(m_columns);
}

void Patch::arrange(double width, double height)
{
    std::pair<double, Index> best{0, 1};
    for (m_across = 1; m_across <= std::ssize(m_planes); ++m_across) {
        // Full rows of tiles are worth slightly smaller cells.
        const double evenness = std::ssize(m_planes) % m_across == 0 ? 1.2 : 1;
        const double cell = std::min(width / double(columns()), height / double(rows()));
        best = std::max(best, {cell * evenness, m_across});
    }
    m_across = best.second;
}

Index Patch::elementAt(const GridPoint& point) const
{
    const GridPoint pitch = tilePitch();
    const auto tile = size_t(point.row / pitch.row * m_across + point.column / pitch.column);
    const auto row = size_t(point.row % pitch.row);
    const auto column = size_t(point.column % pitch.column);
    if (tile >= m_planes.size() || row >= m_rows.size() || column >= m_columns.size())
        return -1;
    return m_first + (m_planes[tile] * m_plane.row + m_rows[row]) * m_plane.column
           + m_columns[column];
}

std::optional<GridPoint> Patch::pointOf(Index element) const
{
    const Index at = element - m_first;
    const Index tile = placeAmong(m_planes, at / (m_plane.row * m_plane.column));
    const Index row = placeAmong(m_rows, at / m_plane.column % m_plane.row);
    const Index column = placeAmong(m_columns, at % m_plane.column);
    if (at < 0 || tile < 0 || row < 0 || column < 0)
        return std::nullopt;
    return GridPoint{tile / m_across * tilePitch().row + row,
                     tile % m_across * tilePitch().column + column};
}

} // namespace convscope
