#pragma once

#include "views/window/Controller.h"

#include <QDateTime>
#include <QTimer>
#include <set>

namespace convscope {

/// Runs the user's shader again when one of its files is saved: the shader that is open, and one
/// that has since failed to open.
///
/// It looks at the files by name a few times a second. Notifications would miss an editor that
/// renames over the file, an include that does not exist yet, and a network drive.
class ShaderWatcher final : public QObject {
    Q_OBJECT

public:
    explicit ShaderWatcher(Controller& controller);

Q_SIGNALS:
    /// The open run is of files that have changed since, and no longer run.
    void staleChanged(bool stale);

private:
    struct Stamp {
        QDateTime changed;
        qint64 size = -1;

        bool operator==(const Stamp&) const = default;
    };
    struct File {
        /// When the shader last ran, and at the last look.
        Stamp ran;
        Stamp seen;
    };
    using Files = std::map<std::string, File>;

    static Stamp stampOf(const std::string& file);
    /// Those that have changed: once, when all have come to rest.
    static std::set<std::string> takeSaved(Files& files);
    Files watched(const std::vector<std::string>& names) const;
    void look();

    Controller& m_controller;
    QTimer m_timer;
    QDateTime m_loadBegan;
    PathRequest m_openPath;
    Files m_openFiles;
    PathRequest m_failedPath;
    Files m_failedFiles;
    bool m_outdated = false;
    bool m_rerunning = false;
};

} // namespace convscope
