#include "views/window/ShrinkDialog.h"

#include "io/Descriptor.h"
#include "views/drawing/Theme.h"
#include "views/window/TaskBar.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace convscope {

ShrinkDialog::ShrinkDialog(Controller& controller, QWidget* parent)
    : QDialog(parent)
    , m_controller(controller)
    , m_path(controller.path())
    , m_task(controller.jobs(), Jobs::Studies)
    , m_text(textWell("shrunk", tr("The smallest failure")))
    , m_command(new QLineEdit)
    , m_openSmallest(dialogButton("openSmallest", tr("Open the smallest failure")))
    , m_openPassing(dialogButton("openPassing", tr("Open its passing neighbour")))
    , m_copy(dialogButton("copyCommand", tr("Copy the command")))
    , m_save(dialogButton("saveSmallest", tr("Save the case…")))
{
    const std::shared_ptr<const Run> run = controller.frame()->run;
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Shrink"));
    resize(900, 560);
    m_command->setAccessibleName(tr("Command"));
    m_command->setReadOnly(true);
    m_command->setFont(theme::fixedFont());
    m_command->hide();
    m_text->setPlaceholderText(tr("Looking for the smallest problem that fails in the same way…"));
    auto* const buttons = new QHBoxLayout;
    for (QPushButton* button : {m_openSmallest, m_openPassing, m_copy, m_save}) {
        button->setEnabled(false);
        buttons->addWidget(button);
    }
    QPushButton* const close = dialogButton("close", tr("Close"));
    buttons->addStretch();
    buttons->addWidget(close);
    auto* const column = new QVBoxLayout(this);
    column->addWidget(dialogTitle(qt(run->path + " on " + descriptorOf(run->data.problem))));
    column->addWidget(m_text, 1);
    column->addWidget(m_command);
    column->addWidget(new TaskBar(m_task));
    column->addLayout(buttons);

    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_save, &QPushButton::clicked, this, &ShrinkDialog::askWhereToSave);
    connect(m_openSmallest, &QPushButton::clicked, this, [this] {
        m_controller.openMade([shrunk = m_shrunk](PathRequest&) { return shrunk->smallest; },
                              m_path);
    });
    connect(m_openPassing, &QPushButton::clicked, this, [this] {
        m_controller.openMade([shrunk = m_shrunk](PathRequest&) { return shrunk->passing->data; },
                              m_path);
    });
    connect(m_copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(qt(m_shrunk->command)); });
    connect(&m_task, &Task::failed, m_text, &QPlainTextEdit::appendPlainText);

    m_task.start([this, run, path = m_path,
                  &devices = controller.devices()](const Task::Link& link) mutable -> Finish {
        path.progress = link.progress;
        return [this, shrunk = std::make_shared<const Shrunk>(shrink(run->data, path, devices))] {
            m_shrunk = shrunk;
            showResult();
        };
    });
}

void ShrinkDialog::showResult()
{
    m_text->setPlainText(qt(shrunkText(*m_shrunk)).trimmed());
    m_openSmallest->setEnabled(m_shrunk->fails());
    m_openPassing->setEnabled(m_shrunk->passing.has_value());
    m_copy->setEnabled(m_shrunk->fails() && !m_shrunk->command.empty());
    m_command->setText(qt(m_shrunk->command));
    m_command->setCursorPosition(0);
    m_command->setVisible(m_copy->isEnabled());
    m_save->setEnabled(m_shrunk->fails());
}

void ShrinkDialog::askWhereToSave()
{
    auto* const dialog = new QFileDialog(this, tr("Name a new folder for the smallest case"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    dialog->selectFile("smallest");
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& folder) {
        m_task.start([this, folder, before = m_shrunk, path = m_path](const Task::Link&) -> Finish {
            const auto saved = std::make_shared<Shrunk>(*before);
            saveShrunk(folder.toStdString(), *saved, path);
            return [this, saved] {
                m_shrunk = saved;
                showResult();
            };
        });
    });
    dialog->open();
}

} // namespace convscope
