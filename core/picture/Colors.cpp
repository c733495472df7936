#include "picture/Colors.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace convscope {
namespace {

constexpr size_t RampColors = 5;

/// By Ground, and then by Ramp.
constexpr std::array<std::array<std::array<Color, RampColors>, 4>, 2> Ramps{{
    {{{0xff0c0d10, 0xff404247, 0xff7c7e84, 0xffbbbec3, 0xffffffff},
      {0xffa6d4ff, 0xff3b78d0, 0xff262a32, 0xffb5632a, 0xffffc67a},
      {0xff171b23, 0xff1a2733, 0xff1d3345, 0xff1f4057, 0xff214d69},
      {0xffe5533d, 0xfff47d3b, 0xfffca644, 0xfffdcf62, 0xfffcf59e}}},
    {{{0xff0c0d10, 0xff404247, 0xff7c7e84, 0xffbbbec3, 0xffffffff},
      {0xff12408c, 0xff5f9fe0, 0xfff1f1f0, 0xffdc8840, 0xff742c06},
      {0xfff1f5f9, 0xffe0ecf5, 0xffcee2f1, 0xffbcd9ec, 0xffa9cfe8},
      {0xffe8772e, 0xffd2442f, 0xffa61e44, 0xff711350, 0xff3b0f4a}}},
}};

struct SpecialLook {
    const char* name;
    Mark mark;
    /// By Ground.
    std::array<Color, 2> colors;
};

/// By Special.
constexpr std::array<SpecialLook, 5> SpecialLooks{{
    {"padding", Mark::Hatched, {0xff20242c, 0xfffafbfc}},
    {"discarded", Mark::Crossed, {0xff5b4485, 0xffcbb8ee}},
    {"unwritten", Mark::Dotted, {0xff14161b, 0xffdfe2e8}},
    {"infinity", Mark::Barred, {0xff35d0b0, 0xff0a8f78}},
    {"NaN", Mark::Checked, {0xffe040d0, 0xffc81eb8}},
}};

/// The hues of Okabe and Ito, dark enough to carry white text.
constexpr std::array<Color, 8> Categories{0xff2f74c0, 0xff1f9470, 0xffb8629a, 0xffc28412,
                                          0xff4a9fcf, 0xffc4531c, 0xff8a8f2e, 0xff6b7690};

int channelOf(Color color, int shift)
{
    return int(color >> shift & 0xff);
}

} // namespace

HeatCell specialCell(Special special, Ground ground)
{
    const SpecialLook& look = SpecialLooks[size_t(special)];
    return {look.colors[size_t(ground)], look.mark};
}

const char* specialName(Special special)
{
    return SpecialLooks[size_t(special)].name;
}

bool markCovers(Mark mark, int x, int y)
{
    const int column = x % MarkPeriod;
    const int row = y % MarkPeriod;
    switch (mark) {
    case Mark::Hatched:
        return column + row == MarkPeriod - 1;
    case Mark::Dotted:
        return column % 3 == 1 && row % 3 == 1;
    case Mark::Crossed:
        return column + row == MarkPeriod - 1 || column == row;
    case Mark::Checked:
        return (column < 3) == (row < 3);
    case Mark::Barred:
        return row % 3 == 1;
    case Mark::None:
        break;
    }
    return false;
}

Color blended(Color from, Color to, double share)
{
    Color mixed = 0xff000000;
    for (const int shift : {0, 8, 16}) {
        const int start = channelOf(from, shift);
        mixed |= Color(start + int((channelOf(to, shift) - start) * share)) << shift;
    }
    return mixed;
}

Color inkOn(Color color)
{
    const int luma = 5 * channelOf(color, 16) + 9 * channelOf(color, 8) + 2 * channelOf(color, 0);
    return luma > 16 * 128 ? 0xff000000 : 0xffffffff;
}

Color markInk(const HeatCell& cell)
{
    // Padding and the like cover wide areas, and are not to shout.
    const bool quiet = cell.mark < Mark::Checked;
    return blended(cell.color, inkOn(cell.color), quiet ? 0.3 : 0.65);
}

Color rampColor(Ramp ramp, double position, Ground ground)
{
    const double scaled = (position > 0 ? std::min(position, 1.0) : 0) * (RampColors - 1);
    const size_t stop = std::min(size_t(scaled), RampColors - 2);
    const auto& colors = Ramps[size_t(ground)][size_t(ramp)];
    return blended(colors[stop], colors[stop + 1], scaled - double(stop));
}

Color categoryColor(std::int64_t category)
{
    return Categories[size_t(category) % Categories.size()];
}

void ValueScale::include(double value)
{
    if (std::isfinite(value)) {
        m_signed = m_signed || value < 0;
        m_largest = std::max(m_largest, std::abs(value));
    }
}

HeatCell ValueScale::cell(double value, Ground ground) const
{
    if (!std::isfinite(value))
        return specialCell(std::isnan(value) ? Special::NaN : Special::Infinity, ground);
    const double share = m_largest > 0 ? value / m_largest : value;
    // The power spreads out small values, which most of a signed tensor's are.
    const double position =
        m_signed ? (1 + std::copysign(std::pow(std::abs(share), 0.65), share)) / 2 : share;
    return {rampColor(ramp(), position, ground)};
}

} // namespace convscope
