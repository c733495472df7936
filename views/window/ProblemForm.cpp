#include "views/window/ProblemForm.h"

#include "problem/Backward.h"
#include "views/drawing/Theme.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QSpinBox>

namespace convscope {
namespace {

struct OfferedOperation {
    Op op;
    Gradient gradient = Gradient::None;
};

constexpr auto OfferedOperations = std::to_array<OfferedOperation>({{Op::Conv},
                                                                    {Op::ConvTranspose},
                                                                    {Op::Local},
                                                                    {Op::Conv, Gradient::Data},
                                                                    {Op::Conv, Gradient::Weights}});

struct AxisColumn {
    const char* name;
    Index Axis::*member;
    int least;
};

constexpr auto AxisColumns = std::to_array<AxisColumn>({{"size", &Axis::input, 1},
                                                        {"kernel", &Axis::kernel, 1},
                                                        {"stride", &Axis::stride, 1},
                                                        {"dilation", &Axis::dilation, 1},
                                                        {"pad before", &Axis::padBefore, 0},
                                                        {"pad after", &Axis::padAfter, -INT_MAX}});

constexpr auto ProblemCounts =
    std::to_array<Named<Index Problem::*>>({{"batch", &Problem::batch},
                                            {"channels", &Problem::channels},
                                            {"filters", &Problem::filters},
                                            {"groups", &Problem::groups}});

constexpr std::array AxisTitles{"depth", "height", "width"};

/// The table is in the order of its enumeration.
template <class Table>
QStringList itemsOf(const Table& table)
{
    QStringList items;
    for (const auto& row : table)
        items.append(qt(row.name));
    return items;
}

void addTitled(QGridLayout& grid, int row, int column, QWidget* control)
{
    grid.addWidget(plainLabel("muted", control->accessibleName()), row, column);
    grid.addWidget(control, row + 1, column);
}

} // namespace

ProblemForm::ProblemForm(ProblemEdit edit)
    : m_edit(std::move(edit))
{
    auto* const column = new QVBoxLayout(this);
    auto* const choices = new QGridLayout;
    auto* const sizes = new QGridLayout;
    column->setContentsMargins({});
    column->addLayout(choices);
    column->addLayout(sizes);
    column->addStretch();
    addChoices(*choices);
    addSizes(*sizes);
    changed();
}

void ProblemForm::addChoices(QGridLayout& grid)
{
    Problem& forward = m_edit.forward;
    QStringList operations;
    int operation = 0;
    for (const auto& [op, gradient] : OfferedOperations) {
        if (op == forward.op && gradient == m_edit.gradient)
            operation = int(operations.size());
        operations.append(qt(operationName({.op = op, .gradient = gradient})));
    }
    QStringList types;
    for (int type = 0; type <= int(DType::U4); ++type)
        types.append(qt(traits(DType(type)).name));

    m_bias = choiceBox("bias", {tr("no"), tr("yes")}, forward.hasBias,
                       [&](int item) { forward.hasBias = item == 1; });
    const std::array boxes{
        choiceBox("operation", operations, operation,
                  [this](int item) {
                      m_edit.forward.op = OfferedOperations[size_t(item)].op;
                      m_edit.gradient = OfferedOperations[size_t(item)].gradient;
                  }),
        choiceBox("rank", {"1-D", "2-D", "3-D"}, int(forward.rank) - 1,
                  [&](int item) { forward.rank = size_t(item) + 1; }),
        choiceBox("type", types, int(m_edit.type), [this](int item) { m_edit.type = DType(item); }),
        m_bias,
        choiceBox("activation", itemsOf(ActivationNames), int(forward.activation),
                  [&](int item) { forward.activation = Activation(item); }),
        choiceBox("mode", itemsOf(ModeNames), int(forward.mode),
                  [&](int item) { forward.mode = Mode(item); })};
    for (int i = 0; i < int(boxes.size()); ++i)
        addTitled(grid, 2 * (i / 3), i % 3, boxes[size_t(i)]);
}

void ProblemForm::addSizes(QGridLayout& grid)
{
    constexpr int TitleRow = 2;
    int column = 0;
    for (const auto& [name, member] : ProblemCounts)
        addTitled(grid, 0, ++column, numberBox(qt(name), m_edit.forward.*member, 1));
    column = 0;
    for (const AxisColumn& field : AxisColumns)
        grid.addWidget(plainLabel("muted", field.name), TitleRow, ++column);
    for (size_t a = 0; a < SpatialAxes; ++a) {
        std::vector<QWidget*>& row = m_axisRows[a];
        row.push_back(plainLabel("muted", AxisTitles[a]));
        for (const auto& [name, member, least] : AxisColumns) {
            row.push_back(numberBox(QString("%1 %2").arg(AxisTitles[a], name),
                                    m_edit.forward.axes[a].*member, least));
        }
        for (size_t i = 0; i < row.size(); ++i)
            grid.addWidget(row[i], TitleRow + 1 + int(a), int(i));
    }
}

QWidget* ProblemForm::choiceBox(const char* name, const QStringList& items, int chosen,
                                const std::function<void(int)>& choose)
{
    auto* const box = new QComboBox;
    box->setObjectName(QString("edit ") + name);
    box->setAccessibleName(name);
    for (const QString& item : items)
        box->addItem(item + " ▾");
    box->setCurrentIndex(chosen);
    connect(box, &QComboBox::currentIndexChanged, this, [this, choose](int item) {
        choose(item);
        changed();
    });
    return box;
}

QWidget* ProblemForm::numberBox(const QString& name, Index& value, int least)
{
    auto* const box = new QSpinBox;
    box->setObjectName("edit " + name);
    box->setAccessibleName(name);
    box->setRange(least, INT_MAX);
    box->setValue(int(std::clamp<Index>(value, least, INT_MAX)));
    box->setFixedWidth(76);
    connect(box, &QSpinBox::valueChanged, this, [this, &value](int typed) {
        value = typed;
        changed();
    });
    return box;
}

void ProblemForm::changed()
{
    for (size_t a = 0; a < SpatialAxes; ++a) {
        for (QWidget* widget : m_axisRows[a])
            widget->setVisible(a + m_edit.forward.rank >= SpatialAxes);
    }
    m_bias->setEnabled(m_edit.gradient == Gradient::None);
    Q_EMIT edited();
}

} // namespace convscope
