// Dispatches built by hand from GLSL, with no launch file and no case.
#pragma once

#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Gpu.h"

#include <deque>

namespace convscope {

inline SpirvWords spirvOf(const std::string& glsl)
{
    return compileShader("#version 450\n" + glsl, "test.comp", {});
}

/// Owns what its dispatch refers to.
class HandDispatch {
public:
    /// The output is memory 0.
    HandDispatch(DType type, Index count)
    {
        dispatch.output = Tensor(type, Shape{count});
        dispatch.memories.push_back({dispatch.output.bytes().size()});
    }

    size_t addMemory(DType type, const Values& values)
    {
        const std::span<const std::byte> bytes = keep(type, values);
        dispatch.memories.push_back({bytes.size(), {}, {{0, bytes}}});
        return dispatch.memories.size() - 1;
    }

    std::span<const std::byte> keep(DType type, const Values& values)
    {
        return m_tensors.emplace_back(Tensor::fromValues(type, {std::ssize(values)}, values))
            .bytes();
    }

    /// With one group of `threads`, each of which runs `body` with its number in `t`.
    Dispatch::Pass& addPass(const std::string& globals, const std::string& body, Index threads,
                            std::vector<Dispatch::Binding> bindings)
    {
        const std::string glsl =
            fmt::format("{}\nlayout(local_size_x = {}) in;\n"
                        "void main() {{ int t = int(gl_LocalInvocationIndex); {} }}",
                        globals, threads, body);
        return dispatch.passes.emplace_back(
            Dispatch::Pass{.spirv = modules.emplace_back(spirvOf(glsl)),
                           .entry = "main",
                           .bindings = std::move(bindings),
                           .groupCount = {1, 1, 1},
                           .localSize = {threads, 1, 1},
                           .groupsPerLaunch = {1, 1, 1}});
    }

    Values run(Devices& devices = validatedDevices(), double timeLimit = UsualTimeLimit) const
    {
        devices.run(0, dispatch, timeLimit);
        return valuesOf(dispatch.output);
    }
    std::string refusal(Devices& devices = validatedDevices(),
                        double timeLimit = UsualTimeLimit) const
    {
        return refusalOf([&] { run(devices, timeLimit); });
    }

    Dispatch dispatch;
    std::deque<SpirvWords> modules;

private:
    std::vector<Tensor> m_tensors;
};

inline const std::string FloatOutput = "layout(binding = 0) buffer Y { float y[]; };\n";

/// `first`, `first + step`, and so on.
inline Values ramp(Index count, double first = 1, double step = 1)
{
    Values values;
    for (Index i = 0; i < count; ++i)
        values.push_back(first + step * double(i));
    return values;
}

} // namespace convscope
