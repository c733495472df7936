#pragma once

#include "views/commands/MenuBar.h"

#include <QDialog>

class QLineEdit;
class QTreeWidget;

namespace convscope {

/// Finds any item of the menus by a few typed letters, and shows its keys.
class CommandPalette final : public QDialog {
    Q_OBJECT

public:
    CommandPalette(const QMenuBar& menus, QWidget* window);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showMatches();
    void runCurrent();

    QLineEdit* m_query;
    QTreeWidget* m_list;
    std::vector<MenuItem> m_items;
};

} // namespace convscope
