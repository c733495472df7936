// A storyboard as an animated GIF: the data-flow picture, with the narration as its caption.
#pragma once

#include "debugger/Playback.h"

#include <QSize>

namespace convscope {

inline constexpr QSize UsualAnimationSize{960, 540};

/// Starts from the frame's selection, on a session of its own, so any thread may call it. Returns
/// false, having written nothing, if `progress` cancels it.
bool exportAnimation(const std::string& file, const Frame& frame, const Storyboard& storyboard,
                     const QSize& size, const Progress& progress);

} // namespace convscope
