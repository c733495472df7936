#pragma once

#include <QFrame>

class QHBoxLayout;
class QButtonGroup;
class QPushButton;
class QStackedWidget;

namespace convscope {

/// Views that share one place, with a row of tabs beneath them.
class PanelTabs final : public QFrame {
public:
    PanelTabs();

    /// Returns its tab. The first view shows until another tab is clicked.
    QPushButton* add(QWidget* view, const QString& name, const QString& text);

private:
    QStackedWidget* m_stack;
    QHBoxLayout* m_tabs;
    QButtonGroup* m_group;
};

} // namespace convscope
