// The .convtrace file. docs/traces.md specifies it.
#pragma once

#include "io/Environment.h"
#include "io/Notebook.h"
#include "spirv/ShaderProgram.h"
#include "json/Json.h"

namespace convscope {

struct Trace {
    /// Its `actual` is the output as the path gave it.
    Case data;
    std::string path;
    Defines variant;
    std::string ranOn;
    bool onDevice = false;
    double seconds = 0;
    /// As `check --json` printed it. Opening a trace judges its output again.
    Json result;
    /// For each output, how many repeated runs differed, if any did.
    std::optional<Tensor> variation;
    std::optional<Shader> shader;
    /// For people to read. For a CPU path, it also tells whether the kernel has changed since.
    std::string kernelSource;
    Selection selection;
};

void writeTrace(const std::string& file, const Trace& trace);
/// Reads no other file.
Trace readTrace(const std::string& file);

} // namespace convscope
