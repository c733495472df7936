#include "views/panels/View.h"

#include "debugger/Describe.h"
#include "views/commands/Command.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

namespace convscope {

View::View(const QString& title)
    : m_header(new QHBoxLayout(new QWidget))
    , m_body(new QVBoxLayout(this))
    , m_title(plainLabel("title", title))
    , m_subtitle(elidedLabel("muted"))
    , m_isDark(theme::isDark())
{
    setObjectName("panel");
    setAccessibleName(title);

    m_subtitle->setIndent(8);
    m_header->setSpacing(2);
    m_header->setContentsMargins({});
    m_header->addWidget(m_title);
    m_header->addWidget(m_subtitle, 1);
    m_body->setContentsMargins(11, 8, 11, 8);
    m_body->setSpacing(5);
    m_body->addWidget(m_header->parentWidget());
    m_header->parentWidget()->setHidden(title.isEmpty());
}

QWidget* View::takeHeader()
{
    m_body->removeWidget(m_header->parentWidget());
    m_body->setContentsMargins(11, 5, 11, 8);
    return m_header->parentWidget();
}

void View::setFrame(FramePointer frame)
{
    m_frame = std::move(frame);
    m_isBehind = true;
    if (isVisible())
        catchUp();
}

void View::catchUp()
{
    if (m_frame && std::exchange(m_isBehind, false)) {
        refresh();
        showHighlight();
    }
}

void View::setHighlight(const HighlightPointer& highlight)
{
    if (std::exchange(m_highlight, highlight) == highlight || !m_frame)
        return;
    if (isVisible() && !m_isBehind)
        showHighlight();
    else
        m_isBehind = true;
}

const Highlight& View::highlight() const
{
    static const Highlight None;
    return m_highlight ? *m_highlight : None;
}

bool View::event(QEvent* event)
{
    if (event->type() == QEvent::StyleChange
        && std::exchange(m_isDark, theme::isDark()) != theme::isDark()) {
        forgetColors();
        redraw();
    }
    if (event->type() == QEvent::Show)
        catchUp();
    return QFrame::event(event);
}

void View::setTitle(const QString& title)
{
    m_title->setText(title);
}

void View::setSubtitle(const QString& subtitle)
{
    m_subtitle->setText(subtitle);
}

void View::addModes(const QStringList& names)
{
    for (int i = 0; i < names.size(); ++i) {
        QPushButton* const button = tabButton(names[i], i == 0);
        connect(button, &QPushButton::clicked, this, [this, i] {
            m_mode = i;
            redraw();
        });
        m_header->addWidget(m_modes.emplace_back(button));
    }
}

void View::setModeVisible(int mode, bool visible)
{
    m_modes[size_t(mode)]->setVisible(visible);
    if (!visible && m_mode == mode) {
        m_mode = 0;
        m_modes[0]->setChecked(true);
    }
}

void View::cycleModesWith(Qt::Key key)
{
    connect(
        new Command(this, Menu::View, "nextMode", tr("%1: next mode").arg(accessibleName()), {key}),
        &QAction::triggered, this, [this] {
            size_t next = size_t(m_mode);
            do
                next = (next + 1) % m_modes.size();
            while (m_modes[next]->isHidden());
            m_modes[next]->click();
        });
}

QPushButton* View::addHeaderButton(const QString& name)
{
    auto* const button = new QPushButton;
    button->setObjectName(name);
    button->setProperty("role", "link");
    button->setFocusPolicy(Qt::TabFocus);
    m_header->addSpacing(8);
    m_header->addWidget(button);
    return button;
}

void View::requestOutput(Index element)
{
    Q_EMIT moveRequested([element](Session& session) { session.selectOutput(element); });
}

void View::requestEvent(const Event& event)
{
    // An event is a step of the unit on show, which a move still under way may be leaving.
    Q_EMIT moveRequested([event, shown = frame().selection](Session& session) {
        const Position& now = session.selection().position;
        if (now.stage == shown.position.stage && now.unit == shown.position.unit)
            session.selectEvent(event);
    });
}

void View::requestLane(int lane)
{
    Q_EMIT moveRequested([lane](Session& session) { session.selectLane(lane); });
}

void View::addWatchActions(QMenu& menu, const Watchpoint& place)
{
    const QString name = qt(place.name()).replace('&', "&&");
    const QString watch = frame().stops.watches(place) ? tr("Stop watching %1") : tr("Watch %1");
    menu.addAction(watch.arg(name), this, [this, place] {
        Q_EMIT moveRequested([place](Session& session) { session.toggleWatchpoint(place); });
    });
    menu.addAction(tr("Run back to its last write"), this, [this, place] {
        Q_EMIT moveRequested([place](Session& session) { session.toLastWrite(place); });
    });
}

QString View::noStepsMessage() const
{
    return qt(whyNoSteps(*frame().run));
}

} // namespace convscope
