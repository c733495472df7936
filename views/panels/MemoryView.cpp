#include "views/panels/MemoryView.h"

#include "views/drawing/Legend.h"
#include "views/drawing/Theme.h"
#include "views/panels/BankStrip.h"
#include "views/panels/FoldBoard.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QStackedWidget>

namespace convscope {
namespace {

enum ColorMode : std::uint8_t { ByValue, ByOrigin, ByWriter, ByBank };

constexpr HeatCell DifferingCell{0xffd63a30, Mark::Crossed};

/// A buffer that the kernel has not made yet has no cells.
MemoryCell cellOf(const Frame& frame, int buffer, Index address)
{
    const std::vector<MemoryCell>& cells = frame.memories[size_t(buffer)];
    return address >= 0 && address < std::ssize(cells) ? cells[size_t(address)] : MemoryCell();
}

/// Not written, if the device's LDS has not been read.
DeviceLds::Cell comparedCell(const DeviceLds* lds, int buffer, Index address)
{
    const DeviceLds::Memory* const memory = lds ? lds->memoryOf(buffer) : nullptr;
    return memory && address < std::ssize(memory->cells) ? memory->cells[size_t(address)]
                                                         : DeviceLds::Cell();
}

HeatCell originCell(const Origin& origin)
{
    if (origin.kind == Origin::Padding)
        return PaddingCell;
    if (origin.kind == Origin::Computed)
        return HeatCell{theme::colors().purple};
    if (origin.kind == Origin::Constant)
        return HeatCell{theme::colors().hatch};
    switch (origin.role) {
    case Role::Input:
        return HeatCell{theme::colors().right};
    case Role::Weights:
        return HeatCell{theme::colors().blue};
    case Role::Bias:
        return HeatCell{theme::colors().orange};
    case Role::Output:
        return HeatCell{theme::colors().purple};
    case Role::Discard:
        return DiscardedCell;
    default:
        return PaddingCell; // a pointer to scratch, which stands in for the tensor
    }
}

/// Neighbouring lanes get neighbouring shades, and each eight another hue.
HeatCell seriesCell(int number)
{
    return {blended(categoryColor(number / 8), theme::colors().text, number % 8 * 0.07)};
}

} // namespace

MemoryView::MemoryView(QWidget* deviceBar)
    : View(tr("LDS"))
    , m_board(new FoldBoard)
    , m_legend(new Legend)
    , m_banks(new BankStrip)
    , m_footer(new QStackedWidget)
    , m_detail(plainLabel("well"))
{
    addModes({tr("Values"), tr("Origin"), tr("Writer"), tr("Banks")});
    m_footer->addWidget(m_banks);
    m_footer->addWidget(deviceBar);
    m_footer->setFixedHeight(40);
    m_detail->setObjectName("cellDetail");
    m_detail->setFixedHeight(46);
    m_detail->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    body().addWidget(m_board, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_legend, m_footer, m_detail})
        body().addWidget(widget);

    connect(m_board, &FoldBoard::hovered, this,
            [this](size_t index, std::optional<GridPoint> cell) {
                if (index < m_folds.size())
                    describe(cell ? std::optional(
                                 Place{m_folds[index].buffer, m_folds[index].address(*cell)})
                                  : std::nullopt);
            });
    connect(m_board, &FoldBoard::clicked, this, [this](size_t index, GridPoint cell) {
        const Origin origin =
            cellOf(frame(), m_folds[index].buffer, m_folds[index].address(cell)).origin;
        requestEvent(origin.staged ? origin.staged : origin.entered);
    });
    connect(m_board, &FoldBoard::menuWanted, this,
            [this](size_t index, QMenu* menu, GridPoint cell) {
                const Buffer& buffer = frame().unit->outline.buffers[size_t(m_folds[index].buffer)];
                if (const Index address = m_folds[index].address(cell); buffer.holds(address))
                    addWatchActions(*menu, Watchpoint::onCell(buffer, address));
            });
}

void MemoryView::showDeviceLds(std::shared_ptr<const DeviceLds> lds)
{
    m_device = std::move(lds);
    m_deviceRun = frame().run;
    refresh();
}

