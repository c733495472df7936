// A shader and its launch file, bound to a case. A device runs `dispatch()` for the result and the
// time; the interpreter runs the same module for the steps, and for the result if there is no
// device.
#pragma once

#include "spirv/Dispatch.h"

namespace convscope {

/// All that is needed to step a shader, and so all that a trace keeps of one.
struct Shader {
    struct Pass {
        std::string source;
        SpirvWords spirv;
    };

    std::string launch;
    /// The launch file's defines and choices, as the user set them.
    Defines defines;
    /// Those that run for these defines.
    std::vector<Pass> passes;
    int subgroupSize = 32;
};

/// Refuses a problem that the launch file rules out. `readSource` gets the file that it names.
Shader buildShader(std::string_view launch, const Problem& problem, const Defines& defines,
                   const std::function<std::string(const std::string&)>& readSource);

class ShaderProgram : public Program {
public:
    virtual const Shader& shader() const = 0;
    virtual Dispatch dispatch() const = 0;
    /// Why the interpreter cannot run it, or empty. If it cannot, there is only `dispatch()`.
    virtual std::string unsupported() const { return {}; }
};

std::unique_ptr<ShaderProgram> bindShader(Shader shader, const Case& data);

} // namespace convscope
