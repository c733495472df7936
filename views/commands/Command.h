// Something that a user can ask for. The window gathers every command beneath it into the menus,
// the palette and the sheet of keys, so a command's keys work while its owner is hidden.
#pragma once

#include <QAction>

class QPushButton;

namespace convscope {

enum class Menu : std::uint8_t { File, Problem, Go, Debug, View, Learn, Help };

class Command final : public QAction {
    Q_OBJECT

public:
    /// A menu has its commands in the order of their owners, with a line between owners.
    Command(QObject* owner, Menu menu, const QString& name, const QString& text,
            const QList<QKeySequence>& keys = {});

    Menu home() const { return m_home; }

private:
    Menu m_home;
};

/// "F5, R", as this system writes them.
QString keysOf(const QAction& action);

/// A button that triggers a command, has its name, and is enabled when it is.
QPushButton* commandButton(Command* command, const QString& text);
/// A button with a command of its own, which is enabled only while the button shows.
QPushButton* keyedButton(const char* name, const QString& text, const QKeySequence& key,
                         Menu menu = Menu::Debug);

} // namespace convscope
