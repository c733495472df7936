#pragma once

#include "views/window/Controller.h"

#include <QWidget>

namespace convscope {

class Toolbar;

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
    template <class Panel>
    Panel* addView();
    /// These two share a place.
    QWidget* addTermsAndFindings();

    Controller m_controller;
    Toolbar* m_toolbar;
};

} // namespace convscope
