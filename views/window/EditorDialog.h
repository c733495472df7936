#pragma once

#include "debugger/CaseEditor.h"
#include "views/window/Controller.h"

#include <QDialog>

class QButtonGroup;
class QLabel;
class QLineEdit;

namespace convscope {

class ProblemForm;
class ValuesModel;

/// Edits the open case's problem and small tensors. It leaves the window usable. Deletes itself.
class EditorDialog final : public QDialog {
    Q_OBJECT

public:
    EditorDialog(Controller& controller, QWidget* parent);

private:
    QLayout* layOutValues();
    QLayout* layOutForms();
    /// Takes the form's problem, or shows why it is refused.
    void showEdit();
    void showOrigins();

    CaseEditor m_editor;
    ProblemForm* m_form;
    ValuesModel* m_values;
    QButtonGroup* m_operands;
    QLabel* m_shape;
    QLabel* m_refusal;
    QLabel* m_origins;
    QLabel* m_valuesHint;
    QPushButton* m_apply;
    std::vector<QLineEdit*> m_forms;
    /// They are disabled while the problem is refused.
    std::vector<QWidget*> m_needProblem;
};

} // namespace convscope
