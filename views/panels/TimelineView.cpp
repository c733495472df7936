#include "views/panels/TimelineView.h"

#include "views/commands/Command.h"
#include "views/drawing/Theme.h"
#include "views/panels/TimelineStrips.h"

#include <QAction>
#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QSlider>
#include <QTextDocument>
#include <QToolButton>

namespace convscope {
namespace {

bool isAtEndOfRun(const Frame& frame)
{
    return frame.selection.position >= Position{frame.run->program->info().lastStage(),
                                                frame.stage().units() - 1, frame.stepCount() - 1};
}

Watchpoint selectedOutput(const Session& session)
{
    return Watchpoint::onOutput(session.run().data.problem, session.selection().element);
}

} // namespace

TimelineView::TimelineView()
    : View({})
    , m_controls(new QHBoxLayout)
    , m_speed(new QSlider(Qt::Horizontal))
    , m_notice(elidedLabel("notice"))
    , m_narration(elidedLabel("text"))
    , m_position(plainLabel("muted"))
    , m_strips(new TimelineStrips)
{
    addMove("start", "|◀", tr("Start of the run"), {Qt::Key_Home},
            [](Session& session) { session.goTo({}); });
    addMove("end", {}, tr("End of the run"), {Qt::Key_End}, [](Session& session) {
        session.goTo({INT64_MAX, INT64_MAX, INT64_MAX});
    });
    addMove("back", "◀", tr("Back one step"), {Qt::Key_Left, Qt::SHIFT | Qt::Key_F11},
            [](Session& session) { session.stepBy(-1); });
    addMove("forward", "▶", tr("Forward one step"), {Qt::Key_Right, Qt::Key_F11},
            [](Session& session) { session.stepBy(1); });
    addMove("nextLine", tr("Line ▶"), tr("Next source line"), {Qt::Key_F10, Qt::Key_L},
            [](Session& session) { session.toLine(1); });
    addMove("previousLine", {}, tr("Previous source line"),
            {Qt::SHIFT | Qt::Key_F10, Qt::SHIFT | Qt::Key_L},
            [](Session& session) { session.toLine(-1); });
    m_nextBarrier = addMove("nextBarrier", tr("Barrier ▶"), tr("Next barrier or phase"),
                            {Qt::Key_B}, [](Session& session) { session.toBarrier(1); });
    addMove("previousBarrier", {}, tr("Previous barrier or phase"), {Qt::SHIFT | Qt::Key_B},
            [](Session& session) { session.toBarrier(-1); });
    m_nextUnit =
        addMove("nextUnit", tr("Unit ▶"), tr("Next workgroup or tile"),
                {Qt::Key_U, Qt::Key_PageDown}, [](Session& session) { session.toUnit(1); });
    addMove("previousUnit", {}, tr("Previous workgroup or tile"),
            {Qt::SHIFT | Qt::Key_U, Qt::Key_PageUp}, [](Session& session) { session.toUnit(-1); });
    addMove("previousStop", "◀●", tr("Continue backwards"),
            {Qt::SHIFT | Qt::Key_F5, Qt::SHIFT | Qt::Key_R},
            [](Session& session) { session.toStop(-1); });
    addMove("nextStop", "●▶", tr("Continue to a breakpoint or watchpoint"), {Qt::Key_F5, Qt::Key_R},
            [](Session& session) { session.toStop(1); });
    addMove("watchOutput", {}, tr("Watch the selected output"), {Qt::Key_W},
            [](Session& session) { session.toggleWatchpoint(selectedOutput(session)); });
    addMove("lastWrite", {}, tr("Back to the selected output's last write"),
            {Qt::SHIFT | Qt::Key_W},
            [](Session& session) { session.toLastWrite(selectedOutput(session)); });
    m_play = addControl("play", tr("Play"), tr("Play or pause"), {Qt::Key_Space});
    connect(m_play, &QAction::triggered, this, &TimelineView::togglePlay);

    addSpeed();

    m_notice->setObjectName("notice");
    m_notice->hide();
    m_narration->setObjectName("narration");
    m_position->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* const words = new QWidget;
    words->setFixedHeight(34);
    auto* const lines = new QVBoxLayout(words);
    lines->setContentsMargins(8, 0, 8, 0);
    lines->setSpacing(0);
    for (QLabel* label : {m_notice, m_narration}) {
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        lines->addWidget(label);
    }
    m_controls->setSpacing(4);

    m_controls->addWidget(words, 1);
    m_controls->addWidget(m_position);
    body().addLayout(m_controls);
    body().addWidget(m_strips);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    setEnabled(false);

    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &TimelineView::playOne);
    connect(m_strips, &TimelineStrips::positionChosen, this, [this](Position position) {
        pause();
        Q_EMIT moveRequested([position](Session& session) { session.goTo(position); });
    });
}

QAction* TimelineView::addControl(const QString& name, const QString& text, const QString& help,
                                  const QList<QKeySequence>& keys)
{
    auto* const action = new Command(this, Menu::Debug, name, help, keys);
    action->setIconText(text);
    action->setToolTip(keys.isEmpty() ? help : QString("%1 (%2)").arg(help, keysOf(*action)));
    action->setEnabled(false);
    if (!text.isEmpty()) {
        auto* const button = new QToolButton;
        button->setObjectName(name);
        button->setAccessibleName(help);
        button->setDefaultAction(action);
        // On a small screen the narration needs the room.
        button->setStyleSheet("padding-left: 7px; padding-right: 7px;");
        m_controls->addWidget(button);
    }
    return action;
}

