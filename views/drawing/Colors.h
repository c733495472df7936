#pragma once

#include <QRgb>

#include <cstdint>
#include <span>

namespace convscope {

/// What is drawn over a cell's colour, so that these never depend on colour alone.
enum class Mark : std::uint8_t { None, Hatched, Dotted, Crossed };

struct HeatCell {
    QRgb color = 0;
    Mark mark = Mark::None;
};

inline constexpr HeatCell PaddingCell{0xff20242c, Mark::Hatched};
inline constexpr HeatCell UnwrittenCell{0xff14161b, Mark::Dotted};
inline constexpr HeatCell DiscardedCell{0xff5b4485, Mark::Crossed};
inline constexpr HeatCell NonFiniteCell{0xffe040d0, Mark::Crossed};

enum class Ramp : std::uint8_t {
    Grey,      // values that are never negative
    Diverging, // blue below zero, orange above
    Cool,      // errors within the bound
    Hot,       // errors beyond it
};

/// `position` runs from 0 to 1.
QRgb rampColor(Ramp ramp, double position);
/// A fixed series of colours that are easy to tell apart.
QRgb categoryColor(std::int64_t category);
QRgb blended(QRgb from, QRgb to, double share);

/// The colours for a set of values.
class ValueScale {
public:
    explicit ValueScale(bool alwaysSigned = false)
        : m_signed(alwaysSigned)
    {
    }

    void include(double value);
    HeatCell cell(double value) const;

    Ramp ramp() const { return m_signed ? Ramp::Diverging : Ramp::Grey; }
    double lowest() const { return m_signed ? -m_largest : 0; }
    double highest() const { return m_largest; }

private:
    bool m_signed;
    double m_largest = 0;
};

} // namespace convscope
