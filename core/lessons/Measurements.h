// Everything that a lesson can ask about or quote, in one table. docs/lessons.md describes each.
#pragma once

#include "debugger/Frame.h"
#include "lessons/Reading.h"

namespace convscope::lessons {

/// Of a tensor with one, two or three spatial axes.
inline constexpr Arity Coordinates{3, 5};

struct Measurement {
    std::string_view name;
    Arity arity;
    /// Refuses a frame that has no such thing.
    Reading (*read)(const Frame& frame, const Arguments& arguments);
};

std::span<const Measurement> measurements();

/// These refuse a frame that has none.
const UnitOutline& outlineOf(const Frame& frame);
/// The term of the selected output that the first argument numbers.
const TermRow& termOf(const Frame& frame, const Arguments& arguments);
/// The first finding of the kind that the first argument names or, with none, the first error.
const Finding& findingOf(const Frame& frame, const Arguments& arguments);
/// The steps at which the selected lane begins a line of the unit's main source.
std::vector<Index> visitsTo(const Frame& frame, Index line);

} // namespace convscope::lessons
