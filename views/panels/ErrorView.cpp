#include "views/panels/ErrorView.h"

#include "views/drawing/Heatmap.h"
#include "views/drawing/Legend.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QMenu>

namespace convscope {

namespace {

/// The mode after those of Metric.
constexpr int VariationMode = 4;

} // namespace

ErrorView::ErrorView()
    : View(tr("Error"))
    , m_heatmap(new Heatmap("error"))
    , m_legend(new Legend)
{
    addModes({tr("÷ bound"), tr("Abs"), tr("Rel"), tr("ULP"), tr("Varies")});
    setModeVisible(VariationMode, false);
    body().addWidget(m_heatmap, 1);
    body().addWidget(m_legend);
    connect(m_heatmap, &Heatmap::clicked, this,
            [this](GridPoint cell) { requestOutput(m_plane.element(cell)); });
    connect(m_heatmap, &Heatmap::menuWanted, this, [this](QMenu* menu, GridPoint cell) {
        if (frame().unit)
            addWatchActions(*menu, Watchpoint::onOutput(frame().problem(), m_plane.element(cell)));
    });
}

void ErrorView::refresh()
{
    const Index selected = frame().selection.element;
    const Plane plane = Plane::around(selected, frame().problem().outputShape());
    setModeVisible(VariationMode, frame().run->variation.has_value());
    if (frame().run != m_run || plane != m_plane || mode() != m_shownMode) {
        m_run = frame().run;
        m_plane = plane;
        m_shownMode = mode();
        if (m_run->heldBack) {
            m_heatmap->setMessage(
                tr("The kernel was held back, so there is no output to compare."));
            m_legend->setEntries({}, {});
            setSubtitle({});
        } else if (mode() == VariationMode) {
            showVariation();
        } else {
            showPlane();
        }
    }
    if (m_run->heldBack)
        return;

    Outline unit{.color = theme::colors().muted, .width = 1};
    for (const OutputWrite& write :
         frame().unit ? frame().unit->outline.writes : std::span<const OutputWrite>()) {
        if (plane.contains(write.element))
            unit.cells.push_back(plane.cell(write.element));
    }
    Outline watched{.color = theme::colors().watched, .width = 4};
    for (const Watchpoint& place : frame().stops.watchpoints) {
        if (const Index element = place.elementOf(frame().problem()); plane.contains(element))
            watched.cells.push_back(plane.cell(element));
    }
    m_heatmap->setOutlines({unit, watched, {{plane.cell(selected)}, theme::colors().selected, 2}});
}

void ErrorView::showVariation()
{
    const HeatCell steady{theme::colors().control};
    const HeatCell varying{theme::colors().orange};
    const auto runs = [counts = *m_run->variation, plane = m_plane](GridPoint cell) {
        return counts.at(plane.element(cell));
    };
    m_heatmap->setGrid(
        {m_plane.rows, m_plane.columns,
         [=](GridPoint cell) { return runs(cell) > 0 ? varying : steady; }, runs},
        {.number = runs, .toolTip = [runs](GridPoint cell) {
             return tr("%1 of the later runs differ from the first here").arg(runs(cell));
         }});
    m_legend->setEntries({}, {Legend::keyOf(tr("the same in every run"), steady),
                              Legend::keyOf(tr("varies"), varying)});
    setSubtitle(tr("k %1").arg(m_plane.channel));
}

void ErrorView::showPlane()
{
    const Judgement& judgement = m_run->judgement; // held by m_run for as long as the grid is
    const Plane plane = m_plane;
    Annotations annotations{
        .number = [&, plane, metric = Metric(mode())](
                      GridPoint cell) { return judgement.error(plane.element(cell), metric); },
        .toolTip = [run = m_run,
                    plane](GridPoint cell) { return outputToolTip(*run, plane.element(cell)); },
        .rowCounts = std::vector<Index>(size_t(plane.rows)),
        .columnCounts = std::vector<Index>(size_t(plane.columns))};
    Index wrong = 0;
    for (Index output = plane.first; plane.contains(output); ++output) {
        if (judgement.isWrong(output)) {
            ++wrong;
            ++annotations.rowCounts[size_t(plane.cell(output).row)];
            ++annotations.columnCounts[size_t(plane.cell(output).column)];
        }
    }
    const ErrorScale scale(judgement, plane, Metric(mode()));
    m_heatmap->setGrid(
        {plane.rows, plane.columns,
         [&, plane, scale](GridPoint cell) { return scale.cell(judgement, plane.element(cell)); },
         [&, plane](GridPoint cell) { return ErrorScale::rank(judgement, plane.element(cell)); }},
        std::move(annotations));

    const auto number = [](double value) { return QString::number(value, 'g', 2); };
    std::vector<Legend::Bar> bars{{Ramp::Cool, tr("right: 0"), number(scale.right().high)}};
    if (wrong > 0)
        bars.push_back({Ramp::Hot, tr("wrong: %1").arg(number(scale.wrong().low)),
                        number(scale.wrong().high)});
    m_legend->setEntries(bars, {});
    setSubtitle(wrong > 0 ? tr("k %1: %2 wrong").arg(plane.channel).arg(qt(countText(wrong)))
                          : tr("k %1: all right").arg(plane.channel));
}

} // namespace convscope
