// Rectangles and text on a page that grows downwards, with no display and no window system.
#pragma once

#include "picture/Colors.h"
#include "report/png/Fonts.h"

#include <stb_truetype.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace convscope {

struct Box {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

struct Pen {
    Face face = Face::Regular;
    /// The height of a line's letters, in pixels.
    int size = 0;
    Color color = 0;

    int lineHeight() const { return size * 4 / 3; }
};

class Canvas {
public:
    Canvas(int width, Color ground);

    /// The mark's pattern is drawn over the colour.
    void fill(const Box& box, const HeatCell& cell);
    int widthOf(std::string_view text, const Pen& pen) const;
    /// `y` is the top of the line. Returns the x at which it ends.
    int write(int x, int y, std::string_view text, const Pen& pen);
    /// Takes as much from the front of `text` as fits, up to a space if it can.
    std::string_view takeLine(std::string_view& text, int width, const Pen& pen) const;

    std::string png(int height);

private:
    void blend(int x, int y, Color color, double share);
    float scaleOf(const Pen& pen) const;
    float advanceOf(char32_t letter, const Pen& pen) const;

    int m_width;
    Color m_ground;
    std::vector<Color> m_pixels;
    /// By Face.
    std::array<stbtt_fontinfo, 3> m_fonts{};
};

} // namespace convscope