QAction* TimelineView::addMove(const QString& name, const QString& text, const QString& help,
                               const QList<QKeySequence>& keys, const Move& move)
{
    QAction* const action = addControl(name, text, help, keys);
    connect(action, &QAction::triggered, this, [this, move] {
        pause();
        Q_EMIT moveRequested(move);
    });
    return action;
}

void TimelineView::addSpeed()
{
    const auto addNudge = [this](const QString& name, const QString& help, Qt::Key key, int by) {
        connect(addControl(name, {}, help, {key}), &QAction::triggered, this,
                [this, by] { m_speed->setValue(m_speed->value() + by); });
    };
    addNudge("slower", tr("Play more slowly"), Qt::Key_Less, -1);
    addNudge("faster", tr("Play faster"), Qt::Key_Greater, 1);

    QLabel* const label = plainLabel("small");
    label->setObjectName("speedText");
    label->setAlignment(Qt::AlignCenter);
    label->setFixedWidth(124);
    m_speed->setObjectName("speed");
    m_speed->setAccessibleName(tr("Speed of playback"));
    m_speed->setToolTip(tr("Speed of playback (> for faster, < for slower)"));
    m_speed->setFixedWidth(124);
    m_speed->setFocusPolicy(Qt::TabFocus);
    m_speed->setRange(0, Paces.size() - 1);
    m_speed->setPageStep(1);
    connect(m_speed, &QSlider::valueChanged, this, [this, label] {
        label->setText(qt(pace().text()));
        m_speed->setAccessibleDescription(label->text());
        Q_EMIT paceChanged(pace(), m_playing);
        if (m_timer.isActive())
            awaitNextMove();
    });
    m_speed->setValue(UsualPace);
    auto* const column = new QVBoxLayout;
    column->setSpacing(0);
    column->addWidget(m_speed);
    column->addWidget(label);
    m_controls->addLayout(column);

    m_skipsIdle = addControl("skipIdle", {}, tr("Play only the steps that move data"), {});
    m_skipsIdle->setCheckable(true);
    m_skipsIdle->setChecked(true);
    auto* const box = new QCheckBox(tr("Data only"));
    box->setObjectName("dataOnly");
    box->setToolTip(m_skipsIdle->text());
    box->setChecked(true);
    connect(box, &QCheckBox::toggled, m_skipsIdle, &QAction::setChecked);
    connect(m_skipsIdle, &QAction::toggled, box, &QCheckBox::setChecked);
    m_controls->addWidget(box);
}

const Pace& TimelineView::pace() const
{
    return Paces[size_t(m_speed->value())];
}

void TimelineView::setPlaying(bool playing)
{
    m_playing = playing;
    m_playedFrom.reset();
    m_timer.stop();
    m_play->setIconText(playing ? tr("Pause") : tr("Play"));
    Q_EMIT paceChanged(pace(), playing);
}

void TimelineView::togglePlay()
{
    setPlaying(!m_playing);
    if (m_playing && isAtEndOfRun(frame()))
        Q_EMIT moveRequested([](Session& session) { session.goTo({}); });
    else if (m_playing)
        playOne();
}

void TimelineView::pause()
{
    setPlaying(false);
}

void TimelineView::playOne()
{
    m_playedFrom = frame().selection.position;
    m_sinceMove.start();
    Q_EMIT moveRequested([pace = pace(), skipsIdle = m_skipsIdle->isChecked()](Session& session) {
        playOn(session, pace, skipsIdle);
    });
}

/// The time that a move takes is part of the wait, but values still get their time to cross.
void TimelineView::awaitNextMove()
{
    const qint64 spent = m_sinceMove.isValid() ? m_sinceMove.elapsed() : 0;
    m_timer.start(int(std::max<qint64>(pace().milliseconds - spent, pace().travelMilliseconds())));
}

void TimelineView::refresh()
{
    const Position& position = frame().selection.position;
    if (!frame().unit || std::exchange(m_playedFrom, std::nullopt) == position)
        pause();
    if (m_playing)
        awaitNextMove();

    setEnabled(frame().unit != nullptr);
    for (Command* command : findChildren<Command*>())
        command->setEnabled(isEnabled());
    m_strips->showFrame(framePointer());
    m_notice->setText(qt(frame().notice));
    m_notice->setHidden(frame().notice.empty());
    m_narration->setWordWrap(frame().notice.empty());
    m_narration->setText(qt(frame().narration));
    for (QLabel* label : {m_notice, m_narration})
        label->setToolTip(Qt::convertFromPlainText(label->text(), Qt::WhiteSpaceNormal));
    if (!frame().unit)
        return m_position->clear();
    const ProgramInfo& info = frame().run->program->info();
    QString noun = qt(info.unitNoun);
    m_position->setText(
        tr("%1 %2 of %3\nstep %4 of %5")
            .arg(qt(frame().stage().name.empty() ? "" : frame().stage().name + ": ") + noun,
                 qt(countText(position.unit)), qt(countText(frame().stage().units())),
                 qt(countText(position.step)),
                 qt(countText(frame().stepCount()))
                     + (frame().unit->outline.truncated ? tr(" or more") : "")));
    noun[0] = noun[0].toUpper();
    m_nextUnit->setIconText(noun + " ▶");
    m_nextBarrier->setIconText(frame().unit->outline.barriers.empty() ? tr("Phase ▶")
                                                                      : tr("Barrier ▶"));
}

} // namespace convscope
