#include "picture/Colors.h"

#include "support/Catch.h"

#include <array>
#include <cmath>
#include <set>

namespace convscope {
namespace {

using Tristimulus = std::array<double, 3>;
using Vision = std::array<Tristimulus, 3>;

/// Typical vision, then protanopia and deuteranopia on linear RGB (Machado and others, 2009).
constexpr std::array<Vision, 3> Visions{{
    {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {{{0.152286, 1.052583, -0.204868},
      {0.114503, 0.786281, 0.099216},
      {-0.003882, -0.048116, 1.051998}}},
    {{{0.367322, 0.860646, -0.227968},
      {0.280085, 0.672501, 0.047413},
      {-0.011820, 0.042940, 0.968881}}},
}};

Tristimulus through(const Vision& matrix, const Tristimulus& in)
{
    Tristimulus out{};
    for (size_t i = 0; i < 3; ++i)
        out[i] = matrix[i][0] * in[0] + matrix[i][1] * in[1] + matrix[i][2] * in[2];
    return out;
}

Tristimulus okLab(Color color, const Vision& vision)
{
    Tristimulus linear{};
    for (size_t i = 0; i < 3; ++i) {
        const double coded = (color >> (16 - 8 * i) & 0xff) / 255.0;
        linear[i] = coded <= 0.04045 ? coded / 12.92 : std::pow((coded + 0.055) / 1.055, 2.4);
    }
    Tristimulus cones = through({{{0.4122214708, 0.5363325363, 0.0514459929},
                                  {0.2119034982, 0.6806995451, 0.1073969566},
                                  {0.0883024619, 0.2817188376, 0.6299787005}}},
                                through(vision, linear));
    for (double& cone : cones)
        cone = std::cbrt(cone);
    return through({{{0.2104542553, 0.7936177850, -0.0040720468},
                     {1.9779984951, -2.4285922050, 0.4505937099},
                     {0.0259040371, 0.7827717662, -0.8086757660}}},
                   cones);
}

double seenApart(Color first, Color second, const Vision& vision)
{
    const Tristimulus a = okLab(first, vision);
    const Tristimulus b = okLab(second, vision);
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

} // namespace

TEST_CASE("Lightness moves one way along every ramp, in even steps, for any vision", "[picture]")
{
    struct Arm {
        Ramp ramp;
        double from;
        double to;
    };
    const Ground ground = GENERATE(Ground::Dark, Ground::Light);
    const Arm arm =
        GENERATE(Arm{Ramp::Grey, 0, 1}, Arm{Ramp::Diverging, 0.5, 0}, Arm{Ramp::Diverging, 0.5, 1},
                 Arm{Ramp::Cool, 0, 1}, Arm{Ramp::Hot, 0, 1});
    CAPTURE(ground, arm.ramp, arm.to);
    constexpr int Steps = 8;
    for (const Vision& vision : Visions) {
        const auto lightness = [&](int step) {
            const double position = std::lerp(arm.from, arm.to, double(step) / Steps);
            return okLab(rampColor(arm.ramp, position, ground), vision)[0];
        };
        const double even = (lightness(Steps) - lightness(0)) / Steps;
        CHECK((even > 0) == (ground == Ground::Dark || arm.ramp == Ramp::Grey));
        for (int step = 0; step < Steps; ++step)
            CHECK((lightness(step + 1) - lightness(step)) / even == Approx(1).margin(0.4));
    }
}

TEST_CASE("Colour blindness confuses neither signs nor right with wrong", "[picture]")
{
    const Ground ground = GENERATE(Ground::Dark, Ground::Light);
    const auto color = [&](Ramp ramp, double at) { return rampColor(ramp, at, ground); };
    for (const Vision& vision : Visions) {
        // About 0.02 can just be seen.
        for (const double away : {0.25, 0.5}) {
            CHECK(seenApart(color(Ramp::Diverging, 0.5 - away), color(Ramp::Diverging, 0.5 + away),
                            vision)
                  > 0.15);
        }
        CHECK(seenApart(color(Ramp::Hot, 0), color(Ramp::Hot, 1), vision) > 0.25);
        for (const double wrong : {0.0, 0.25, 0.5, 0.75, 1.0})
            CHECK(seenApart(color(Ramp::Cool, 1), color(Ramp::Hot, wrong), vision) > 0.15);
    }
}

TEST_CASE("Each kind of cell that holds no number has a pattern of its own", "[picture]")
{
    std::set<std::vector<bool>> patterns;
    for (const Special special : {Special::Padding, Special::Discarded, Special::Unwritten,
                                  Special::Infinity, Special::NaN}) {
        std::vector<bool> pattern;
        for (int i = 0; i < MarkPeriod * MarkPeriod; ++i) {
            pattern.push_back(markCovers(specialCell(special, Ground::Light).mark, i % MarkPeriod,
                                         i / MarkPeriod));
        }
        CHECK(std::ranges::count(pattern, true) > 0);
        CHECK(patterns.insert(pattern).second);
    }
    CHECK(ValueScale().cell(NAN, Ground::Dark) == specialCell(Special::NaN, Ground::Dark));
    CHECK(ValueScale().cell(-HUGE_VAL, Ground::Dark)
          == specialCell(Special::Infinity, Ground::Dark));
}

} // namespace convscope
