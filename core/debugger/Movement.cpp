#include "debugger/Movement.h"

namespace convscope {
namespace {

constexpr size_t MostSeenValues = 1 << 16;
constexpr int WidestSubgroup = 64;

MovingValue movingValue(const TaggedValue& value, std::optional<double> number)
{
    const bool numeric = value.origin.kind != Origin::Pointer && value.origin.packed <= 1;
    return {value, numeric ? number : std::nullopt};
}

/// A copy's value is its original's as the path keeps it, less any zero point. A path that takes
/// bytes of the other sign keeps them 128 away.
std::optional<double> numberByOrigin(const Frame& frame, const Origin& origin)
{
    if (isOperandElement(origin)) {
        const Tensor& tensor = frame.run->data.operand(origin.role);
        const std::pair types(tensor.type(),
                              frame.unit->outline.buffers[size_t(origin.buffer)].type);
        const int shift = types == std::pair(DType::I8, DType::U8)   ? 128
                          : types == std::pair(DType::U8, DType::I8) ? -128
                                                                     : 0;
        return tensor.at(origin.element) + shift + origin.value;
    }
    if (origin.kind == Origin::Padding || origin.kind == Origin::Constant)
        return origin.element >= 0 ? 0 : origin.value;
    return std::nullopt;
}

Spot accessedSpot(const Frame& frame, const Access& access)
{
    const Buffer& buffer = frame.unit->outline.buffers[size_t(frame.step.buffer)];
    return buffer.isTensor()
               ? Spot::element(buffer.role, buffer.layout.elementAtAddress(access.address))
               : Spot::cell(frame.step.buffer, access.address);
}

/// The places that a value has been in before `now`, and is still in.
std::vector<Spot> trailOf(const Frame& frame, const Origin& origin, const Spot& now)
{
    std::vector<Spot> trail;
    if (isOperandElement(origin))
        trail.push_back(Spot::element(origin.role, origin.element));
    if (origin.staged) {
        const std::vector<MemoryCell>& cells = frame.memories[size_t(origin.stagedBuffer)];
        if (origin.stagedAddress < std::ssize(cells)
            && cells[size_t(origin.stagedAddress)].origin.staged == origin.staged)
            trail.push_back(Spot::cell(origin.stagedBuffer, origin.stagedAddress));
    }
    std::erase(trail, now);
    return trail;
}

} // namespace

bool isOperandElement(const Origin& origin)
{
    return origin.kind == Origin::Element && origin.role < Role::Output && origin.element >= 0;
}

const Transfer* Movement::transferOf(int lane) const
{
    const auto own = std::ranges::find(transfers, lane, &Transfer::lane);
    return own != transfers.end() ? &*own : transfers.empty() ? nullptr : transfers.data();
}

Spot ValueTracker::vacantSlot(ValueKind kind, int lane)
{
    // First a spent slot, then an empty one, and then the one that has waited longest.
    const auto reluctance = [&](int slot) {
        const auto held = m_slots.find(Spot::slot(kind, lane, slot));
        if (held == m_slots.end())
            return std::pair(1, Index{0});
        const auto& [value, used, spent] = held->second;
        return spent && used != m_step ? std::pair(0, Index{0}) : std::pair(2, used);
    };
    int best = 0;
    for (int slot = 1; slot < Spot::Slots; ++slot)
        best = reluctance(slot) < reluctance(best) ? slot : best;
    m_slotsNeeded[size_t(kind)] = std::max(m_slotsNeeded[size_t(kind)], best + 1);
    return Spot::slot(kind, lane, best);
}

Transfer::Source ValueTracker::use(const Frame& frame, int lane, const TaggedValue& operand)
{
    std::optional<Spot> spot;
    for (int i = 0; i < int(ValueKinds) * Spot::Slots && !spot; ++i) {
        const auto held =
            m_slots.find(Spot::slot(ValueKind(i / Spot::Slots), lane, i % Spot::Slots));
        if (held != m_slots.end() && held->second.value.tag == operand.tag)
            spot = held->first;
    }
    if (!spot) {
        const auto seen = m_seen.find(operand.tag);
        spot = vacantSlot(operand.kind, lane);
        m_slots[*spot].value = movingValue(
            operand, seen == m_seen.end() ? numberByOrigin(frame, operand.origin) : seen->second);
    }
    Slot& slot = m_slots[*spot];
    slot.used = m_step;
    slot.spent = true;
    return {*spot, slot.value, trailOf(frame, operand.origin, *spot)};
}

void ValueTracker::deliver(Transfer& transfer, const Spot& slot)
{
    transfer.to = slot;
    if (const auto held = m_slots.find(slot); held != m_slots.end())
        transfer.replaced = held->second.value;
    m_slots[slot] = {transfer.result, m_step};
}

Transfer ValueTracker::load(const Frame& frame, const Access& access, const StepValues::Made& made)
{
    Transfer transfer{.lane = access.lane, .result = movingValue(made.result, access.value)};
    const Spot from = accessedSpot(frame, access);
    transfer.sources = {{from, transfer.result, trailOf(frame, made.result.origin, from)}};
    deliver(transfer, vacantSlot(made.result.kind, access.lane));
    return transfer;
}

Transfer ValueTracker::store(const Frame& frame, const Access& access, const StepValues::Made& made)
{
    Transfer transfer{.lane = access.lane,
                      .to = accessedSpot(frame, access),
                      .result = movingValue(made.result, access.value)};
    for (const TaggedValue& operand : made.carried) {
        if (made.carried.size() == 1)
            m_seen.try_emplace(operand.tag, access.value);
        transfer.sources.push_back(use(frame, access.lane, operand));
        std::erase(transfer.sources.back().trail, transfer.to);
    }
    if (made.carried.empty() && made.result.origin.kind == Origin::Padding)
        transfer.sources = {{Spot(), transfer.result, {}}};
    return transfer;
}

Transfer ValueTracker::compute(const Frame& frame, const Access& access,
                               const StepValues::Made& made)
{
    Transfer transfer{.lane = access.lane,
                      .factors = made.factors.size(),
                      .result = movingValue(made.result, access.value)};
    for (const TaggedValue& factor : made.factors)
        transfer.sources.push_back(use(frame, access.lane, factor));
    // A result takes the place of the oldest value of its own kind that went into it.
    std::optional<Spot> inPlace;
    for (const TaggedValue& operand : made.carried) {
        const Spot spot = transfer.sources.emplace_back(use(frame, access.lane, operand)).spot;
        if (!inPlace && spot.owner == int(made.result.kind))
            inPlace = spot;
    }
    deliver(transfer, inPlace ? *inPlace : vacantSlot(made.result.kind, access.lane));
    const bool masks = made.factors.empty() && made.result.origin.kind == Origin::Padding
                       && made.carried.size() == 1
                       && made.carried[0].origin.kind != Origin::Padding;
    if (masks)
        transfer.sources = {{Spot(), transfer.result, {}}};
    return transfer;
}

/// Lanes that are masked out of a step free the same slots as the rest, so the rows stay in line.
void ValueTracker::spendInEveryLane(const Step& step, const Transfer& model)
{
    for (const auto& [spot, value, trail] : model.sources) {
        if (spot.kind != Spot::Register || spot == model.to)
            continue;
        for (int i = 0; i < step.laneCount; ++i) {
            const auto held = m_slots.find(Spot::slot(ValueKind(spot.owner), step.firstLane + i,
                                                      int(spot.index % Spot::Slots)));
            if (held != m_slots.end() && (step.mask >> i & 1) == 0)
                held->second.spent = true;
        }
    }
}

Movement ValueTracker::follow(const Frame& frame, bool continues)
{
    if (!continues)
        *this = {};
    if (m_seen.size() > MostSeenValues)
        m_seen.clear();
    const Step& step = frame.step;
    m_step = frame.selection.position.step;

    Movement movement;
    const auto transferOf = step.kind == StepKind::Load    ? &ValueTracker::load
                            : step.kind == StepKind::Store ? &ValueTracker::store
                                                           : &ValueTracker::compute;
    for (size_t i = 0; i < frame.values->made.size(); ++i) {
        const Access& access = step.accesses[i];
        movement.transfers.push_back((this->*transferOf)(frame, access, frame.values->made[i]));
        if (access.tag > UnwrittenTag)
            m_seen[access.tag] = access.value;
    }

    if (!movement.transfers.empty())
        spendInEveryLane(step, movement.transfers.front());

    // A barrier belongs to every lane, so those that came to it last stay on show.
    const StepOutline& running =
        frame.unit->outline.steps[size_t(m_step - (step.kind == StepKind::Barrier && m_step > 0))];
    movement.firstLane = running.firstLane;
    movement.laneCount = std::min<int>(running.laneCount, WidestSubgroup);
    movement.slots = m_slotsNeeded;
    for (const auto& [spot, slot] : m_slots) {
        if (running.has(spot.lane()))
            movement.registers.emplace_hint(movement.registers.end(), spot, slot.value);
    }
    return movement;
}

} // namespace convscope
