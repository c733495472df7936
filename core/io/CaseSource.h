#pragma once

#include "io/Onnx.h"

namespace convscope {

/// A case as the command line or the window asks for it.
struct CaseRequest {
    /// A case file, an .npz, an ONNX model, a folder, an example, or a line of text, which may be
    /// in a file or, for "-", on standard input. Empty if the flags give the tensors.
    std::string source;
    /// Fields of the case file, as typed after their flags.
    std::map<std::string, std::string> flags;
    std::string node;
    Generator generator;
    /// Whether a descriptor's generated weights come with a bias.
    bool generateBias = true;
    /// Fields that a descriptor's case has unless a flag says otherwise.
    std::map<std::string, std::string> usualFlags;
};

Case loadCase(const CaseRequest& request);

/// The same problem on the input in `file`, which may also be a matrix as text. With no file, the
/// input and any operand that was generated are made with `generator`. The case's actual output
/// does not carry over.
Case withOtherInput(const Case& data, const std::string& file, const Generator& generator);

} // namespace convscope
