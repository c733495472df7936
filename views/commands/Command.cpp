#include "views/commands/Command.h"

#include <QEvent>
#include <QPushButton>

namespace convscope {
namespace {

class KeyedButton final : public QPushButton {
public:
    KeyedButton(const char* name, const QString& text, const QKeySequence& key, Menu menu)
        : QPushButton(text)
        , m_command(new Command(this, menu, name, text, {key}))
    {
        setObjectName(name);
        setToolTip(keysOf(*m_command));
        m_command->setEnabled(false);
        connect(m_command, &QAction::triggered, this, &QPushButton::click);
    }

protected:
    bool event(QEvent* event) override
    {
        const QEvent::Type type = event->type();
        if (type == QEvent::Show || type == QEvent::Hide || type == QEvent::EnabledChange)
            m_command->setEnabled(isVisible() && isEnabled());
        return QPushButton::event(event);
    }

private:
    Command* m_command;
};

} // namespace

Command::Command(QObject* owner, Menu menu, const QString& name, const QString& text,
                 const QList<QKeySequence>& keys)
    : QAction(text, owner)
    , m_home(menu)
{
    setObjectName(name);
    setShortcuts(keys);
}

QString keysOf(const QAction& action)
{
    QStringList names;
    for (const QKeySequence& key : action.shortcuts())
        names.append(key.toString(QKeySequence::NativeText));
    return names.join(", ");
}

QPushButton* commandButton(Command* command, const QString& text)
{
    auto* const button = new QPushButton(text);
    button->setObjectName(command->objectName());
    const auto follow = [button, command] {
        const QString keys = keysOf(*command);
        button->setEnabled(command->isEnabled());
        button->setAccessibleName(command->iconText());
        button->setToolTip(command->iconText() + (keys.isEmpty() ? "" : " (" + keys + ')'));
    };
    follow();
    QObject::connect(command, &QAction::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, command, &QAction::trigger);
    return button;
}

QPushButton* keyedButton(const char* name, const QString& text, const QKeySequence& key, Menu menu)
{
    return new KeyedButton(name, text, key, menu);
}

} // namespace convscope
