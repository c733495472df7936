#include "views/charts/HistogramChart.h"

#include "views/drawing/Theme.h"

#include <QPainter>

namespace convscope {

HistogramChart::HistogramChart()
    : Chart("histogramChart", tr("Histogram of errors"))
{
}

void HistogramChart::setHistogram(std::shared_ptr<const Histogram> histogram)
{
    m_histogram = std::move(histogram);
    const std::vector<HistogramBar>& bars = m_histogram->bars;
    const auto ranges = size_t(std::ranges::count(bars, HistogramBar::Range, &HistogramBar::kind));
    const size_t apart = std::max<size_t>(ranges / 14, 1);
    m_bars.clear();
    for (size_t bar = 0; bar < bars.size(); ++bar) {
        const bool isRange = bars[bar].kind == HistogramBar::Range;
        const size_t gap = isRange ? 0 : apart;
        m_bars.insert(m_bars.end(), bars[bar].kind > HistogramBar::Range || ranges == 0 ? gap : 0,
                      std::nullopt);
        m_bars.insert(m_bars.end(), isRange ? 1 : apart | 1, bar);
        m_bars.insert(m_bars.end(), gap, std::nullopt);
    }
    setColumns(std::ssize(m_bars));
}

Index HistogramChart::columnOf(size_t bar) const
{
    return std::ranges::find(m_bars, std::optional(bar)) - m_bars.begin()
           + std::ranges::count(m_bars, std::optional(bar)) / 2;
}

QRectF HistogramChart::barRect(size_t bar) const
{
    const QRectF middle = columnRect(columnOf(bar));
    const Index beside = std::ranges::count(m_bars, std::optional(bar)) / 2;
    return middle.adjusted(-middle.width() * double(beside), 0, middle.width() * double(beside), 0);
}

void HistogramChart::paintPicture(QPainter& painter) const
{
    const std::vector<HistogramBar>& bars = m_histogram->bars;
    const Index most = std::ranges::max(bars, {}, &HistogramBar::count).count();
    // It begins below a count of 1, so that a lone output has a bar.
    const ChartScale scale{-0.5, std::max(std::log10(most) + 0.15, 1.0), plot()};
    paintDecades(painter, scale);
    for (size_t i = 0; i < bars.size(); ++i) {
        QRectF area = barRect(i);
        area.setWidth(area.width() - (area.width() > 3 ? 1 : 0));
        area.setTop(scale(std::log10(bars[i].count())));
        painter.fillRect(area, theme::colors().blue);
        area.setTop(scale(std::log10(bars[i].wrong)));
        painter.fillRect(area, theme::colors().wrong);
        painter.fillRect(area, QBrush(QColor(theme::colors().panel), Qt::BDiagPattern));
    }
    paintAxis(painter);
}

void HistogramChart::paintAxis(QPainter& painter) const
{
    const QStringList names{tr("exact"), {}, tr("off"), tr("inf"), tr("NaN"), tr("unwritten")};
    const std::vector<HistogramBar>& bars = m_histogram->bars;
    QRegion taken;
    const auto label = [&](double x, const QString& text) {
        const int room = painter.fontMetrics().horizontalAdvance(text) + 6;
        if (const QRect box(int(x) - room / 2, 0, room, 1); !taken.intersects(box)) {
            taken += box;
            paintFootnote(painter, x, text);
        }
    };
    for (size_t i = 0; i < bars.size(); ++i) {
        if (bars[i].kind != HistogramBar::Range)
            label(barRect(i).center().x(), names[bars[i].kind]);
    }
    for (size_t i = 0; i < bars.size(); ++i) {
        const double decades = bars[i].high - bars[i].low;
        const double x = barRect(i).left();
        if (bars[i].kind != HistogramBar::Range)
            continue;
        const double stride = std::exp2(std::ceil(std::log2(36 * decades / barRect(i).width())));
        if (std::fmod(bars[i].low, std::max(stride, 1.0)) == 0) {
            painter.fillRect(QRectF(x - 1, plot().bottom(), 1, 3), theme::colors().muted);
            label(x, decadeText(int(bars[i].low)));
        }
        if (bars[i].low == 0 && m_histogram->query.metric == Metric::OverBound) {
            painter.setPen(QPen(QColor(theme::colors().text), 1, Qt::DashLine));
            painter.drawLine(QLineF(x - 1, plot().top(), x - 1, plot().bottom()));
            const double room = painter.fontMetrics().horizontalAdvance(tr("bound"));
            painter.drawText(QPointF(std::min(x + 3, width() - room), plot().top() + 2),
                             tr("bound"));
        }
    }
}

} // namespace convscope
