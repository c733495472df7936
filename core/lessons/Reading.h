// What a measurement gives, and what it is given.
#pragma once

#include "tensor/Shape.h"

#include <variant>

namespace convscope::lessons {

/// A number or a word. A condition is 1 or 0.
using Reading = std::variant<double, std::string>;

std::string readingText(const Reading& reading);

struct Arity {
    size_t least = 0;
    size_t most = least;
};

/// Each reader refuses an argument of the wrong kind, or one that is out of range.
struct Arguments {
    /// The name of the measurement or the move.
    std::string_view of;
    std::vector<Reading> values;

    bool has(size_t i) const { return i < values.size(); }
    std::string word(size_t i) const;
    Index whole(size_t i) const;
    /// One of `count` things that are numbered from 0.
    size_t among(size_t i, Index count, std::string_view thing) const;
    /// All of them, as coordinates.
    Index elementIn(const Shape& shape) const;
};

} // namespace convscope::lessons
