#include "views/panels/FoldBoard.h"

#include "views/drawing/Theme.h"

#include <QLabel>
#include <QMenu>

namespace convscope {
namespace {

constexpr int FoldCaption = 15;
constexpr int Border = 4;
constexpr int FoldGap = 12;
constexpr int LargestFoldCell = 26;
constexpr Index SqueezedRows = 64;
constexpr Index MostCells = 256;

} // namespace

FoldBoard::FoldBoard()
    : m_message(plainLabel("muted"))
{
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    m_message->setParent(this);
    m_message->setAlignment(Qt::AlignCenter);
    m_message->setWordWrap(true);
}

void FoldBoard::setCount(size_t count)
{
    for (size_t i = m_items.size(); i < count; ++i) {
        const Item& item = m_items.emplace_back(
            Item{plainLabel("small"), new Heatmap(QString("memory %1").arg(i), this)});
        item.caption->setParent(this);
        connect(item.heatmap, &Heatmap::clicked, this,
                [this, i](GridPoint cell) { Q_EMIT clicked(i, cell); });
        connect(item.heatmap, &Heatmap::hovered, this,
                [this, i](std::optional<GridPoint> cell) { Q_EMIT hovered(i, cell); });
        connect(item.heatmap, &Heatmap::menuWanted, this,
                [this, i](QMenu* menu, GridPoint cell) { Q_EMIT menuWanted(i, menu, cell); });
    }
    m_count = count;
    for (size_t i = 0; i < m_items.size(); ++i) {
        m_items[i].caption->setVisible(i < count);
        m_items[i].heatmap->setVisible(i < count);
        if (i >= count)
            m_items[i].heatmap->setGrid({});
    }
    m_message->setVisible(count == 0);
}

void FoldBoard::setCaption(size_t index, const QString& caption)
{
    m_items[index].caption->setText(caption);
}

void FoldBoard::setMessage(const QString& message)
{
    m_message->setText(message);
}

std::vector<QRect> FoldBoard::placed(const QSize& cell) const
{
    // Each goes as far up, and then as far left, as those before it allow.
    std::vector<QRect> places;
    std::vector<QRect> taken;
    std::vector<QPoint> corners{{0, 0}};
    for (const Item& item : std::span(m_items).first(m_count)) {
        // A long fold is squeezed, and zooms, so that it does not shrink all the others.
        const Grid& grid = item.heatmap->grid();
        const QSize size(int(std::min<Index>(
                             std::min(grid.columns, MostCells) * cell.width() + Border, width())),
                         int(std::min<Index>(
                             std::min(grid.rows, MostCells) * cell.height() + Border,
                             grid.rows > SqueezedRows ? height() - FoldCaption : QWIDGETSIZE_MAX)));
        const QSize room(std::max(size.width(), item.caption->sizeHint().width()),
                         size.height() + FoldCaption);
        std::ranges::sort(corners, {},
                          [](const QPoint& corner) { return std::pair(corner.y(), corner.x()); });
        const QPoint corner = *std::ranges::find_if(corners, [&](const QPoint& at) {
            return (at.x() == 0 || at.x() + room.width() <= width())
                   && std::ranges::none_of(taken, [&](const QRect& other) {
                          return other.intersects({at, room});
                      });
        });
        const QRect& used = taken.emplace_back(corner, room + QSize(FoldGap, Border));
        corners.insert(corners.end(), {{used.right() + 1, used.top()},
                                       {used.left(), used.bottom() + 1},
                                       {0, used.bottom() + 1}});
        places.emplace_back(corner + QPoint(0, FoldCaption), size);
    }
    return places;
}

void FoldBoard::arrange()
{
    const auto fits = [this](const QSize& cell) {
        return std::ranges::all_of(placed(cell),
                                   [this](const QRect& place) { return rect().contains(place); });
    };
    QSize cell(LargestFoldCell, LargestFoldCell);
    while (cell.width() > 1 && !fits(cell))
        cell -= QSize(1, 1);
    // Then cells grow into whichever direction has room, by up to half.
    for (const QSize growth : {QSize(1, 0), QSize(0, 1)}) {
        for (int left = (std::min(cell.width(), cell.height()) + 1) / 2; left > 0; --left)
            cell += fits(cell + growth) ? growth : QSize(0, 0);
    }
    const std::vector<QRect> places = placed(cell);
    for (size_t i = 0; i < places.size(); ++i) {
        QLabel& caption = *m_items[i].caption;
        caption.setGeometry(places[i].x() + Border / 2, places[i].y() - FoldCaption,
                            caption.sizeHint().width(), FoldCaption);
        m_items[i].heatmap->setGeometry(places[i] & rect());
    }
    m_message->setGeometry(rect());
}

void FoldBoard::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

} // namespace convscope
