#include "views/flow/FlowBoard.h"

#include "views/drawing/Annotations.h"
#include "views/drawing/Raster.h"
#include "views/drawing/Theme.h"
#include "views/panels/MemoryLook.h"

#include <QPainter>

#include <cmath>

namespace convscope {
namespace {

constexpr double LeastRuledCell = 6;
constexpr double LeastNumberedCell = 28;

void paintFlowNumber(QPainter& painter, const QRectF& area, const ValueLook& look)
{
    if (!look.number || area.width() < LeastNumberedCell || area.height() < 11)
        return;
    painter.setPen(inkOn(look.cell.color));
    paintNumber(painter, area.center(),
                std::min(area.width() - 6, 5.5 * painter.font().pixelSize() * 0.64), *look.number);
}

QRectF flowCellRect(const QRectF& area, const Patch& patch, const GridPoint& point)
{
    const QSizeF size(area.width() / double(patch.columns()), area.height() / double(patch.rows()));
    return {area.topLeft()
                + QPointF(double(point.column) * size.width(), double(point.row) * size.height()),
            size};
}

/// The gaps between a patch's tiles stay clear.
void paintPatch(QPainter& painter, const QRectF& area, const Patch& patch,
                const std::function<HeatCell(Index)>& cellOf)
{
    Raster raster;
    raster.setGrid({patch.rows(), patch.columns(), [&](GridPoint point) {
                        const Index element = patch.elementAt(point);
                        return element < 0 ? HeatCell() : cellOf(element);
                    }});
    raster.paint(painter, area, area);
}

void paintElided(QPainter& painter, const QRectF& area, const QString& text)
{
    painter.drawText(area, Qt::AlignCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, int(area.width())));
}

} // namespace

void paintFlowCell(QPainter& painter, const QRectF& area, const ValueLook& look)
{
    const int rule = std::min(area.width(), area.height()) >= LeastRuledCell ? 1 : 0;
    const QRect inner = area.toRect().adjusted(rule, rule, 0, 0);
    painter.fillRect(area.toRect(), QColor(theme::colors().well));
    if (look.cell.mark == Mark::None)
        painter.fillRect(inner, QColor(look.cell.color));
    else
        paintCell(painter, inner, look.cell);
    paintFlowNumber(painter, area, look);
}

void paintChip(QPainter& painter, const QRectF& area, const ValueLook& look, QRgb edge,
               double edgeWidth)
{
    const double radius = std::min(area.width(), area.height()) / 5;
    painter.setPen(QPen(QColor::fromRgba(edge), edgeWidth));
    painter.setBrush(QColor(look.cell.color));
    painter.drawRoundedRect(area, radius, radius);
    if (look.cell.mark != Mark::None)
        paintCell(painter, area.adjusted(1, 1, -1, -1), look.cell);
    paintFlowNumber(painter, area, look);
}

QString spotText(const Frame& frame, const Spot& spot)
{
    switch (spot.kind) {
    case Spot::Element:
        return qt(frame.wording->element(Role(spot.owner), spot.index));
    case Spot::Cell:
        return qt(frame.wording->cell(spot.owner, spot.index));
    case Spot::Register:
        return QObject::tr("a register of %1").arg(qt(frame.wording->lane(spot.lane())));
    case Spot::Padding:
        break;
    }
    return QObject::tr("padding");
}

std::optional<QRectF> FlowBoard::cellOf(const Spot& spot) const
{
    for (const Block& block : m_blocks) {
        if (const auto point = block.owns(spot) ? block.patch.pointOf(spot.index) : std::nullopt)
            return flowCellRect(block.area, block.patch, *point);
    }
    return std::nullopt;
}

QRectF FlowBoard::placeOf(const Spot& spot) const
{
    if (const std::optional<QRectF> cell = cellOf(spot))
        return *cell;
    const auto owner =
        std::ranges::find_if(m_blocks, [&](const Block& block) { return block.owns(spot); });
    const QRectF beside = owner != m_blocks.end()
                              ? owner->area
                              : m_cards[spot.is(Role::Output) ? m_cards.size() - 1 : 0].area;
    return {beside.center().x() - 1, beside.bottom() + 1, 2, 2};
}

