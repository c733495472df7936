// Playing a run, in the window or into an animation: how fast, and through which positions.
#pragma once

#include "debugger/Session.h"

namespace convscope {

struct Pace {
    enum Stride : std::uint8_t { Steps, Phase, Unit };

    /// Steps a second, or else the stride.
    std::string_view name;
    /// Between moves. A GIF counts in hundredths of a second.
    int milliseconds = 0;
    Stride stride = Steps;
    Index steps = 1;

    bool showsEveryStep() const { return stride == Steps && steps == 1; }
    /// How long values take to cross, or 0 if they would be too quick to follow.
    int travelMilliseconds() const
    {
        return showsEveryStep() && milliseconds >= 250 ? milliseconds * 4 / 5 : 0;
    }
    /// "2 steps a second", for the noun "step".
    std::string text(std::string_view noun = "step") const;
};

/// From the slowest.
inline constexpr auto Paces = std::to_array<Pace>({
    {"0.5", 2000},
    {"1", 1000},
    {"2", 500},
    {"4", 250},
    {"10", 100},
    {"25", 40},
    {"100", 40, Pace::Steps, 4},
    {"400", 40, Pace::Steps, 16},
    {"phase", 200, Pace::Phase},
    {"unit", 40, Pace::Unit},
});
inline constexpr size_t UsualPace = 2;
/// Passed over in one move, so that a kernel with nothing to do cannot hold up the next key.
inline constexpr Index MostIdleSteps = 64;

/// One move of playback, which stays put at the end of the run. It may pass over steps that move no
/// data, but never over a barrier or a fault.
void playOn(Session& session, const Pace& pace, bool skipsIdle);

enum class Extent : std::uint8_t { Phase, Unit, Run };
inline constexpr auto ExtentNames = std::to_array<Named<Extent>>(
    {{"phase", Extent::Phase}, {"unit", Extent::Unit}, {"run", Extent::Run}});

/// The steps of a frame's unit that playback never passes over. It runs the unit again.
std::vector<Index> busySteps(const Frame& frame);

/// What an animation shows.
struct Storyboard {
    static constexpr Index MostFrames = 1500;

    Extent extent = Extent::Phase;
    std::vector<Position> positions;
    /// How many there would be with no limit.
    Index wanted = 0;
    /// For each position, how long each of its frames stays. Values are on their way in all but
    /// the last.
    std::vector<int> milliseconds;
    /// No data moves between one position and the next.
    bool isContinuous = false;

    Index frames() const { return std::ssize(positions) * std::ssize(milliseconds); }
    double seconds() const;
    /// How many frames and seconds it has, and what is left out.
    std::string text() const;
};

/// The frame's phase or unit, through those of `busy` that are in it, and cut short if it is too
/// long; or the end of each unit of the run, or of evenly spaced units if there are too many. The
/// pace is in steps, which for the run count as units.
Storyboard storyboardOf(const Frame& frame, std::span<const Index> busy, Extent extent,
                        const Pace& pace);

} // namespace convscope
