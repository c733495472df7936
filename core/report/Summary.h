// The facts that a maintainer needs, gathered once. Markdown, HTML and PNG each lay these out and
// add no word. Every string is one line that is fit to leave the machine, and none is markup.
#pragma once

#include "report/Reports.h"

namespace convscope {

struct Passage {
    /// A few words that stand out before the text.
    std::string lead;
    std::string text;
    /// A cited line of source, or a command.
    std::string code;
};

struct Section {
    std::string title;
    std::vector<Passage> passages;
    /// Its first row is the headings.
    std::vector<std::vector<std::string>> table;
};

enum class Tone : std::uint8_t { Good, Doubtful, Bad };

struct Summary {
    Tone tone = Tone::Good;
    std::string headline;
    std::vector<Section> sections;
};

/// How much of each list and each note is kept. What is cut is counted.
struct Room {
    size_t items = 0;
    size_t letters = 0;
};

inline constexpr Room OneScreen{3, 400};
inline constexpr Room WholePage{200, 20'000};

Summary summarise(const ReportRequest& request, const Room& room);

/// What ran, where, and how long it took.
std::string pathSummary(const Run& run);

/// Up to `most` of them, in order.
std::vector<Index> firstWrongOutputs(const Run& run, size_t most);

/// The commands that show the result again, each with what it needs.
std::vector<Passage> reproducingCommands(const ReportRequest& request);

} // namespace convscope
