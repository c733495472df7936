#pragma once

#include "debugger/Sweep.h"

#include <QAbstractTableModel>
#include <QRgb>

namespace convscope {

/// A sweep's points as a table: the last axis across, and the others down. Each point has a mark
/// as well as a colour.
class SweepMap final : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    static QRgb colorOf(Standing standing);

    /// Every point is blank until it is set.
    void setAxes(std::vector<SweepAxis> axes);
    void setPoint(Index point, const SweepPoint& result);
    const std::vector<SweepAxis>& axes() const { return m_sweep.axes; }
    Index pointAt(const QModelIndex& index) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    /// Only its axes are used.
    Sweep m_sweep;
    std::map<Index, SweepPoint> m_points;
};

} // namespace convscope
