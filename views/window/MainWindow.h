#pragma once

#include "views/window/Controller.h"

#include <QWidget>

namespace convscope {

class Appearance;
class Docks;
class Opener;

/// Stacks the menus, the toolbar, the banner, the docks and the timeline, around one controller.
class MainWindow final : public QWidget {
    Q_OBJECT

public:
    explicit MainWindow(Devices& devices);
    /// Its widgets go before the controller that they use.
    ~MainWindow() override;

    /// What the window first shows.
    void start(const CaseRequest& request, const PathRequest& path, const Target& target = {});
    Controller& controller() { return m_controller; }
    Docks& docks() { return *m_docks; }
    Appearance& appearance() { return *m_appearance; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    Controller m_controller;
    Opener* m_opener;
    Docks* m_docks;
    Appearance* m_appearance = nullptr;
};

} // namespace convscope