std::optional<Spot> FlowBoard::spotAt(const QPointF& point) const
{
    for (const Block& block : m_blocks) {
        if (!block.area.contains(point) || block.patch.rows() == 0)
            continue;
        const QPointF within = point - block.area.topLeft();
        const auto along = [](double share, Index cells) {
            return std::min(Index(share * double(cells)), cells - 1);
        };
        const Index index =
            block.patch.elementAt({along(within.y() / block.area.height(), block.patch.rows()),
                                   along(within.x() / block.area.width(), block.patch.columns())});
        if (index >= 0)
            return Spot{block.spot.kind, block.spot.owner, index};
    }
    return std::nullopt;
}

std::span<const Index> FlowBoard::pageOf(Role role) const
{
    const auto block = std::ranges::find(m_blocks, Spot::element(role, 0), &Block::spot);
    return block == m_blocks.end() ? std::span<const Index>() : block->patch.page();
}

QRectF FlowBoard::laneRect(int lane) const
{
    const double height = m_lanes.height() / m_movement.laneCount;
    return {m_lanes.left(), m_lanes.top() + (lane - m_movement.firstLane) * height, m_lanes.width(),
            height};
}

ValueLook FlowBoard::outputLook(Index output) const
{
    const OutputWrite* const write = m_frame.unit->outline.writeOf(output);
    if (!write)
        return {};
    if (write->step > m_frame.selection.position.step)
        return m_colors.special(Special::Unwritten);
    const double value = write->stored.value;
    return {m_frame.run->judgement.isWrong(output) && !m_frame.run->heldBack
                ? HeatCell{theme::colors().wrong, Mark::Crossed}
                : m_outputScale.cell(value, m_colors.ground),
            value};
}

ValueLook FlowBoard::cellLook(const Spot& spot) const
{
    if (const auto known = m_temporaries.find(spot); known != m_temporaries.end())
        return m_colors.ofValue(known->second);
    const MemoryCell& cell = memoryCellAt(m_frame, {spot.owner, spot.index});
    return m_colors.ofValue(cell.origin, cell.value);
}

ValueLook FlowBoard::blankLook(const Spot& spot) const
{
    return spot.kind == Spot::Register ? ValueLook{{theme::colors().panel}, {}}
                                       : m_colors.special(Special::Unwritten);
}

ValueLook FlowBoard::lookOf(const Spot& spot) const
{
    switch (spot.kind) {
    case Spot::Element:
        return spot.is(Role::Output) ? outputLook(spot.index)
                                     : m_colors.ofElement(Role(spot.owner), spot.index);
    case Spot::Cell:
        return cellLook(spot);
    case Spot::Register: {
        const auto held = m_movement.registers.find(spot);
        return held == m_movement.registers.end() ? blankLook(spot)
                                                  : m_colors.ofValue(held->second);
    }
    case Spot::Padding:
        break;
    }
    return m_colors.special(Special::Padding);
}

