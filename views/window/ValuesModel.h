#pragma once

#include "debugger/CaseEditor.h"

#include <QAbstractTableModel>

namespace convscope {

/// One operand of an edited case, to type into: a column for each place along its last axis.
class ValuesModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    static constexpr Index MostValues = 16'384;

    ValuesModel(CaseEditor& editor, QObject* parent);

    /// It is empty with no role, and for a tensor of more than MostValues.
    void showOperand(std::optional<Role> role);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void refused(const QString& message);

private:
    Index elementOf(const QModelIndex& index) const;

    CaseEditor& m_editor;
    Role m_operand = Role::Input;
    std::optional<Tensor> m_values;
};

} // namespace convscope
