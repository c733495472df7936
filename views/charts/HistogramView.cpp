#include "views/charts/HistogramView.h"

#include "views/charts/HistogramChart.h"
#include "views/drawing/Legend.h"
#include "views/drawing/Theme.h"
#include "views/window/TaskBar.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QPushButton>

namespace convscope {
namespace {

constexpr std::array HistogramMetrics{Metric::OverBound, Metric::Absolute, Metric::Ulp};
/// Fewer are counted before a bar of progress could be read.
constexpr Index SlowToCount = 2'000'000;

} // namespace

HistogramView::HistogramView(Jobs& jobs)
    : View(tr("Histogram"))
    , m_counting(jobs, Jobs::Errands)
    , m_chart(new HistogramChart)
    , m_legend(new Legend)
    , m_readout(readoutLabel("histogramReadout", 2))
    , m_channel(new QCheckBox(tr("This channel")))
    , m_again(dialogButton("countAgain", tr("Count them")))
    , m_progress(new QWidget)
{
    addModes({tr("÷ bound"), tr("Abs"), tr("ULP")});
    m_channel->setObjectName("histogramChannel");
    m_channel->setFont(theme::smallFont());
    m_channel->setToolTip(tr("Count only the selected output's channel"));
    m_again->hide();
    m_progress->hide();
    (new QVBoxLayout(m_progress))->addWidget(new TaskBar(m_counting));
    m_progress->layout()->setContentsMargins({});
    m_progress->findChild<QPushButton*>()->setObjectName("cancelCounting");
    auto* const foot = new QHBoxLayout;
    foot->addWidget(m_legend, 1);
    foot->addWidget(m_channel);
    body().addWidget(m_chart, 1);
    body().addWidget(m_progress);
    body().addWidget(m_again, 0, Qt::AlignHCenter);
    body().addLayout(foot);
    body().addWidget(m_readout);
    m_chart->setMessage(tr("Open a case to see how its errors are spread."));

    connect(m_channel, &QCheckBox::toggled, this, [this] { setFrame(framePointer()); });
    connect(m_again, &QPushButton::clicked, this, &HistogramView::count);
    connect(&m_counting, &Task::failed, m_chart, &Chart::setMessage);
    connect(&m_counting, &Task::runningChanged, this, [this](bool running) {
        m_progress->setVisible(running && m_run->judgement.actual.size() > SlowToCount);
    });
    connect(m_chart, &Chart::pointedChanged, this, &HistogramView::showSelection);
    connect(m_chart, &Chart::chosen, this, &HistogramView::goToColumn);
}

void HistogramView::forgetColors()
{
    m_chart->forgetPicture();
}

void HistogramView::refresh()
{
    m_legend->setEntries({}, {{tr("right"), theme::colors().blue},
                              {tr("wrong"), theme::colors().wrong, Mark::Hatched}});
    HistogramQuery query{HistogramMetrics[size_t(mode())]};
    if (m_channel->isChecked())
        query.filter = frame().problem().filterOf(frame().selection.element);
    if (std::exchange(m_run, frame().run) != frame().run) {
        m_counted.clear();
        m_query.reset();
    }
    if (std::exchange(m_query, query) != query)
        count();
    showSelection();
}

void HistogramView::count()
{
    m_shown.reset();
    m_counting.drop();
    m_progress->hide();
    m_again->hide();
    setSubtitle(m_query->filter ? tr("channel %1").arg(*m_query->filter) : QString());
    if (m_run->heldBack)
        return m_chart->setMessage(
            tr("The kernel was held back, so there are no errors to count. See Findings."));
    if (const auto known = m_counted.find(*m_query); known != m_counted.end())
        return showCounted(known->second);
    m_chart->setMessage({});
    m_counting.start([this, run = m_run, query = *m_query](const Task::Link& link) -> Finish {
        if (std::optional<Histogram> counted = histogramOf(*run, query, link.progress))
            return [this, histogram = std::make_shared<const Histogram>(std::move(*counted))] {
                showCounted(histogram);
            };
        return [this] {
            m_chart->setMessage(tr("Counting the errors was cancelled."));
            m_again->show();
        };
    });
}

void HistogramView::showCounted(std::shared_ptr<const Histogram> histogram)
{
    m_shown = m_counted[*m_query] = std::move(histogram);
    m_chart->setHistogram(m_shown);
    showSelection();
}

void HistogramView::showSelection()
{
    // While it is hidden, the frame may be of a later run than was counted.
    if (!m_shown || frame().run != m_run)
        return m_readout->clear();
    const std::optional<size_t> own = m_shown->barOf(*m_run, frame().selection.element);
    m_chart->setMarked(own ? std::optional(m_chart->columnOf(*own)) : std::nullopt);
    const std::optional<size_t> bar =
        m_chart->pointed() ? m_chart->barAt(*m_chart->pointed()) : std::nullopt;
    const bool mustBeExact =
        m_query->metric == Metric::OverBound
        && std::ranges::count(m_shown->bars, HistogramBar::Unbounded, &HistogramBar::kind) > 0;
    m_readout->setText(bar ? qt(barText(m_shown->bars[*bar], m_query->metric)) + '.'
                       : mustBeExact
                           ? tr("Where the bound is 0, choose Abs to see how far off they are.")
                           : tr("Click a bar to go to an output in it, and again for the next."));
    m_chart->setAccessibleDescription(m_readout->text());
}

void HistogramView::goToColumn(Index column)
{
    const std::optional<size_t> bar = m_chart->barAt(column);
    if (!bar || m_shown->bars[*bar].count() == 0)
        return;
    Q_EMIT moveRequested([run = m_run, histogram = m_shown, bar = *bar](Session& session) {
        if (&session.run() == run.get())
            session.selectOutput(histogram->nextIn(*run, bar, session.selection().element));
    });
}

} // namespace convscope
