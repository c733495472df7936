// All that drawing one sheet of a run's tensors needs, worked out in one pass over it.
//
// Making one reads the whole sheet, so a large one is made off the UI thread. Drawing it afterwards
// costs what its pixels do, at any zoom and in either theme.
#pragma once

#include "debugger/Run.h"
#include "picture/Envelope.h"
#include "picture/GridImage.h"
#include "picture/Sheet.h"

#include <set>

namespace convscope {

enum class Subject : std::uint8_t {
    Actual, // these three share the reference's scale
    Expected,
    Replayed,
    Error,
    Variation,
    Input,
    Weights,
    /// The whole output, with a cell for each plane that has that plane's worst error. Channels run
    /// across, and images and depths down.
    Overview,
    /// Which unit stores each output. It has no shades.
    Writers,
};

struct SheetRequest {
    Subject subject = Subject::Actual;
    Sheet sheet;
    Metric metric = Metric::OverBound;

    auto operator<=>(const SheetRequest&) const = default;
};

/// Of a sheet with more cells, only a sample have their writers found.
inline constexpr Index MostExactWriters = 1 << 16;

/// How many cells of each row or column are wrong, as running totals from 0.
using RunningCounts = std::vector<Index>;

struct SheetPicture {
    struct Line {
        Subject subject;
        Envelope samples;
    };

    SheetRequest request;
    std::shared_ptr<const ShadeMap> shades;
    ValueScale scale{false};
    std::optional<ErrorScale> errors;
    /// The kinds that occur.
    std::set<Special> specials;
    Index wrong = 0;
    /// The wrong cells if they are few, and likewise those that hold no number.
    std::vector<GridPoint> loneCells;
    /// For errors in a plane.
    RunningCounts wrongByRow;
    RunningCounts wrongByColumn;
    /// For a 1-D problem: the subject and then, for an output, what it is set against.
    /// The shades are then only a ground for them, and an output's are those of its errors.
    std::vector<Line> lines;

    /// For the overview: the channels with most wrong first, and each one's worst output.
    std::vector<Index> channelsByError;
    std::vector<Index> worstOfChannel;

    /// Row-major, of every `writerStride`-th cell each way.
    std::vector<Index> writers;
    GridPoint writerStride{1, 1};

    ShadeColors colors(Ground ground) const;
    /// It needs `errors`.
    bool isWrong(const GridPoint& cell) const;
    Index writerNear(const GridPoint& cell) const;
};

/// It is valid for as long as `run` is.
SheetPicture pictureOf(const Run& run, const SheetRequest& request);
/// Roughly how many cells' worth of work that is.
Index costOf(const Run& run, const SheetRequest& request);

/// The number that a subject has at one element of its tensor.
double numberAt(const Run& run, const SheetRequest& request, Index element);

GridPoint overviewSize(const Problem& problem);
/// These two are in the plane that a cell of the overview stands for. The second reads all of it.
Index firstOutputAt(const Problem& problem, const GridPoint& overviewCell);
Index worstOutputAt(const Run& run, const GridPoint& overviewCell);
GridPoint overviewCellOf(const Problem& problem, Index output);

} // namespace convscope
