#pragma once

#include "views/window/Controller.h"

#include <QTimer>
#include <QWidget>

namespace convscope {

/// A thin line while something loads. If a search for a cause or for a stop takes long, also what
/// it is doing and a way to cancel it.
class ProgressBar final : public QWidget {
    Q_OBJECT

public:
    explicit ProgressBar(Controller& controller);

private:
    QTimer m_patience;
};

} // namespace convscope
