// The summary as a picture: its sections on the left, and maps of the errors on the right.
#include "report/Maps.h"
#include "report/Summary.h"
#include "report/Text.h"
#include "report/Writers.h"
#include "report/png/Canvas.h"

#include <fmt/core.h>

namespace convscope {
namespace {

constexpr int PosterWidth = 1600;
constexpr int Margin = 40;
constexpr int MapsWidth = 448;
constexpr int Gap = 12;

constexpr Color Paper = 0xffffffff;
constexpr Color Shade = 0xfff1f3f6;
constexpr Color Ink = 0xff1c2027;
constexpr Color FaintInk = 0xff5a6372;
/// By Tone.
constexpr std::array<Color, 3> ToneColors{0xff17713f, 0xff8f5a00, 0xffb8281e};

constexpr Pen TitlePen{Face::Bold, 19, FaintInk};
constexpr Pen LeadPen{Face::Bold, 21, Ink};
constexpr Pen TextPen{Face::Regular, 21, Ink};
constexpr Pen CodePen{Face::Fixed, 20, Ink};
constexpr Pen SmallPen{Face::Regular, 17, FaintInk};

/// Writes down one column of a canvas.
class PosterColumn {
public:
    PosterColumn(Canvas& canvas, int left, int top, int width)
        : m_canvas(canvas)
        , m_left(left)
        , m_width(width)
        , m_y(top)
    {
    }

    int bottom() const { return m_y; }

    void addTitle(std::string_view text)
    {
        m_y += 2 * Gap;
        addText(text, TitlePen);
        m_canvas.fill({m_left, m_y + 2, m_width, 1}, {blended(Paper, FaintInk, 0.3)});
        m_y += Gap / 2;
    }

    /// It starts `indent` into the present line, and returns how far into its last line it ends.
    int flow(std::string_view text, const Pen& pen, int indent = 0)
    {
        if (indent > 0
            && indent + m_canvas.widthOf(text.substr(0, text.find(' ')), pen) > m_width) {
            indent = 0;
            m_y += pen.lineHeight();
        }
        for (;; m_y += pen.lineHeight(), indent = 0) {
            const std::string_view line = m_canvas.takeLine(text, m_width - indent, pen);
            const int end = m_canvas.write(m_left + indent, m_y, line, pen);
            if (text.empty())
                return end - m_left;
        }
    }

    void addText(std::string_view text, const Pen& pen, int indent = 0)
    {
        flow(text, pen, indent);
        m_y += pen.lineHeight();
    }

    void addPassage(const Passage& passage)
    {
        m_y += Gap / 2;
        addText(passage.text, TextPen, flow(passage.lead + ':', LeadPen) + Gap * 2 / 3);
        for (std::string_view code = passage.code; !code.empty(); m_y += CodePen.lineHeight()) {
            m_canvas.fill({m_left, m_y + 4, m_width, CodePen.lineHeight() + 2}, {Shade});
            m_canvas.write(m_left + Gap, m_y + 3,
                           m_canvas.takeLine(code, m_width - 2 * Gap, CodePen), CodePen);
        }
        m_y += passage.code.empty() ? 0 : Gap / 2;
    }

    void addTable(const std::vector<std::vector<std::string>>& rows)
    {
        for (const std::vector<std::string>& row : rows) {
            const Pen& pen = &row == rows.data() ? SmallPen : CodePen;
            m_canvas.write(m_left, m_y, row[0], pen);
            for (size_t i = 1; i < row.size(); ++i) {
                const int right = m_left + m_width * int(i + 1) / int(row.size() + 1) + Margin;
                m_canvas.write(right - m_canvas.widthOf(row[i], pen), m_y, row[i], pen);
            }
            m_y += CodePen.lineHeight();
        }
    }

    void addOverview(const Judgement& judgement)
    {
        const OutputMap map = mapOfAllPlanes(judgement, {m_width * m_width / 4, m_width / 2});
        addTitle("Error, at its worst over all channels");
        m_y += Gap / 2;
        m_y += drawMap(judgement, map, {m_left, m_y, m_width, m_width}) + Gap;
        for (const LegendKey& key : errorKeys(judgement, map)) {
            int x = m_canvas.write(m_left, m_y, key.before, SmallPen) + Gap / 2;
            for (const Paint& paint : key.paints) {
                m_canvas.fill({x, m_y + 4, 16, 16}, paint.light);
                x += 16;
            }
            addText(key.after, SmallPen, x + Gap / 2 - m_left);
        }
        if (map.isReduced())
            addText(map.blockText(), SmallPen);
    }

