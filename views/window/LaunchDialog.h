#pragma once

#include "views/window/Jobs.h"

#include <QDialog>

class QLineEdit;
class QPlainTextEdit;

namespace convscope {

/// A draft of the launch file that a shader lacks, to edit. It is accepted once the user has saved
/// it beside the shader. Deletes itself.
class LaunchDialog final : public QDialog {
    Q_OBJECT

public:
    LaunchDialog(Jobs& jobs, std::string shader, QWidget* parent);

private:
    void draft();
    void save();

    std::string m_shader;
    Task m_task;
    QLineEdit* m_entry;
    QLineEdit* m_defines;
    QPlainTextEdit* m_text;
    QPlainTextEdit* m_gaps;
    QPushButton* m_save;
};

} // namespace convscope