void MemoryView::refresh()
{
    if (m_device
        && (m_deviceRun != frame().run || m_device->position != frame().selection.position)) {
        m_device.reset();
        m_deviceRun.reset();
    }
    chooseFolds();
    m_board->setCount(m_folds.size());
    m_board->setMessage(frame().unit
                            ? tr("This %1 keeps nothing in LDS or scratch memory.")
                                  .arg(frame().stage().name.empty() ? tr("path") : tr("pass"))
                            : noStepsMessage());
    for (size_t i = 0; i < m_folds.size(); ++i)
        showFold(i);
    m_board->arrange();

    const bool onCpu = std::ranges::any_of(m_folds, [this](const ShownFold& shown) {
        return frame().unit->outline.buffers[size_t(shown.buffer)].role != Role::Shared;
    });
    setTitle(onCpu ? tr("Scratch and registers") : tr("LDS"));
    setSubtitle(frame().unit ? qt(frame().unit->name) : QString());
    m_footer->setVisible(!onCpu && !m_folds.empty());
    m_footer->setCurrentIndex(frame().step.kind == StepKind::Barrier && frame().run->onDevice ? 1
                                                                                              : 0);
    m_detail->setVisible(!m_folds.empty());
    showLegend();
    m_banks->showFrame(frame());
    describe(std::nullopt);
}

void MemoryView::chooseFolds()
{
    m_folds.clear();
    if (frame().stepCount() == 0)
        return;
    const UnitOutline& outline = frame().unit->outline;
    const Phase* const phase = outline.phaseAt(frame().selection.position.step);
    for (size_t buffer = 0; buffer < outline.buffers.size(); ++buffer) {
        const std::vector<Fold>& folds = outline.buffers[buffer].folds;
        const auto isCurrent = [&](const Fold& fold) {
            return fold.phases.empty()
                   || (phase && std::ranges::count(fold.phases, phase->name) > 0);
        };
        const bool anyCurrent = std::ranges::any_of(folds, isCurrent);
        for (const Fold& fold : folds) {
            if (!isCurrent(fold) && anyCurrent)
                continue;
            m_folds.push_back({int(buffer), fold});
            if (m_device && m_device->memoryOf(int(buffer)))
                m_folds.push_back({int(buffer), fold, true});
        }
    }
}

void MemoryView::showFold(size_t index)
{
    const ShownFold shown = m_folds[index];
    const Fold& fold = shown.fold;
    const auto comparedAt = [shown, device = m_device](GridPoint cell) {
        return comparedCell(device.get(), shown.buffer, shown.address(cell));
    };
    const auto cellAt = [shown, comparedAt, held = framePointer()](GridPoint point) {
        MemoryCell cell = cellOf(*held, shown.buffer, shown.address(point));
        if (shown.onDevice)
            cell.value = comparedAt(point).device;
        return cell;
    };
    const auto numberAt = [cellAt](GridPoint point) {
        const MemoryCell cell = cellAt(point);
        const bool numeric =
            cell.origin.kind != Origin::Unwritten && cell.origin.kind != Origin::Pointer;
        return numeric ? std::optional(cell.value) : std::nullopt;
    };
    ValueScale scale(true);
    for (Index i = 0; i < fold.rows * fold.columns; ++i)
        scale.include(m_device && comparedAt({0, i}).written ? comparedAt({0, i}).interpreter
                                                             : numberAt({0, i}).value_or(0));

    const Buffer& buffer = frame().unit->outline.buffers[size_t(shown.buffer)];
    const auto color = [=, &buffer, colorMode = mode(),
                        model = frame().run->checks.banks](GridPoint point) {
        const auto [value, origin] = cellAt(point);
        if (shown.onDevice && comparedAt(point).differs)
            return DifferingCell;
        if (colorMode == ByBank && buffer.role == Role::Shared)
            return seriesCell(model.bankOf(buffer, shown.address(point)));
        if (origin.kind == Origin::Unwritten)
            return UnwrittenCell;
        if (colorMode == ByWriter)
            return origin.staged && buffer.role != Role::Registers
                       ? seriesCell(origin.staged.lane)
                       : HeatCell{theme::colors().hatch};
        const bool plain = origin.kind != Origin::Pointer && origin.kind != Origin::Padding;
        return colorMode != ByOrigin && plain ? scale.cell(value) : originCell(origin);
    };
    Heatmap& heatmap = m_board->heatmap(index);
    const auto rank = [cellAt, comparedAt](GridPoint point) {
        if (comparedAt(point).differs)
            return std::numeric_limits<double>::infinity();
        return cellAt(point).origin.kind == Origin::Unwritten ? -1 : std::abs(cellAt(point).value);
    };
    heatmap.setGrid({fold.rows, fold.columns, color, rank},
                    {.number = numberAt, .stretched = true, .ruled = true});
    m_board->setCaption(index, (shown.onDevice ? tr("%1, on the device")
                                : m_device     ? tr("%1, interpreted")
                                               : "%1")
                                   .arg(qt(fold.name)));
    showOutlines(index);
}

