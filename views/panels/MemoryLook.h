// How a cell of LDS, scratch or registers is coloured and read.
#pragma once

#include "debugger/DeviceLds.h"
#include "debugger/Frame.h"
#include "debugger/Highlight.h"
#include "views/panels/Planes.h"

namespace convscope {

enum class MemoryMode : std::uint8_t { Values, Origin, Writer, Banks };

/// A buffer that the kernel has not made yet has no cells.
const MemoryCell& memoryCellAt(const Frame& frame, const CellPlace& place);

/// Nothing for a pointer or an unwritten cell. Of a packed word it is the first value.
std::optional<double> numberIn(const Problem& problem, const Buffer& buffer,
                               const MemoryCell& cell);

/// `number` is `numberIn`'s, or the device's in its place.
HeatCell memoryLook(const Frame& frame, const CellPlace& place, MemoryMode mode,
                    const ValueScale& scale, std::optional<double> number);
/// Of a cell that is not the same on the device.
HeatCell differingCell();

/// Its name and value and, on a second line, where that came from.
QString memoryText(const Frame& frame, const CellPlace& place, const DeviceLds::Cell& compared);

/// What a mode's colours mean, but for the marks, which depend on the cells.
LegendEntries memoryLegend(const Frame& frame, MemoryMode mode, bool hasBanks);

} // namespace convscope
