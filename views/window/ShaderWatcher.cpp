#include "views/window/ShaderWatcher.h"

#include "debugger/UserShader.h"
#include "views/drawing/Theme.h"

#include <QFileInfo>

namespace convscope {

ShaderWatcher::ShaderWatcher(Controller& controller)
    : QObject(&controller)
    , m_controller(controller)
{
    m_timer.setInterval(120);
    connect(&m_timer, &QTimer::timeout, this, &ShaderWatcher::look);
    connect(&controller, &Controller::loadingChanged, this, [this](bool loading) {
        m_rerunning = false;
        if (loading)
            m_loadBegan = QDateTime::currentDateTimeUtc();
    });
    connect(&controller, &Controller::opened, this, [this](const FramePointer& frame) {
        m_openPath = m_controller.path();
        m_openFiles = watched(frame->run->pathFiles);
        m_failedFiles.clear();
        m_outdated = false;
        m_timer.start();
        Q_EMIT staleChanged(false);
    });
    connect(&controller, &Controller::shaderFailed, this,
            [this](const PathRequest& path, const std::vector<std::string>& files) {
                if (path.shader == m_openPath.shader)
                    return m_openFiles.merge(watched(files));
                m_failedPath = path;
                m_failedFiles = watched(files);
                m_timer.start();
            });
    connect(&controller, &Controller::failed, this, [this] { Q_EMIT staleChanged(m_outdated); });
}

ShaderWatcher::Stamp ShaderWatcher::stampOf(const std::string& file)
{
    const QFileInfo info(qt(file));
    return info.exists() ? Stamp{info.metadataChangeTime(), info.size()} : Stamp();
}

ShaderWatcher::Files ShaderWatcher::watched(const std::vector<std::string>& names) const
{
    Files files;
    for (const std::string& name : names) {
        // What was saved while the load was under way may not be what it read.
        const Stamp stamp = stampOf(name);
        const bool missed =
            stamp.changed > m_loadBegan && stamp.changed <= QDateTime::currentDateTimeUtc();
        files[name] = {missed ? Stamp() : stamp, stamp};
    }
    return files;
}

std::set<std::string> ShaderWatcher::takeSaved(Files& files)
{
    bool resting = true;
    std::set<std::string> saved;
    for (auto& [name, file] : files) {
        const Stamp stamp = stampOf(name);
        resting = std::exchange(file.seen, stamp) == stamp && resting;
        if (stamp != file.ran)
            saved.insert(name);
    }
    if (!resting)
        return {};
    for (auto& [name, file] : files)
        file.ran = file.seen;
    return saved;
}

void ShaderWatcher::look()
{
    if (m_openFiles.empty() && m_failedFiles.empty())
        return m_timer.stop();
    // A rerun must not take the place of something that the user has asked for.
    if (m_controller.isLoading() && !m_rerunning)
        return;
    const std::set<std::string> saved = takeSaved(m_openFiles);
    const bool mended = !takeSaved(m_failedFiles).empty();
    if (saved.empty() && !mended)
        return;
    m_outdated = m_outdated || !saved.empty();
    if (!m_controller.frame())
        m_controller.retry();
    else if (mended)
        m_controller.runNewShader(m_failedPath);
    else if (saved.contains(launchFileOf(m_openPath.shader))) // it says which problems suit
        m_controller.runNewShader(m_openPath);
    else
        m_controller.runPath(m_openPath);
    m_rerunning = true;
}

} // namespace convscope
