#include "views/window/History.h"

#include "views/commands/Command.h"

#include <QApplication>
#include <QKeyEvent>

namespace convscope {
namespace {

bool isOneStepApart(const Selection& from, const Selection& to)
{
    return from.element == to.element && from.position.stage == to.position.stage
           && from.position.unit == to.position.unit
           && std::abs(from.position.step - to.position.step) <= 1;
}

} // namespace

History::History(Controller& controller, QObject* parent)
    : QObject(parent)
    , m_controller(controller)
    , m_back(new Command(this, Menu::Go, "goBack", tr("Back"), {Qt::ALT | Qt::Key_Left}))
    , m_forward(new Command(this, Menu::Go, "goForward", tr("Forward"), {Qt::ALT | Qt::Key_Right}))
{
    enableCommands();
    qApp->installEventFilter(this);
    connect(m_back, &QAction::triggered, this, [this] { go(-1); });
    connect(m_forward, &QAction::triggered, this, [this] { go(1); });
    connect(&controller, &Controller::opened, this, [this](const FramePointer& frame) {
        m_places = {frame->selection};
        m_present = 0;
        enableCommands();
    });
    connect(&controller, &Controller::frameChanged, this,
            [this](const FramePointer& frame) { record(frame->selection); });
}

bool History::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride)
        m_wasPressed |= !static_cast<QKeyEvent*>(event)->isAutoRepeat();
    if (event->type() != QEvent::MouseButtonPress || !watched->isWidgetType())
        return false;
    const Qt::MouseButton button = static_cast<QMouseEvent*>(event)->button();
    if (button == Qt::BackButton || button == Qt::ForwardButton) {
        (button == Qt::BackButton ? m_back : m_forward)->trigger();
        return true;
    }
    m_wasPressed = true;
    return false;
}

void History::record(const Selection& selection)
{
    if (m_pending > 0 || selection == m_places[m_present])
        return;
    if (std::exchange(m_wasPressed, false) && !isOneStepApart(m_places[m_present], selection))
        m_places.resize(++m_present + 1);
    m_places.resize(m_present + 1);
    m_places[m_present] = selection;
    enableCommands();
}

void History::go(int direction)
{
    m_present += size_t(direction);
    enableCommands();
    ++m_pending;
    m_controller.move([this, place = m_places[m_present]](Session& session) {
        QMetaObject::invokeMethod(this, [this] { --m_pending; });
        session.selectOutput(place.element);
        session.goTo(place.position);
        session.selectLane(place.lane);
    });
}

void History::enableCommands()
{
    m_back->setEnabled(m_present > 0);
    m_forward->setEnabled(m_present + 1 < m_places.size());
}

} // namespace convscope
