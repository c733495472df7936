#include "views/panels/ErrorView.h"

#include "views/drawing/Heatmap.h"
#include "views/drawing/Legend.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>

namespace convscope {

ErrorView::ErrorView()
    : View(tr("Error"))
    , m_heatmap(new Heatmap("error"))
    , m_legend(new Legend)
{
    addModes({tr("÷ bound"), tr("Abs"), tr("Rel"), tr("ULP")}); // in the order of Metric
    body().addWidget(m_heatmap, 1);
    body().addWidget(m_legend);
    connect(m_heatmap, &Heatmap::clicked, this,
            [this](GridPoint cell) { requestOutput(m_plane.element(cell)); });
}

void ErrorView::refresh()
{
    const Index selected = frame().selection.element;
    const Plane plane = Plane::around(selected, frame().problem().outputShape());
    if (frame().run != m_run || plane != m_plane || Metric(mode()) != m_metric) {
        m_run = frame().run;
        m_plane = plane;
        m_metric = Metric(mode());
        showPlane();
    }
    Outline unit{.color = theme::Muted, .width = 1};
    for (const OutputWrite& write :
         frame().unit ? frame().unit->outline.writes : std::span<const OutputWrite>()) {
        if (plane.contains(write.element))
            unit.cells.push_back(plane.cell(write.element));
    }
    m_heatmap->setOutlines({unit, {{plane.cell(selected)}, theme::Selected, 2}});
}

void ErrorView::showPlane()
{
    const Judgement& judgement = m_run->judgement; // held by m_run for as long as the grid is
    const Plane plane = m_plane;
    Annotations annotations{
        .number = [&, plane, metric = m_metric](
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
    const ErrorScale scale(judgement, plane, m_metric);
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
