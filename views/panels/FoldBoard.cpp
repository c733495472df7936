#include "views/panels/FoldBoard.h"

#include "views/drawing/Theme.h"

#include <QLabel>

namespace convscope {
namespace {

constexpr int FoldCaption = 15;
constexpr int Border = 4;
constexpr int FoldGap = 12;
constexpr int LargestFoldCell = 26;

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

std::vector<QRect> FoldBoard::shelved(const QSize& cell) const
{
    std::vector<QRect> places;
    QPoint next;
    int shelfHeight = 0;
    for (const Item& item : std::span(m_items).first(m_count)) {
        const Grid& grid = item.heatmap->grid();
        const QSize size(int(grid.columns) * cell.width() + Border,
                         int(grid.rows) * cell.height() + Border);
        const int length = std::max(size.width(), item.caption->sizeHint().width());
        if (next.x() > 0 && next.x() + length > width())
            next = {0, next.y() + std::exchange(shelfHeight, 0) + Border};
        places.emplace_back(next + QPoint(0, FoldCaption), size);
        shelfHeight = std::max(shelfHeight, FoldCaption + size.height());
        next.rx() += length + FoldGap;
    }
    return places;
}

void FoldBoard::arrange()
{
    const auto fits = [this](const QRect& place) { return rect().contains(place); };
    QSize cell(LargestFoldCell, LargestFoldCell);
    while (cell.width() > 1 && !std::ranges::all_of(shelved(cell), fits))
        cell -= QSize(1, 1);
    // Then cells grow into whichever direction has room, by up to half.
    for (const QSize growth : {QSize(1, 0), QSize(0, 1)}) {
        for (int left = std::min(cell.width(), cell.height()) / 2; left > 0; --left)
            cell += std::ranges::all_of(shelved(cell + growth), fits) ? growth : QSize(0, 0);
    }
    const std::vector<QRect> places = shelved(cell);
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
