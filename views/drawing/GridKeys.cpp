#include "views/drawing/GridKeys.h"

#include <QKeyEvent>

#include <algorithm>
#include <array>

namespace convscope {
namespace {

struct GridKeyRow {
    Qt::Key key;
    GridKey meaning;
};

/// Each may have Shift too, which some keyboards need for it.
constexpr auto GridKeyRows = std::to_array<GridKeyRow>({
    {Qt::Key_Left, GridKey::Left},
    {Qt::Key_Right, GridKey::Right},
    {Qt::Key_Up, GridKey::Up},
    {Qt::Key_Down, GridKey::Down},
    {Qt::Key_Plus, GridKey::ZoomIn},
    {Qt::Key_Equal, GridKey::ZoomIn},
    {Qt::Key_Minus, GridKey::ZoomOut},
    {Qt::Key_0, GridKey::ZoomToWhole},
    {Qt::Key_Return, GridKey::Click},
    {Qt::Key_Enter, GridKey::Click},
    {Qt::Key_Menu, GridKey::Menu},
    {Qt::Key_Escape, GridKey::Leave},
});

} // namespace

GridKey keyCommandOf(const QKeyEvent& key)
{
    const Qt::KeyboardModifiers held = key.modifiers() & ~Qt::KeypadModifier;
    if (key.key() == Qt::Key_S && held == (Qt::ControlModifier | Qt::ShiftModifier))
        return GridKey::Export;
    const auto* const row = std::ranges::find(GridKeyRows, key.key(), &GridKeyRow::key);
    return row == GridKeyRows.end() || (held & ~Qt::ShiftModifier) ? GridKey::None : row->meaning;
}

} // namespace convscope
