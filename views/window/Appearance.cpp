#include "views/window/Appearance.h"

#include "views/commands/Command.h"
#include "views/drawing/Theme.h"

#include <QActionGroup>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVariant>
#include <QSettings>

namespace convscope {
namespace {

constexpr auto PortalService = "org.freedesktop.portal.Desktop";
constexpr auto PortalPath = "/org/freedesktop/portal/desktop";
constexpr auto PortalSettings = "org.freedesktop.portal.Settings";
constexpr auto SchemeGroup = "org.freedesktop.appearance";
constexpr auto SchemeKey = "color-scheme";
constexpr unsigned PrefersDark = 1;

QString storedTheme()
{
    return QSettings().value("theme", "system").toString();
}

bool isDarkUnder(const QString& choice)
{
    return choice == "system" ? QSettings().value("systemIsDark", true).toBool()
                              : choice != "light";
}

} // namespace

Appearance::Appearance(QObject* parent)
    : QObject(parent)
{
    auto* const group = new QActionGroup(this);
    for (const auto& [name, text] :
         {std::pair{"system", tr("The system's theme")}, std::pair{"light", tr("Light theme")},
          std::pair{"dark", tr("Dark theme")}}) {
        QAction* const command = group->addAction(new Command(this, Menu::View, name, text));
        command->setCheckable(true);
        connect(command, &QAction::triggered, this, [this, command] {
            QSettings().setValue("theme", command->objectName());
            choose(command->objectName());
        });
    }
    choose(storedTheme());

    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect({}, PortalPath, PortalSettings, "SettingChanged", this,
                SLOT(hearSetting(QDBusMessage)));
    QDBusMessage question =
        QDBusMessage::createMethodCall(PortalService, PortalPath, PortalSettings, "Read");
    bus.callWithCallback(question << SchemeGroup << SchemeKey, this,
                         SLOT(hearScheme(QDBusMessage)));
}

bool Appearance::wantsDark()
{
    return isDarkUnder(storedTheme());
}

void Appearance::choose(const QString& choice)
{
    m_choice = choice;
    if (auto* const command = findChild<Command*>(choice))
        command->setChecked(true);
    if (theme::isDark() != isDarkUnder(choice))
        theme::setDark(isDarkUnder(choice));
}

void Appearance::hearSetting(const QDBusMessage& signal)
{
    if (signal.arguments().value(0) == SchemeGroup && signal.arguments().value(1) == SchemeKey)
        hearScheme(signal);
}

void Appearance::hearScheme(const QDBusMessage& message)
{
    // The value comes last. Read wraps it twice, and SettingChanged once.
    QVariant value = message.arguments().value(message.arguments().size() - 1);
    while (value.metaType() == QMetaType::fromType<QDBusVariant>())
        value = value.value<QDBusVariant>().variant();
    QSettings().setValue("systemIsDark", value.toUInt() == PrefersDark);
    choose(m_choice);
}

} // namespace convscope
