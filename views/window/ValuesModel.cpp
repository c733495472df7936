#include "views/window/ValuesModel.h"

#include "problem/Backward.h"
#include "tensor/InputError.h"
#include "views/drawing/Theme.h"

namespace convscope {

ValuesModel::ValuesModel(CaseEditor& editor, QObject* parent)
    : QAbstractTableModel(parent)
    , m_editor(editor)
{
}

void ValuesModel::showOperand(std::optional<Role> role)
{
    std::optional<Tensor> values;
    if (role && elementCount(usersShape(m_editor.problem(), *role)) <= MostValues)
        values = m_editor.values(*role);
    beginResetModel();
    m_operand = role.value_or(Role::Input);
    m_values = std::move(values);
    endResetModel();
}

int ValuesModel::rowCount(const QModelIndex& parent) const
{
    return m_values && !parent.isValid() ? int(m_values->size() / m_values->shape().back()) : 0;
}

int ValuesModel::columnCount(const QModelIndex& parent) const
{
    return m_values && !parent.isValid() ? int(m_values->shape().back()) : 0;
}

Index ValuesModel::elementOf(const QModelIndex& index) const
{
    return Index{index.row()} * columnCount() + index.column();
}

QVariant ValuesModel::data(const QModelIndex& index, int role) const
{
    if (!m_values || !index.isValid() || (role != Qt::DisplayRole && role != Qt::EditRole))
        return {};
    const double value = m_values->at(elementOf(index));
    const DType type = m_values->type();
    if (!isFloat(type) || (role == Qt::EditRole && type == DType::F64))
        return qt(fmt::format("{}", value));
    return qt(role == Qt::EditRole ? fmt::format("{}", float(value))
                                   : fmt::format("{:.4g}", value));
}

QVariant ValuesModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (!m_values || role != Qt::DisplayRole)
        return {};
    if (orientation == Qt::Horizontal)
        return section;
    Shape leading = coordinatesOf(Index{section} * columnCount(), m_values->shape());
    leading.pop_back();
    return qt(tensorName(m_editor.problem(), m_operand))
           + (leading.empty() ? QString() : qt(listText(leading)));
}

Qt::ItemFlags ValuesModel::flags(const QModelIndex& index) const
{
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, index.isValid());
}

bool ValuesModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (role != Qt::EditRole || !index.isValid() || value == data(index, role))
        return false;
    try {
        m_editor.setValue(m_operand, elementOf(index), value.toString().toStdString());
        m_values = m_editor.values(m_operand);
    } catch (const InputError& error) {
        Q_EMIT refused(tr("\"%1\" was not taken: %2").arg(value.toString(), qt(error.what())));
        return false;
    }
    Q_EMIT dataChanged(index, index);
    return true;
}

} // namespace convscope
