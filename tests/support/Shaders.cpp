#include "support/Shaders.h"

namespace convscope {
namespace {

constexpr auto SharedHeading = R"(#version 450
#extension GL_KHR_shader_subgroup_basic : enable
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) readonly buffer W { float w[]; };
layout(binding = 2) buffer Y { float y[]; };
layout(binding = 3) uniform Sizes { int width; }; layout(local_size_x = 10, local_size_y = 4) in;
)";

constexpr auto LaunchFile =
    R"json({"source": "test.comp", "buffers": {"X": "input", "W": "weights", "2": "output"},
    "values": {"width": "W"}, "dispatch": ["ceil(OW / 40)", 1, 1]})json";

} // namespace

Shader shaderOf(const std::string& globals, const std::string& body, const Case& data)
{
    const std::string source = SharedHeading + globals
                               + " void main() { int t = int(gl_LocalInvocationIndex), i = 40 * "
                                 "int(gl_WorkGroupID.x) + t; float v = x[i], r = 0;\n"
                               + body + "\ny[i] = r; }";
    return buildShader(LaunchFile, data.problem, {},
                       [&](const std::string&) { return std::string(source); });
}

} // namespace convscope
