#include "views/panels/ChannelsView.h"

#include "views/commands/Command.h"
#include "views/panels/OverviewMap.h"
#include "views/panels/SheetMap.h"

#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QMenu>
#include <QPushButton>

namespace convscope {
namespace {

/// With more, some may be scrolled out of sight.
constexpr Index FewChannels = 12;

} // namespace

ChannelsView::ChannelsView()
    : View(tr("Output"))
    , m_legend(new Legend)
    , m_grid(new ChannelGrid(*this, *m_legend))
    , m_map(new SheetMap("output", *this))
    , m_overview(new OverviewMap(*this))
    , m_allChannels(new QPushButton(tr("All channels")))
{
    // In the order of Subject.
    addModes({tr("Actual"), tr("Reference"), tr("Replay"), tr("Error")});
    setModeVisible(int(Subject::Replayed), false);
    cycleModesWith(Qt::Key_V);
    addCommands();
    m_map->setAccessibleName(tr("One output channel"));
    m_map->setLegend(m_legend);
    m_allChannels->setObjectName("allChannels");
    m_sortButton = commandButton(m_byError, tr("Worst first"));
    m_sortButton->setCheckable(true);
    connect(m_byError, &QAction::toggled, m_sortButton, &QPushButton::setChecked);

    auto* const footer = new QHBoxLayout;
    footer->addWidget(m_legend, 1, Qt::AlignVCenter);
    for (QPushButton* button : {m_sortButton, m_allChannels}) {
        button->setProperty("role", "tab");
        footer->addWidget(button, 0, Qt::AlignBottom);
    }
    body().addWidget(m_grid, 1);
    body().addWidget(m_map, 1);
    body().addWidget(m_overview);
    body().addLayout(footer);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_map, m_overview, m_allChannels})
        widget->hide();

    connect(m_grid, &ChannelGrid::outputClicked, this, &ChannelsView::requestOutput);
    connect(m_grid, &ChannelGrid::enlargeRequested, this, &ChannelsView::enlarge);
    connect(m_map, &SheetMap::elementClicked, this, &ChannelsView::requestOutput);
    connect(m_map, &Heatmap::zoomedPastWhole, this, [this] { enlarge(std::nullopt); });
    connect(m_allChannels, &QPushButton::clicked, this, [this] { enlarge(std::nullopt); });
    connect(m_map, &Heatmap::menuWanted, this, [this](QMenu* menu, GridPoint cell) {
        if (frame().unit)
            addWatchActions(*menu,
                            Watchpoint::onOutput(frame().problem(), m_map->sheet().element(cell)));
    });
}

void ChannelsView::addCommands()
{
    m_byError = new Command(this, Menu::View, "sortChannels", tr("Output: order channels by error"),
                            {Qt::Key_S});
    m_flip = new Command(this, Menu::View, "flipReference",
                         tr("Output: flip to the reference, while held"), {Qt::Key_X});
    for (Command* command : {m_byError, m_flip}) {
        command->setCheckable(true);
        command->setAutoRepeat(false);
        connect(command, &QAction::toggled, this, &View::redraw);
    }
    connect(m_flip, &QAction::toggled, this, [this](bool flipped) {
        if (flipped)
            qApp->installEventFilter(this);
        else
            qApp->removeEventFilter(this);
    });
}

bool ChannelsView::eventFilter(QObject* watched, QEvent* event)
{
    const auto* const key =
        event->type() == QEvent::KeyRelease ? static_cast<QKeyEvent*>(event) : nullptr;
    if ((key && key->key() == Qt::Key_X && !key->isAutoRepeat())
        || event->type() == QEvent::ApplicationDeactivate)
        m_flip->setChecked(false);
    return View::eventFilter(watched, event);
}

void ChannelsView::enlarge(std::optional<Index> channel)
{
    m_enlarged = channel;
    m_map->resetZoom();
    redraw();
}

void ChannelsView::forgetColors()
{
    m_grid->forgetColors();
    m_map->forgetColors();
    m_overview->forgetColors();
}

