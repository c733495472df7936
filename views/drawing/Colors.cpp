#include "views/drawing/Colors.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace convscope {
namespace {

constexpr size_t RampColors = 5;

/// By Ramp.
constexpr std::array<std::array<QRgb, RampColors>, 4> Ramps{{
    {0xff0c0d10, 0xff474a50, 0xff83868c, 0xffc0c3c8, 0xffffffff},
    {0xff8fcbff, 0xff2f6fc8, 0xff262a32, 0xffc0692a, 0xffffcf85},
    {0xff1a1e26, 0xff1d2f38, 0xff21434b, 0xff27595c, 0xff30726c},
    {0xff8a2a8c, 0xffbf3a77, 0xffea5a4f, 0xfffb9a4b, 0xfffde387},
}};

constexpr std::array<QRgb, 8> Categories{0xff3f7fe0, 0xff2f9668, 0xff8a5ccc, 0xffc9822b,
                                         0xff2b9aa8, 0xffc05a8c, 0xff8a9a36, 0xff6b7690};

} // namespace

QRgb blended(QRgb from, QRgb to, double share)
{
    const auto mix = [share](int a, int b) { return a + int((b - a) * share); };
    return qRgb(mix(qRed(from), qRed(to)), mix(qGreen(from), qGreen(to)),
                mix(qBlue(from), qBlue(to)));
}

QRgb rampColor(Ramp ramp, double position)
{
    const double scaled = (position > 0 ? std::min(position, 1.0) : 0) * (RampColors - 1);
    const size_t stop = std::min(size_t(scaled), RampColors - 2);
    const auto& colors = Ramps[size_t(ramp)];
    return blended(colors[stop], colors[stop + 1], scaled - double(stop));
}

QRgb categoryColor(std::int64_t category)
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

HeatCell ValueScale::cell(double value) const
{
    if (!std::isfinite(value))
        return NonFiniteCell;
    const double share = m_largest > 0 ? value / m_largest : value;
    // The power spreads out small values, which most of a signed tensor's are.
    if (m_signed)
        return {rampColor(Ramp::Diverging,
                          (1 + std::copysign(std::pow(std::abs(share), 0.65), share)) / 2)};
    return {rampColor(Ramp::Grey, share)};
}

} // namespace convscope
