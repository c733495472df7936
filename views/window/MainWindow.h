#pragma once

#include "views/window/Controller.h"

#include <QWidget>

namespace convscope {

class Opener;
class SourceView;

/// Lays out the views, and joins them to one controller.
class MainWindow final : public QWidget {
    Q_OBJECT

public:
    explicit MainWindow(Devices& devices);

    /// What the window first shows.
    void start(const CaseRequest& request, const PathRequest& path, const Target& target = {});
    Controller& controller() { return m_controller; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    template <class Panel, class... Arguments>
    Panel* addView(Arguments... arguments);
    QWidget* addMemory();
    /// The views that share a place.
    QWidget* addTabs(SourceView& source);

    Controller m_controller;
    Opener* m_opener;
};

} // namespace convscope
