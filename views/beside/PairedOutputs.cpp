#include "views/beside/PairedOutputs.h"

#include "debugger/Report.h"
#include "problem/Backward.h"
#include "views/drawing/Legend.h"
#include "views/drawing/Theme.h"
#include "views/panels/SheetMap.h"

#include <QGridLayout>
#include <QLabel>
#include <QTextDocument>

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

PairedOutputs::PairedOutputs(View& view)
    : m_sides{new SheetMap("firstMap", view), new SheetMap("secondMap", view)}
    , m_difference(new Heatmap("differenceMap"))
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
        const size_t place = m_columns.size();
        Heatmap* const heatmap = place < m_sides.size() ? m_sides[place] : m_difference;
        const Column column{
            elidedLabel("title"), elidedLabel("muted"), elidedLabel("muted"), heatmap,
            new Legend,           elidedLabel("text"),  elidedLabel("muted"), elidedLabel("muted")};
        column.detail->setObjectName(name + "Detail");
        column.title->setObjectName(name + "Title");
        column.verdict->setObjectName(name + "Verdict");
        column.value->setObjectName(name + "Value");
        column.writer->setObjectName(name + "Writer");
        column.source->setObjectName(name + "Source");
        column.source->setFont(theme::codeFont());
        column.heatmap->setAccessibleName(title);
        column.heatmap->setMinimumHeight(110);
        column.heatmap->setLegend(column.legend);

        int row = 0;
        for (QWidget* widget : std::initializer_list<QWidget*>{
                 column.title, column.detail, column.verdict, column.heatmap, column.legend,
                 column.value, column.writer, column.source})
            grid->addWidget(widget, row++, int(place));
        grid->setColumnStretch(int(place), 1);
        connect(column.heatmap, &Heatmap::clicked, this,
                [this](GridPoint cell) { Q_EMIT outputChosen(m_pairing->plane.element(cell)); });
        m_columns.push_back(column);
    }
    grid->setRowStretch(3, 1);
    connect(m_difference, &Heatmap::hovered, &view, [this, &view](std::optional<GridPoint> cell) {
        view.point(cell && m_pairing ? Pointee{Pointee::Output, m_pairing->plane.element(*cell)}
                                     : Pointee());
    });
}

void PairedOutputs::setPairing(PairingPointer pairing)
{
    m_pairing = std::move(pairing);
    if (!m_pairing) {
        for (SheetMap* side : m_sides)
            side->clear();
        m_difference->setMessage({});
        m_drawn.reset();
        return;
    }
    for (size_t side = 0; side < m_sides.size(); ++side) {
        drawSide(side);
        showSide(m_columns[side], *m_pairing->frames[side]);
    }
    drawDifference();
    showGap(m_columns.back());
    const GridPoint selected = m_pairing->plane.cell(m_pairing->output());
    for (const Column& column : m_columns) {
        column.heatmap->setHome(selected);
        column.heatmap->setOutlines({{{selected}, theme::colors().selected, 2}});
    }
}

void PairedOutputs::forgetColors()
{
    for (SheetMap* side : m_sides)
        side->forgetColors();
    m_drawn.reset();
}

void PairedOutputs::light(std::span<const Index> outputs) const
{
    for (size_t i = 0; m_pairing && i < m_columns.size(); ++i)
        m_columns[i].heatmap->setLit(Sheet::of(m_pairing->plane).cellsOfSorted(outputs));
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
    setTextAndTip(column.title, tr("Their difference"));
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

void PairedOutputs::drawSide(size_t side) const
{
    m_sides[side]->showSheet(m_pairing->frames[side]->run,
                             {Subject::Actual, Sheet::of(m_pairing->plane)});
    LegendEntries entries;
    entries.add(m_sides[side]->picture());
    m_columns[side].legend->setEntries(entries.bars, entries.keys);
}

void PairedOutputs::drawDifference()
{
    Legend& legend = *m_columns.back().legend;
    const std::shared_ptr<const SheetPicture> picture = m_pairing->picture;
    if (!picture) {
        legend.setEntries({}, {});
        return m_difference->setMessage(
            tr("A kernel was held back for an error, so there are not two outputs to compare."));
    }
    if (picture == m_drawn)
        return;
    m_drawn = picture;
    const Plane plane = m_pairing->plane;
    const std::shared_ptr<const Run> first = m_pairing->frames[0]->run;
    const std::shared_ptr<const Run> second = m_pairing->frames[1]->run;
    const auto number = [=](GridPoint cell) {
        return differenceAt(*first, *second, plane.element(cell));
    };
    const auto readout = [=](GridPoint cell) {
        const Index output = plane.element(cell);
        return tr("%1: main − second = %2\nmain %3\nsecond %4")
            .arg(qt(elementText(first->data.problem, Role::Output, output)),
                 qt(valueText(number(cell))), qt(valueText(first->judgement.actual.at(output))),
                 qt(valueText(second->judgement.actual.at(output))));
    };
    const bool isSignal = !picture->lines.empty();
    m_difference->setGrid(Grid::ofShades(picture->shades, picture->colors(theme::ground())),
                          {.number = number,
                           .toolTip = readout,
                           .axisNames = "y\\x",
                           .picture = picture,
                           .stretched = isSignal});
    m_difference->setTitle(
        tr("Difference: %1").arg(planeText(first->data.problem, Role::Output, plane.first)));

    // Neither side need be wrong or right where the two differ, so the errors' words will not do.
    LegendEntries entries;
    entries.add(picture.get());
    for (Legend::Bar& bar : entries.bars)
        bar.low =
            (bar.ramp == Ramp::Cool ? tr("rounding:") : tr("beyond:")) + bar.low.section(':', 1);
    for (Legend::Key& key : entries.keys)
        key.label.replace(tr("wrong"), tr("beyond")).replace(tr("error"), tr("difference"));
    legend.setEntries(entries.bars, entries.keys);
}

} // namespace convscope
