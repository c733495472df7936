#pragma once

#include "views/commands/Command.h"

#include <QMenuBar>
#include <QPointer>

namespace convscope {

/// A menu for each `Menu`, filled with the commands of a window.
class MenuBar final : public QMenuBar {
    Q_OBJECT

public:
    MenuBar();

    /// Call it once, when every command beneath `window` has been made.
    void gather(QWidget& window);

protected:
    /// Lets a focused control keep the keys that work it, though commands have them too.
    bool eventFilter(QObject* watched, QEvent* event) override;
};

struct MenuItem {
    /// The menus that lead to it: "File", "Recent".
    QStringList menus;
    /// Null once it has left its menu.
    QPointer<QAction> action;

    /// As the menu shows it.
    QString name() const;
};

/// Everything that can be chosen from a menu bar, in order, submenus included.
std::vector<MenuItem> itemsOf(const QMenuBar& bar);

} // namespace convscope
