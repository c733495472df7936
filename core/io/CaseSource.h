#pragma once

#include "io/Onnx.h"

namespace convscope {

/// Before a name, this means one of the built-in examples or their files.
inline constexpr std::string_view ExamplePrefix = "example:";

/// A case as the command line or the window asks for it.
struct CaseRequest {
    /// A case file, an ONNX model, a descriptor or an example.
    std::string source;
    /// Fields of the case file, as typed after their flags.
    std::map<std::string, std::string> flags;
    std::string node;
    Generator generator;
    /// Whether a descriptor's generated weights come with a bias.
    bool generateBias = true;
};

Case loadCase(const CaseRequest& request);

/// Whether the source is a descriptor, not the name of a file.
bool isDescriptorSource(const std::string& source);

} // namespace convscope
