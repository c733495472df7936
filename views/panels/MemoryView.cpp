#include "views/panels/MemoryView.h"

#include "debugger/Describe.h"
#include "views/panels/BankStrip.h"
#include "views/panels/FoldBoard.h"
#include "views/panels/MemoryLook.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QStackedWidget>

namespace convscope {
namespace {

/// In a lower panel the cells need the room, and the readout says what they hold.
constexpr int LeastHeightForDetail = 270;

/// Not written, if the device's LDS has not been read.
DeviceLds::Cell comparedCell(const DeviceLds* lds, const CellPlace& place)
{
    const DeviceLds::Memory* const memory = lds ? lds->memoryOf(place.buffer) : nullptr;
    return memory && place.address < std::ssize(memory->cells)
               ? memory->cells[size_t(place.address)]
               : DeviceLds::Cell();
}

} // namespace

void MemoryView::ShownFold::add(std::vector<GridPoint>& cells, const CellPlace& place) const
{
    const Index at = place.address - fold->offset;
    if (place.buffer == buffer && at >= 0 && at < fold->rows * fold->columns)
        cells.push_back({at / fold->columns, at % fold->columns});
}

MemoryView::MemoryView(QWidget* deviceBar)
    : View(tr("LDS"))
    , m_legend(new Legend)
    , m_board(new FoldBoard(m_legend))
    , m_banks(new BankStrip)
    , m_footer(new QStackedWidget)
    , m_detail(plainLabel("well"))
{
    // In the order of MemoryMode.
    addModes({tr("Values"), tr("Origin"), tr("Writer"), tr("Banks")});
    m_footer->addWidget(m_banks);
    m_footer->addWidget(deviceBar);
    m_footer->setFixedHeight(44);
    m_detail->setObjectName("cellDetail");
    m_detail->setFixedHeight(44);
    m_detail->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    body().addWidget(m_board, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_legend, m_footer, m_detail})
        body().addWidget(widget);

    connect(
        m_board, &FoldBoard::hovered, this, [this](size_t index, std::optional<GridPoint> cell) {
            m_pointed = cell && index < m_folds.size() ? std::optional(m_folds[index].place(*cell))
                                                       : std::nullopt;
            point(m_pointed ? Pointee{.kind = Pointee::Cell, .cell = *m_pointed} : Pointee());
            describe();
        });
    connect(m_board, &FoldBoard::clicked, this, [this](size_t index, GridPoint cell) {
        const Origin& origin = memoryCellAt(frame(), m_folds[index].place(cell)).origin;
        requestEvent(origin.staged ? origin.staged : origin.entered);
    });
    connect(m_board, &FoldBoard::menuWanted, this,
            [this](size_t index, QMenu* menu, GridPoint cell) {
                const CellPlace place = m_folds[index].place(cell);
                const Buffer& buffer = frame().unit->outline.buffers[size_t(place.buffer)];
                if (buffer.holds(place.address))
                    addWatchActions(*menu, Watchpoint::onCell(buffer, place.address));
            });
}

void MemoryView::showDeviceLds(std::shared_ptr<const DeviceLds> lds)
{
    m_device = std::move(lds);
    m_deviceRun = frame().run;
    redraw();
}

void MemoryView::forgetColors()
{
    m_drawn.clear();
    m_banks->forgetColors();
}

void MemoryView::resizeEvent(QResizeEvent* /*event*/)
{
    m_detail->setVisible(!m_folds.empty() && height() >= LeastHeightForDetail);
}

