#pragma once

#include "views/lessons/AnswerBox.h"

class QProgressBar;
class QScrollArea;

namespace convscope {

/// The page that the guide is at, with its progress and the ways back and on.
class LessonPage final : public QWidget {
    Q_OBJECT

public:
    explicit LessonPage(LessonGuide& guide);

    void refresh();
    AnswerBox& answerBox() { return *m_answer; }
    /// To the answer or, if none is wanted, to Next.
    void takeFocus();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void scrollTo(bool end);

    LessonGuide& m_guide;
    QAction* m_goBack;
    QAction* m_goOn;
    QProgressBar* m_progress;
    QScrollArea* m_scroll;
    QLabel* m_title;
    QLabel* m_text;
    QLabel* m_notice;
    QPushButton* m_ownProblem;
    AnswerBox* m_answer;
    QLabel* m_reveal;
    QLabel* m_place;
    QPushButton* m_next;
    bool m_staysAtEnd = false;
};

} // namespace convscope