void FlowBoard::paintBlock(QPainter& painter, const Block& block) const
{
    const theme::Colors& colors = theme::colors();
    painter.setPen(colors.muted);
    const bool fits =
        painter.fontMetrics().horizontalAdvance(block.caption) <= block.room.width() + 6;
    paintElided(
        painter,
        {block.room.left() - 3, block.room.top(), block.room.width() + 6, CaptionHeight - 1},
        fits ? block.caption : block.caption.section(':', 0, 0));
    const Patch& patch = block.patch;
    if (patch.rows() == 0)
        return;
    const auto look = [&](Index index) {
        ValueLook result = lookOf({block.spot.kind, block.spot.owner, index});
        // What lies between the unit's own elements is only there to keep them in their places.
        if (result.cell.color != 0 && !patch.page().empty()
            && !std::ranges::binary_search(patch.page(), index))
            result = {{blended(result.cell.color, colors.well, 0.8)}, {}};
        return result;
    };
    paintPatch(painter, block.area, patch, [&](Index index) { return look(index).cell; });

    const QRectF first = flowCellRect(block.area, patch, {});
    if (std::min(first.width(), first.height()) < LeastRuledCell)
        return;
    for (Index row = 1; row < patch.rows(); ++row)
        painter.fillRect(QRectF(block.area.left(), flowCellRect(block.area, patch, {row, 0}).top(),
                                block.area.width(), 1),
                         QColor(colors.well));
    for (Index column = 1; column < patch.columns(); ++column)
        painter.fillRect(QRectF(flowCellRect(block.area, patch, {0, column}).left(),
                                block.area.top(), 1, block.area.height()),
                         QColor(colors.well));
    for (Index i = 0; first.width() >= LeastNumberedCell && i < patch.rows() * patch.columns();
         ++i) {
        const GridPoint point{i / patch.columns(), i % patch.columns()};
        if (const Index index = patch.elementAt(point); index >= 0)
            paintFlowNumber(painter, flowCellRect(block.area, patch, point), look(index));
    }
}

void FlowBoard::paintOverview(QPainter& painter, const Overview& overview,
                              KnownWriters& writers) const
{
    const Run& run = *m_frame.run;
    paintPatch(painter, overview.area, overview.samples, [&](Index element) {
        if (overview.role == Role::Input)
            return m_colors.ofElement(Role::Input, element).cell;
        const auto [writer, isNew] = writers.try_emplace(element);
        if (isNew)
            writer->second = run.program->writerOf(element);
        return m_frame.isWritten(element, writer->second)
                   ? overview.scale.cell(run.judgement.actual.at(element), m_colors.ground)
                   : m_colors.special(Special::Unwritten).cell;
    });
    painter.setBrush(Qt::NoBrush);
    painter.setPen(theme::colors().control);
    painter.drawRect(overview.area.adjusted(-1, -1, 0, 0));
    painter.setPen(theme::colors().selected);
    if (overview.footprint.isValid())
        painter.drawRect(overview.footprint.toAlignedRect().adjusted(-1, -1, 0, 0));
}

/// Those that are masked out of the step are dimmed.
void FlowBoard::paintLanes(QPainter& painter) const
{
    const Step& step = m_frame.step;
    QColor veil(theme::colors().well);
    veil.setAlphaF(0.7F);
    for (int i = 0; step.kind <= StepKind::Compute && i < m_movement.laneCount; ++i) {
        if ((step.mask >> i & 1) == 0)
            painter.fillRect(laneRect(step.firstLane + i).toRect(), veil);
    }
    if (m_lanes.width() < 120)
        return;
    const int selected = m_frame.selection.lane;
    const int every = int(std::bit_ceil(unsigned(std::ceil(12 / laneRect(0).height()))));
    for (int lane = m_movement.firstLane; lane < m_movement.firstLane + m_movement.laneCount;
         ++lane) {
        if (lane != selected && (lane % every != 0 || std::abs(lane - selected) < every))
            continue;
        const QRectF row = laneRect(lane);
        painter.setPen(lane == selected ? theme::colors().selected : theme::colors().muted);
        painter.drawText(QRectF(row.left(), row.top(), 16, row.height()),
                         Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
                         QString::number(lane));
    }
}

void FlowBoard::paint(QPainter& painter, KnownWriters& writers) const
{
    QFont bold = theme::smallFont();
    bold.setBold(true);
    painter.setFont(bold);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [title, area] : m_cards) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(theme::colors().well));
        painter.drawRoundedRect(area, 6, 6);
        painter.setPen(theme::colors().text);
        paintElided(painter, {area.left(), area.top() + 2, area.width(), 18}, title);
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setFont(theme::smallFont());
    for (const Block& block : m_blocks)
        paintBlock(painter, block);
    for (const Overview& overview : m_overviews)
        paintOverview(painter, overview, writers);
    paintLanes(painter);
}

} // namespace convscope
