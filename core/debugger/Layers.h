// The convolutions of an ONNX model or of a folder of captures: listing them, and checking them
// all.
#pragma once

#include "debugger/Run.h"
#include "io/CaseSource.h"

namespace convscope {

struct Layer {
    std::string name;
    /// What opens this layer alone.
    CaseRequest request;
    /// The name that a model gives its weights, which is often the more telling one.
    std::string weightsName;
    /// Nothing if it cannot be opened.
    std::optional<Problem> problem;
    /// Why it cannot be opened.
    std::string refusal;
    /// "conv" and "mb1ic3ih224oc64kh7sh2ph3". Without a problem, what is known of it, and nothing.
    std::string operation;
    std::string descriptor;
    bool hasGeneratedInput = false;

    /// Whether every word of `text`, in any letter case, is in its names, operation, type, shapes
    /// or descriptor.
    bool matches(std::string_view text) const;
};

/// Whether the request leaves a layer to choose: it has no node, and names a folder of captures, or
/// a model or an ONNX test with several convolutions. It parses a model, and refuses a bad one.
bool hasSeveralLayers(const CaseRequest& request);

/// Those that match `filter`, in the order that they run. If `progress` cancels, those so far.
/// Of the request's flags, `input` and `input_shape` are a whole model's.
std::vector<Layer> listLayers(const CaseRequest& request, std::string_view filter = {},
                              const Progress& progress = {});

/// What is kept of a layer's run, whose tensors are let go.
struct LayerCheck {
    Layer layer;
    /// Why it was not checked: it cannot be opened, or the path cannot run it. If this is set, the
    /// members below are not.
    std::string refusal;
    std::string path;
    /// Nothing if a finding held the shader back.
    std::optional<Verdict> verdict;
    /// It ran, and is wrong or has an error finding.
    bool isBad = false;
    /// "match", or "mismatch: 12 of 800 wrong, flipped-kernel".
    std::string summary;
    /// All that `check` says of it alone, and the same as JSON.
    std::string report;
    Json result;
};

struct LayersCheck {
    std::vector<LayerCheck> layers;
    bool cancelled = false;

    const LayerCheck* firstBad() const;
    Index badCount() const;
    Index uncheckedCount() const;
    /// "All 20 layers match." or "1 of 20 layers does not match. The first is 007-conv1."
    std::string headline() const;
};

/// Runs `path` on each layer that matches `filter`: with none chosen, a layer's own output is
/// judged, or else `direct` runs. `path.progress` covers the whole and may cancel it. `take` sees
/// each as it ends.
LayersCheck checkLayers(const CaseRequest& request, std::string_view filter,
                        const PathRequest& path, Devices& devices,
                        const std::function<void(const LayerCheck&)>& take = {});

} // namespace convscope
