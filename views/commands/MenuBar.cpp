#include "views/commands/MenuBar.h"

#include <QAbstractButton>
#include <QApplication>
#include <QKeyEvent>
#include <QTabBar>

namespace convscope {
namespace {

/// In the order of Menu.
constexpr std::array MenuTitles{"&File", "&Problem", "&Go", "&Debug", "&View", "&Learn", "&Help"};

void appendItems(const QWidget& menu, const QStringList& menus, std::vector<MenuItem>& items)
{
    for (QAction* action : menu.actions()) {
        if (const QMenu* const submenu = action->menu())
            appendItems(*submenu, menus + QStringList{action->iconText()}, items);
        else if (!action->isSeparator() && action->isVisible())
            items.push_back({menus, action});
    }
}

} // namespace

MenuBar::MenuBar()
{
    setAccessibleName(tr("Menus"));
    for (const char* title : MenuTitles)
        addMenu(title);
    qApp->installEventFilter(this);
}

void MenuBar::gather(QWidget& window)
{
    for (Command* command : window.findChildren<Command*>()) {
        QMenu* const menu = actions().at(int(command->home()))->menu();
        if (!menu->isEmpty() && menu->actions().constLast()->parent() != command->parent())
            menu->addSeparator();
        menu->addAction(command);
        window.addAction(command);
    }
}

bool MenuBar::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride) {
        const int key = static_cast<QKeyEvent*>(event)->keyCombination().toCombined();
        const bool isArrow = key == Qt::Key_Left || key == Qt::Key_Right;
        if ((key == Qt::Key_Space && qobject_cast<QAbstractButton*>(watched))
            || (isArrow && qobject_cast<QTabBar*>(watched))) {
            event->accept();
            return true;
        }
    }
    return QMenuBar::eventFilter(watched, event);
}

QString MenuItem::name() const
{
    return action->text().replace("&&", "&").replace('\t', " – ");
}

std::vector<MenuItem> itemsOf(const QMenuBar& bar)
{
    std::vector<MenuItem> items;
    appendItems(bar, {}, items);
    return items;
}

} // namespace convscope
