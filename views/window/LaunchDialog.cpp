#include "views/window/LaunchDialog.h"

#include "debugger/LaunchDraft.h"
#include "debugger/Suiting.h"
#include "debugger/UserShader.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QFile>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace convscope {

LaunchDialog::LaunchDialog(Jobs& jobs, std::string shader, QWidget* parent)
    : QDialog(parent)
    , m_shader(std::move(shader))
    , m_task(jobs, Jobs::Errands)
    , m_entry(new QLineEdit)
    , m_defines(new QLineEdit)
    , m_text(textWell("launchText", tr("Launch file")))
    , m_gaps(textWell("launchGaps", tr("What is left to fill in")))
    , m_save(dialogButton("saveLaunch", tr("Save it beside the shader, and run")))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("A launch file for the shader"));
    resize(780, 600);
    m_entry->setObjectName("entry");
    m_entry->setAccessibleName(tr("Entry point"));
    m_defines->setAccessibleName(tr("Defines"));
    m_entry->setPlaceholderText(tr("entry point"));
    m_defines->setObjectName("launchDefines");
    m_defines->setPlaceholderText(tr("defines that it needs, as NAME=VALUE"));
    m_text->setReadOnly(false);
    m_gaps->setFixedHeight(120);
    m_save->setEnabled(false);
    QPushButton* const again = dialogButton("draftAgain", tr("Draft again"));
    QPushButton* const cancel = dialogButton("cancelLaunch", tr("Cancel"));
    QLabel* const help = plainLabel(
        "muted",
        tr("A launch file says how to call a shader. This draft comes from what the shader "
           "declares. Check it, and replace each \"?\". Expressions may use N C K G, D H W, OD OH "
           "OW, KD KH KW, and S, D or P before D, H or W for a stride, a dilation or a pad. It "
           "will be saved as %1")
            .arg(qt(launchFileOf(m_shader))));
    help->setWordWrap(true);

    auto* const settings = new QHBoxLayout;
    settings->addWidget(m_entry, 1);
    settings->addWidget(m_defines, 3);
    settings->addWidget(again);
    auto* const buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(cancel);
    buttons->addWidget(m_save);
    auto* const column = new QVBoxLayout(this);
    column->addWidget(dialogTitle(tr("%1 has no launch file").arg(qt(fileNameOf(m_shader)))));
    column->addWidget(help);
    column->addLayout(settings);
    column->addWidget(m_text, 1);
    column->addWidget(m_gaps);
    column->addLayout(buttons);
    m_text->setFocus();

    connect(again, &QPushButton::clicked, this, &LaunchDialog::draft);
    connect(m_entry, &QLineEdit::returnPressed, this, &LaunchDialog::draft);
    connect(m_defines, &QLineEdit::returnPressed, this, &LaunchDialog::draft);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_save, &QPushButton::clicked, this, &LaunchDialog::save);
    connect(&m_task, &Task::failed, m_gaps, &QPlainTextEdit::setPlainText);
    connect(m_text, &QPlainTextEdit::textChanged, this, [this] {
        m_save->setEnabled(!m_text->document()->isEmpty()
                           && !m_text->toPlainText().contains(R"("?")"));
    });
    draft();
}

void LaunchDialog::draft()
{
    m_gaps->setPlainText(tr("Reading the shader…"));
    m_task.start([this, shader = m_shader, entry = m_entry->text().trimmed().toStdString(),
                  defines = m_defines->text().toStdString()](const Task::Link&) -> Finish {
        return [this, draft = draftLaunch(shader, definesIn(defines), entry)] {
            // As an edit, so that Undo brings back what the user had typed.
            m_text->selectAll();
            m_text->insertPlainText(qt(draft.text));
            m_text->moveCursor(QTextCursor::Start);
            m_gaps->setPlainText(draft.gaps.empty()
                                     ? tr("There are no gaps, but its values are guesses.")
                                     : tr("To fill in or to check:"));
            for (const std::string& gap : draft.gaps)
                m_gaps->appendPlainText("• " + qt(gap));
            m_gaps->moveCursor(QTextCursor::Start);
        };
    });
}

void LaunchDialog::save()
{
    QFile file(qt(launchFileOf(m_shader)));
    const QByteArray text = m_text->toPlainText().toUtf8();
    const bool made = file.open(QIODevice::WriteOnly | QIODevice::NewOnly);
    if (made && file.write(text) == text.size() && file.flush())
        return accept();
    m_gaps->setPlainText(tr("Cannot write %1: %2").arg(file.fileName(), file.errorString()));
    if (made)
        file.remove();
}

} // namespace convscope
