#include "views/charts/SumView.h"

#include "debugger/Report.h"
#include "views/charts/SumChart.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QTextDocument>

namespace convscope {

SumView::SumView(Jobs& jobs)
    : View(tr("Sum"))
    , m_tracing(jobs, Jobs::Errands)
    , m_chart(new SumChart)
    , m_legend(new Legend)
    , m_readout(readoutLabel("sumReadout", 3))
{
    body().addWidget(m_chart, 1);
    body().addWidget(m_legend);
    body().addWidget(m_readout);
    m_chart->setMessage(tr("Open a case to see how an output's sum grew."));
    connect(&m_tracing, &Task::failed, m_chart, &Chart::setMessage);
    connect(m_chart, &Chart::pointedChanged, this, [this] {
        showSelection();
        point(pointee());
    });
    connect(m_chart, &Chart::chosen, this, &SumView::goToColumn);
}

void SumView::forgetColors()
{
    m_chart->forgetPicture();
    if (m_growth)
        m_legend->setEntries({}, m_chart->keys());
}

bool SumView::isCurrent() const
{
    return m_growth && m_growth->run == frame().run
           && m_growth->output() == frame().selection.element;
}

void SumView::refresh()
{
    if (!m_asked || m_asked->run != frame().run
        || m_asked->selection.element != frame().selection.element) {
        m_asked = framePointer();
        m_tracing.start([this, asked = m_asked](const Task::Link& /*link*/) -> Finish {
            const auto growth = std::make_shared<const Growth>(growthOf(*asked));
            return [=, this, text = qt(growth->description())] { showGrowth(growth, text); };
        });
    }
    showSelection();
}

void SumView::showGrowth(std::shared_ptr<const Growth> growth, const QString& description)
{
    m_growth = std::move(growth);
    m_description = description;
    m_readout->setToolTip(Qt::convertFromPlainText(description, Qt::WhiteSpaceNormal));
    setTitle(tr("Sum of %1").arg(qt(m_growth->wording->element(Role::Output, m_growth->output()))));
    m_chart->setGrowth(m_growth);
    m_legend->setEntries({}, m_chart->keys());
    showSelection();
}

void SumView::showSelection()
{
    // The last picture stays, under its own title, until the next is ready.
    if (!isCurrent()) {
        m_chart->setMarked(std::nullopt);
        return setSubtitle(tr("tracing…"));
    }
    const Index points = std::ssize(m_growth->points);
    const Position& position = frame().selection.position;
    const std::optional<Index> reached = m_growth->reachedAt(position);
    const bool isStored = reached && position.step >= m_growth->terms->write->step;
    m_chart->setMarked(isStored      ? std::optional(points)
                       : reached > 0 ? std::optional(*reached - 1)
                                     : std::nullopt);
    setSubtitle(isStored ? tr("stored") : reached == 0 ? tr("not begun") : QString());

    const std::optional<Index> pointed = m_chart->pointed();
    m_readout->setText(!pointed           ? m_description
                       : pointed < points ? qt(m_growth->text(size_t(*pointed)))
                                          : tr("The output is %1. The required terms add up to %2.")
                                                .arg(qt(outputSummary(frame())),
                                                     qt(valueText(m_growth->required))));
    m_chart->setAccessibleDescription(m_readout->text());
}

Pointee SumView::pointee() const
{
    const std::optional<Index> column = m_chart->pointed();
    if (!column || !isCurrent())
        return {};
    if (*column == std::ssize(m_growth->points))
        return {Pointee::Output, m_growth->output()};
    const Index row = m_growth->points[size_t(*column)].row;
    const Origin factor = row < 0 ? Origin() : m_growth->terms->rows[size_t(row)].factor;
    return factor.is(Role::Weights)
               ? Pointee{.kind = Pointee::Term, .term = {m_growth->output(), factor.element}}
               : Pointee();
}

void SumView::goToColumn(Index column)
{
    const bool isPoint = column < std::ssize(m_growth->points);
    Q_EMIT moveRequested([growth = m_growth, event = isPoint
                                                         ? m_growth->points[size_t(column)].event
                                                         : Event()](Session& session) {
        if (&session.run() != growth->run.get())
            return;
        session.selectOutput(growth->output());
        session.selectEvent(event);
    });
}

} // namespace convscope
