#pragma once

#include "debugger/CaseEditor.h"

#include <QWidget>

class QGridLayout;

namespace convscope {

/// A control for each part of a problem. It does not judge what they add up to.
class ProblemForm final : public QWidget {
    Q_OBJECT

public:
    explicit ProblemForm(ProblemEdit edit);

    const ProblemEdit& edit() const { return m_edit; }

Q_SIGNALS:
    void edited();

private:
    void addChoices(QGridLayout& grid);
    void addSizes(QGridLayout& grid);
    QWidget* choiceBox(const char* name, const QStringList& items, int chosen,
                       const std::function<void(int)>& choose);
    /// `value` is a part of the edit.
    QWidget* numberBox(const QString& name, Index& value, int least);
    /// Shows the controls that apply, and reports the edit.
    void changed();

    ProblemEdit m_edit;
    QWidget* m_bias = nullptr;
    std::array<std::vector<QWidget*>, SpatialAxes> m_axisRows;
};

} // namespace convscope
