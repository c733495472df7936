// A shader and its launch file, bound to a case. A device runs `dispatch()` for the result and the
// time; the interpreter runs the same module for the steps, and for the result if there is no
// device.
#pragma once

#include "spirv/Dispatch.h"

namespace convscope {

/// All that is needed to step a shader, and so all that a trace keeps of one.
struct Shader {
    struct Pass {
        /// With its source in it, if it has one.
        SpirvWords spirv;
    };

    std::string launch;
    /// The launch file's defines and choices, as the user set them.
    Defines defines;
    /// Those that run for these defines.
    std::vector<Pass> passes;
    int subgroupSize = 32;
};

struct SubgroupChoice {
    /// Before the launch file's, if it has one.
    std::optional<int> asked;
    /// The device's, for a shader that can tell the difference. Without it, there are 32 lanes.
    std::function<int()> usual;
};

/// Refuses a problem that the launch file rules out.
Shader buildShader(std::string_view launch, const Problem& problem, const Defines& defines,
                   const SourceReader& read, const SubgroupChoice& subgroups = {});

class ShaderProgram : public Program {
public:
    virtual const Shader& shader() const = 0;
    virtual Dispatch dispatch() const = 0;
    /// Why the interpreter cannot run it, or empty. If it cannot, there is only `dispatch()`.
    virtual std::string unsupported() const { return {}; }
};

std::unique_ptr<ShaderProgram> bindShader(Shader shader, const Case& data);

} // namespace convscope
