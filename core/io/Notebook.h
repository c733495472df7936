// What a person adds to a run: a place in it, and words about it.
#pragma once

#include "steps/Step.h"

namespace convscope {

/// What every view shares: where the run stands, and the output and the lane that are looked at.
struct Selection {
    Position position;
    Index element = 0;
    int lane = 0;

    bool operator==(const Selection&) const = default;
};

struct Bookmark {
    Selection selection;
    std::string text;

    bool operator==(const Bookmark&) const = default;
};

inline constexpr size_t MostBookmarks = 1000;

/// Its text is kept as it was typed, and may be a stranger's.
struct Notebook {
    std::string notes;
    std::vector<Bookmark> bookmarks;

    bool isEmpty() const { return notes.empty() && bookmarks.empty(); }
    bool operator==(const Notebook&) const = default;
};

} // namespace convscope
