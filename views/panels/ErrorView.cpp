#include "views/panels/ErrorView.h"

#include "views/panels/SheetMap.h"

#include <QBoxLayout>
#include <QMenu>

namespace convscope {

namespace {

/// The mode after those of Metric.
constexpr int VariationMode = 4;

} // namespace

ErrorView::ErrorView()
    : View(tr("Error"))
    , m_map(new SheetMap("error", *this))
    , m_legend(new Legend)
{
    addModes({tr("÷ bound"), tr("Abs"), tr("Rel"), tr("ULP"), tr("Varies")});
    setModeVisible(VariationMode, false);
    m_map->setAccessibleName(tr("Errors of the selected channel"));
    m_map->setLegend(m_legend);
    body().addWidget(m_map, 1);
    body().addWidget(m_legend);
    connect(m_map, &SheetMap::elementClicked, this, &ErrorView::requestOutput);
    connect(m_map, &Heatmap::menuWanted, this, [this](QMenu* menu, GridPoint cell) {
        if (frame().unit)
            addWatchActions(*menu,
                            Watchpoint::onOutput(frame().problem(), m_map->sheet().element(cell)));
    });
}

void ErrorView::forgetColors()
{
    m_map->forgetColors();
}

void ErrorView::refresh()
{
    const Problem& problem = frame().problem();
    const Plane plane = Plane::around(frame().selection.element, problem.outputShape());
    setModeVisible(VariationMode, frame().run->variation.has_value());
    if (frame().run->heldBack) {
        m_map->clear();
        m_map->setMessage(tr("The kernel was held back, so there is no output to compare. "
                             "Findings says why."));
        m_legend->setEntries({}, {});
        return setSubtitle({});
    }
    const bool varies = mode() == VariationMode;
    m_map->showSheet(frame().run, {varies ? Subject::Variation : Subject::Error, Sheet::of(plane),
                                   varies ? Metric::OverBound : Metric(mode())});
    showOutlines();

    const SheetPicture* const picture = m_map->picture();
    LegendEntries entries;
    entries.add(picture);
    m_legend->setEntries(entries.bars, entries.keys);
    const QString name =
        (outputImageText(problem, plane.first) + ' ' + outputChannelText(problem, plane.channel))
            .trimmed();
    setSubtitle(!picture             ? tr("%1: drawing…").arg(name)
                : varies             ? name
                : picture->wrong > 0 ? tr("%1: %2 wrong").arg(name, qt(countText(picture->wrong)))
                                     : tr("%1: all right").arg(name));
}

void ErrorView::showOutlines()
{
    const Sheet& sheet = m_map->sheet();
    std::vector<Index> written;
    for (const OutputWrite& write : writesOn(frame(), sheet))
        written.push_back(write.element);
    std::vector<Index> watched;
    for (const Watchpoint& place : frame().stops.watchpoints)
        watched.push_back(place.elementOf(frame().problem()));
    const GridPoint selected = sheet.cell(frame().selection.element).value();
    m_map->setHome(selected);
    m_map->setOutlines({{sheet.cells(written), theme::colors().muted, 1},
                        {sheet.cells(watched), theme::colors().watched, 4},
                        {{selected}, theme::colors().selected, 2}});
}

void ErrorView::showHighlight()
{
    if (!frame().run->heldBack)
        m_map->setLit(m_map->sheet().cellsOfSorted(highlight().outputs));
}

} // namespace convscope
