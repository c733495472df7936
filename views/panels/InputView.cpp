#include "views/panels/InputView.h"

#include "problem/Backward.h"
#include "views/panels/SheetMap.h"

#include <QBoxLayout>
#include <QLabel>

namespace convscope {
namespace {

std::vector<Index> touchedElements(const Frame& frame, Role role)
{
    std::vector<Index> elements;
    for (const Origin& origin : frame.touched) {
        if (origin.is(role))
            elements.push_back(origin.element);
    }
    return elements;
}

} // namespace

InputView::InputView()
    : View(tr("Input tile"))
    , m_input(new SheetMap("input", *this))
    , m_weights(new SheetMap("weights", *this))
    , m_weightsLabel(plainLabel("small"))
    , m_legend(new Legend)
{
    m_input->setAccessibleName(tr("Input plane"));
    m_input->setLegend(m_legend);
    m_weights->setAccessibleName(tr("Filter"));
    m_weights->setLegend(m_legend);
    m_weights->setMinimumHeight(48);
    auto* const weightsRow = new QHBoxLayout;
    weightsRow->addWidget(m_weightsLabel);
    weightsRow->addWidget(m_weights, 1);
    body().addWidget(m_input, 4);
    body().addLayout(weightsRow, 1);
    body().addWidget(m_legend);

    connect(m_input, &SheetMap::elementClicked, this,
            [this](Index element) { goToUseOf(Role::Input, element); });
    connect(m_weights, &SheetMap::elementClicked, this,
            [this](Index element) { goToUseOf(Role::Weights, element); });
}

void InputView::goToUseOf(Role role, Index element)
{
    for (const TermRow& row : frame().terms->rows) {
        const Origin used = role == Role::Weights ? row.factor : row.input.value_or(Origin());
        if (used.is(role) && used.element == element)
            return requestEvent(used.entered);
    }
}

void InputView::forgetColors()
{
    m_input->forgetColors();
    m_weights->forgetColors();
}

void InputView::refresh()
{
    m_isLit = !highlight().inputs.empty() || !highlight().weights.empty();
    showPlane();
    showWeights();
    showLegend();
}

void InputView::showHighlight()
{
    // Which plane and filter show depends on what is lit.
    if (m_isLit || !highlight().inputs.empty() || !highlight().weights.empty())
        refresh();
}

void InputView::showPlane()
{
    const Problem& problem = frame().problem();
    const std::vector<Index>& lit = highlight().inputs;
    Sheet sheet = Sheet::ofInput(problem, frame().inputFocus);
    if (!lit.empty() && !m_input->isPointedAt() && sheet.cellsOfSorted(lit).empty())
        sheet = Sheet::ofInput(problem, lit.front());
    m_input->showSheet(frame().run, {Subject::Input, sheet});
    m_input->setLit(sheet.cellsOfSorted(lit));

    std::vector<Index> required;
    std::vector<Index> wronglyUsed;
    for (const TermRow& row : frame().terms->rows) {
        if (row.required && !row.isAddend)
            required.push_back(*row.required);
        if (row.isWrong() && row.input && row.input->is(Role::Input))
            wronglyUsed.push_back(row.input->element);
    }
    const theme::Colors& colors = theme::colors();
    m_input->setHome(sheet.cell(frame().inputFocus).value_or(sheet.padBefore));
    m_input->setOutlines(
        {{sheet.cellsOfSorted(frame().unit ? frame().unit->inputs : std::span<const Index>()),
          colors.selected},
         {sheet.cells(touchedElements(frame(), Role::Input)), colors.touched},
         {sheet.cells(required), colors.right},
         {sheet.cells(wronglyUsed), colors.wrong, 2.5}});

    const Plane plane = Plane::around(sheet.first, problem.inputShape());
    const QString depth = problem.rank == 3 ? tr("  z %1").arg(plane.depth) : QString();
    const QString name =
        problem.gradient != Gradient::None
            ? planeText(problem, Role::Input, sheet.first)
            : tr("n %1  c %2 of %3").arg(plane.image).arg(plane.channel).arg(problem.channels)
                  + depth;
    setSubtitle(m_input->picture() ? name : tr("%1: drawing…").arg(name));
}

void InputView::showWeights()
{
    const Problem& problem = frame().problem();
    const WeightIndex index(problem);
    WeightPlace focus = index.place(frame().weightFocus);
    // A unit that works on several filters of a group at once shows the selected one.
    const Index selected = problem.filterOf(frame().selection.element);
    if (selected / problem.groupFilters() == focus.filter / problem.groupFilters())
        focus.filter = selected;
    const std::vector<Index>& lit = highlight().weights;
    Sheet sheet = Sheet::ofFilter(problem, focus);
    if (!lit.empty() && !m_weights->isPointedAt() && sheet.cellsOfSorted(lit).empty())
        sheet = Sheet::ofFilter(problem, index.place(lit.front()));
    m_weights->showSheet(frame().run, {Subject::Weights, sheet});
    m_weights->setLit(sheet.cellsOfSorted(lit));
    m_weights->setOutlines(
        {{sheet.cellsOfSorted(frame().unit ? frame().unit->weights : std::span<const Index>()),
          theme::colors().selected, 1},
         {sheet.cells(touchedElements(frame(), Role::Weights)), theme::colors().touched}});

    // By Gradient. A gradient's weights are another tensor, or have their axes exchanged.
    constexpr std::array Labels{"filter %1\nc %2", "w, c %1\nk %2", "dy, k %1\nn %2"};
    const WeightPlace first = index.place(sheet.first);
    const QString more =
        sheet.planes > 1 ? QString("–%1").arg(first.channel + sheet.planes - 1) : QString();
    m_weightsLabel->setText(
        QString(Labels[size_t(problem.gradient)]).arg(first.filter).arg(first.channel) + more);
}

void InputView::showLegend()
{
    const Problem& problem = frame().problem();
    const theme::Colors& colors = theme::colors();
    LegendEntries entries;
    entries.add(m_input->picture(), qt(tensorName(problem, Role::Input)));
    entries.add(m_weights->picture(), qt(tensorName(problem, Role::Weights)));
    if (frame().unit) {
        entries.add(Legend::outlineKey(tr("unit"), colors.selected));
        entries.add(Legend::outlineKey(tr("this step"), colors.touched));
    }
    entries.add(Legend::outlineKey(tr("window"), colors.right));
    if (frame().terms->extra > 0)
        entries.add(Legend::outlineKey(tr("wrongly used"), colors.wrong));
    m_legend->setEntries(entries.bars, entries.keys);
}

} // namespace convscope
