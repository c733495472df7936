#include "views/docks/Docks.h"

#include "tensor/InputError.h"
#include "views/commands/Command.h"
#include "views/docks/Dock.h"
#include "views/docks/Ring.h"

#include <QActionGroup>
#include <QApplication>
#include <QLayout>
#include <QMenu>
#include <QSettings>
#include <QTabBar>

namespace convscope {

Docks::Docks()
    : m_layout(&dockLayouts().front())
    , m_layoutChoice(new QActionGroup(this))
    , m_panelMenu(new QMenu(this))
    , m_ring(new Ring(this))
{
    setWindowFlags(Qt::Widget);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setDocumentMode(true);
    // Under a long message the panels are squeezed, and the window does not outgrow its screen.
    setMinimumHeight(160);
    addCommands();
}

void Docks::addCommands()
{
    const auto addCommand = [this](const QString& name, const QString& text,
                                   const QList<QKeySequence>& keys,
                                   const std::function<void()>& act) {
        auto* const command = new Command(this, Menu::View, name, text, keys);
        connect(command, &QAction::triggered, this, act);
        return command;
    };
    int number = 0;
    for (const DockLayout& layout : dockLayouts()) {
        Command* const choice =
            addCommand(layout.name, layout.title, {Qt::CTRL | Qt::Key(Qt::Key_1 + number++)},
                       [this, &layout] { arrange(layout.name); });
        choice->setCheckable(true);
        choice->setChecked(&layout == m_layout);
        m_layoutChoice->addAction(choice);
    }
    addCommand("resetLayout", tr("Reset this layout"), {}, [this] {
        restoreMaximised();
        m_states.remove(m_layout->name);
        showLayout();
    });
    addCommand("panels", tr("Show a panel"), {}, [] {})->setMenu(m_panelMenu);
    addCommand("nextPanel", tr("Next panel"), {Qt::Key_F6}, [this] { focusNextDock(1); });
    addCommand("previousPanel", tr("Previous panel"), {Qt::SHIFT | Qt::Key_F6},
               [this] { focusNextDock(-1); });
    addCommand("maximisePanel", tr("Maximise or restore this panel"), {Qt::Key_F12},
               [this] { toggleMaximised(m_maximised ? m_maximised : currentDock()); });
    addCommand("floatPanel", tr("Float or dock this panel"), {Qt::SHIFT | Qt::Key_F12}, [this] {
        Dock* const dock = currentDock();
        restoreMaximised();
        if (dock)
            dock->setFloating(!dock->isFloating());
    });
    addCommand("closePanel", tr("Close this panel"), {Qt::CTRL | Qt::Key_W}, [this] {
        Dock* const dock = currentDock();
        restoreMaximised();
        if (dock)
            dock->close();
    });
}

void Docks::add(const QString& name, QWidget* panel)
{
    auto* const dock = new Dock(name, panel, this);
    addDockWidget(Qt::RightDockWidgetArea, dock);
    dock->hide();
    m_panels[name] = dock;
    connect(dock, &Dock::maximiseRequested, this, [this, dock] { toggleMaximised(dock); });
    QAction* const item = m_panelMenu->addAction(dock->windowTitle(), this, [this, name, dock] {
        reveal(name);
        dock->takeFocus();
    });
    item->setObjectName("show " + name);
}

void Docks::addFixture(const QString& name, QWidget* fixture)
{
    m_panels[name] = fixture;
}

Dock* Docks::dockNamed(const QString& name) const
{
    return qobject_cast<Dock*>(m_panels.value(name));
}

bool Docks::isInFront(const QString& name) const
{
    const Dock* const dock = dockNamed(name);
    return dock && dock->isInFront();
}

QList<Dock*> Docks::docksInFront() const
{
    QList<Dock*> docks = findChildren<Dock*>();
    docks.removeIf([](const Dock* dock) { return !dock->isInFront(); });
    std::ranges::sort(docks, {}, [](const Dock* dock) { return std::pair(dock->y(), dock->x()); });
    return docks;
}

/// The one with the keyboard, or else the one under the pointer.
Dock* Docks::currentDock() const
{
    Dock* pointedAt = nullptr;
    for (Dock* dock : docksInFront()) {
        if (dock->isAncestorOf(QApplication::focusWidget()))
            return dock;
        if (dock->underMouse())
            pointedAt = dock;
    }
    return pointedAt;
}

void Docks::focusNextDock(int direction)
{
    const QList<Dock*> docks = docksInFront();
    const auto holder = std::ranges::find_if(
        docks, [](const Dock* dock) { return dock->isAncestorOf(QApplication::focusWidget()); });
    // Between the last and the first, the keys go back to the window, and step again.
    const qsizetype next =
        (holder - docks.begin() + direction + docks.size() + 1) % (docks.size() + 1);
    if (next == docks.size())
        return parentWidget()->setFocus();
    docks[next]->activateWindow();
    docks[next]->takeFocus();
}

void Docks::arrange(const QString& layout)
{
    const auto found = std::ranges::find(dockLayouts(), layout, &DockLayout::name);
    if (found == dockLayouts().end())
        refuse("there is no layout named {}", layout.toStdString());
    keepState();
    m_layout = &*found;
    m_layoutChoice->actions().at(found - dockLayouts().begin())->setChecked(true);
    showLayout();
}

void Docks::keepState()
{
    restoreMaximised();
    if (m_isSized)
        m_states[m_layout->name] = saveState();
}

void Docks::showLayout()
{
    m_isSized = isVisible();
    if (m_states.contains(m_layout->name) && restoreState(m_states[m_layout->name]))
        return;
    placeDocks(*this, *m_layout);
    if (m_isSized)
        sizeDocks(*this, *m_layout);
}

void Docks::showEvent(QShowEvent* /*event*/)
{
    if (!std::exchange(m_isSized, true) && !m_states.contains(m_layout->name))
        sizeDocks(*this, *m_layout);
}

void Docks::childEvent(QChildEvent* event)
{
    // Qt makes tab bars as it needs them, and a child is not yet whole when it is added.
    if (event->added()) {
        QMetaObject::invokeMethod(
            this,
            [this] {
                for (QTabBar* tabs : findChildren<QTabBar*>(Qt::FindDirectChildrenOnly))
                    tabs->setAccessibleName(tr("Panels"));
            },
            Qt::QueuedConnection);
    }
}

void Docks::reveal(const QString& name)
{
    if (!m_panels.contains(name))
        refuse("there is no panel named {}; there are {}", name.toStdString(),
               names().join(", ").toStdString());
    Dock* const dock = dockNamed(name);
    if (!dock || dock == m_maximised)
        return;
    restoreMaximised();
    dock->show();
    layout()->activate();
    dock->raise();
    layout()->activate();
}

void Docks::bringForward(const QString& name)
{
    if (Dock* const dock = dockNamed(name); !dock->isHidden() && !dock->isFloating())
        dock->raise();
}

void Docks::spotlight(const QString& name)
{
    if (!name.isEmpty())
        reveal(name);
    m_spotlit = name;
    m_ring->surround(m_panels.value(name));
}

void Docks::toggleMaximised(Dock* dock)
{
    if (!dock || dock == m_maximised)
        return restoreMaximised();
    keepState();
    m_maximised = dock;
    dock->setFloating(false);
    dock->showAsMaximised(true);
    for (Dock* other : findChildren<Dock*>())
        other->setVisible(other == dock);
}

void Docks::restoreMaximised()
{
    if (Dock* const dock = std::exchange(m_maximised, nullptr)) {
        dock->showAsMaximised(false);
        restoreState(m_states[m_layout->name]);
    }
}

QMenu* Docks::createPopupMenu()
{
    auto* const menu = new QMenu(this);
    for (Command* command : findChildren<Command*>(Qt::FindDirectChildrenOnly))
        menu->addAction(command);
    return menu;
}

void Docks::readSettings()
{
    const QSettings settings;
    for (const DockLayout& layout : dockLayouts()) {
        if (const QVariant state = settings.value("docks/" + layout.name); state.isValid())
            m_states[layout.name] = state.toByteArray();
    }
    showLayout();
}

void Docks::writeSettings()
{
    QSettings settings;
    keepState();
    for (const QString& layout : m_states.keys())
        settings.setValue("docks/" + layout, m_states[layout]);
}

} // namespace convscope
