#include "views/drawing/Legend.h"

#include "views/drawing/Raster.h"
#include "views/drawing/Theme.h"

#include <QPainter>

namespace convscope {
namespace {

constexpr int LineHeight = 16;
constexpr int Swatch = 10;
constexpr int BarWidth = 64;
constexpr int Gap = 4;

} // namespace

Legend::Bar Legend::barOf(const ValueScale& scale)
{
    return {scale.ramp(), QString::number(scale.lowest(), 'g', 3),
            QString::number(scale.highest(), 'g', 3)};
}

Legend::Legend()
{
    setFont(theme::smallFont());
    setFixedHeight(LineHeight);
}

void Legend::setEntries(std::vector<Bar> bars, std::vector<Key> keys)
{
    if (bars == m_bars && keys == m_keys)
        return;
    m_bars = std::move(bars);
    m_keys = std::move(keys);
    fitHeight();
    update();
}

std::vector<QRect> Legend::arrange() const
{
    std::vector<QRect> boxes;
    QPoint next;
    const auto place = [&](int length) {
        if (next.x() > 0 && next.x() + length > width())
            next = {0, next.y() + LineHeight};
        boxes.emplace_back(next, QSize(length, LineHeight));
        next.rx() += length + 3 * Gap;
    };
    for (const Bar& bar : m_bars)
        place(fontMetrics().horizontalAdvance(bar.low + bar.high) + BarWidth + 2 * Gap);
    for (const Key& key : m_keys)
        place(fontMetrics().horizontalAdvance(key.label) + Swatch + Gap);
    return boxes;
}

void Legend::fitHeight()
{
    const std::vector<QRect> boxes = arrange();
    setFixedHeight(boxes.empty() ? LineHeight : boxes.back().y() + LineHeight);
}

void Legend::resizeEvent(QResizeEvent* /*event*/)
{
    fitHeight();
}

void Legend::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const std::vector<QRect> boxes = arrange();
    auto box = boxes.begin();
    constexpr int Top = (LineHeight - Swatch) / 2;
    for (const Bar& bar : m_bars) {
        const int left = box->x() + fontMetrics().horizontalAdvance(bar.low) + Gap;
        for (int x = 0; x < BarWidth; ++x)
            painter.fillRect(left + x, box->y() + Top, 1, Swatch,
                             rampColor(bar.ramp, x / (BarWidth - 1.0)));
        painter.setPen(theme::colors().muted);
        painter.drawText(*box, Qt::AlignLeft | Qt::AlignVCenter | Qt::TextDontClip, bar.low);
        painter.drawText(*box++, Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, bar.high);
    }
    for (const Key& key : m_keys) {
        const QRect swatch(box->x(), box->y() + Top, Swatch, Swatch);
        if (!key.outlined)
            painter.fillRect(swatch, key.color);
        paintMark(painter, swatch, key.mark);
        painter.setPen(key.outlined ? key.color : theme::colors().hatch);
        painter.drawRect(swatch.adjusted(0, 0, -1, -1));
        painter.setPen(theme::colors().muted);
        painter.drawText(*box++, Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, key.label);
    }
}

} // namespace convscope
