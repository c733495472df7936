#pragma once

#include "io/CaseDraft.h"

namespace convscope {

struct ConvNode {
    /// The node's name or, if it has none, its output's.
    std::string name;
    std::string summary;
};

/// A model's Conv and ConvTranspose nodes, in the graph's order.
std::vector<ConvNode> listConvNodes(const Bytes& model);

/// One node with its weights, and an input to generate or replace. `node` may be empty if the model
/// has only one. `readFile` gets the names of external data files.
CaseDraft draftFromOnnx(const Bytes& model, const std::string& node, const FileReader& readFile);

} // namespace convscope
