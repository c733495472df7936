#include "views/panels/TermsModel.h"

#include "views/drawing/Colors.h"

namespace convscope {

bool TermsModel::setTerms(const Frame& frame, bool onlyWrong)
{
    if (frame.terms == m_report && onlyWrong == m_onlyWrong)
        return false;
    beginResetModel();
    m_report = frame.terms;
    m_wording = frame.wording;
    m_onlyWrong = onlyWrong;
    m_rows.clear();
    for (size_t row = 0; row < m_report->rows.size(); ++row) {
        if (!onlyWrong || m_report->rows[row].isWrong())
            m_rows.push_back(row);
    }
    endResetModel();
    return true;
}

void TermsModel::setLit(const std::vector<TermPlace>& terms)
{
    std::vector<Index> lit;
    for (const TermPlace& term : terms) {
        if (term.output == m_report->output)
            lit.push_back(term.weight);
    }
    if (std::exchange(m_lit, lit) != lit && !m_rows.empty())
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1),
                           {Qt::BackgroundRole});
}

int TermsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : int(m_rows.size());
}

int TermsModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant TermsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const TermRow& row = term(index.row());
    if (role == Qt::BackgroundRole && row.factor.is(Role::Weights)
        && std::ranges::binary_search(m_lit, row.factor.element))
        return QColor(theme::litGround());
    if (role == Qt::ForegroundRole && index.column() >= Did)
        return QColor(row.isWrong()              ? theme::colors().wrong
                      : index.column() == Status ? theme::colors().muted
                                                 : theme::colors().text);
    if (role != Qt::DisplayRole)
        return {};
    switch (index.column()) {
    case Factor:
        return qt(m_wording->origin(row.factor));
    case Should:
        return qt(m_wording->should(row));
    case Did:
        return qt(m_wording->did(row));
    default:
        return qt(row.status == TermStatus::Unknown ? "" : statusText(row.status));
    }
}

QVariant TermsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("weight"), tr("should multiply"), tr("did multiply"), ""}.value(section);
}

} // namespace convscope
