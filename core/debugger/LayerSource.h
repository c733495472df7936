// Where layers come from: a model, an ONNX test or a folder of captures.
#pragma once

#include "debugger/Layers.h"

namespace convscope {

class LayerSource {
public:
    /// Refuses a source that has no layers, and flags that could only be one layer's.
    explicit LayerSource(const CaseRequest& request);

    /// With their names and requests, but not yet opened.
    const std::vector<Layer>& layers() const { return m_layers; }
    /// Completes `layer`, with its refusal if there is no case.
    std::optional<Case> open(Layer& layer) const;

private:
    void addNodes(const CaseRequest& request);
    Case load(Layer& layer) const;

    std::optional<OnnxModel> m_model;
    /// The model's input was given another shape, so a layer's is not the one in the file.
    bool m_isResized = false;
    std::vector<Layer> m_layers;
};

/// For a folder of captures, the request for the layer that `node` names, or for its only one. Any
/// other request comes back as it is.
CaseRequest withLayerChosen(const CaseRequest& request);

} // namespace convscope
