// The words and keys that go with the planes of a run's tensors.
#pragma once

#include "debugger/Frame.h"
#include "debugger/SheetPicture.h"
#include "views/drawing/Legend.h"
#include "views/drawing/Raster.h"

namespace convscope {

/// An output's place, value, expected value and bound, on several lines.
QString outputToolTip(const Run& run, Index output);

/// The plane that holds an element, in the user's axes: "y[0,2,:,:]".
QString planeText(const Problem& problem, Role role, Index element);
/// "k 2", or "c 2" for the gradient of the input.
QString outputChannelText(const Problem& problem, Index channel);
/// "n 3", "n 3 z 1" or "z 1": what tells an output's plane from others of its channel.
QString outputImageText(const Problem& problem, Index output);

struct LegendEntries {
    std::vector<Legend::Bar> bars;
    std::vector<Legend::Key> keys;

    /// What explains a picture, if it is not null: its ramps, if `withScale`, and its marks.
    void add(const SheetPicture* picture, const QString& name = {}, bool withScale = true);
    /// Unless it is there already.
    void add(const Legend::Key& key);
};

/// How far the run has come in storing a sheet's outputs. While it is the same, so is `notStored`.
struct StoredSoFar {
    const SheetPicture* writers = nullptr;
    Index stage = 0;
    Index unit = 0;
    Index stored = 0;

    bool operator==(const StoredSoFar&) const = default;
};

StoredSoFar storedSoFar(const Frame& frame, const SheetPicture* writers);
/// Null if `writers` is.
std::function<bool(GridPoint)> notStored(std::shared_ptr<const Frame> frame,
                                         std::shared_ptr<const SheetPicture> writers);

/// The unit's writes to one plane.
std::span<const OutputWrite> writesOn(const Frame& frame, const Sheet& sheet);

} // namespace convscope
