// Which grids a FlowBoard has, and where.
#include "debugger/Describe.h"
#include "views/drawing/Raster.h"
#include "views/drawing/Theme.h"
#include "views/flow/FlowBoard.h"

#include <cmath>

namespace convscope {
namespace {

constexpr double FlowGap = 6;
/// A card lower than this has no room for a whole plane.
constexpr double LeastForOverview = 170;

QRectF cutTop(QRectF& room, double height)
{
    const QRectF top(room.topLeft(), QSizeF(room.width(), std::min(height, room.height())));
    room.setTop(std::min(top.bottom() + FlowGap, room.bottom()));
    return top;
}

QRectF cutLeft(QRectF& room, double width, double gap = FlowGap)
{
    const QRectF left(room.topLeft(), QSizeF(width, room.height()));
    room.setLeft(left.right() + gap);
    return left;
}

const Tensor& shownTensor(const Run& run, Role role)
{
    return role == Role::Output ? run.judgement.actual : run.data.operand(role);
}

} // namespace

FlowBoard::FlowBoard(const Frame& frame, const Movement& movement, const QRectF& room)
    : m_frame(frame)
    , m_movement(movement)
    , m_colors{frame.run, theme::ground()}
{
    const std::vector<ShownFold> folds = shownFolds();
    const ProgramInfo& info = frame.run->program->info();
    const double gap = std::clamp(room.width() / 55, 4.0, 36.0);
    const double share =
        (room.width() - gap * (folds.empty() ? 2 : 3)) / (folds.empty() ? 78 : 100);
    QRectF rest = room;
    const auto card = [&](const QString& title, double shares) {
        return addCard(title, cutLeft(rest, std::round(share * shares), std::round(gap)));
    };
    addOperands(card(QObject::tr("Input and weights"), 28));
    if (!folds.empty()) {
        const bool shared =
            frame.unit->outline.buffers[size_t(folds[0].buffer)].role == Role::Shared;
        addMemory(card(shared ? QObject::tr("LDS") : QObject::tr("Scratch"), 23), folds);
    }
    addLanes(card(QObject::tr("%1s %2–%3")
                      .arg(qt(capitalised(info.laneNoun)))
                      .arg(movement.firstLane)
                      .arg(movement.firstLane + movement.laneCount - 1),
                  27));
    addOutputs(addCard(QObject::tr("Output"), rest));
    scaleSums();
}

std::vector<FlowBoard::ShownFold> FlowBoard::shownFolds() const
{
    const UnitOutline& outline = m_frame.unit->outline;
    std::vector<ShownFold> folds;
    for (size_t i = 0; i < outline.buffers.size(); ++i) {
        if (outline.buffers[i].role == Role::Registers)
            continue;
        for (const Fold* fold : presentFolds(m_frame, i))
            folds.push_back({int(i), *fold});
    }
    return folds;
}

QRectF FlowBoard::addCard(const QString& title, const QRectF& area)
{
    m_cards.push_back({title, area});
    const double margin = area.width() < 120 ? 3 : 8;
    return area.adjusted(margin, 22, -margin, -margin);
}

void FlowBoard::addBlock(const Spot& spot, const QString& caption, const QRectF& room, Patch patch)
{
    constexpr double MostStretch = 2.5;
    const QRectF inner =
        room.adjusted(0, room.height() < 1.5 * CaptionHeight ? 0 : CaptionHeight, 0, 0);
    const QSizeF most = inner.size().expandedTo({1, 1});
    patch.arrange(most.width(), most.height());
    const auto rows = double(std::max<Index>(patch.rows(), 1));
    const auto columns = double(std::max<Index>(patch.columns(), 1));
    double width = std::min(most.width() / columns, 72.0);
    double height = std::min(most.height() / rows, 40.0);
    if (spot.kind != Spot::Register) {
        width = std::min(width, std::max(height * MostStretch, 16 / columns));
        height = std::min(height, std::max({width, std::min(width * 4, 12.0), 10 / rows}));
    }
    // Cells of whole pixels are all alike.
    const auto snapped = [](double cell) { return cell >= 6 ? std::floor(cell) : cell; };
    const QSizeF size(std::round(snapped(width) * columns), std::round(snapped(height) * rows));
    const QPointF corner(std::round(inner.center().x() - size.width() / 2),
                         std::round(inner.top()));
    m_blocks.push_back(
        {spot, inner == room ? QString() : caption, room, std::move(patch), {corner, size}});
}

std::span<const Index> FlowBoard::addTensor(Role role, std::span<const Index> elements, Index focus,
                                            const QRectF& room)
{
    constexpr double PixelsForCell = 14;
    const auto most = Index(std::clamp(room.width() * room.height() / PixelsForCell, 16.0, 4096.0));
    const Patch patch = Patch::around(
        elements, Patch::planeOf(shownTensor(*m_frame.run, role).shape()), focus, most);
    const std::span<const Index> page = patch.page();
    const QString count = qt(countText(std::ssize(elements)));
    const QString noun = role == Role::Input     ? QObject::tr("inputs")
                         : role == Role::Weights ? QObject::tr("weights")
                                                 : QObject::tr("outputs");
    addBlock(Spot::element(role, 0),
             page.size() == elements.size()
                 ? QObject::tr("its %1 %2").arg(count, noun)
                 : QObject::tr("%1 of its %2 %3").arg(qt(countText(std::ssize(page))), count, noun),
             room, patch);
    return pageOf(role);
}

void FlowBoard::addOverview(Role role, std::span<const Index> page, Index focus, const QRectF& room)
{
    constexpr Index MostSamples = 56;
    const Tensor& tensor = shownTensor(*m_frame.run, role);
    const GridPoint size = Patch::planeOf(tensor.shape());
    const Index cells = size.row * size.column;
    const Plane plane{focus / cells * cells, size.row, size.column};
    Overview overview{role, fitted({size.row, size.column}, room).toRect(),
                      Patch::rectangle(plane.first, size, size.column, MostSamples)};
    for (Index row = 0; row < overview.samples.rows(); ++row) {
        for (Index column = 0; column < overview.samples.columns(); ++column)
            overview.scale.include(tensor.at(overview.samples.elementAt({row, column})));
    }
    const QSizeF cell(overview.area.width() / double(size.column),
                      overview.area.height() / double(size.row));
    for (const Index element : page) {
        if (const GridPoint at = plane.cell(element); plane.contains(element))
            overview.footprint |= QRectF(
                overview.area.topLeft()
                    + QPointF(double(at.column) * cell.width(), double(at.row) * cell.height()),
                cell);
    }
    m_overviews.push_back(std::move(overview));
}

void FlowBoard::addTemporaries(QRectF& room, bool written)
{
    const std::vector<Buffer>& buffers = m_frame.unit->outline.buffers;
    for (int buffer = 0; buffer < std::ssize(buffers); ++buffer) {
        const Buffer& declared = buffers[size_t(buffer)];
        if (declared.role != Role::Temporary || declared.written != written || declared.size == 0)
            continue;
        std::vector<Index> addresses;
        for (size_t i = 0; m_frame.step.buffer == buffer && i < m_movement.transfers.size(); ++i) {
            addresses.push_back(m_frame.step.accesses[i].address);
            m_temporaries[Spot::cell(buffer, addresses.back())] = m_movement.transfers[i].result;
        }
        std::erase_if(addresses, [&](Index address) { return !declared.holds(address); });
        std::ranges::sort(addresses);
        addresses.erase(std::ranges::unique(addresses).begin(), addresses.end());
        const bool alone = written && m_frame.unit->outline.writes.empty();
        addBlock(Spot::cell(buffer, 0), QObject::tr("%1: this step's cells").arg(qt(declared.name)),
                 cutTop(room, room.height() * (alone ? 0.6 : 0.25)),
                 Patch::around(addresses, {1, 1}, 0, std::ssize(addresses)));
    }
}

void FlowBoard::addOperands(QRectF room)
{
    constexpr double SmallBlock = CaptionHeight + 12;
    const bool overviewed = room.height() >= LeastForOverview && room.width() >= 120;
    QRectF top = cutTop(room, overviewed ? std::max(2 * SmallBlock + FlowGap, room.height() / 4)
                                         : SmallBlock);
    const QRectF overview = overviewed ? cutLeft(top, top.width() / 2) : QRectF();
    const QRectF padding = overviewed ? cutTop(top, SmallBlock) : cutLeft(top, top.width() / 2);
    addBlock({}, QObject::tr("padding"), padding, Patch::rectangle(0, {1, 1}, 1));
    if (const std::optional<Tensor>& bias = m_frame.run->data.bias)
        addBlock(Spot::element(Role::Bias, 0), QObject::tr("bias"), cutTop(top, SmallBlock),
                 Patch::rectangle(0, {1, bias->size()}, bias->size(), 4096));

    const UnitSummary& unit = *m_frame.unit;
    addTemporaries(room, false);
    const std::span<const Index> inputs =
        addTensor(Role::Input, unit.inputs, m_frame.inputFocus,
                  cutTop(room, room.height() / (unit.weights.empty() ? 1 : 2)));
    if (overviewed) {
        addOverview(Role::Input, inputs, m_frame.inputFocus, overview);
        m_colors.inputs = m_overviews.back().scale;
    }
    for (const Index element : inputs)
        m_colors.inputs.include(m_frame.run->data.input.at(element));
    if (unit.weights.empty())
        return;
    for (const Index element : addTensor(Role::Weights, unit.weights, m_frame.weightFocus, room))
        m_colors.weights.include(m_frame.run->data.weights.at(element));
}

void FlowBoard::addMemory(QRectF room, const std::vector<ShownFold>& folds)
{
    // A taller buffer gets more of the card, but not so much that a short one has none.
    const auto claim = [](const Fold& fold) { return 1 + std::sqrt(double(fold.rows)); };
    double claims = 0;
    for (const ShownFold& shown : folds)
        claims += claim(shown.fold);
    const double spare =
        std::max(0.0, room.height() - double(folds.size()) * (CaptionHeight + FlowGap) + FlowGap);
    for (const auto& [buffer, fold] : folds)
        addBlock(Spot::cell(buffer, 0), qt(fold.name),
                 cutTop(room, CaptionHeight + spare * claim(fold) / claims),
                 Patch::rectangle(fold.offset, {fold.rows, fold.columns}, fold.columns));
}

void FlowBoard::addLanes(QRectF room)
{
    const std::array<QString, ValueKinds> captions{QObject::tr("input"), QObject::tr("weight"),
                                                   QObject::tr("sum")};
    const QRectF card = room;
    cutLeft(room, room.width() < 120 ? 0 : 18, 2);
    const std::array<int, ValueKinds>& slots = m_movement.slots;
    // Each kind has room for its caption, however few its slots.
    const double each = (room.width() - 2 * FlowGap) / (slots[0] + slots[1] + slots[2] + 4.5);
    for (size_t kind = 0; kind < ValueKinds; ++kind) {
        const Spot first = Spot::slot(ValueKind(kind), m_movement.firstLane, 0);
        addBlock(first, captions[kind], cutLeft(room, each * (slots[kind] + 1.5)),
                 Patch::rectangle(first.index, {m_movement.laneCount, slots[kind]}, Spot::Slots));
    }
    const QRectF& rows = m_blocks.back().area;
    m_lanes = {card.left(), rows.top(), card.width(), rows.height()};
}

void FlowBoard::addOutputs(QRectF room)
{
    const std::vector<OutputWrite>& writes = m_frame.unit->outline.writes;
    addTemporaries(room, true);
    if (writes.empty())
        return;
    const Transfer* const own = m_movement.transferOf(m_frame.selection.lane);
    const Index selected = m_frame.selection.element;
    const QRectF overview =
        room.height() >= LeastForOverview ? cutTop(room, room.height() / 4) : QRectF();
    std::vector<Index> outputs;
    std::ranges::transform(writes, std::back_inserter(outputs), &OutputWrite::element);
    const std::span<const Index> page = addTensor(
        Role::Output, outputs, own && own->to.is(Role::Output) ? own->to.index : selected, room);
    for (const Index output : page)
        m_outputScale.include(m_frame.run->judgement.expected(output));
    if (overview.isValid())
        addOverview(Role::Output, page, selected, overview);
}

/// Sums have the outputs' colours, unless they are rescaled on the way there.
void FlowBoard::scaleSums()
{
    if (!m_frame.problem().requantization) {
        m_colors.sums = m_outputScale;
        return;
    }
    for (const auto& [spot, value] : m_movement.registers)
        m_colors.sums.include(value.kind == ValueKind::Sum ? value.number.value_or(0) : 0);
}

} // namespace convscope
