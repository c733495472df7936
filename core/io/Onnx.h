// ONNX models, their test folders and their tensors. docs/models.md says what is read.
#pragma once

#include "io/CaseDraft.h"

namespace convscope {

struct ConvNode {
    /// The node's name or, if it has none, its output's. No two are the same.
    std::string name;
    /// The operator and the weights' shape.
    std::string summary;
    /// Exporters often number their nodes, and leave the layer's own name only here.
    std::string weightsName;
    bool readsModelInput = false;
};

class OnnxGraph;

/// A model that is parsed once, for the drafts of any number of its convolutions.
class OnnxModel {
public:
    /// `readFile` gets the names of external data files, relative to the model. `inputShape`, if
    /// given, replaces the shape of the model's first input.
    OnnxModel(const Bytes& model, const FileReader& readFile, const Shape& inputShape = {});
    /// The model of a test folder, with its inputs and expected outputs. `readFile` gets absolute
    /// paths.
    static OnnxModel ofTest(const std::string& folder, const FileReader& readFile);

    /// In the graph's order, with those that `draft` refuses. There is at least one.
    const std::vector<ConvNode>& nodes() const { return m_nodes; }
    /// One node with its weights, and an input to generate or replace. `node` may be empty if the
    /// model has only one.
    CaseDraft draft(const std::string& node) const;

private:
    std::shared_ptr<OnnxGraph> m_graph;
    std::vector<ConvNode> m_nodes;
    std::vector<std::string> m_notes;
};

CaseDraft draftFromOnnx(const Bytes& model, const std::string& node, const FileReader& readFile);

/// Whether this has a model beside test_data_set_0, or is one of a model's test_data_set folders.
bool isOnnxTest(const std::string& folder);
/// The test's expected output is the actual one. `readFile` gets absolute paths.
CaseDraft draftFromOnnxTest(const std::string& folder, const std::string& node,
                            const FileReader& readFile);

/// A .pb file. Integer types that we lack are read as int32, if their values fit.
Tensor parseTensorProto(const Bytes& bytes);

} // namespace convscope
