#include "views/panels/MaskView.h"

#include "views/drawing/Heatmap.h"
#include "views/drawing/Legend.h"

#include <QBoxLayout>

#include <set>

namespace convscope {
namespace {

/// By TapUse.
constexpr std::array TapLabels{"skipped",   "real input", "padding", "clamped, then masked",
                               "discarded", "unknown"};

HeatCell tapCell(TapUse use, bool isToCome = false)
{
    const std::array<HeatCell, TapLabels.size()> cells{
        {theme::cellOf(Special::Unwritten),
         {theme::pick(theme::colors().right, 0xff2fa56e)},
         theme::cellOf(Special::Padding),
         {theme::pick(0xff2b3a58, 0xffbcd0f5), Mark::Hatched},
         theme::cellOf(Special::Discarded),
         {theme::colors().hatch}}};
    const auto [color, mark] = cells[size_t(use)];
    return {isToCome ? blended(color, theme::colors().panel, 0.6) : color, mark};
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
    m_heatmap->setAccessibleName(tr("Taps by output"));
    m_heatmap->setLegend(m_legend);
    body().addWidget(m_heatmap, 1);
    body().addWidget(m_legend);
    connect(m_heatmap, &Heatmap::clicked, this, [this](GridPoint point) {
        const Index output = m_shown.mask->outputs[size_t(point.column)];
        const MaskCell cell = m_shown.mask->at(point.column, m_shown.channel, point.row);
        if (output >= 0)
            requestOutput(output);
        requestEvent(cell.loaded ? cell.loaded : cell.multiplied);
    });
    connect(m_heatmap, &Heatmap::hovered, this, [this](std::optional<GridPoint> cell) {
        point(cell && m_shown.mask ? Pointee{.kind = Pointee::Term, .term = termAt(*cell)}
                                   : Pointee());
    });
}

TermPlace MaskView::termAt(const GridPoint& point) const
{
    const Problem& problem = frame().problem();
    const Index output = m_shown.mask->outputs[size_t(point.column)];
    const Index position = std::max<Index>(output, 0) % volume(problem.outputExtents());
    return {output, WeightIndex(problem).element(
                        {m_shown.mask->filter, m_shown.channel, point.row, position})};
}

void MaskView::refresh()
{
    const std::shared_ptr<const PaddingMask>& mask = frame().mask;
    if (!mask || mask->outputs.empty()) {
        m_shown = {};
        m_heatmap->setMessage(
            mask ? (frame().selection.position.stage < frame().run->program->info().lastStage()
                        ? tr("This pass multiplies nothing. Press End for one that does.")
                        : tr("This unit makes no output of the selected channel. Click an output "
                             "to go to its unit."))
                 : noStepsMessage());
        m_legend->setEntries({}, {});
        return setSubtitle({});
    }
    const WeightPlace focus = WeightIndex(frame().problem()).place(frame().weightFocus);
    Shown shown{mask, focus.channel};
    Outline tap{.color = theme::colors().touched, .width = 1};
    Outline output{.color = theme::colors().selected};
    for (Index column = 0; column < std::ssize(mask->outputs); ++column) {
        tap.cells.push_back({focus.tap, column});
        for (Index row = 0; row < mask->taps; ++row) {
            if (mask->at(column, focus.channel, row).multiplied.step
                <= frame().selection.position.step)
                ++shown.multiplied;
            if (mask->outputs[size_t(column)] == frame().selection.element)
                output.cells.push_back({row, column});
        }
    }
    if (std::exchange(m_shown, shown) != shown)
        showCells();
    m_heatmap->setHome({focus.tap, output.cells.empty() ? 0 : output.cells[0].column});
    m_heatmap->setOutlines({tap, {m_wrong, theme::colors().wrong, 2}, output});
}

void MaskView::showCells()
{
    const std::shared_ptr<const PaddingMask> mask = m_shown.mask;
    const auto cellAt = [mask, channel = m_shown.channel](GridPoint point) {
        return mask->at(point.column, channel, point.row);
    };
    const auto color = [cellAt, now = frame().selection.position.step](GridPoint point) {
        const MaskCell cell = cellAt(point);
        return tapCell(cell.use, cell.multiplied.step > now);
    };
    const auto rank = [cellAt](GridPoint point) {
        return cellAt(point).use == TapUse::Real ? 0.0 : 1.0;
    };
    const FramePointer& held = framePointer();
    const auto toolTip = [=](GridPoint point) {
        const Index output = mask->outputs[size_t(point.column)];
        const MaskCell cell = cellAt(point);
        return tr("%1, tap %2: %3%4")
            .arg(output < 0 ? tr("a result that is never stored")
                            : qt(held->wording->element(Role::Output, output)),
                 tapLabel(held->problem(), point.row), TapLabels[size_t(cell.use)],
                 cell.wrong ? tr(", which is wrong") : "");
    };
    const auto columnLabel = [mask, held](Index column) -> QString {
        const Index output = mask->outputs[size_t(column)];
        if (output < 0)
            return "–";
        const GridPoint at = Plane::around(output, held->problem().outputShape()).cell(output);
        return (held->problem().rank > 1 ? QString("%1,").arg(at.row) : "")
               + QString::number(at.column);
    };
    const Index columns = std::ssize(mask->outputs);
    m_heatmap->setGrid({mask->taps, columns, color, rank},
                       {.toolTip = toolTip,
                        .rowLabel = [held](Index tap) { return tapLabel(held->problem(), tap); },
                        .columnLabel = columnLabel,
                        .axisNames = tr("tap"),
                        .stretched = true,
                        .ruled = true});

    m_wrong.clear();
    std::set<TapUse> present;
    for (Index i = 0; i < mask->taps * columns; ++i) {
        const GridPoint point{i / columns, i % columns};
        present.insert(cellAt(point).use);
        if (cellAt(point).wrong)
            m_wrong.push_back(point);
    }
    std::vector<Legend::Key> keys;
    for (const TapUse use : present)
        keys.push_back(Legend::keyOf(TapLabels[size_t(use)], tapCell(use)));
    keys.push_back(Legend::keyOf(tr("still to come"), tapCell(TapUse::Real, true)));
    if (!m_wrong.empty())
        keys.push_back(Legend::outlineKey(tr("wrong"), theme::colors().wrong));
    m_legend->setEntries({}, keys);
    const QString place = tr("k %1  c %2").arg(mask->filter).arg(m_shown.channel);
    setSubtitle(tr("%1, by output").arg(place));
    m_heatmap->setTitle(tr("Padding mask: %1, %2").arg(qt(frame().unit->name), place));
}

void MaskView::showHighlight()
{
    std::vector<GridPoint> lit;
    const Grid& grid = m_heatmap->grid();
    for (Index column = 0; !highlight().terms.empty() && column < grid.columns; ++column) {
        for (Index row = 0; row < grid.rows; ++row) {
            if (std::ranges::binary_search(highlight().terms, termAt({row, column})))
                lit.push_back({row, column});
        }
    }
    m_heatmap->setLit(std::move(lit));
}

} // namespace convscope
