#include "views/lessons/LessonView.h"

#include "views/commands/Command.h"
#include "views/docks/Docks.h"
#include "views/drawing/Theme.h"
#include "views/lessons/Curtain.h"
#include "views/lessons/LessonList.h"
#include "views/lessons/LessonPage.h"
#include "views/panels/CodePane.h"
#include "views/panels/TimelineView.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QFileDialog>
#include <QPushButton>
#include <QStackedLayout>

namespace convscope {

LessonView::LessonView(Controller& controller, Docks& docks)
    : View(tr("Lessons"))
    , m_docks(docks)
    , m_guide(new LessonGuide(controller, this))
    , m_page(new LessonPage(*m_guide))
    , m_stack(new QStackedLayout)
    , m_toList(addHeaderButton("allLessons"))
{
    auto* const showList =
        new Command(this, Menu::Learn, "lessons", tr("Lessons"), {Qt::CTRL | Qt::Key_J});
    auto* const openFile = new Command(this, Menu::Learn, "openLesson", tr("Open a lesson…"));
    m_list = new LessonList(controller.jobs(), openFile);
    m_stack->addWidget(m_list);
    m_stack->addWidget(m_page);
    body().addLayout(m_stack, 1);
    m_toList->setText(tr("All lessons"));
    m_toList->hide();
    m_page->refresh();

    connect(m_toList, &QPushButton::clicked, showList, &QAction::trigger);
    connect(showList, &QAction::triggered, this, [this] {
        m_guide->leave();
        takeTheStage();
        m_list->reload();
        m_list->setFocus();
    });
    connect(openFile, &QAction::triggered, this, &LessonView::askForFile);
    connect(m_list, &LessonList::chosen, this, &LessonView::start);
    connect(m_guide, &LessonGuide::started, this, &LessonView::takeTheStage);
    connect(m_guide, &LessonGuide::changed, this, &LessonView::followGuide);
    connect(m_guide, &LessonGuide::finished, this, &LessonList::markFinished);
    connect(m_guide, &LessonGuide::detoured, this, [this] {
        if (!isVisible())
            m_guide->leave();
    });

    auto* const code = docks.findChild<QDockWidget*>("sourceDock")->findChild<CodePane*>();
    connect(code, &CodePane::gutterClicked, &m_page->answerBox(), &AnswerBox::offerLine);
    connect(code, &CodePane::cursorPositionChanged, this, [this, code] {
        if (code->hasFocus())
            m_page->answerBox().offerLine(code->cursorLine());
    });
}

void LessonView::start(const QString& nameOrFile)
{
    m_guide->start(nameOrFile);
}

void LessonView::refresh()
{
    m_page->answerBox().showSelection(frame());
}

void LessonView::askForFile()
{
    auto* const dialog = new QFileDialog(window(), tr("Open a lesson"), {},
                                         tr("Lessons (*%1)").arg(qt(lessons::LessonExtension)));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, &LessonView::start);
    dialog->open();
}

void LessonView::takeTheStage()
{
    if (m_docks.layoutName() != "learning")
        m_docks.arrange("learning");
    m_docks.reveal("lesson");
}

void LessonView::followGuide()
{
    const lessons::Lesson* const lesson = m_guide->lesson();
    const bool wasOpen = m_stack->currentWidget() == m_page;
    m_stack->setCurrentWidget(lesson ? m_page : static_cast<QWidget*>(m_list));
    m_toList->setVisible(lesson != nullptr);
    setSubtitle(lesson ? qt(lesson->title) : QString());
    m_page->refresh();

    const lessons::Cue cue = lesson ? m_guide->cue() : lessons::Cue();
    QStringList covered(cue.conceals ? QStringList{"findings"} : QStringList());
    for (const std::string& name : cue.covered)
        covered.append(qt(name));
    cover(covered);
    if (cue.conceals && m_docks.isInFront("findings"))
        m_docks.bringForward("source");
    Q_EMIT concealingChanged(cue.conceals);

    const lessons::PosedPage* const posed = m_guide->posed();
    m_docks.spotlight(posed && posed->trouble.empty() ? qt(cue.spotlight) : QString());
    if (posed)
        Q_EMIT pageShown();
    if (lesson)
        m_page->takeFocus();
    else if (wasOpen && isVisible())
        m_list->setFocus();
}

void LessonView::cover(const QStringList& names)
{
    for (const QString& name : m_curtains.keys()) {
        if (!names.contains(name))
            m_curtains.take(name)->lift();
    }
    for (const QString& name : names) {
        const auto* const dock = m_docks.findChild<QDockWidget*>(name + "Dock");
        QWidget* const panel = dock ? dock->widget() : nullptr;
        if ((panel || name == "timeline") && !m_curtains.contains(name))
            m_curtains[name] =
                new Curtain(panel ? *panel : *m_docks.window()->findChild<TimelineView*>());
    }
}

} // namespace convscope