    void addChannels(const Run& run, Index focus)
    {
        constexpr int Across = 4;
        const int side = (m_width + Gap) / Across - Gap;
        const std::vector<ShownChannel> channels = channelsToShow(run, focus, 3 * Across);
        const Index all = run.data.problem.filters;
        addTitle(all == std::ssize(channels)
                     ? "Channels"
                     : fmt::format("{} of {} channels", channels.size(), countText(all)));
        m_y += Gap / 2;
        for (size_t i = 0; i < channels.size(); ++i) {
            const ShownChannel& channel = channels[i];
            const int x = m_left + int(i % Across) * (side + Gap);
            const OutputMap map = mapOfPlane(run.judgement, channel.plane, {side * side, side});
            const int under = m_y + drawMap(run.judgement, map, {x, m_y, side, side});
            std::string_view name = channel.name;
            m_canvas.write(x, under, m_canvas.takeLine(name, side, SmallPen), SmallPen);
            const bool isWrong = channel.mismatches > 0;
            m_canvas.write(x, under + SmallPen.size + 2,
                           isWrong ? "✕ " + countText(channel.mismatches) : "✓",
                           {Face::Regular, SmallPen.size,
                            ToneColors[size_t(isWrong ? Tone::Bad : Tone::Good)]});
            if (i % Across == Across - 1 || i + 1 == channels.size())
                m_y = under + 2 * SmallPen.lineHeight() + Gap / 2;
        }
    }

private:
    /// With square cells, but for a thin map, which is thickened. Returns its height.
    int drawMap(const Judgement& judgement, const OutputMap& map, const Box& room)
    {
        const Index longer = std::max(map.rows, map.columns);
        const Index width = std::max<Index>(room.width * map.columns / longer, room.width / 4);
        const Index height = std::max<Index>(room.height * map.rows / longer, room.height / 4);
        const auto edge = [](Index cell, Index cells, Index pixels) {
            return int(cell * pixels / cells);
        };
        for (Index i = 0; i < std::ssize(map.outputs); ++i) {
            const int x = edge(i % map.columns, map.columns, width);
            const int y = edge(i / map.columns, map.rows, height);
            m_canvas.fill({room.x + x, room.y + y,
                           edge(i % map.columns + 1, map.columns, width) - x,
                           edge(i / map.columns + 1, map.rows, height) - y},
                          errorPaint(judgement, map.outputs[size_t(i)]).light);
        }
        return int(height);
    }

    Canvas& m_canvas;
    int m_left;
    int m_width;
    int m_y;
};

} // namespace

std::string pngReport(const ReportRequest& request)
{
    constexpr int BannerHeight = 84;
    constexpr int Inside = PosterWidth - 2 * Margin;
    const Run& run = *request.run;
    const Summary summary = summarise(request, OneScreen);
    Canvas canvas(PosterWidth, Paper);
    Pen headline{Face::Bold, 34, Paper};
    headline.size = std::min(headline.size,
                             headline.size * Inside / canvas.widthOf(summary.headline, headline));
    canvas.fill({0, 0, PosterWidth, BannerHeight}, {ToneColors[size_t(summary.tone)]});
    canvas.write(Margin, (BannerHeight - headline.lineHeight()) / 2 - 2, summary.headline,
                 headline);

    PosterColumn words(canvas, Margin, BannerHeight,
                       run.heldBack ? Inside : Inside - MapsWidth - Margin);
    for (const Section& section : summary.sections) {
        words.addTitle(section.title);
        for (const Passage& passage : section.passages)
            words.addPassage(passage);
        words.addTable(section.table);
    }
    PosterColumn maps(canvas, PosterWidth - Margin - MapsWidth, BannerHeight, MapsWidth);
    if (!run.heldBack) {
        request.advance("drawing the errors", 0.3);
        maps.addOverview(run.judgement);
        maps.addChannels(run, focusOf(run, request.selection.element));
    }
    return canvas.png(std::max(words.bottom(), maps.bottom()) + Margin);
}

} // namespace convscope