void MemoryView::refresh()
{
    if (m_device
        && (m_deviceRun != frame().run || m_device->position != frame().selection.position)) {
        m_device.reset();
        m_deviceRun.reset();
    }
    chooseFolds();
    m_drawn.resize(m_folds.size());
    m_board->setCount(m_folds.size());
    if (m_folds.empty()) {
        m_board->setMessage(frame().unit
                                ? tr("This %1 keeps nothing in LDS or scratch memory.")
                                      .arg(frame().stage().name.empty() ? tr("path") : tr("pass"))
                                : noStepsMessage());
    }
    for (size_t i = 0; i < m_folds.size(); ++i) {
        showFold(i);
        showOutlines(i);
    }
    m_board->arrange();

    const bool onCpu = std::ranges::any_of(m_folds, [this](const ShownFold& shown) {
        return frame().unit->outline.buffers[size_t(shown.buffer)].role != Role::Shared;
    });
    setTitle(onCpu ? tr("Scratch and registers") : tr("LDS"));
    setSubtitle(frame().unit ? qt(frame().unit->name) : QString());
    m_footer->setVisible(!onCpu && !m_folds.empty());
    m_footer->setCurrentIndex(frame().step.kind == StepKind::Barrier && frame().run->onDevice ? 1
                                                                                              : 0);
    resizeEvent(nullptr);
    showLegend();
    m_banks->showFrame(frame());
    describe();
}

void MemoryView::chooseFolds()
{
    m_folds.clear();
    if (frame().stepCount() == 0)
        return;
    for (size_t buffer = 0; buffer < frame().unit->outline.buffers.size(); ++buffer) {
        for (const Fold* fold : presentFolds(frame(), buffer)) {
            m_folds.push_back({int(buffer), fold});
            if (m_device && m_device->memoryOf(int(buffer)))
                m_folds.push_back({int(buffer), fold, true});
        }
    }
}

void MemoryView::showFold(size_t index)
{
    const ShownFold shown = m_folds[index];
    // The grid holds on to what these point to, so nothing newer can have the same address.
    const Drawn drawn{shown, &memoryCellAt(frame(), {shown.buffer, 0}), m_device.get(), mode()};
    if (std::exchange(m_drawn[index].drawn, drawn) == drawn)
        return;
    const Fold& fold = *shown.fold;
    const Buffer& buffer = frame().unit->outline.buffers[size_t(shown.buffer)];
    const auto numberAt = [=, &buffer, held = framePointer(), device = m_device](GridPoint point) {
        const MemoryCell& cell = memoryCellAt(*held, shown.place(point));
        return shown.onDevice
                   ? numberIn(held->problem(), buffer,
                              {comparedCell(device.get(), shown.place(point)).device, cell.origin})
                   : numberIn(held->problem(), buffer, cell);
    };
    const auto differs = [shown, device = m_device](GridPoint point) {
        return shown.onDevice && comparedCell(device.get(), shown.place(point)).differs;
    };

    // The device's cells are drawn to the interpreter's scale.
    ValueScale scale(true);
    std::set<Mark>& marks = m_drawn[index].marks = {};
    for (Index i = 0; i < fold.rows * fold.columns; ++i) {
        const CellPlace place = shown.place({0, i});
        const MemoryCell& cell = memoryCellAt(frame(), place);
        const std::optional<double> number = numberIn(frame().problem(), buffer, cell);
        scale.include(number.value_or(0));
        if (!number || !std::isfinite(*number) || cell.origin.kind == Origin::Padding)
            marks.insert(memoryLook(frame(), place, MemoryMode(mode()), scale, number).mark);
    }
    const auto color = [=, held = framePointer(), by = MemoryMode(mode())](GridPoint point) {
        return differs(point) ? differingCell()
                              : memoryLook(*held, shown.place(point), by, scale, numberAt(point));
    };
    const auto rank = [=](GridPoint point) {
        const std::optional<double> number = numberAt(point);
        return differs(point) ? HUGE_VAL : number ? std::abs(*number) : -1;
    };
    const auto toolTip = [=, held = framePointer(), device = m_device](GridPoint point) {
        return memoryText(*held, shown.place(point),
                          comparedCell(device.get(), shown.place(point)));
    };
    m_board->heatmap(index).setGrid(
        {fold.rows, fold.columns, color, rank},
        {.number = numberAt, .toolTip = toolTip, .stretched = true, .ruled = true});
    const QString name = (shown.onDevice ? tr("%1, on the device")
                          : m_device     ? tr("%1, interpreted")
                                         : "%1")
                             .arg(qt(fold.name));
    const bool scaled = MemoryMode(mode()) == MemoryMode::Values && scale.highest() > 0;
    m_board->setCaption(index, name, scaled ? "±" + shortNumber(scale.highest(), 'g', 3) : "");
}

