#pragma once

#include <QDialog>

class QMenuBar;

namespace convscope {

/// Every key on one page, read from the commands themselves.
class KeySheet final : public QDialog {
    Q_OBJECT

public:
    KeySheet(const QMenuBar& menus, QWidget* window);
};

} // namespace convscope
