#pragma once

#include "views/docks/Docks.h"
#include "views/window/Controller.h"

class QHBoxLayout;

namespace convscope {

class Banner;
class Highlighting;
class Opener;
class TimelineView;

/// Makes every view, and joins it to the controller and to the others.
class Panels final : public QObject {
    Q_OBJECT

public:
    /// `corner` is the room to the right of the menus.
    Panels(Controller& controller, Opener& opener, Docks& docks, QHBoxLayout& corner);

    /// These two are for the window to place.
    Banner* banner() const { return m_banner; }
    TimelineView* timeline() const { return m_timeline; }

private:
    template <class Panel>
    Panel* join(Panel* panel);
    template <class Panel>
    Panel* add(const QString& name, Panel* panel);
    void setNavigator(View* navigator);
    void nameTabs(View* memory, View* findings, View* lanes, View* stops);

    Controller& m_controller;

    Docks& m_docks;
    QHBoxLayout& m_corner;
    Highlighting* m_highlighting;
    Banner* m_banner;
    TimelineView* m_timeline;
};

} // namespace convscope