void MemoryView::showOutlines(size_t index)
{
    const ShownFold& shown = m_folds[index];
    const Step& step = frame().step;
    Outline touched{.color = theme::colors().touched};
    Outline own{.color = theme::colors().selected, .width = 2};
    for (const Access& access : step.accesses) {
        shown.add((access.lane == frame().selection.lane ? own : touched).cells,
                  {step.buffer, access.address});
    }
    // Any other step shows the cells that its values came from.
    for (const Origin& origin : frame().touched) {
        const CellPlace place{origin.stagedBuffer, origin.stagedAddress};
        if (place.buffer == shown.buffer && step.buffer != shown.buffer
            && memoryCellAt(frame(), place).origin.staged == origin.staged)
            shown.add(touched.cells, place);
    }
    Outline watched{.color = theme::colors().watched, .width = 4};
    for (const Watchpoint& place : frame().stops.watchpoints) {
        if (place.isIn(frame().unit->outline.buffers[size_t(shown.buffer)]))
            shown.add(watched.cells, {shown.buffer, place.address});
    }
    m_board->heatmap(index).setOutlines({watched, touched, own});
}

void MemoryView::showHighlight()
{
    for (size_t i = 0; i < m_folds.size(); ++i) {
        std::vector<GridPoint> lit;
        for (const CellPlace& place : highlight().cells)
            m_folds[i].add(lit, place);
        m_board->heatmap(i).setLit(std::move(lit));
    }
}

void MemoryView::showLegend()
{
    if (m_folds.empty())
        return m_legend->setEntries({}, {});
    LegendEntries entries = memoryLegend(frame(), MemoryMode(mode()), m_footer->isVisibleTo(this));
    for (const Special special : {Special::Padding, Special::Discarded, Special::Unwritten,
                                  Special::Infinity, Special::NaN}) {
        const auto has = [mark = theme::cellOf(special).mark](const DrawnFold& fold) {
            return fold.marks.contains(mark);
        };
        if (std::ranges::any_of(m_drawn, has))
            entries.add(Legend::keyOf(special));
    }
    if (m_device) {
        entries.add(Legend::keyOf(tr("differs"), differingCell()));
    } else {
        const QString lane = qt(frame().run->program->info().laneNoun);
        entries.add(Legend::outlineKey(tr("this step"), theme::colors().touched));
        entries.add(Legend::outlineKey(tr("this %1").arg(lane), theme::colors().selected));
    }
    if (!std::ranges::all_of(frame().stops.watchpoints, &std::string::empty, &Watchpoint::buffer))
        entries.add(Legend::outlineKey(tr("watched"), theme::colors().watched));
    m_legend->setEntries(entries.bars, entries.keys);
}

void MemoryView::describe()
{
    if (m_folds.empty() || frame().stepCount() == 0)
        return;
    const Step& step = frame().step;
    std::optional<CellPlace> place = m_pointed;
    if (place && size_t(place->buffer) >= frame().memories.size())
        place.reset();
    if (!place && step.isAccess() && !step.accesses.empty()
        && !frame().memories[size_t(step.buffer)].empty()) {
        const auto own = std::ranges::find(step.accesses, frame().selection.lane, &Access::lane);
        place = {step.buffer, (own == step.accesses.end() ? step.accesses.front() : *own).address};
    }
    m_detail->setText(place ? memoryText(frame(), *place, comparedCell(m_device.get(), *place))
                            : tr("Point at a cell to see what it holds.\nClick it to go to the "
                                 "step that wrote it, or right-click to watch it."));
}

} // namespace convscope