ChannelGrid::Content ChannelsView::content()
{
    const Run& run = *frame().run;
    const Problem& problem = frame().problem();
    const auto chosen = Subject(mode());
    // Flipping changes the values and nothing else, so that only a difference moves.
    ChannelGrid::Content content{.subject = chosen,
                                 .spare = chosen == Subject::Expected ? Subject::Actual
                                                                      : Subject::Expected,
                                 .dims = frame().unit && !run.heldBack
                                         && (chosen == Subject::Actual || chosen == Subject::Error),
                                 .byError = m_byError->isChecked() && !run.heldBack};
    if (m_flip->isChecked())
        std::swap(content.subject, content.spare);
    if (run.heldBack && content.subject == Subject::Error)
        content.subject = Subject::Actual;

    const bool mayHide = !run.heldBack && run.judgement.mismatches > 0
                         && (overviewSize(problem).row > 1 || problem.filters > FewChannels);
    if (mayHide || content.byError)
        content.overview = m_overview->showRun(frame().run, frame().selection.element);
    else
        m_overview->clear();
    m_overview->setVisible(mayHide);
    return content;
}

void ChannelsView::refresh()
{
    const Problem& problem = frame().problem();
    setModeVisible(int(Subject::Replayed), !frame().run->diagnosis.explanations.empty());
    const Index selected = problem.filterOf(frame().selection.element);
    const bool moved = std::exchange(m_selectedChannel, selected) != selected;
    if (m_enlarged && (moved || *m_enlarged >= problem.filters))
        m_enlarged = selected;
    const std::optional<Index> channel = problem.filters == 1 ? 0 : m_enlarged;

    const ChannelGrid::Content shown = content();
    LegendEntries entries;
    if (channel) {
        showEnlarged(*channel, shown);
        entries.add(m_map->picture());
    } else {
        m_stored = {};
        m_grid->showFrame(framePointer(), shown);
        entries = m_grid->legendEntries();
    }
    if (shown.dims && (!channel || m_stored.writers)) {
        const Color faded = blended(theme::colors().muted, theme::colors().panel, 0.72);
        entries.add(Legend::keyOf(tr("not stored yet"), {faded}));
    }
    m_legend->setEntries(entries.bars, entries.keys);
    showPlace(channel);
}

void ChannelsView::showEnlarged(Index channel, const ChannelGrid::Content& content)
{
    const Problem& problem = frame().problem();
    const Index output = frame().selection.element;
    const Sheet sheet = Sheet::of(
        Plane::around(output + (channel - m_selectedChannel) * volume(problem.outputExtents()),
                      problem.outputShape()));
    const SheetRequest writersRequest{Subject::Writers, sheet};
    std::vector<SheetRequest> also{{content.spare, sheet}};
    // A sample of the writers is enough for a thumbnail, but not for single cells.
    const bool dims = content.dims && sheet.inner.row * sheet.inner.column <= MostExactWriters;
    if (dims)
        also.insert(also.begin(), writersRequest);
    m_map->showSheet(frame().run, {content.subject, sheet}, also);

    const PicturePointer writers = dims ? m_map->store().find(writersRequest) : nullptr;
    const StoredSoFar stored = storedSoFar(frame(), writers.get());
    if (std::exchange(m_stored, stored) != stored)
        m_map->setDimmed(notStored(framePointer(), writers));
    m_map->setHome(sheet.cell(output).value_or(GridPoint()));
    m_map->setOutlines({{sheet.cells({&output, 1}), theme::colors().selected, 2}});
}

void ChannelsView::showPlace(std::optional<Index> channel)
{
    const Problem& problem = frame().problem();
    QWidget* const front = channel ? static_cast<QWidget*>(m_map) : m_grid;
    QWidget* const back = channel ? static_cast<QWidget*>(m_grid) : m_map;
    const bool handsOn = back->hasFocus();
    front->show();
    if (handsOn)
        front->setFocus();
    if (!back->isHidden()) {
        back->hide();

        if (channel)
            m_grid->clear();
        else
            m_map->clear();
    }
    m_sortButton->setVisible(!channel);
    m_allChannels->setVisible(channel && problem.filters > 1);

    QStringList parts{outputImageText(problem, frame().selection.element)};
    if (channel)
        parts << outputChannelText(problem, *channel);
    if (channel && !m_map->picture())
        parts << tr("drawing…");
    if (m_flip->isChecked())
        parts.prepend(Subject(mode()) == Subject::Expected ? tr("actual") : tr("reference"));
    setSubtitle(parts.join(' ').simplified());
}

void ChannelsView::showHighlight()
{
    if (m_grid->isHidden())
        m_map->setLit(m_map->sheet().cellsOfSorted(highlight().outputs));
    else
        m_grid->setLit(highlight().outputs);
}

} // namespace convscope
