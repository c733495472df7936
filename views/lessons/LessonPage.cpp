#include "views/lessons/LessonPage.h"

#include "views/commands/Command.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>

namespace convscope {

LessonPage::LessonPage(LessonGuide& guide)
    : m_guide(guide)
    , m_progress(new QProgressBar)
    , m_scroll(new QScrollArea)
    , m_title(lessonText("lessonTitle", "headline"))
    , m_text(lessonText("lessonText", "text"))
    , m_notice(lessonText("lessonNotice", "notice"))
    , m_ownProblem(dialogButton("lessonOwnProblem", tr("Back to the lesson's problem")))
    , m_answer(new AnswerBox(guide))
    , m_reveal(lessonText("lessonReveal", "text"))
    , m_place(plainLabel("muted"))
{
    auto* const back = new Command(this, Menu::Learn, "lessonBack", tr("Previous page"),
                                   {Qt::CTRL | Qt::Key_Left});
    auto* const next =
        new Command(this, Menu::Learn, "lessonNext", tr("Next page"), {Qt::CTRL | Qt::Key_Right});
    m_goBack = back;
    m_goOn = next;
    m_next = commandButton(next, tr("Next"));
    m_next->setProperty("role", "main");
    m_place->setObjectName("lessonPlace");
    m_progress->setAccessibleName(tr("Progress through the lesson"));
    m_progress->setTextVisible(false);
    m_progress->setFixedHeight(3);
    for (QLabel* label : {m_text, m_reveal})
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* const sheet = new QWidget;
    sheet->setStyleSheet(R"(QLabel[role="text"], QLabel[role="title"] { font-size: 14px; })");
    auto* const prose = new QVBoxLayout(sheet);
    prose->setContentsMargins(0, 4, 4, 4);
    prose->setSpacing(10);
    prose->addWidget(m_title);
    prose->addWidget(m_notice);
    prose->addWidget(m_ownProblem, 0, Qt::AlignLeft);
    prose->addWidget(m_text);
    prose->addWidget(m_answer);
    prose->addWidget(m_reveal);
    prose->addStretch();
    m_scroll->setAccessibleName(tr("The lesson's page"));
    m_scroll->setWidget(sheet);
    m_scroll->setWidgetResizable(true);
    m_scroll->setFrameShape(QFrame::NoFrame);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroll->viewport()->setAutoFillBackground(false);
    sheet->setAutoFillBackground(false);

    auto* const footer = new QHBoxLayout;
    footer->addWidget(commandButton(back, tr("Back")));
    footer->addWidget(m_place, 1, Qt::AlignCenter);
    footer->addWidget(m_next);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(m_progress);
    column->addWidget(m_scroll, 1);
    column->addLayout(footer);

    connect(back, &QAction::triggered, &guide, [&guide] { guide.turnPage(-1); });
    connect(next, &QAction::triggered, &guide, [&guide] { guide.turnPage(1); });
    connect(m_ownProblem, &QPushButton::clicked, &guide, &LessonGuide::returnToOwnProblem);
    connect(m_answer, &AnswerBox::answeredWrongly, this, [this] { scrollTo(true); });
    connect(m_scroll->verticalScrollBar(), &QScrollBar::rangeChanged, this,
            [this] { scrollTo(m_staysAtEnd); });
}

void LessonPage::refresh()
{
    const lessons::Lesson* const lesson = m_guide.lesson();
    const lessons::PosedPage* const posed = m_guide.posed();
    m_goBack->setEnabled(lesson && m_guide.page() > 0);
    m_goOn->setEnabled(posed && !m_guide.awaitsAnswer());
    if (!lesson)
        return;

    const int number = int(m_guide.page()) + 1;
    const int count = int(lesson->pages.size());
    const bool inTrouble = posed && !posed->trouble.empty();
    const bool revealed = posed && posed->question && !m_guide.awaitsAnswer();
    const bool onDetour = posed && posed->followsDetour;
    m_progress->setMaximum(count);
    m_progress->setValue(number);
    m_place->setText(tr("Page %1 of %2").arg(number).arg(count));
    m_next->setText(number == count ? tr("Finish") : inTrouble ? tr("Skip") : tr("Next"));
    m_title->setText(qt(lesson->pages[m_guide.page()].title));
    m_text->setText(posed ? qt(posed->opening.text) : tr("Running…"));
    m_reveal->setText(revealed ? qt(posed->reveal.text) : QString());
    m_notice->setText(
        !inTrouble ? (onDetour ? tr("This page is now about what you have opened.") : QString())
                   : (onDetour ? tr("This page makes no sense for what you have opened: %1.")
                               : tr("This page cannot be played: %1."))
                         .arg(qt(posed->trouble)));
    for (QLabel* label : {m_text, m_reveal, m_notice})
        label->setHidden(label->text().isEmpty());
    m_ownProblem->setVisible(onDetour);
    m_answer->refresh();
    scrollTo(revealed);
}

void LessonPage::scrollTo(bool end)
{
    m_staysAtEnd = end;
    m_scroll->verticalScrollBar()->setValue(end ? m_scroll->verticalScrollBar()->maximum() : 0);
}

void LessonPage::takeFocus()
{
    (m_guide.awaitsAnswer() ? m_answer
     : m_goOn->isEnabled()  ? m_next
                            : static_cast<QWidget*>(this))
        ->setFocus();
}

void LessonPage::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        return QWidget::keyPressEvent(event);
    if (auto* const button = qobject_cast<QPushButton*>(focusWidget()))
        button->click();
    else
        m_answer->check();
}

} // namespace convscope
