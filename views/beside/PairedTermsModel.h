#pragma once

#include "views/beside/SecondPath.h"

#include <QAbstractTableModel>

namespace convscope {

/// One output's terms as two paths made them, a weight to a row.
class PairedTermsModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Factor, Should, First, Second, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    /// The pairing may be null.
    void setTerms(PairingPointer pairing, bool onlyDiffering);
    const TermPair& term(int row) const { return m_pairing->terms[m_rows[size_t(row)]]; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    PairingPointer m_pairing;
    std::vector<size_t> m_rows;
};

} // namespace convscope
