#pragma once

#include "views/panels/View.h"

#include <QMap>

class QStackedLayout;

namespace convscope {

class Controller;
class Curtain;
class Docks;
class LessonGuide;
class LessonList;
class LessonPage;

/// The list of lessons or the open one's page. It arranges, covers and spotlights the other docks,
/// and so is made after them.
class LessonView final : public View {
    Q_OBJECT

public:
    LessonView(Controller& controller, Docks& docks);

    void start(const QString& nameOrFile);

Q_SIGNALS:
    /// The cause and the findings would give an answer away, or no longer would.
    void concealingChanged(bool concealing);
    /// Playing should stop, so that the selection stays where the page puts it.
    void pageShown();

private:
    void refresh() override;
    void askForFile();
    void takeTheStage();
    void followGuide();
    void cover(const QStringList& names);

    Docks& m_docks;
    LessonGuide* m_guide;
    LessonList* m_list = nullptr;
    LessonPage* m_page;
    QStackedLayout* m_stack;
    QPushButton* m_toList;
    QMap<QString, Curtain*> m_curtains;
};

} // namespace convscope
