#include "views/window/EditorDialog.h"

#include "problem/Backward.h"
#include "tensor/InputError.h"
#include "views/drawing/Theme.h"
#include "views/window/ProblemForm.h"
#include "views/window/ValuesModel.h"

#include <QButtonGroup>
#include <QClipboard>
#include <QGridLayout>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTableView>

namespace convscope {
namespace {

constexpr std::array TypedRoles{Role::Input, Role::Weights, Role::Bias};

QLabel* wrappedLabel(const char* styleName, const char* name)
{
    QLabel* const label = plainLabel(styleName);
    label->setObjectName(name);
    label->setWordWrap(true);
    return label;
}

} // namespace

EditorDialog::EditorDialog(Controller& controller, QWidget* parent)
    : QDialog(parent)
    , m_editor(controller.frame()->run->data)
    , m_form(new ProblemForm(m_editor.firstEdit()))
    , m_values(new ValuesModel(m_editor, this))
    , m_operands(new QButtonGroup(this))
    , m_shape(wrappedLabel("headline", "editedShape"))
    , m_refusal(wrappedLabel("notice", "editRefusal"))
    , m_origins(wrappedLabel("muted", "editedOrigins"))
    , m_valuesHint(wrappedLabel("muted", "valuesHint"))
    , m_apply(dialogButton("applyEdit", tr("Run it")))
    , m_needProblem{m_apply}
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Edit the problem"));
    resize(1120, 580);
    QPushButton* const close = dialogButton("closeEditor", tr("Close"));
    auto* const left = new QVBoxLayout;
    for (QWidget* widget : std::initializer_list<QWidget*>{m_form, m_shape, m_refusal, m_origins})
        left->addWidget(widget);
    left->addStretch();
    auto* const halves = new QHBoxLayout;
    halves->setSpacing(12);
    halves->addLayout(left);
    halves->addLayout(layOutValues(), 1);
    auto* const buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(m_apply);
    buttons->addWidget(close);
    auto* const column = new QVBoxLayout(this);
    column->addLayout(halves, 1);
    column->addLayout(layOutForms());
    column->addLayout(buttons);

    connect(m_form, &ProblemForm::edited, this, &EditorDialog::showEdit);
    connect(m_operands, &QButtonGroup::idClicked, this, &EditorDialog::showEdit);
    connect(m_values, &ValuesModel::dataChanged, this, &EditorDialog::showOrigins);
    connect(m_values, &ValuesModel::refused, m_refusal, &QLabel::setText);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_apply, &QPushButton::clicked, this, [this, &controller] {
        controller.openEdited([editor = m_editor] { return editor.build(); });
    });
    showEdit();
}

QLayout* EditorDialog::layOutValues()
{
    auto* const tabs = new QHBoxLayout;
    for (const Role role : TypedRoles) {
        QPushButton* const tab = tabButton({}, role == Role::Input);
        tab->setObjectName("values " + qt(nameIn(TensorRoleNames, role)));
        tab->setAutoDefault(false);
        m_operands->addButton(tab, int(role));
        tabs->addWidget(tab);
    }
    tabs->addStretch();
    auto* const table = new QTableView;
    table->setObjectName("editedValues");
    table->setAccessibleName(tr("Values"));
    theme::makeDense(*table);
    table->setShowGrid(true);
    table->setSelectionBehavior(QAbstractItemView::SelectItems);
    table->setStyleSheet("QLineEdit { padding: 0; border-radius: 0; }");
    table->horizontalHeader()->setDefaultSectionSize(72);
    table->setModel(m_values);
    auto* const column = new QVBoxLayout;
    column->addLayout(tabs);
    column->addWidget(table, 1);
    column->addWidget(m_valuesHint);
    return column;
}

QLayout* EditorDialog::layOutForms()
{
    auto* const grid = new QGridLayout;
    for (const Named<std::string>& form : m_editor.forms()) {
        const int row = int(m_forms.size());
        QLineEdit* const line = m_forms.emplace_back(new QLineEdit);
        line->setObjectName(qt(form.name));
        line->setAccessibleName(qt(form.name));
        line->setReadOnly(true);
        line->setFont(theme::fixedFont());
        QPushButton* const copy = dialogButton("", tr("Copy"));
        copy->setObjectName("copy " + qt(form.name));
        connect(copy, &QPushButton::clicked, line,
                [line] { QGuiApplication::clipboard()->setText(line->text()); });
        grid->addWidget(plainLabel("muted", qt(form.name)), row, 0);
        grid->addWidget(line, row, 1);
        grid->addWidget(m_needProblem.emplace_back(copy), row, 2);
    }
    return grid;
}

void EditorDialog::showEdit()
{
    bool isValid = true;
    try {
        m_editor.apply(m_form->edit());
        const Problem& problem = m_editor.problem();
        const auto shapeOf = [&](Role role) {
            return qt(tensorName(problem, role)) + ' ' + qt(shapeText(usersShape(problem, role)));
        };
        for (const Role role : TypedRoles)
            m_operands->button(int(role))->setText(shapeOf(role));
        m_operands->button(int(Role::Bias))->setVisible(problem.hasBias);
        if (!problem.hasBias && m_operands->checkedId() == int(Role::Bias))
            m_operands->button(int(Role::Input))->setChecked(true);
        m_values->showOperand(Role(m_operands->checkedId()));
        m_valuesHint->setText(m_values->rowCount() > 0
                                  ? tr("Choose a cell and type a number, such as 2, -0.5 or 1/9.")
                                  : tr("Only a tensor of at most %1 values can be typed into.")
                                        .arg(qt(countText(ValuesModel::MostValues))));
        m_shape->setText(tr("Output: %1").arg(shapeOf(Role::Output)));
        const std::vector<Named<std::string>> forms = m_editor.forms();
        for (size_t i = 0; i < forms.size(); ++i) {
            m_forms[i]->setText(qt(forms[i].value));
            m_forms[i]->setCursorPosition(0);
        }
        showOrigins();
    } catch (const std::exception&) {
        isValid = false;
        m_refusal->setText(qt(currentErrorMessage()));
        m_shape->setText(tr("No output"));
        m_values->showOperand({});
        m_origins->clear();
        m_valuesHint->clear();
        for (QLineEdit* line : m_forms)
            line->clear();
    }
    for (QWidget* widget : m_needProblem)
        widget->setEnabled(isValid);
}

void EditorDialog::showOrigins()
{
    QStringList lines;
    for (const Role role : TypedRoles) {
        if (role != Role::Bias || m_editor.problem().hasBias)
            lines.append(qt(m_editor.originText(role)));
    }
    if (m_editor.losesActual())
        lines.append(tr("The case's own output does not go with the edit, so a path will run."));
    m_origins->setText(lines.join('\n'));
    m_refusal->clear();
}

} // namespace convscope
