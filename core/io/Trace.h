// The .convtrace file. docs/traces.md specifies it.
#pragma once

#include "io/Environment.h"
#include "io/Notebook.h"
#include "io/trace/Recording.h"
#include "spirv/ShaderProgram.h"

namespace convscope {

inline constexpr Index TraceVersion = 1;

struct Trace {
    /// Its `actual` is the output as the path gave it.
    Case data;
    std::string path;
    Defines variant;
    /// A user's program, which is only ever shown.
    std::string command;
    std::string ranOn;
    bool onDevice = false;
    double seconds = 0;
    Index repeat = 1;
    /// How the run came about.
    std::vector<std::string> remarks;
    Environment environment;
    /// As `check --json` printed it.
    Json result;
    /// For each output, how many repeated runs differed, if any did.
    std::optional<Tensor> variation;
    /// A path with steps has one of these two.
    std::optional<Shader> shader;
    std::shared_ptr<const Recording> recording;
    /// For people to read. The SPIR-V has its own copy.
    std::vector<SourceFile> shaderSources;
    Selection selection;
    Notebook notebook;
};

/// The file's contents, without the paths that io/Privacy.h cuts.
Bytes packTrace(const Trace& trace);
/// Reads no other file.
Trace readTrace(const std::string& file);

/// The entry that holds a pass's SPIR-V.
std::string passEntry(size_t pass);
Json environmentJson(const Environment& environment);
Json bookmarksJson(const Notebook& notebook, const Problem& problem);

} // namespace convscope
