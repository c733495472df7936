#pragma once

#include "views/docks/Layouts.h"

#include <QMainWindow>
#include <QMap>

class QActionGroup;

namespace convscope {

class Dock;
class Ring;

/// The area in which the panels are moved, tabbed, maximised and arranged.
class Docks final : public QMainWindow {
    Q_OBJECT

public:
    Docks();

    /// The panel's accessible name is its title.
    void add(const QString& name, QWidget* panel);
    /// Something outside the docks, such as the timeline, that can have the spotlight.
    void addFixture(const QString& name, QWidget* fixture);
    /// Of the docks and the fixtures.
    QStringList names() const { return m_panels.keys(); }

    /// As the user last left that layout. It refuses an unknown name.
    void arrange(const QString& layout);
    const QString& layoutName() const { return m_layout->name; }
    /// Opens a dock, and brings its tab to the front. It refuses an unknown name.
    void reveal(const QString& name);
    /// Brings a tab to the front, if that changes nothing else.
    void bringForward(const QString& name);
    /// Reveals a dock and draws a ring round it. An empty name takes the ring away.
    void spotlight(const QString& name);
    const QString& spotlit() const { return m_spotlit; }
    bool isInFront(const QString& name) const;

    /// Shows the first layout, as it was last left. Call it when every dock has been added.
    void readSettings();
    void writeSettings();

    QMenu* createPopupMenu() override;

protected:
    void showEvent(QShowEvent* event) override;
    void childEvent(QChildEvent* event) override;

private:
    void addCommands();
    Dock* dockNamed(const QString& name) const;
    QList<Dock*> docksInFront() const;
    Dock* currentDock() const;
    void keepState();
    void showLayout();

    void toggleMaximised(Dock* dock);
    void restoreMaximised();
    void focusNextDock(int direction);

    QMap<QString, QWidget*> m_panels;
    const DockLayout* m_layout;
    /// By layout, as the user left it.
    QMap<QString, QByteArray> m_states;
    /// False until the docks have had a window's size to be laid out in.
    bool m_isSized = false;
    Dock* m_maximised = nullptr;
    QActionGroup* m_layoutChoice;
    QMenu* m_panelMenu;
    Ring* m_ring;
    QString m_spotlit;
};

} // namespace convscope
