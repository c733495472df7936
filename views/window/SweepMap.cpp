#include "views/window/SweepMap.h"

#include "views/drawing/Theme.h"

#include <QTextDocument>

namespace convscope {

QRgb SweepMap::colorOf(Standing standing)
{
    // In the order of Standing.
    const std::array<QRgb, Standings.size()> colors{
        theme::pick(0xff1f4a3a, 0xffbfe6cf), theme::pick(0xffb8372f, 0xfff08a80),
        theme::pick(0xffa85f12, 0xfff5c06a), theme::pick(0xff7a45c4, 0xffc5a8f0),
        theme::colors().control};
    return colors[size_t(standing)];
}

void SweepMap::setAxes(std::vector<SweepAxis> axes)
{
    beginResetModel();
    m_sweep = {.axes = std::move(axes)};
    m_points.clear();
    endResetModel();
}

void SweepMap::setPoint(Index point, const SweepPoint& result)
{
    m_points[point] = result;
    const QModelIndex cell = index(int(point / columnCount()), int(point % columnCount()));
    Q_EMIT dataChanged(cell, cell);
}

Index SweepMap::pointAt(const QModelIndex& index) const
{
    return Index(index.row()) * columnCount() + index.column();
}

int SweepMap::rowCount(const QModelIndex& parent) const
{
    return columnCount(parent) == 0 ? 0 : int(elementCount(m_sweep.shape()) / columnCount());
}

int SweepMap::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() || axes().empty() ? 0 : int(axes().back().values.size());
}

QVariant SweepMap::data(const QModelIndex& index, int role) const
{
    const auto found = index.isValid() ? m_points.find(pointAt(index)) : m_points.end();
    if (found == m_points.end())
        return {};
    const auto& [number, point] = *found;
    switch (role) {
    case Qt::DisplayRole:
        return QString(traits(point.standing).mark);
    case Qt::BackgroundRole:
        return QColor(colorOf(point.standing));
    case Qt::TextAlignmentRole:
        return int(Qt::AlignCenter);
    case Qt::ToolTipRole:
        return Qt::convertFromPlainText(
            qt(m_sweep.label(number) + "  " + point.descriptor + '\n' + point.detail),
            Qt::WhiteSpaceNormal);
    default:
        return {};
    }
}

QVariant SweepMap::headerData(int section, Qt::Orientation orientation, int role) const
{
    const bool across = orientation == Qt::Horizontal;
    if (role != Qt::DisplayRole || section < 0 || section >= (across ? columnCount() : rowCount()))
        return {};
    if (across)
        return qt(axes().back().values[size_t(section)]);
    const QString label = qt(m_sweep.label(Index(section) * columnCount()));
    return axes().size() == 1 ? QString() : label.section(' ', 0, -2);
}

} // namespace convscope
