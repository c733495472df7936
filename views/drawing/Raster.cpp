#include "views/drawing/Raster.h"

#include "tensor/Parallel.h"
#include "views/drawing/Theme.h"

#include <QPainter>

#include <cmath>

namespace convscope {

void paintMark(QPainter& painter, const QRectF& area, Mark mark)
{
    if (mark == Mark::Hatched)
        painter.fillRect(area, QBrush(theme::colors().hatch, Qt::BDiagPattern));
    else if (mark == Mark::Dotted)
        painter.fillRect(area, QBrush(theme::colors().control, Qt::Dense6Pattern));
    else if (mark == Mark::Crossed)
        painter.fillRect(area, QBrush(theme::colors().well, Qt::DiagCrossPattern));
}

QRectF fitted(const Grid& grid, const QRectF& room)
{
    const double thinnest = grid.rows == 1 ? 48 : 18;
    const double cell =
        std::min(room.width() / double(grid.columns), room.height() / double(grid.rows));
    QRectF area(0, 0, std::max(cell * double(grid.columns), std::min(thinnest, room.width())),
                std::max(cell * double(grid.rows), std::min(thinnest, room.height())));
    area.moveCenter(room.center());
    return area;
}

void Raster::setGrid(Grid grid)
{
    m_grid = std::move(grid);
    m_block = {1, 1};
    m_chosen.clear();
    m_rendered = {};
}

void Raster::recolor(std::function<HeatCell(GridPoint)> cell)
{
    m_grid.cell = std::move(cell);
    m_rendered = {};
}

void Raster::chooseBlocks(const GridPoint& block)
{
    m_block = block;
    m_rendered = {};
    m_chosen.clear();
    if (block == GridPoint{1, 1} || !m_grid.rank)
        return;
    const Index across = ceilDivide(m_grid.columns, block.column);
    m_chosen.resize(size_t(across * ceilDivide(m_grid.rows, block.row)));
    parallelRanges(
        std::ssize(m_chosen), (1 << 14) / (block.row * block.column), [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i) {
                const GridPoint first{i / across * block.row, i % across * block.column};
                const GridPoint last{std::min(m_grid.rows, first.row + block.row),
                                     std::min(m_grid.columns, first.column + block.column)};
                double best = -HUGE_VAL;
                for (Index row = first.row; row < last.row; ++row) {
                    for (Index column = first.column; column < last.column; ++column) {
                        const double rank = m_grid.rank({row, column});
                        if (!(rank < best)) {
                            best = std::isnan(rank) ? HUGE_VAL : rank;
                            m_chosen[size_t(i)] = {row, column};
                        }
                    }
                }
            }
        });
}

GridPoint Raster::shownCell(const GridPoint& block) const
{
    if (m_chosen.empty())
        return {block.row * m_block.row, block.column * m_block.column};
    return m_chosen[size_t(block.row * ceilDivide(m_grid.columns, m_block.column) + block.column)];
}

void Raster::render(const QRect& blocks)
{
    m_rendered = blocks;
    m_image = QImage(blocks.size(), QImage::Format_ARGB32_Premultiplied);
    m_marks.clear();
    for (int y = 0; y < blocks.height(); ++y) {
        auto* const line = reinterpret_cast<QRgb*>(m_image.scanLine(y));
        Mark previous = Mark::None;
        for (int x = 0; x < blocks.width(); ++x) {
            const HeatCell cell = m_grid.cell(shownCell({blocks.y() + y, blocks.x() + x}));
            line[x] = cell.color;
            if (cell.mark != Mark::None && cell.mark == previous)
                m_marks.back().first.setRight(blocks.x() + x);
            else if (cell.mark != Mark::None)
                m_marks.emplace_back(QRect(blocks.x() + x, blocks.y() + y, 1, 1), cell.mark);
            previous = cell.mark;
        }
    }
}

void Raster::paint(QPainter& painter, const QRectF& whole, const QRectF& visible)
{
    const QRectF area = whole & visible;
    if (m_grid.rows == 0 || m_grid.columns == 0 || area.isEmpty())
        return;
    const auto cellsPerPixel = [](Index cells, double pixels) {
        return std::max<Index>(1, Index(std::ceil(double(cells) / pixels)));
    };
    const GridPoint block{cellsPerPixel(m_grid.rows, whole.height()),
                          cellsPerPixel(m_grid.columns, whole.width())};
    if (block != m_block)
        chooseBlocks(block);

    // Every block gets the same room, even a short last one, so that none can fall between pixels.
    const QRect all(0, 0, int(ceilDivide(m_grid.columns, block.column)),
                    int(ceilDivide(m_grid.rows, block.row)));
    const QTransform toDevice(whole.width() / all.width(), 0, 0, whole.height() / all.height(),
                              whole.x(), whole.y());
    const QRect blocks = toDevice.inverted().mapRect(area).toAlignedRect() & all;
    if (blocks != m_rendered)
        render(blocks);
    painter.drawImage(toDevice.mapRect(QRectF(blocks)), m_image);
    for (const auto& [run, mark] : m_marks) {
        // A pattern over a cell of a pixel or two would hide it.
        if (mark != Mark::Crossed || toDevice.m11() >= 4)
            paintMark(painter, toDevice.mapRect(QRectF(run)), mark);
    }
}

std::optional<GridPoint> Raster::cellAt(const QRectF& whole, const QPointF& point) const
{
    const auto along = [](double share, Index cells, Index block) {
        return Index(std::floor(share * double(ceilDivide(cells, block))));
    };
    // A pixel shows what lies under its middle.
    const double down = (std::floor(point.y()) + 0.5 - whole.y()) / whole.height();
    const double across = (std::floor(point.x()) + 0.5 - whole.x()) / whole.width();
    if (m_grid.rows == 0 || m_grid.columns == 0
        || !(down >= 0 && down < 1 && across >= 0 && across < 1))
        return std::nullopt;
    return shownCell(
        {along(down, m_grid.rows, m_block.row), along(across, m_grid.columns, m_block.column)});
}

} // namespace convscope
