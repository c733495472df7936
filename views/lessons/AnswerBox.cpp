#include "views/lessons/AnswerBox.h"

#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QPushButton>
#include <QRadioButton>
#include <QStyle>

namespace convscope {
namespace {

using lessons::QuestionKind;

constexpr int LongestAnswer = 40;

/// The style's own mark is hard to see on a dark panel.
class ChoiceButton final : public QRadioButton {
    QSize sizeHint() const override { return {20, 20}; }
    bool hitButton(const QPoint& /*point*/) const override { return true; }

    void paintEvent(QPaintEvent* /*event*/) override
    {
        const theme::Colors& colors = theme::colors();
        const QPointF centre = QRectF(rect()).center();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(QColor(hasFocus() ? colors.blue : colors.muted), hasFocus() ? 2 : 1));
        painter.drawEllipse(centre, 7, 7);
        painter.setPen(Qt::NoPen);
        painter.setBrush(isChecked() ? QBrush(QColor(colors.blue)) : Qt::NoBrush);
        painter.drawEllipse(centre, 4, 4);
    }
};

} // namespace

QLabel* lessonText(const char* name, const char* role)
{
    QLabel* const label = plainLabel(role);
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

AnswerBox::AnswerBox(LessonGuide& guide)
    : m_guide(guide)
    , m_question(lessonText("lessonQuestion", "title"))
    , m_field(new QLineEdit)
    , m_selection(lessonText("lessonSelection", "muted"))
    , m_chosen(new QButtonGroup(this))
    , m_check(dialogButton("lessonCheck", tr("Check")))
    , m_showMe(dialogButton("lessonShowMe", tr("Show me")))
    , m_feedback(lessonText("lessonFeedback", "text"))
    , m_column(new QVBoxLayout(this))
{
    m_field->setObjectName("lessonAnswer");
    m_field->setAccessibleName(tr("Your answer"));
    m_field->setMaxLength(LongestAnswer);
    m_field->installEventFilter(this);
    m_check->setProperty("role", "main");

    auto* const buttons = new QHBoxLayout;
    buttons->addWidget(m_check);
    buttons->addWidget(m_showMe);
    buttons->addStretch();
    m_column->setContentsMargins(13, 9, 10, 10);
    m_column->setSpacing(8);
    m_column->addWidget(m_question);
    m_column->addWidget(m_field);
    m_column->addWidget(m_selection);
    m_column->addLayout(buttons);
    m_column->addWidget(m_feedback);

    connect(m_check, &QPushButton::clicked, this, &AnswerBox::check);
    connect(m_showMe, &QPushButton::clicked, &guide, &LessonGuide::giveUp);
}

bool AnswerBox::asksFor(QuestionKind kind) const
{
    return m_guide.awaitsAnswer() && m_guide.posed()->question->asked.kind == kind;
}

void AnswerBox::refresh()
{
    const lessons::PosedPage* const posed = m_guide.posed();
    setVisible(posed && posed->question);
    if (isHidden())
        return;
    const bool isOpen = m_guide.awaitsAnswer();
    m_question->setText(qt(posed->question->asked.text));
    m_field->setVisible(asksFor(QuestionKind::Number) || asksFor(QuestionKind::Line));
    m_selection->setVisible(asksFor(QuestionKind::Selection));
    m_check->setVisible(isOpen);
    m_showMe->setVisible(isOpen);
    if (m_choices) {
        m_choices->hide();
        std::exchange(m_choices, nullptr)->deleteLater();
        for (QAbstractButton* old : m_chosen->buttons())
            m_chosen->removeButton(old);
    }
    if (isOpen)
        return showQuestion(posed->question->asked);

    const bool wasRight = m_guide.outcome() == LessonGuide::Outcome::Right;
    const bool isSelection = posed->question->asked.kind == QuestionKind::Selection;
    const QString answer = qt(posed->question->answerText);
    say(isSelection ? (wasRight ? tr("✓ Right.") : tr("It is selected now."))
                    : (wasRight ? tr("✓ Right: %1") : tr("The answer: %1")).arg(answer),
        "title");
}

void AnswerBox::showQuestion(const lessons::Question& question)
{
    say({}, "text");
    m_field->clear();
    m_field->setPlaceholderText(question.kind == QuestionKind::Line
                                    ? tr("Click in Source, or type the line's number")
                                    : tr("Type a number"));
    setFocusProxy(question.kind == QuestionKind::Selection ? m_check
                                                           : static_cast<QWidget*>(m_field));
    if (question.choices.empty())
        return;

    // A button's own text cannot wrap, so each has a label beside it.
    m_choices = new QWidget;
    auto* const grid = new QGridLayout(m_choices);
    grid->setContentsMargins({});
    grid->setColumnStretch(1, 1);
    for (int i = 0; i < std::ssize(question.choices); ++i) {
        auto* const button = new ChoiceButton;
        QLabel* const label = lessonText("lessonChoiceText", "text");
        label->setText(qt(question.choices[size_t(i)]));
        label->setProperty("choice", i);
        label->installEventFilter(this);
        button->setObjectName(QString("lessonChoice%1").arg(i));
        button->setAccessibleName(label->text());
        button->installEventFilter(this);
        m_chosen->addButton(button, i);
        grid->addWidget(button, i, 0, Qt::AlignTop);
        grid->addWidget(label, i, 1);
    }
    m_column->insertWidget(1, m_choices);
    m_choices->show();
    setTabOrder(m_field, m_chosen->button(0));
    for (int i = 1; i < std::ssize(question.choices); ++i)
        setTabOrder(m_chosen->button(i - 1), m_chosen->button(i));
    setFocusProxy(m_chosen->button(0));
}

void AnswerBox::say(const QString& text, const char* role)
{
    m_feedback->setText(text);
    m_feedback->setHidden(text.isEmpty());
    m_feedback->setProperty("role", role);
    style()->polish(m_feedback);
    update();
}

void AnswerBox::check()
{
    if (!m_guide.awaitsAnswer())
        return;
    const QString hint = qt(m_guide.posed()->question->asked.hint);
    bool isRight = false;
    if (asksFor(QuestionKind::Selection)) {
        isRight = m_guide.answerWithSelection();
    } else if (asksFor(QuestionKind::Choice)) {
        if (m_chosen->checkedId() < 0 && focusWidget() == m_chosen->button(0))
            m_chosen->button(0)->setChecked(true);
        if (m_chosen->checkedId() < 0)
            return say(tr("Choose one first."), "notice");
        isRight = m_guide.answer(m_chosen->checkedId());
    } else {
        const std::optional<double> typed = lessons::typedNumber(m_field->text().toStdString());
        if (!typed)
            return say(tr("Give a number, such as 12 or -0.5."), "notice");
        m_field->selectAll();
        isRight = m_guide.answer(*typed);
    }
    if (isRight)
        return;
    say(tr("✕ Not quite. %1").arg(hint), "notice");
    Q_EMIT answeredWrongly();
}

void AnswerBox::offerLine(int line)
{
    if (asksFor(QuestionKind::Line))
        m_field->setText(QString::number(line));
}

void AnswerBox::showSelection(const Frame& frame)
{
    const Wording& wording = *frame.wording;
    const QString output = qt(wording.element(Role::Output, frame.selection.element));
    m_selection->setText(frame.unit ? tr("Selected: %1, with %2 at %3")
                                          .arg(output, qt(wording.lane(frame.selection.lane)),
                                               qt(wording.line(frame.step.line)))
                                    : tr("Selected: %1").arg(output));
}

bool AnswerBox::eventFilter(QObject* watched, QEvent* event)
{
    if (const QVariant choice = watched->property("choice");
        choice.isValid() && event->type() == QEvent::MouseButtonPress) {
        m_chosen->button(choice.toInt())->setChecked(true);
        m_chosen->button(choice.toInt())->setFocus();
        return true;
    }
    if (event->type() != QEvent::ShortcutOverride)
        return false;
    // The field leaves Ctrl+Left and Ctrl+Right to turn pages, and a choice keeps Space.
    const auto& key = *static_cast<QKeyEvent*>(event);
    if (watched == m_field)
        return key.modifiers() == Qt::ControlModifier
               && (key.key() == Qt::Key_Left || key.key() == Qt::Key_Right);
    event->setAccepted(key.key() == Qt::Key_Space);
    return false;
}

void AnswerBox::paintEvent(QPaintEvent* /*event*/)
{
    const bool isRight = m_guide.lesson() && m_guide.outcome() == LessonGuide::Outcome::Right;
    const QColor accent(isRight ? theme::colors().right : theme::colors().blue);
    QColor tint = accent;
    tint.setAlpha(24);
    QPainter painter(this);
    painter.fillRect(rect(), tint);
    painter.fillRect(0, 0, 3, height(), accent);
}

} // namespace convscope
