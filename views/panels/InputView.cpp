#include "views/panels/InputView.h"

#include "views/drawing/Heatmap.h"
#include "views/drawing/Legend.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QLabel>

#include <cmath>

namespace convscope {
namespace {

constexpr Index ChannelsShown = 6;

std::vector<Index> touchedElements(const Frame& frame, Role role)
{
    std::vector<Index> elements;
    for (const Origin& origin : frame.touched) {
        if (origin.is(role))
            elements.push_back(origin.element);
    }
    return elements;
}

/// A transposed problem's pads crop its output, and a pad far wider than the input says no more
/// than a narrower one.
Index shownPad(const Problem& problem, const Axis& axis, Index pad)
{
    return problem.op == Op::ConvTranspose
               ? 0
               : std::clamp<Index>(pad, 0, std::max<Index>(axis.input, 16));
}

} // namespace

InputView::InputView()
    : View(tr("Input tile"))
    , m_input(new Heatmap("input"))
    , m_weights(new Heatmap("weights"))
    , m_weightsLabel(plainLabel("small"))
    , m_legend(new Legend)
{
    m_weights->setFixedHeight(44);
    auto* const weightsRow = new QHBoxLayout;
    weightsRow->addWidget(m_weightsLabel);
    weightsRow->addWidget(m_weights, 1);
    body().addWidget(m_input, 1);
    body().addLayout(weightsRow);
    body().addWidget(m_legend);

    connect(m_input, &Heatmap::clicked, this, [this](GridPoint cell) {
        const GridPoint inner{cell.row - m_pads.row, cell.column - m_pads.column};
        if (contains({m_plane.rows, m_plane.columns}, {inner.row, inner.column}))
            goToUseOf(Role::Input, m_plane.element(inner));
    });
    connect(m_weights, &Heatmap::clicked, this, [this](GridPoint cell) {
        goToUseOf(Role::Weights,
                  m_weightCells[size_t(cell.row * m_weights->grid().columns + cell.column)]);
    });
}

void InputView::goToUseOf(Role role, Index element)
{
    for (const TermRow& row : frame().terms->rows) {
        const Origin used = role == Role::Weights ? row.factor : row.input.value_or(Origin());
        if (used.is(role) && used.element == element)
            return requestEvent(used.entered);
    }
}

void InputView::refresh()
{
    const Plane plane = Plane::around(frame().inputFocus, frame().problem().inputShape());
    if (frame().run != m_run || plane != m_plane)
        showPlane(plane);
    outlinePlane();
    showWeights();
}

void InputView::showPlane(const Plane& plane)
{
    m_run = frame().run;
    m_plane = plane;
    const Problem& problem = frame().problem();
    const Axis& height = problem.height();
    const Axis& width = problem.width();
    m_pads = {shownPad(problem, height, height.padBefore),
              shownPad(problem, width, width.padBefore)};

    const Tensor input = m_run->data.input;
    const auto elementAt = [plane, pads = m_pads](GridPoint cell) {
        cell = {cell.row - pads.row, cell.column - pads.column};
        const bool inside = cell.row >= 0 && cell.row < plane.rows && cell.column >= 0
                            && cell.column < plane.columns;
        return inside ? plane.element(cell) : NoInput;
    };
    const auto valueAt = [=](GridPoint cell) {
        const Index element = elementAt(cell);
        return element == NoInput ? std::nullopt : std::optional(input.at(element));
    };
    const ValueScale scale = scaleOf(input, plane);
    m_input->setGrid(
        {.rows = m_pads.row + plane.rows + shownPad(problem, height, height.padAfter),
         .columns = m_pads.column + plane.columns + shownPad(problem, width, width.padAfter),
         .cell =
             [=](GridPoint cell) {
                 const std::optional<double> value = valueAt(cell);
                 return value ? scale.cell(*value) : PaddingCell;
             },
         .rank = [=](GridPoint cell) { return std::abs(valueAt(cell).value_or(0)); }},
        {.number = valueAt, .toolTip = [=, wording = frame().wording](GridPoint cell) {
             const Index element = elementAt(cell);
             return element == NoInput ? tr("padding")
                                       : qt(wording->element(Role::Input, element) + " = "
                                            + valueText(input.at(element)));
         }});
    m_legend->setEntries({Legend::barOf(scale)},
                         {Legend::keyOf(tr("padding"), PaddingCell),
                          Legend::outlineKey(tr("unit"), theme::colors().selected),
                          Legend::outlineKey(tr("this step"), theme::colors().touched),
                          Legend::outlineKey(tr("output's window"), theme::colors().right),
                          Legend::outlineKey(tr("wrongly used"), theme::colors().wrong)});
    const QString depth = problem.rank == 3 ? tr("  z %1").arg(plane.depth) : QString();
    setSubtitle(tr("n %1  c %2 of %3").arg(plane.image).arg(plane.channel).arg(problem.channels)
                + depth);
}

void InputView::outlinePlane()
{
    const auto outline = [this](std::span<const Index> elements, QRgb color) {
        Outline result{.color = color};
        for (const Index element : elements) {
            if (m_plane.contains(element))
                result.cells.push_back({m_plane.cell(element).row + m_pads.row,
                                        m_plane.cell(element).column + m_pads.column});
        }
        return result;
    };
    std::vector<Index> required;
    std::vector<Index> wronglyUsed;
    for (const TermRow& row : frame().terms->rows) {
        if (row.required && !row.isAddend)
            required.push_back(*row.required);
        if (row.isWrong() && row.input && row.input->is(Role::Input))
            wronglyUsed.push_back(row.input->element);
    }
    m_input->setOutlines({outline(frame().unit ? frame().unit->inputs : std::span<const Index>(),
                                  theme::colors().selected),
                          outline(touchedElements(frame(), Role::Input), theme::colors().touched),
                          outline(required, theme::colors().right),
                          outline(wronglyUsed, theme::colors().wrong)});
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
    const Index first = focus.channel / ChannelsShown * ChannelsShown;
    const Index channels = std::min(ChannelsShown, problem.groupChannels() - first);
    const Index width = problem.width().kernel;
    const Index rows = problem.height().kernel;
    const Index firstTap = focus.tap / (rows * width) * rows * width;
    const Index columns = channels * (width + 1) - 1;

    const Tensor weights = m_run->data.weights;
    const std::vector<Index> touched = touchedElements(frame(), Role::Weights);
    ValueScale scale(true);
    Outline used{.color = theme::colors().selected, .width = 1};
    Outline now{.color = theme::colors().touched};
    m_weightCells.assign(size_t(rows * columns), -1);
    for (Index i = 0; i < rows * columns; ++i) {
        const GridPoint cell{i / columns, i % columns};
        if (cell.column % (width + 1) == width)
            continue;
        const Index element = index.element(
            {focus.filter, first + cell.column / (width + 1),
             firstTap + cell.row * width + cell.column % (width + 1), focus.position});
        m_weightCells[size_t(i)] = element;
        scale.include(weights.at(element));
        if (frame().unit && std::ranges::binary_search(frame().unit->weights, element))
            used.cells.push_back(cell);
        if (std::ranges::find(touched, element) != touched.end())
            now.cells.push_back(cell);
    }
    const auto elementAt = [cells = m_weightCells, columns](GridPoint cell) {
        return cells[size_t(cell.row * columns + cell.column)];
    };
    m_weights->setGrid({rows, columns,
                        [=](GridPoint cell) {
                            return elementAt(cell) < 0 ? HeatCell()
                                                       : scale.cell(weights.at(elementAt(cell)));
                        }},
                       {.number =
                            [=](GridPoint cell) {
                                return elementAt(cell) < 0
                                           ? std::nullopt
                                           : std::optional(weights.at(elementAt(cell)));
                            },
                        .toolTip =
                            [=, wording = frame().wording](GridPoint cell) {
                                const Index element = elementAt(cell);
                                return element < 0 ? QString()
                                                   : qt(wording->element(Role::Weights, element)
                                                        + " = " + valueText(weights.at(element)));
                            },
                        .ruled = true});
    m_weights->setOutlines({used, now});
    const QString more = channels > 1 ? QString("–%1").arg(first + channels - 1) : QString();
    m_weightsLabel->setText(tr("filter %1\nc %2").arg(focus.filter).arg(first) + more);
}

} // namespace convscope
