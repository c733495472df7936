#pragma once

#include "views/lessons/LessonGuide.h"

#include <QFrame>

class QButtonGroup;
class QLabel;
class QLineEdit;
class QPushButton;
class QVBoxLayout;

namespace convscope {

/// A page's question, the means to answer it, and what came of the last try.
class AnswerBox final : public QFrame {
    Q_OBJECT

public:
    explicit AnswerBox(LessonGuide& guide);

    /// Follows the guide, and forgets what has been typed or chosen.
    void refresh();
    void check();
    /// The learner has clicked a line of the source.
    void offerLine(int line);
    void showSelection(const Frame& frame);

Q_SIGNALS:
    void answeredWrongly();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    bool asksFor(lessons::QuestionKind kind) const;
    void showQuestion(const lessons::Question& question);
    void say(const QString& text, const char* role);

    LessonGuide& m_guide;
    QLabel* m_question;
    QLineEdit* m_field;
    QLabel* m_selection;
    QWidget* m_choices = nullptr;
    QButtonGroup* m_chosen;
    QPushButton* m_check;
    QPushButton* m_showMe;
    QLabel* m_feedback;
    QVBoxLayout* m_column;
};

/// A plain label that wraps, and never asks for more width.
QLabel* lessonText(const char* name, const char* role);

} // namespace convscope
