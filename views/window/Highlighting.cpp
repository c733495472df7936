#include "views/window/Highlighting.h"

namespace convscope {

Highlighting::Highlighting(Controller& controller)
    : QObject(&controller)
    , m_controller(controller)
    , m_task(controller.jobs(), Jobs::Highlights)
{
    connect(&controller, &Controller::opened, this, [this] {
        // A new highlighter lets go of the old run.
        m_task.drop();
        m_highlighter = std::make_shared<Highlighter>();
        point({});
    });
    connect(&controller, &Controller::frameChanged, this, &Highlighting::start);
}

void Highlighting::join(View& view)
{
    connect(this, &Highlighting::changed, &view, &View::setHighlight);
    connect(&view, &View::pointed, this, [this, asker = &view](const Pointee& pointee) {
        if (pointee.kind == Pointee::Nothing ? asker != m_asker : pointee == m_pointee)
            return;
        m_asker = asker;
        point(pointee);
    });
}

void Highlighting::point(const Pointee& pointee)
{
    m_pointee = pointee;
    if (pointee.kind == Pointee::Nothing)
        Q_EMIT changed(nullptr);
    start();
}

void Highlighting::start()
{
    m_isBehind = m_task.isRunning();
    if (m_isBehind || m_pointee.kind == Pointee::Nothing || !m_controller.frame())
        return;
    m_task.start([this, highlighter = m_highlighter, pointee = m_pointee,
                  frame = m_controller.frame()](const Task::Link&) -> Finish {
        return [this, found = std::make_shared<const Highlight>(
                          highlighter->relatedTo(pointee, *frame))] {
            // While the pointer moves, an answer that is just behind it is better than none.
            if (m_pointee.kind != Pointee::Nothing)
                Q_EMIT changed(found);
            if (m_isBehind)
                start();
        };
    });
}

} // namespace convscope
