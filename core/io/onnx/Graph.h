// A parsed model: its convolutions, and what is known of each tensor without running it.
#pragma once

#include "io/CaseDraft.h"
#include "io/onnx/Protos.h"

#include <deque>

namespace convscope {

/// The names of one graph. The body of an If or a Loop also sees those of the graph around it.
struct OnnxScope {
    const OnnxScope* outer = nullptr;
    std::map<std::string, const onnx::TensorProto*> initializers;
    std::map<std::string, const onnx::NodeProto*> producers;
    std::map<std::string, const onnx::TypeProto_Tensor*> types;

    template <class Value>
    const Value* find(std::map<std::string, const Value*> OnnxScope::*table,
                      const std::string& name) const
    {
        const auto found = (this->*table).find(name);
        return found != (this->*table).end() ? found->second
               : outer                       ? outer->find(table, name)
                                             : nullptr;
    }

    /// The shape and the type that the model declares or implies, with 0 for an unknown size.
    TensorDraft described(const std::string& name) const;
};

class OnnxGraph {
public:
    struct Convolution {
        const onnx::NodeProto* node;
        /// Null for a node of one of the model's functions.
        const OnnxScope* scope;
    };

    OnnxGraph(const Bytes& model, const FileReader& readFile, const Shape& inputShape);
    OnnxGraph(const OnnxGraph&) = delete;
    OnnxGraph& operator=(const OnnxGraph&) = delete;

    /// Every node that is some kind of convolution, whether or not we can open it.
    const std::vector<Convolution>& convolutions() const { return m_convolutions; }
    /// Those that have no initialiser.
    std::vector<std::string> inputs() const;
    std::vector<std::string> outputs() const;
    bool hadSymbolicBatch() const { return m_hadSymbolicBatch; }

    /// Gives one of the model's inputs or outputs its values, as a test does.
    void give(const std::string& name, Tensor values) { m_given[name] = std::move(values); }
    std::optional<Tensor> given(const std::string& name) const;

    /// Nothing unless the values follow from constants and given inputs alone.
    std::optional<Tensor> values(const OnnxScope& scope, const std::string& name, int depth = 0);

private:
    void sizeInputs(const Shape& inputShape);
    void index(const onnx::GraphProto& graph, const OnnxScope* outer);

    onnx::ModelProto m_model;
    ExternalData m_external;
    std::deque<OnnxScope> m_scopes;
    std::vector<Convolution> m_convolutions;
    std::map<std::string, Tensor> m_given;
    bool m_hadSymbolicBatch = false;
};

bool isStandard(const onnx::NodeProto& node);
const onnx::AttributeProto* attributeOf(const onnx::NodeProto& node, std::string_view name);

/// A node's operands, of which the optional ones may be absent.
using OnnxOperands = std::vector<std::optional<Tensor>>;
using Folding = Tensor (*)(const onnx::NodeProto&, const OnnxOperands&);

/// How to compute a node that exporters leave between a constant and its convolution, or null.
Folding foldingOf(const onnx::NodeProto& node);

/// Adds what can be inferred to the model's value_info. It rewrites nodes that ONNX's library may
/// be too old to know, but never a convolution or a node that has a folding.
void inferShapes(onnx::ModelProto& model);

} // namespace convscope
