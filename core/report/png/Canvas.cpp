#include "report/png/Canvas.h"

#include "report/Text.h"

#include <stb_image_write.h>

#include <cmath>

namespace convscope {

Canvas::Canvas(int width, Color ground)
    : m_width(width)
    , m_ground(ground)
{
    for (size_t face = 0; face < m_fonts.size(); ++face)
        stbtt_InitFont(&m_fonts[face], fontFile(Face(face)), 0);
}

void Canvas::blend(int x, int y, Color color, double share)
{
    if (x < 0 || x >= m_width || y < 0)
        return;
    m_pixels.resize(std::max(m_pixels.size(), size_t(y + 1) * size_t(m_width)), m_ground);
    Color& pixel = m_pixels[size_t(y) * size_t(m_width) + size_t(x)];
    pixel = blended(pixel, color, share);
}

void Canvas::fill(const Box& box, const HeatCell& cell)
{
    // A pattern over a cell of a pixel or two would hide it.
    const bool isMarked = std::min(box.width, box.height) >= MarkPeriod;
    for (int y = box.y; y < box.y + box.height; ++y) {
        for (int x = box.x; x < box.x + box.width; ++x) {
            blend(x, y, cell.color, 1);
            if (isMarked && markCovers(cell.mark, x, y))
                blend(x, y, inkOn(cell.color), 0.5);
        }
    }
}

float Canvas::scaleOf(const Pen& pen) const
{
    return stbtt_ScaleForPixelHeight(&m_fonts[size_t(pen.face)], float(pen.size));
}

float Canvas::advanceOf(char32_t letter, const Pen& pen) const
{
    int advance = 0;
    stbtt_GetCodepointHMetrics(&m_fonts[size_t(pen.face)], int(letter), &advance, nullptr);
    return float(advance) * scaleOf(pen);
}

int Canvas::widthOf(std::string_view text, const Pen& pen) const
{
    float width = 0;
    while (!text.empty())
        width += advanceOf(takeCharacter(text), pen);
    return int(std::ceil(width));
}

int Canvas::write(int x, int y, std::string_view text, const Pen& pen)
{
    const stbtt_fontinfo& font = m_fonts[size_t(pen.face)];
    const float scale = scaleOf(pen);
    auto left = float(x);
    while (!text.empty()) {
        const char32_t letter = takeCharacter(text);
        Box box;
        unsigned char* const coverage =
            stbtt_GetCodepointBitmapSubpixel(&font, scale, scale, left - std::floor(left), 0,
                                             int(letter), &box.width, &box.height, &box.x, &box.y);
        for (int i = 0; coverage && i < box.width * box.height; ++i)
            blend(int(left) + box.x + i % box.width, y + pen.size + box.y + i / box.width,
                  pen.color, coverage[i] / 255.0);
        stbtt_FreeBitmap(coverage, nullptr);
        left += advanceOf(letter, pen);
    }
    return int(std::ceil(left));
}

std::string_view Canvas::takeLine(std::string_view& text, int width, const Pen& pen) const
{
    size_t length = 0;
    float used = 0;
    for (std::string_view rest = text; !rest.empty(); length = text.size() - rest.size()) {
        used += advanceOf(takeCharacter(rest), pen);
        if (used > float(width) && length > 0) {
            if (const size_t space = text.rfind(' ', length); space != text.npos)
                length = space;
            break;
        }
    }
    const std::string_view line = text.substr(0, length);
    text.remove_prefix(std::min(text.find_first_not_of(' ', length), text.size()));
    return line;
}

std::string Canvas::png(int height)
{
    m_pixels.resize(size_t(height) * size_t(m_width), m_ground);
    std::vector<std::uint8_t> rgb;
    for (const Color pixel : m_pixels) {
        for (const int shift : {16, 8, 0})
            rgb.push_back(std::uint8_t(pixel >> shift));
    }
    std::string file;
    const auto append = [](void* to, void* bytes, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size_t(size));
    };
    stbi_write_png_to_func(append, &file, m_width, height, 3, rgb.data(), 0);
    return file;
}

} // namespace convscope
