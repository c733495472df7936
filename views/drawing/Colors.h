// The colours of core/picture, in the present theme.
#pragma once

#include "picture/Colors.h"
#include "views/drawing/Theme.h"

namespace convscope::theme {

inline Ground ground()
{
    return isDark() ? Ground::Dark : Ground::Light;
}

inline HeatCell cellOf(Special special)
{
    return specialCell(special, ground());
}

/// Of whatever goes with the thing under the pointer.
inline QRgb lit()
{
    return pick(0xffff8af0, 0xffc0109c);
}

/// The same, behind a line of text.
inline QRgb litGround()
{
    return blended(colors().panel, lit(), isDark() ? 0.24 : 0.16);
}

} // namespace convscope::theme
