#pragma once

#include <QMenu>

namespace convscope {

/// The files and folders that were last opened, in this window or an earlier one.
class RecentFiles final : public QMenu {
    Q_OBJECT

public:
    explicit RecentFiles(QWidget* parent);

    void add(const QString& file);

Q_SIGNALS:
    void chosen(const QString& file);

private:
    void store(const QStringList& files);
    void list();
};

} // namespace convscope
