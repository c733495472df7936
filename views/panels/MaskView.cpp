#include "views/panels/MaskView.h"

#include "views/drawing/Heatmap.h"
#include "views/drawing/Legend.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>

namespace convscope {
namespace {

struct Look {
    const char* label;
    HeatCell cell;
};

constexpr size_t TapLooks = 6;

/// By TapUse.
std::array<Look, TapLooks> looks()
{
    return {{
        {"skipped", UnwrittenCell},
        {"real input", {theme::colors().right}},
        {"padding", PaddingCell},
        {"clamped, then masked", {0xff2b3a58, Mark::Hatched}},
        {"discarded", DiscardedCell},
        {"unknown", {theme::colors().hatch}},
    }};
}

QString tapLabel(const Problem& problem, Index tap)
{
    const Extents kernel = problem.kernelExtents();
    const std::string text =
        listText(coordinatesOf(tap, {kernel.end() - Index(problem.rank), kernel.end()}));
    return qt(text.substr(1, text.size() - 2));
}

} // namespace

MaskView::MaskView()
    : View(tr("Padding mask"))
    , m_heatmap(new Heatmap("mask"))
    , m_legend(new Legend)
{
    body().addWidget(m_heatmap, 1);
    body().addWidget(m_legend);
    connect(m_heatmap, &Heatmap::clicked, this, [this](GridPoint point) {
        const Index output = frame().mask->outputs[size_t(point.column)];
        const MaskCell& cell = frame().mask->at(point.column, m_channel, point.row);
        if (output >= 0)
            requestOutput(output);
        requestEvent(cell.loaded ? cell.loaded : cell.multiplied);
    });
}

void MaskView::refresh()
{
    const std::shared_ptr<const PaddingMask> mask = frame().mask;
    if (!mask || mask->outputs.empty()) {
        m_heatmap->setMessage(
            mask ? (frame().selection.position.stage < frame().run->program->info().lastStage()
                        ? tr("This pass multiplies nothing.")
                        : tr("This unit makes no output of the selected channel."))
                 : noStepsMessage());
        m_legend->setEntries({}, {});
        return setSubtitle({});
    }
    const Problem& problem = frame().problem();
    const WeightPlace focus = WeightIndex(problem).place(frame().weightFocus);
    m_channel = focus.channel;
    const auto cellAt = [mask, channel = m_channel](GridPoint point) {
        return mask->at(point.column, channel, point.row);
    };
    const auto color = [cellAt, now = frame().selection.position.step](GridPoint point) {
        const MaskCell cell = cellAt(point);
        HeatCell look = looks()[size_t(cell.use)].cell;
        if (cell.multiplied.step > now)
            look.color = blended(look.color, theme::colors().panel, 0.6);
        return look;
    };
    const auto toolTip = [=, held = framePointer()](GridPoint point) {
        const Index output = mask->outputs[size_t(point.column)];
        const MaskCell cell = cellAt(point);
        return tr("%1, tap %2: %3%4")
            .arg(output < 0 ? tr("a result that is never stored")
                            : qt(held->wording->element(Role::Output, output)),
                 tapLabel(held->problem(), point.row), looks()[size_t(cell.use)].label,
                 cell.wrong ? tr(", which is wrong") : "");
    };
    const Index columns = std::ssize(mask->outputs);
    m_heatmap->setGrid({mask->taps, columns, color},
                       {.toolTip = toolTip,
                        .rowLabel = [problem](Index tap) { return tapLabel(problem, tap); },
                        .stretched = true,
                        .ruled = true});

    Outline wrong{.color = theme::colors().wrong, .width = 2};
    Outline tap{.color = theme::colors().touched, .width = 1};
    Outline output{.color = theme::colors().selected};
    std::array<bool, TapLooks> present{};
    for (Index i = 0; i < mask->taps * columns; ++i) {
        const GridPoint point{i / columns, i % columns};
        present[size_t(cellAt(point).use)] = true;
        if (cellAt(point).wrong)
            wrong.cells.push_back(point);
        if (point.row == focus.tap)
            tap.cells.push_back(point);
        if (mask->outputs[size_t(point.column)] == frame().selection.element)
            output.cells.push_back(point);
    }
    std::vector<Legend::Key> keys;
    for (size_t use = 0; use < TapLooks; ++use) {
        if (present[use])
            keys.push_back(Legend::keyOf(looks()[use].label, looks()[use].cell));
    }
    keys.push_back(Legend::keyOf(tr("still to come"),
                                 {blended(theme::colors().right, theme::colors().panel, 0.6)}));
    if (!wrong.cells.empty())
        keys.push_back(Legend::outlineKey(tr("wrong"), theme::colors().wrong));
    m_legend->setEntries({}, keys);
    m_heatmap->setOutlines({tap, wrong, output});
    setSubtitle(tr("taps × outputs, k %1  c %2").arg(mask->filter).arg(m_channel));
}

} // namespace convscope
