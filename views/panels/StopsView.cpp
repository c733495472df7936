#include "views/panels/StopsView.h"

#include "debugger/Edits.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

namespace convscope {

StopsView::StopsView()
    : View(tr("Breakpoints"))
    , m_list(new QListWidget)
    , m_clear(addHeaderButton("removeAll"))
{
    m_list->setObjectName("stops");
    m_list->setAccessibleName(accessibleName());
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_clear->setText(tr("Remove all"));
    QLabel* const help = plainLabel(
        "small", tr("Click beside a source line to stop there. Right-click a cell of LDS or of the "
                    "Error view to stop where it is written."));
    help->setWordWrap(true);
    body().addWidget(m_list, 1);
    body().addWidget(help);
    const auto chooseIndex = [this](const QModelIndex& index) { choose(index.row()); };
    connect(m_list, &QListWidget::clicked, this, chooseIndex);
    connect(m_list, &QListWidget::activated, this, chooseIndex);
    connect(m_clear, &QPushButton::clicked, this,
            [this] { Q_EMIT moveRequested([](Session& session) { session.keepStops({}); }); });
}

void StopsView::refresh()
{
    if (m_run == frame().run && m_stops == frame().stops)
        return;
    m_run = frame().run;
    m_stops = frame().stops;
    m_list->clear();
    m_clear->setHidden(m_stops.isEmpty());
    for (const Breakpoint& breakpoint : m_stops.breakpoints) {
        const std::string& file = breakpoint.source->name;
        const std::vector<std::string_view> lines = sourceLines(breakpoint.source->text);
        const auto index = size_t(breakpoint.line() - 1);
        const QString state = !sourceNamed(*m_run, file) ? tr("not in this path")
                              : breakpoint.found == 0    ? tr("no step was seen here")
                                                         : QString();
        const QString code = index < lines.size() ? qt(lines[index]).simplified().left(200) : "";
        addRow(
            QString("● %1:%2  %3")
                .arg(qt(file), QString::number(breakpoint.line()), state.isEmpty() ? code : state),
            state.isEmpty() ? theme::colors().text : theme::colors().muted,
            [file, line = breakpoint.asked](Session& session) {
                session.toggleBreakpoint(file, line);
            });
    }
    for (const Watchpoint& place : m_stops.watchpoints) {
        const auto holds = [&](const Buffer& buffer) { return place.isIn(buffer); };
        const bool isHere =
            place.elementOf(frame().problem()) >= 0
            || (frame().unit && std::ranges::any_of(frame().unit->outline.buffers, holds));
        addRow("◆ " + qt(place.name()) + "  "
                   + (isHere ? tr("when it is written") : tr("not here")),
               isHere ? theme::colors().text : theme::colors().muted,
               [place](Session& session) { session.toggleWatchpoint(place); });
    }
}

void StopsView::addRow(const QString& text, QRgb color, const Move& remove)
{
    QLabel* const label = elidedLabel("text");
    label->setText(text);
    label->setFont(theme::fixedFont());
    label->setStyleSheet("color: " + QColor(color).name());

    auto* const button = new QPushButton(tr("Remove"));
    button->setObjectName(QString("remove %1").arg(m_list->count()));
    button->setProperty("role", "link");
    button->setFocusPolicy(Qt::TabFocus);
    connect(button, &QPushButton::clicked, this, [this, button, remove] {
        button->setEnabled(false); // a second click would put it back
        Q_EMIT moveRequested(remove);
    });
    auto* const row = new QWidget;
    auto* const layout = new QHBoxLayout(row);
    layout->setContentsMargins(3, 0, 3, 0);
    layout->addWidget(label, 1);
    layout->addWidget(button);
    auto* const item = new QListWidgetItem(m_list);
    item->setData(Qt::AccessibleTextRole, text);
    item->setSizeHint({0, 23});
    m_list->setItemWidget(item, row);
}

void StopsView::choose(int row)
{
    const std::vector<Breakpoint>& breakpoints = m_stops.breakpoints;
    if (size_t(row) < breakpoints.size()) {
        Q_EMIT lineChosen(breakpoints[size_t(row)].source->name, breakpoints[size_t(row)].line());
        return;
    }
    const Watchpoint& place = m_stops.watchpoints[size_t(row) - breakpoints.size()];
    if (const Index element = place.elementOf(frame().problem()); element >= 0)
        requestOutput(element);
}

} // namespace convscope
