// The colours of values, for the window and for reports alike.
//
// Along each ramp lightness only rises or only falls, so its order survives colour blindness and a
// grey print. What is not a number on the ramp has a pattern as well as a colour.
#pragma once

#include <cstdint>

namespace convscope {

/// 0xAARRGGBB, as a QRgb is.
using Color = std::uint32_t;

/// What the picture is seen against.
enum class Ground : std::uint8_t { Dark, Light };

/// What is drawn over a cell's colour, so that its meaning never depends on colour alone.
enum class Mark : std::uint8_t { None, Hatched, Dotted, Crossed, Checked, Barred };

struct HeatCell {
    Color color = 0;
    Mark mark = Mark::None;

    bool operator==(const HeatCell&) const = default;
};

/// The cells that hold no number to put on a ramp.
enum class Special : std::uint8_t { Padding, Discarded, Unwritten, Infinity, NaN };

HeatCell specialCell(Special special, Ground ground);
/// As a legend has it.
const char* specialName(Special special);
/// Whether a mark covers a pixel. Each pattern repeats every `MarkPeriod` pixels.
bool markCovers(Mark mark, int x, int y);
inline constexpr int MarkPeriod = 6;
/// The colour of a cell's mark.
Color markInk(const HeatCell& cell);

enum class Ramp : std::uint8_t {
    Grey,      // values that are never negative; black to white on any ground, as a photograph is
    Diverging, // blue below zero, orange above, and the ground's own lightness at zero
    Cool,      // errors within the bound, which stay near the ground's lightness
    Hot,       // errors beyond it, all of which stand out more than any cool colour
};

/// `position` runs from 0 to 1.
Color rampColor(Ramp ramp, double position, Ground ground);
/// A fixed series of colours that are easy to tell apart.
Color categoryColor(std::int64_t category);
Color blended(Color from, Color to, double share);
/// Black or white, whichever shows better on `color`.
Color inkOn(Color color);

/// The colours for a set of values.
class ValueScale {
public:
    explicit ValueScale(bool alwaysSigned = false)
        : m_signed(alwaysSigned)
    {
    }

    void include(double value);
    HeatCell cell(double value, Ground ground) const;

    Ramp ramp() const { return m_signed ? Ramp::Diverging : Ramp::Grey; }
    double lowest() const { return m_signed ? -m_largest : 0; }
    double highest() const { return m_largest; }
    bool operator==(const ValueScale&) const = default;

private:
    bool m_signed;
    double m_largest = 0;
};

} // namespace convscope
