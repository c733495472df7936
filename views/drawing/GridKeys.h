#pragma once

#include <cstdint>

class QKeyEvent;

namespace convscope {

/// What a key means to a grid that has the focus.
enum class GridKey : std::uint8_t {
    None,
    Left,
    Right,
    Up,
    Down,
    ZoomIn,
    ZoomOut,
    ZoomToWhole,
    Click,
    Menu,
    Export,
    Leave,
};

GridKey keyCommandOf(const QKeyEvent& key);

} // namespace convscope
