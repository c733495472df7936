#include "views/beside/PairedTermsModel.h"

#include "views/drawing/Theme.h"

#include <QTextDocument>

namespace convscope {

void PairedTermsModel::setTerms(PairingPointer pairing, bool onlyDiffering)
{
    beginResetModel();
    m_pairing = std::move(pairing);
    m_rows.clear();
    for (size_t row = 0; m_pairing && row < m_pairing->terms.size(); ++row) {
        if (!onlyDiffering || m_pairing->terms[row].differs)
            m_rows.push_back(row);
    }
    endResetModel();
}

int PairedTermsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : int(m_rows.size());
}

int PairedTermsModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant PairedTermsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const TermPair& pair = term(index.row());
    const bool isSide = index.column() >= First;
    const size_t side = index.column() == Second || (!isSide && !pair.sides[0]) ? 1 : 0;
    const TermRow* const row = pair.sides[side];
    const Frame& frame = *m_pairing->frames[side];
    if (role == Qt::ForegroundRole && isSide && row && row->isWrong())
        return QColor(theme::colors().wrong);
    if (role == Qt::ToolTipRole && isSide && row && frame.terms->write)
        return Qt::convertFromPlainText(qt(frame.wording->route(*row)));
    if (role != Qt::DisplayRole || !row)
        return {};
    if (index.column() == Factor)
        return (pair.differs ? "≠ " : "  ") + qt(frame.wording->origin(row->factor));
    if (index.column() == Should)
        return qt(frame.wording->should(*row));
    QString text = qt(frame.wording->did(*row));
    if (row->isWrong())
        text += ", " + qt(statusText(row->status));
    return row->multiplied ? tr("%1, step %2").arg(text, qt(countText(row->multiplied.step)))
                           : text;
}

QVariant PairedTermsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("  weight"), tr("should multiply"), tr("the main path did"),
                       tr("the second did")}
        .value(section);
}

} // namespace convscope
