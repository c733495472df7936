#include "views/sharing/DiffDialog.h"

#include "debugger/Suiting.h"
#include "debugger/traces/Again.h"
#include "debugger/traces/Packing.h"
#include "views/drawing/Theme.h"
#include "views/sharing/FileNames.h"
#include "views/sharing/Sharing.h"
#include "views/window/TaskBar.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTableWidget>

namespace convscope {

DiffDialog::DiffDialog(Controller& controller, std::string trace, QWidget* parent)
    : QDialog(parent)
    , m_controller(controller)
    , m_trace(std::move(trace))
    , m_titles(m_trace.empty() ? QStringList{tr("The trace"), tr("Here")}
                               : QStringList{tr("What is open"), qt(fileNameOf(m_trace))})
    , m_task(controller.jobs(), Jobs::Studies)
    , m_headline(dialogTitle(tr("Comparing…")))
    , m_table(new QTableWidget(0, 2))
    , m_text(textWell("diffText"))
    , m_go(dialogButton("goToDiff", tr("Go to that step")))
    , m_other(dialogButton("otherRun", m_trace.empty() ? tr("Save this machine's trace…")
                                                       : tr("Open the other trace there")))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(m_trace.empty() ? tr("Run again here") : tr("Compare with a trace"));
    resize(900, 560);
    m_headline->setObjectName("diffHeadline");
    m_table->setObjectName("diffTable");
    m_table->setAccessibleName(tr("The two runs"));
    m_table->setHorizontalHeaderLabels(m_titles);
    m_table->setShowGrid(false);
    m_table->setWordWrap(false);
    m_table->setTabKeyNavigation(false);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    m_table->verticalHeader()->setDefaultSectionSize(22);
    m_text->setAccessibleName(tr("Outputs and steps"));
    m_text->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    QPushButton* const close = dialogButton("close", tr("Close"));
    auto* const buttons = new QHBoxLayout;
    for (QPushButton* button : {m_go, m_other}) {
        button->setEnabled(false);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    buttons->addWidget(close);
    auto* const column = new QVBoxLayout(this);
    column->addWidget(m_headline);
    column->addWidget(m_table, 5);
    column->addWidget(m_text, 3);
    column->addWidget(new TaskBar(m_task));
    column->addLayout(buttons);

    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(&controller, &Controller::opened, this, &QDialog::reject);
    connect(&m_task, &Task::failed, this, [this](const QString& message) {
        if (m_table->rowCount() == 0)
            m_headline->setText(tr("They cannot be compared"));
        m_text->appendPlainText(message);
    });
    m_task.start([this, file = m_trace, run = controller.frame()->run,
                  request = withoutPath(controller.path()),
                  &devices = controller.devices()](const Task::Link& link) mutable -> Finish {
        request.progress = link.progress;
        link.progress(file.empty() ? "Running it on this machine" : "Opening the trace", 0);
        const auto other =
            std::make_shared<const Run>(file.empty() ? runAgain(*run, run->data, request, devices)
                                                     : openTrace(file, request).run);
        if (!link.progress("Comparing", 0.9))
            refuse("It was cancelled.");
        return
            [this, other, diff = diffRuns({run, other}, link.progress)] { showDiff(diff, other); };
    });
}

void DiffDialog::showDiff(const RunDiff& diff, const std::shared_ptr<const Run>& other)
{
    m_headline->setText(diff.agrees() ? tr("They agree") : tr("They differ"));
    m_table->setRowCount(int(diff.rows.size()));
    for (int row = 0; const RunDiff::Row& line : diff.rows) {
        m_table->setVerticalHeaderItem(row, new QTableWidgetItem(qt(line.label)));
        for (int side = 0; side < 2; ++side) {
            auto* const item = new QTableWidgetItem(qt(line.values[size_t(side)]));
            item->setForeground(QColor(!line.differs() ? theme::colors().muted
                                       : line.isResult ? theme::colors().wrong
                                                       : theme::colors().text));
            m_table->setItem(row, side, item);
        }
        ++row;
    }
    const auto& sides = diff.steps.sides;
    QString text = qt(diff.outputs + '\n' + diff.steps.summary);
    for (size_t side = 0; sides && side < sides->size(); ++side)
        text += "\n\n" + m_titles[int(side)]
                + qt(": " + (*sides)[side].place + '\n' + (*sides)[side].text);
    m_text->setPlainText(text);

    const Index output = diff.output.value_or(0);
    const Move go = sides ? moveToSelection((*sides)[0].selection)
                          : [output](Session& session) { session.selectOutput(output); };
    if (!sides)
        m_go->setText(tr("Go to that output"));
    m_go->setEnabled(sides || diff.output);
    m_other->setEnabled(true);
    connect(m_go, &QPushButton::clicked, this, [this, go] { m_controller.move(go); });
    const std::optional<Selection> there =
        sides ? std::optional((*sides)[1].selection) : std::nullopt;
    connect(m_other, &QPushButton::clicked, this,
            [=, this] { m_trace.empty() ? saveOther(other, there) : openOther(there); });
}

void DiffDialog::openOther(const std::optional<Selection>& selection)
{
    // It comes after the connection that closes this dialog, which lasts until the event loop.
    connect(&m_controller, &Controller::opened, this, [this, selection](const FramePointer& frame) {
        if (selection && frame->run->saved && frame->run->saved->file == m_trace)
            m_controller.move(moveToSelection(*selection));
    });
    m_controller.open({m_trace}, withoutPath(m_controller.path()));
}

void DiffDialog::saveOther(const std::shared_ptr<const Run>& other,
                           const std::optional<Selection>& selection)
{
    askForNewFile(this, tr("Save this machine's trace"), usualTraceName(*other),
                  [=, this](const std::string& file) {
                      m_task.start([=, this](const Task::Link&) -> Finish {
                          saveTrace(file, *other, selection ? *selection : selectionAtFault(other));
                          return [this, file] { Q_EMIT m_controller.saved(qt(file)); };
                      });
                  });
}

} // namespace convscope
