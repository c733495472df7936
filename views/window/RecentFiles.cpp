#include "views/window/RecentFiles.h"

#include <QDir>
#include <QSettings>

namespace convscope {
namespace {

constexpr int MostRecentFiles = 12;

QStringList storedFiles()
{
    return QSettings().value("recent").toStringList();
}

} // namespace

RecentFiles::RecentFiles(QWidget* parent)
    : QMenu(parent)
{
    list();
}

void RecentFiles::add(const QString& file)
{
    const QString absolute = QDir::cleanPath(QFileInfo(file).absoluteFilePath());
    QStringList files = storedFiles();
    files.removeAll(absolute);
    files.prepend(absolute);
    store(files.mid(0, MostRecentFiles));
}

void RecentFiles::store(const QStringList& files)
{
    QSettings().setValue("recent", files);
    list();
}

void RecentFiles::list()
{
    // One of these may be why the list is changing.
    for (QAction* action : actions()) {
        removeAction(action);
        action->deleteLater();
    }
    for (const QString& file : storedFiles()) {
        const QFileInfo info(file);
        const QString text = info.fileName().simplified() + '\t' + info.path().simplified();
        addAction(QString(text).replace('&', "&&"), this, [this, file] { Q_EMIT chosen(file); });
    }
    if (isEmpty())
        return addAction(tr("No file has been opened yet"))->setEnabled(false);
    addSeparator();
    addAction(tr("Forget these files"), this, [this] { store({}); });
}

} // namespace convscope
