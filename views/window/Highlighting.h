#pragma once

#include "views/window/Controller.h"

namespace convscope {

/// Carries what one view points at to all of them. It is worked out off the UI thread, one request
/// at a time and the newest next, and has nothing to do with the session or its searches.
class Highlighting final : public QObject {
    Q_OBJECT

public:
    /// It belongs to the controller, and ends with it.
    explicit Highlighting(Controller& controller);

    void join(View& view);

Q_SIGNALS:
    void changed(const convscope::HighlightPointer& highlight);

private:
    void point(const Pointee& pointee);
    void start();

    Controller& m_controller;
    std::shared_ptr<Highlighter> m_highlighter = std::make_shared<Highlighter>();

    Pointee m_pointee;
    /// The view that asked for it, which alone can take it back.
    const View* m_asker = nullptr;
    Task m_task;
    bool m_isBehind = false;
};

} // namespace convscope
