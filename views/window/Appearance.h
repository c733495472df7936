#pragma once

#include <QObject>

class QDBusMessage;

namespace convscope {

/// Light or dark: as the user chose, or else as the desktop's settings portal says from moment to
/// moment. Where no portal answers, it is dark.
class Appearance final : public QObject {
    Q_OBJECT

public:
    explicit Appearance(QObject* parent);

    /// By the choice that is stored, and what the desktop last said.
    static bool wantsDark();
    /// "system", "light" or "dark", until the window closes.
    void choose(const QString& choice);

private Q_SLOTS:
    void hearSetting(const QDBusMessage& signal);
    void hearScheme(const QDBusMessage& message);

private:
    QString m_choice;
};

} // namespace convscope
