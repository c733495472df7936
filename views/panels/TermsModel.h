#pragma once

#include "debugger/Highlight.h"

#include <QAbstractTableModel>

namespace convscope {

/// A TermReport as a table. Its text is made only for the rows that are looked at.
class TermsModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Factor, Should, Did, Status, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    /// Returns false, and changes nothing, if these are the terms that it already shows.
    bool setTerms(const Frame& frame, bool onlyWrong);
    /// They are in order.
    void setLit(const std::vector<TermPlace>& terms);
    const TermRow& term(int row) const { return m_report->rows[m_rows[size_t(row)]]; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const TermReport> m_report;
    std::shared_ptr<const Wording> m_wording;
    bool m_onlyWrong = false;
    std::vector<size_t> m_rows;
    /// The weights of the lit rows, in order.
    std::vector<Index> m_lit;
};

} // namespace convscope
