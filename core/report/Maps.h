// Pictures of the output that have a size of their own, whatever the layer's.
#pragma once

#include "debugger/Run.h"
#include "picture/Plane.h"

namespace convscope {

/// A cell's look on either ground.
struct Paint {
    HeatCell dark;
    HeatCell light;

    /// `cellOn` takes a Ground.
    static Paint of(const auto& cellOn) { return {cellOn(Ground::Dark), cellOn(Ground::Light)}; }
    static Paint of(Special special);
};

/// One entry of a legend.
struct LegendKey {
    std::string before;
    std::vector<Paint> paints;
    std::string after;
};

LegendKey rampKey(std::string before, Ramp ramp, std::string after);
LegendKey specialKey(Special special);

struct MapLimit {
    Index cells = 0;
    Index side = 0;
};

/// Each cell shows the worst output of its block, since an average would hide a lone wrong one.
struct OutputMap {
    Index rows = 0;
    Index columns = 0;
    /// The place in the plane of the first cell.
    GridPoint start;
    GridPoint block{1, 1};
    std::vector<Index> outputs;

    bool isReduced() const { return block != GridPoint{1, 1}; }
    /// Empty, or a sentence on what a cell stands for.
    std::string blockText() const;
};

OutputMap mapOfPlane(const Judgement& judgement, const Plane& plane, const MapLimit& limit);
/// At each place, the worst of every image, channel and depth.
OutputMap mapOfAllPlanes(const Judgement& judgement, const MapLimit& limit);
/// The part of its plane about one output, a cell to each.
OutputMap mapAround(const Judgement& judgement, Index output, const MapLimit& limit);

Paint errorPaint(const Judgement& judgement, Index output);
/// With only those special keys that the map needs.
std::vector<LegendKey> errorKeys(const Judgement& judgement, const OutputMap& map);

struct ShownChannel {
    /// Of its images and depths, the one that has the output in focus, or else the most wrong ones.
    Plane plane;
    std::string name;
    Index mismatches = 0;
};

/// In order. If there are over `most`, that of `focus` and those with the most wrong outputs.
std::vector<ShownChannel> channelsToShow(const Run& run, Index focus, size_t most);

/// The output that a report is about: the selected one, unless that is right and another is not.
Index focusOf(const Run& run, Index selected);

} // namespace convscope
