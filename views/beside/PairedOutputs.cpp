#include "views/beside/PairedOutputs.h"

#include "debugger/Report.h"
#include "problem/Backward.h"
#include "views/drawing/Heatmap.h"
#include "views/drawing/Legend.h"
#include "views/drawing/Theme.h"
#include "views/panels/Planes.h"

#include <QGridLayout>
#include <QLabel>
#include <QTextDocument>

#include <utility>

namespace convscope {
namespace {

/// The label may be too narrow for it.
void setTextAndTip(QLabel* label, const QString& text, QRgb color = 0)
{
    label->setText(text);
    label->setToolTip(Qt::convertFromPlainText(text));
    const QString style = color == 0 ? QString() : "color: " + QColor(color).name();
    if (label->styleSheet() != style)
        label->setStyleSheet(style);
}

} // namespace

PairedOutputs::PairedOutputs()
{
    auto* const grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(16);
    grid->setVerticalSpacing(3);
    const std::array<std::pair<QString, QString>, 3> names{
        {{"first", tr("The main path's output")},
         {"second", tr("The second path's output")},
         {"difference", tr("Their difference")}}};
    for (const auto& [name, title] : names) {
        const Column column{elidedLabel("title"),      elidedLabel("muted"), elidedLabel("muted"),
                            new Heatmap(name + "Map"), new Legend,           elidedLabel("text"),
                            elidedLabel("muted"),      elidedLabel("muted")};
        column.detail->setObjectName(name + "Detail");
        column.title->setObjectName(name + "Title");
        column.verdict->setObjectName(name + "Verdict");
        column.value->setObjectName(name + "Value");
        column.writer->setObjectName(name + "Writer");
        column.source->setObjectName(name + "Source");
        column.source->setFont(theme::codeFont());
        column.heatmap->setAccessibleName(title);
        column.heatmap->setMinimumHeight(110);
        const auto place = int(m_columns.size());
        int row = 0;
        for (QWidget* widget : std::initializer_list<QWidget*>{
                 column.title, column.detail, column.verdict, column.heatmap, column.legend,
                 column.value, column.writer, column.source})
            grid->addWidget(widget, row++, place);
        grid->setColumnStretch(place, 1);
        connect(column.heatmap, &Heatmap::clicked, this,
                [this](GridPoint cell) { Q_EMIT outputChosen(m_pairing->plane.element(cell)); });
        m_columns.push_back(column);
    }
    grid->setRowStretch(3, 1);
}

void PairedOutputs::setPairing(PairingPointer pairing)
{
    const PairingPointer earlier = std::exchange(m_pairing, std::move(pairing));
    if (!m_pairing) {
        for (const Column& column : m_columns)
            column.heatmap->setMessage({});
        return;
    }
    const Ground ground = theme::isDark() ? Ground::Dark : Ground::Light;
    if (std::exchange(m_ground, ground) != ground || !earlier
        || earlier->plane != m_pairing->plane) {
        drawSide(m_columns[0], m_pairing->frames[0]->run);
        drawSide(m_columns[1], m_pairing->frames[1]->run);
        drawDifference(m_columns[2]);
    }
    showSide(m_columns[0], *m_pairing->frames[0]);
    showSide(m_columns[1], *m_pairing->frames[1]);
    showGap(m_columns[2]);
    for (const Column& column : m_columns)
        column.heatmap->setOutlines(
            {{{m_pairing->plane.cell(m_pairing->output())}, theme::colors().selected, 2}});
}

void PairedOutputs::showSide(const Column& column, const Frame& frame) const
{
    const Run& run = *frame.run;
    const theme::Colors& colors = theme::colors();
    const QString findings = run.inspection.hasErrors() ? "; " + qt(findingCounts(run)) : QString();
    setTextAndTip(column.title, qt(run.path) + ' ' + definesLine(run.defines));
    setTextAndTip(column.detail,
                  run.ranOn.empty()
                      ? QString()
                      : tr("%1 on %2").arg(qt(secondsText(run.runSeconds)), qt(run.ranOn)));
    setTextAndTip(column.verdict, qt(verdictHeadline(run)) + findings,
                  run.isGood()                         ? colors.right
                  : run.verdict() == Verdict::Rounding ? colors.orange
                                                       : colors.wrong);
    const Index output = frame.selection.element;
    const QString name = qt(frame.wording->element(Role::Output, output));
    const QString value = qt(valueText(run.judgement.actual.at(output)));
    setTextAndTip(column.value, run.heldBack ? tr("%1 was never computed").arg(name)
                                : run.judgement.isWrong(output)
                                    ? tr("%1 is %2, wrong").arg(name, value)
                                    : tr("%1 is %2, right").arg(name, value));
    setTextAndTip(column.writer, qt(writerText(frame)));
    setTextAndTip(column.source, qt(writerSource(frame)).trimmed());
}

void PairedOutputs::showGap(const Column& column) const
{
    const Run& first = *m_pairing->frames[0]->run;
    const Run& second = *m_pairing->frames[1]->run;
    const RunDifference* const difference = m_pairing->difference.get();
    const Index output = m_pairing->output();
    const QString by = qt(valueText(differenceAt(first, second, output)));
    const QStringList gaps{tr("It is the same in both."),
                           tr("It differs by %1, as rounding may.").arg(by),
                           tr("It differs by %1, beyond its bounds.").arg(by)};
    const Index beyond = difference ? difference->beyond : 0;
    setTextAndTip(column.title, tr("Main − second"));
    setTextAndTip(column.detail, difference ? tr("Outputs that differ at all: %1 of %2")
                                                  .arg(qt(countText(difference->differing)),
                                                       qt(countText(first.judgement.actual.size())))
                                            : QString());
    setTextAndTip(column.verdict,
                  difference ? tr("Beyond their bounds: %1").arg(qt(countText(beyond))) : QString(),
                  beyond > 0 ? theme::colors().wrong : theme::colors().right);
    setTextAndTip(column.value, difference ? gaps[int(gapAt(first, second, output))] : QString());
    setTextAndTip(column.writer, tr("It should be %1 ± %2.")
                                     .arg(qt(valueText(first.judgement.expected(output))))
                                     .arg(first.judgement.bound(output), 0, 'g', 2));
}

void PairedOutputs::drawSide(const Column& column, const std::shared_ptr<const Run>& run) const
{
    if (run->heldBack) {
        column.legend->setEntries({}, {});
        return column.heatmap->setMessage(
            tr("It was held back for an error, so it has no output."));
    }
    const Plane plane = m_pairing->plane;
    const auto value = [=](GridPoint cell) {
        return run->judgement.actual.at(plane.element(cell));
    };
    column.heatmap->setGrid(
        {plane.rows, plane.columns,
         [=, scale = m_pairing->values, ground = m_ground](GridPoint cell) {
             return scale.cell(value(cell), ground);
         },
         [=](GridPoint cell) { return run->judgement.isWrong(plane.element(cell)) ? 1.0 : 0.0; }},
        {.number = value,
         .toolTip = [=](GridPoint cell) { return outputToolTip(*run, plane.element(cell)); }});
    column.legend->setEntries({Legend::barOf(m_pairing->values)}, {});
}

void PairedOutputs::drawDifference(const Column& column) const
{
    if (!m_pairing->difference) {
        column.legend->setEntries({}, {});
        return column.heatmap->setMessage(tr("There are not two outputs to compare."));
    }
    const Plane plane = m_pairing->plane;
    const std::shared_ptr<const Run> first = m_pairing->frames[0]->run;
    const std::shared_ptr<const Run> second = m_pairing->frames[1]->run;
    const auto value = [=](GridPoint cell) {
        return differenceAt(*first, *second, plane.element(cell));
    };
    const auto isBeyond = [=](GridPoint cell) {
        return gapAt(*first, *second, plane.element(cell)) == Gap::Beyond;
    };
    column.heatmap->setGrid(
        {plane.rows, plane.columns,
         [=, scale = m_pairing->differences, ground = m_ground](GridPoint cell) {
             return scale.cell(value(cell), ground);
         },
         [=](GridPoint cell) { return isBeyond(cell) ? HUGE_VAL : std::abs(value(cell)); }},
        {.number = value, .toolTip = [=](GridPoint cell) {
             const Index output = plane.element(cell);
             return tr("%1\nmain %2\nsecond %3")
                 .arg(qt(elementText(first->data.problem, Role::Output, output)),
                      qt(valueText(first->judgement.actual.at(output))),
                      qt(valueText(second->judgement.actual.at(output))));
         }});
    column.legend->setEntries({Legend::barOf(m_pairing->differences)}, {});
}

} // namespace convscope
