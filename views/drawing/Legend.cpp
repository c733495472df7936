#include "views/drawing/Legend.h"

#include "views/drawing/Raster.h"
#include "views/drawing/Theme.h"

#include <QPainter>

namespace convscope {
namespace {

constexpr int LineHeight = 16;
constexpr int Swatch = 12;
constexpr int BarWidth = 48;
constexpr int LegendGap = 4;

} // namespace

Legend::Bar Legend::barOf(const ValueScale& scale, const QString& name)
{
    return {scale.ramp(),
            (name.isEmpty() ? name : name + ": ") + QString::number(scale.lowest(), 'g', 3),
            QString::number(scale.highest(), 'g', 3)};
}

Legend::Key Legend::keyOf(Special special)
{
    return keyOf(specialName(special), theme::cellOf(special));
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
    setFixedHeight(heightAt(width()));
    update();
}

std::vector<QRect> Legend::arrange(int width) const
{
    std::vector<QRect> boxes;
    QPoint next;
    const auto place = [&](int length) {
        if (next.x() > 0 && next.x() + length > width)
            next = {0, next.y() + LineHeight};
        boxes.emplace_back(next, QSize(length, LineHeight));
        next.rx() += length + 2 * LegendGap + 2;
    };
    for (const Bar& bar : m_bars)
        place(fontMetrics().horizontalAdvance(bar.low + bar.high) + BarWidth + 2 * LegendGap);
    for (const Key& key : m_keys)
        place(fontMetrics().horizontalAdvance(key.label) + Swatch + LegendGap);
    return boxes;
}

int Legend::heightAt(int width) const
{
    const std::vector<QRect> boxes = arrange(width);
    return boxes.empty() ? LineHeight : boxes.back().y() + LineHeight;
}

void Legend::resizeEvent(QResizeEvent* /*event*/)
{
    setFixedHeight(heightAt(width()));
}

void Legend::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintAt(painter, width());
}

void Legend::paintAt(QPainter& painter, int width) const
{
    painter.setFont(font());
    const std::vector<QRect> boxes = arrange(width);
    auto box = boxes.begin();
    constexpr int Top = (LineHeight - Swatch) / 2;
    for (const Bar& bar : m_bars) {
        const int left = box->x() + fontMetrics().horizontalAdvance(bar.low) + LegendGap;
        for (int x = 0; x < BarWidth; ++x)
            painter.fillRect(left + x, box->y() + Top, 1, Swatch,
                             rampColor(bar.ramp, x / (BarWidth - 1.0), theme::ground()));
        painter.setPen(theme::colors().muted);
        painter.drawText(*box, Qt::AlignLeft | Qt::AlignVCenter | Qt::TextDontClip, bar.low);
        painter.drawText(*box++, Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, bar.high);
    }
    for (const Key& key : m_keys) {
        const QRect swatch(box->x(), box->y() + Top, Swatch, Swatch);
        if (key.symbol.isEmpty()) {
            painter.fillRect(swatch, key.outlined ? key.color : theme::colors().hatch);
            paintCell(painter, swatch.adjusted(1, 1, -1, -1),
                      key.outlined ? HeatCell{theme::colors().panel}
                                   : HeatCell{key.color, key.mark});
        } else {
            painter.setPen(key.color);
            painter.drawText(swatch, Qt::AlignCenter | Qt::TextDontClip, key.symbol);
        }
        painter.setPen(theme::colors().muted);
        painter.drawText(*box++, Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, key.label);
    }
}

} // namespace convscope
