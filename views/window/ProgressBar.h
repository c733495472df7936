#pragma once

#include "views/window/Controller.h"

#include <QFrame>
#include <QTimer>

namespace convscope {

/// What a load or a search is doing, with Cancel. It shows once the work has taken long.
class ProgressBar final : public QFrame {
    Q_OBJECT

public:
    explicit ProgressBar(Controller& controller);

private:
    QTimer m_patience;
};

} // namespace convscope
