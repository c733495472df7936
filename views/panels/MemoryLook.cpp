#include "views/panels/MemoryLook.h"

namespace convscope {
namespace {

HeatCell roleCell(Role role)
{
    switch (role) {
    case Role::Input:
        return {theme::colors().right};
    case Role::Weights:
        return {theme::colors().blue};
    case Role::Bias:
        return {theme::colors().orange};
    case Role::Output:
        return {theme::colors().purple};
    case Role::Discard:
        return theme::cellOf(Special::Discarded);
    default: // a pointer to scratch, which stands in for the tensor
        return theme::cellOf(Special::Padding);
    }
}

HeatCell originCell(const Origin& origin)
{
    if (origin.kind == Origin::Padding)
        return theme::cellOf(Special::Padding);
    if (origin.kind == Origin::Constant)
        return {theme::colors().hatch};
    return roleCell(origin.kind == Origin::Computed ? Role::Output : origin.role);
}

/// Neighbouring lanes get neighbouring shades, and each eight another hue.
HeatCell seriesCell(int number)
{
    return {blended(categoryColor(number / 8), 0xffe4e7ec, number % 8 * 0.07)};
}

/// The values in a word that holds several, lowest first. Empty for any other cell.
std::vector<double> packedValues(const Problem& problem, const Buffer& buffer,
                                 const MemoryCell& cell)
{
    const Origin& origin = cell.origin;
    if (origin.packed < 2 || isFloat(buffer.type)
        || !(origin.is(Role::Input) || origin.is(Role::Weights)))
        return {};
    DType type = origin.role == Role::Input ? problem.types.input : problem.types.weights;
    // Wider floats can only have been packed by packHalf2x16.
    if (type == DType::F32)
        type = DType::F16;
    if (origin.packed * traits(type).bytes != traits(buffer.type).bytes)
        return {};
    alignas(8) const auto bytes = std::bit_cast<std::array<std::byte, 8>>(std::int64_t(cell.value));
    std::vector<double> values(size_t(origin.packed));
    readValues(type, bytes.data(), values);
    return values;
}

} // namespace

const MemoryCell& memoryCellAt(const Frame& frame, const CellPlace& place)
{
    static const MemoryCell None;
    const auto& cells = frame.memories[size_t(place.buffer)];
    return size_t(place.address) < cells.size() ? cells[size_t(place.address)] : None;
}

std::optional<double> numberIn(const Problem& problem, const Buffer& buffer, const MemoryCell& cell)
{
    if (cell.origin.kind == Origin::Unwritten || cell.origin.kind == Origin::Pointer)
        return std::nullopt;
    const std::vector<double> values = packedValues(problem, buffer, cell);
    return values.empty() ? cell.value : values.front();
}

HeatCell memoryLook(const Frame& frame, const CellPlace& place, MemoryMode mode,
                    const ValueScale& scale, std::optional<double> number)
{
    const Buffer& buffer = frame.unit->outline.buffers[size_t(place.buffer)];
    const Origin& origin = memoryCellAt(frame, place).origin;
    if (mode == MemoryMode::Banks && buffer.role == Role::Shared)
        return seriesCell(frame.run->checks.banks.bankOf(buffer, place.address));
    if (origin.kind == Origin::Unwritten)
        return theme::cellOf(Special::Unwritten);
    if (mode == MemoryMode::Writer) {
        return origin.staged && buffer.role != Role::Registers ? seriesCell(origin.staged.lane)
                                                               : HeatCell{theme::colors().hatch};
    }
    return mode != MemoryMode::Origin && number && origin.kind != Origin::Padding
               ? scale.cell(*number, theme::ground())
               : originCell(origin);
}

HeatCell differingCell()
{
    return {0xffd63a30, Mark::Crossed};
}

QString memoryText(const Frame& frame, const CellPlace& place, const DeviceLds::Cell& compared)
{
    const Buffer& buffer = frame.unit->outline.buffers[size_t(place.buffer)];
    const MemoryCell& cell = memoryCellAt(frame, place);
    const auto valuesText = [&](double word) {
        QStringList values;
        for (const double value : packedValues(frame.problem(), buffer, {word, cell.origin}))
            values.append(qt(valueText(value)));
        return values.isEmpty() ? qt(valueText(word)) : '(' + values.join(", ") + ')';
    };
    QString text = qt(frame.wording->cell(place.buffer, place.address));
    if (numberIn(frame.problem(), buffer, cell))
        text += " = " + valuesText(cell.value);
    if (compared.written) {
        text += (compared.differs ? QObject::tr(", but the device has %1")
                                  : QObject::tr(", and the device has %1"))
                    .arg(valuesText(compared.device));
    }
    return text + '\n' + qt(frame.wording->contents(cell.origin));
}

LegendEntries memoryLegend(const Frame& frame, MemoryMode mode, bool hasBanks)
{
    LegendEntries entries;
    if (mode == MemoryMode::Origin) {
        entries.keys = {Legend::keyOf(QObject::tr("input"), roleCell(Role::Input)),
                        Legend::keyOf(QObject::tr("weight"), roleCell(Role::Weights)),
                        Legend::keyOf(QObject::tr("bias"), roleCell(Role::Bias)),
                        Legend::keyOf(QObject::tr("result"), roleCell(Role::Output))};
        return entries;
    }
    if (mode == MemoryMode::Writer || (mode == MemoryMode::Banks && hasBanks)) {
        const QString noun = mode == MemoryMode::Banks ? QObject::tr("bank")
                                                       : qt(frame.run->program->info().laneNoun);
        for (const int first : {0, 8, 16, 24})
            entries.add(Legend::keyOf(QString("%1 %2–%3").arg(noun).arg(first).arg(first + 7),
                                      seriesCell(first)));
        return entries;
    }
    entries.bars = {{Ramp::Diverging, "−", "+"}};
    const auto holdsPointers = [](const auto& cells) {
        return !cells.empty() && cells[0].origin.kind == Origin::Pointer;
    };
    if (std::ranges::any_of(frame.memories, holdsPointers)) {
        entries.keys = {Legend::keyOf(QObject::tr("→ input"), roleCell(Role::Input)),
                        Legend::keyOf(QObject::tr("→ output"), roleCell(Role::Output))};
    }
    return entries;
}

} // namespace convscope
