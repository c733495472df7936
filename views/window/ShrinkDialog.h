#pragma once

#include "debugger/Shrink.h"
#include "views/window/Controller.h"

#include <QDialog>

class QLineEdit;
class QPlainTextEdit;

namespace convscope {

/// Shrinks the open problem, and offers what it found. It leaves the window usable. Deletes itself.
class ShrinkDialog final : public QDialog {
    Q_OBJECT

public:
    ShrinkDialog(Controller& controller, QWidget* parent);

private:
    void showResult();
    void askWhereToSave();

    Controller& m_controller;
    PathRequest m_path;
    Task m_task;
    QPlainTextEdit* m_text;
    QLineEdit* m_command;
    QPushButton* m_openSmallest;
    QPushButton* m_openPassing;
    QPushButton* m_copy;
    QPushButton* m_save;
    std::shared_ptr<const Shrunk> m_shrunk;
};

} // namespace convscope