void MemoryView::showOutlines(size_t index)
{
    const ShownFold& shown = m_folds[index];
    const auto add = [&fold = shown.fold](Outline& outline, Index address) {
        if (const Index at = address - fold.offset; at >= 0 && at < fold.rows * fold.columns)
            outline.cells.push_back({at / fold.columns, at % fold.columns});
    };

    Outline touched{.color = theme::colors().touched};
    Outline own{.color = theme::colors().selected, .width = 2};
    for (const Access& access : frame().step.accesses) {
        if (frame().step.buffer == shown.buffer)
            add(access.lane == frame().selection.lane ? own : touched, access.address);
    }
    // Any other step shows the cells that its values came from.
    for (const Origin& origin : frame().touched) {
        const bool held =
            origin.stagedBuffer == shown.buffer
            && cellOf(frame(), shown.buffer, origin.stagedAddress).origin.staged == origin.staged;
        if (held && frame().step.buffer != shown.buffer)
            add(touched, origin.stagedAddress);
    }
    Outline watched{.color = theme::colors().watched, .width = 4};
    for (const Watchpoint& place : frame().stops.watchpoints) {
        if (place.isIn(frame().unit->outline.buffers[size_t(shown.buffer)]))
            add(watched, place.address);
    }
    m_board->heatmap(index).setOutlines({watched, touched, own});
}

void MemoryView::showLegend()
{
    if (m_folds.empty())
        return m_legend->setEntries({}, {});
    const QString lane = qt(frame().run->program->info().laneNoun);
    std::vector<Legend::Bar> bars;
    std::vector<Legend::Key> keys;
    if (mode() == ByOrigin) {
        keys = {Legend::keyOf(tr("input"), HeatCell{theme::colors().right}),
                Legend::keyOf(tr("weight"), HeatCell{theme::colors().blue}),
                Legend::keyOf(tr("bias"), HeatCell{theme::colors().orange}),
                Legend::keyOf(tr("result"), HeatCell{theme::colors().purple})};
    } else if (mode() == ByWriter || (mode() == ByBank && m_footer->isVisibleTo(this))) {
        for (const int first : {0, 8, 16, 24})
            keys.push_back(Legend::keyOf(QString("%1 %2–%3")
                                             .arg(mode() == ByBank ? tr("bank") : lane)
                                             .arg(first)
                                             .arg(first + 7),
                                         seriesCell(first)));
    } else {
        bars = {{Ramp::Diverging, "−", "+"}};
    }
    const auto holdsPointers = [](const std::vector<MemoryCell>& cells) {
        return !cells.empty() && cells[0].origin.kind == Origin::Pointer;
    };
    if (mode() != ByWriter && std::ranges::any_of(frame().memories, holdsPointers)) {
        if (mode() != ByOrigin)
            keys = {Legend::keyOf(tr("→ input"), HeatCell{theme::colors().right}),
                    Legend::keyOf(tr("→ output"), HeatCell{theme::colors().purple})};
        keys.push_back(Legend::keyOf(tr("→ discard"), DiscardedCell));
    }
    if (mode() <= ByOrigin)
        keys.push_back(Legend::keyOf(tr("padding"), PaddingCell));
    keys.push_back(Legend::keyOf(tr("unwritten"), UnwrittenCell));
    if (m_device)
        keys.push_back(Legend::keyOf(tr("differs"), DifferingCell));
    else
        keys.insert(keys.end(),
                    {Legend::outlineKey(tr("this step"), theme::colors().touched),
                     Legend::outlineKey(tr("this %1").arg(lane), theme::colors().selected)});
    if (!std::ranges::all_of(frame().stops.watchpoints, &std::string::empty, &Watchpoint::buffer))
        keys.push_back(Legend::outlineKey(tr("watched"), theme::colors().watched));
    m_legend->setEntries(bars, keys);
}

void MemoryView::describe(std::optional<Place> place)
{
    const Step& step = frame().step;
    if (!place && step.isAccess() && !step.accesses.empty()
        && !frame().memories[size_t(step.buffer)].empty()) {
        const auto own = std::ranges::find(step.accesses, frame().selection.lane, &Access::lane);
        place = {step.buffer, (own == step.accesses.end() ? step.accesses.front() : *own).address};
    }
    if (!place)
        return m_detail->setText(tr("Point at a cell to see what it holds.\nClick it to go to the "
                                    "step that wrote it, or right-click to watch it."));
    const auto [value, origin] = cellOf(frame(), place->buffer, place->address);
    const bool numeric = origin.kind != Origin::Unwritten && origin.kind != Origin::Pointer;
    QString text = qt(frame().wording->cell(place->buffer, place->address)
                      + (numeric ? " = " + valueText(value) : ""));
    if (const auto compared = comparedCell(m_device.get(), place->buffer, place->address);
        compared.written)
        text += (compared.differs ? tr(", but the device has %1") : tr(", and the device has %1"))
                    .arg(qt(valueText(compared.device)));
    m_detail->setText(text + '\n' + qt(frame().wording->contents(origin)));
}

} // namespace convscope
