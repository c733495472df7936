#include "views/charts/SumChart.h"

#include "views/drawing/Annotations.h"
#include "views/drawing/Theme.h"

#include <QPainter>

#include <cmath>

namespace convscope {
namespace {

struct SumFault {
    const char* sign;
    const char* name;
    /// Nothing for an overflow.
    std::optional<TermStatus> status;
};

constexpr auto SumFaults = std::to_array<SumFault>({{"!", "overflow", std::nullopt},
                                                    {"×", "wrong", TermStatus::Replaced},
                                                    {"+", "extra", TermStatus::Extra},
                                                    {"−", "missing", TermStatus::Missing}});

/// The extremes of the finite values that it is given.
struct FiniteRange {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;

    void include(double value)
    {
        if (std::isfinite(value))
            std::tie(low, high) = std::pair(std::min(low, value), std::max(high, value));
    }
};

} // namespace

SumChart::SumChart()
    : Chart("sumChart", tr("Growth of the sum"))
{
}

void SumChart::setGrowth(std::shared_ptr<const Growth> growth)
{
    m_growth = std::move(growth);
    m_faults.clear();
    for (Index i = 0; i < std::ssize(m_growth->points); ++i) {
        const GrowthPoint& point = m_growth->points[size_t(i)];
        const auto fault = std::ranges::find(
            SumFaults, point.overflows ? std::nullopt : std::optional(m_growth->statusOf(point)),
            &SumFault::status);
        if (fault != SumFaults.end())
            m_faults[size_t(fault - SumFaults.begin())].push_back(i);
    }
    setColumns(std::ssize(m_growth->points) + 1);
}

std::vector<Legend::Key> SumChart::keys() const
{
    const theme::Colors& colors = theme::colors();
    std::vector<Legend::Key> keys{{tr("exact"), colors.orange}, {tr("required"), colors.right}};
    if (m_growth->unit)
        keys.insert(keys.begin(), {tr("held"), colors.blue});
    for (const auto& [fault, points] : m_faults)
        keys.push_back(
            Legend::symbolKey(SumFaults[fault].name, SumFaults[fault].sign, colors.wrong));
    return keys;
}

std::vector<SumChart::Sample> SumChart::samplesOf(const Series& series) const
{
    const QRectF first = columnRect(0);
    std::vector<Sample> samples;
    for (size_t i = 0; i < m_growth->points.size(); ++i) {
        const GrowthPoint& point = m_growth->points[i];
        const std::optional<double> value = series(point);
        if (!value || std::isnan(*value) || point.kind == GrowthPoint::Skipped)
            continue;
        const double x = first.left() + (double(i) + 0.5) * first.width();
        if (samples.empty() || int(samples.back().x) != int(x))
            samples.push_back({x, *value, *value});
        samples.back().low = std::min(samples.back().low, *value);
        samples.back().high = std::max(samples.back().high, *value);
    }
    return samples;
}

void SumChart::paintPicture(QPainter& painter) const
{
    const QRectF whole = plot();
    const double errors = std::max(0.3 * whole.height(), 20.0);
    paintSums(painter, whole.adjusted(0, 0, 0, -errors - 12));
    paintErrors(painter, whole.adjusted(0, whole.height() - errors, 0, 0));

    const auto stride = Index(tickStep(std::max(45 / columnRect(0).width(), 1.0)));
    const double last = columnRect(columns() - 1).center().x();
    for (Index count = stride; columnRect(count - 1).center().x() < last - 45; count += stride)
        paintFootnote(painter, columnRect(count - 1).center().x(), QString::number(count));
    paintFootnote(painter, last, tr("output"));
}

void SumChart::paintSums(QPainter& painter, const QRectF& area) const
{
    const theme::Colors& colors = theme::colors();
    const Judgement& judgement = m_growth->run->judgement;
    const Index output = m_growth->output();
    const std::vector<Sample> exact = samplesOf(&GrowthPoint::exact);
    const std::vector<Sample> held = samplesOf(&GrowthPoint::held);
    // A requantised output is on another scale than its sum.
    const bool drawsOutput =
        !m_growth->run->heldBack && !m_growth->run->data.problem.requantization;
    const double actual = drawsOutput ? judgement.actual.at(output) : NAN;

    FiniteRange range;
    for (const double value : {0.0, m_growth->required, actual})
        range.include(value);
    for (const std::vector<Sample>* samples : {&exact, &held}) {
        for (const Sample& sample : *samples) {
            range.include(sample.low);
            range.include(sample.high);
        }
    }
    const double margin = range.high > range.low ? 0.08 * range.high - 0.08 * range.low : 1;
    const ChartScale scale{range.low - margin, range.high + margin, area};
    const double step = tickStep((scale.high - scale.low) * 18 / area.height());
    for (double rule = std::ceil(scale.low / step); step > 0 && rule * step <= scale.high; ++rule)
        paintRule(painter, scale(rule * step),
                  QString::number(rule * step + 0.0, 'g', 5).replace("e+0", "e"));

    painter.setRenderHint(QPainter::Antialiasing);
    if (const double required = m_growth->required; !std::isnan(required)) {
        painter.setPen(QPen(QColor(colors.right), 1.5, Qt::DashLine));
        painter.drawLine(QLineF(area.left(), scale(required), area.right(), scale(required)));
    }
    const auto paintLine = [&](const std::vector<Sample>& samples, QColor color, double width) {
        QPointF from(area.left(), scale(0));
        painter.setPen(QPen(color, width, Qt::SolidLine, Qt::RoundCap));
        for (const Sample& sample : samples) {
            for (const double value : {sample.low, sample.high}) {
                const QPointF to(sample.x, scale(value));
                painter.drawLine(std::exchange(from, to), to);
            }
        }
    };
    paintLine(held, colors.blue, 5);
    paintLine(exact, colors.orange, 1.5);
    if (!std::isnan(actual)) {
        painter.setPen(QColor(colors.panel));
        painter.setBrush(QColor(judgement.isWrong(output) ? colors.wrong : colors.right));
        painter.drawEllipse(QPointF(columnRect(columns() - 1).center().x(), scale(actual)), 4.5,
                            4.5);
    }
    paintFaults(painter, scale);
}

void SumChart::paintFaults(QPainter& painter, const ChartScale& scale) const
{
    constexpr double Radius = 5.5;
    const QRectF first = columnRect(0);
    painter.setBrush(QColor(theme::colors().wrong));
    painter.setPen(theme::colors().panel);
    for (const auto& [fault, points] : m_faults) {
        double free = 0;
        for (const Index i : points) {
            const GrowthPoint& point = m_growth->points[size_t(i)];
            const double x = first.left() + (double(i) + 0.5) * first.width();
            if (x < free)
                continue;
            free = x + Radius;
            const double value = point.held.value_or(point.exact);
            const QRectF disc(x - Radius, scale(std::isnan(value) ? 0 : value) - Radius, 2 * Radius,
                              2 * Radius);
            painter.drawEllipse(disc);
            painter.drawText(disc.adjusted(-4, -5, 4, 4), Qt::AlignCenter, SumFaults[fault].sign);
        }
    }
}

void SumChart::paintErrors(QPainter& painter, const QRectF& area) const
{
    const theme::Colors& colors = theme::colors();
    const Run& run = *m_growth->run;
    const Index output = m_growth->output();
    const double bound = run.judgement.bound(output);
    const std::vector<Sample> errors = samplesOf([](const GrowthPoint& point) {
        return point.held && point.error != 0 ? std::optional(std::abs(point.error)) : std::nullopt;
    });
    const double last = run.heldBack ? 0 : run.judgement.error(output, Metric::Absolute);

    FiniteRange range;
    range.include(std::log10(bound));
    range.include(std::log10(last));
    for (const Sample& sample : errors)
        range.include(std::log10(sample.high));
    const bool hasErrors = !errors.empty() || last > 0;
    const ChartScale scale = range.low > range.high
                                 ? ChartScale{0, 1, area}
                                 : ChartScale{range.low - 0.5, range.high + 0.5, area};
    painter.setRenderHint(QPainter::Antialiasing, false);
    QColor shade(colors.muted);
    shade.setAlpha(22);
    painter.fillRect(area, shade);
    if (range.low <= range.high)
        paintDecades(painter, scale);

    const double pitch = columnRect(0).width();
    const double width = pitch < 4 ? std::ceil(pitch) : std::min(pitch - 1, 14.0);
    const auto paintBar = [&](double x, double error, double wide, bool isBeyond) {
        const double top = scale(std::log10(error));
        painter.fillRect(QRectF(x - wide / 2, top, wide, area.bottom() - top),
                         isBeyond ? colors.wrong : colors.blue);
    };
    for (const Sample& sample : errors)
        paintBar(sample.x, sample.high, width, sample.high > bound);
    paintBar(columnRect(columns() - 1).center().x(), last, std::max(width, 4.0),
             run.judgement.isWrong(output));

    if (bound > 0) {
        const double y = scale(std::log10(bound));
        painter.setPen(QPen(QColor(colors.text), 1, Qt::DashLine));
        painter.drawLine(QLineF(area.left(), y, area.right(), y));
    }
    painter.setPen(colors.muted);
    if (!hasErrors && !run.heldBack)
        painter.drawText(area, Qt::AlignHCenter | Qt::AlignBottom, tr("none"));
    painter.drawText(
        area.topLeft() + QPointF(0, -2),
        (m_growth->unit ? tr("error so far; %1") : tr("the output's error; %1"))
            .arg(bound > 0 ? tr("bound %1").arg(bound, 0, 'g', 2) : tr("it must be exact")));
}

} // namespace convscope
