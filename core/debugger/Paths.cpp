#include "debugger/Paths.h"

#include "cpu/Kernels.h"
#include "resources/Resources.h"
#include "spirv/ShaderProgram.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

using Flags = std::map<std::string, std::string>;

Flags quantised(Flags more = {})
{
    more.merge(Flags{{"dtype", "uint8"},
                     {"input_zero_point", "128"},
                     {"weights_zero_point", "120"},
                     {"output_zero_point", "128"},
                     {"input_scale", "0.02"},
                     {"weights_scale", "0.01"},
                     {"output_scale", "0.05"}});
    return more;
}

// clang-format off
const std::vector<Path> Paths{
    {"direct", "the definition, a vector of outputs at a time; runs every problem",
     {}, makeDirect, {}, "example:cat"},
    {"im2col", "packed panels and a register-blocked micro-kernel; the everyday fast path",
     {}, makeIm2col, {}, "example:cat"},
    {"local", "a locally connected layer, with a ladder of SIMD chunks",
     {}, makeLocal, {}, "mb2ic3ih12oc115kh3ph1", {{"op", "local"}}},
    {"depthwise", "depthwise tiles, with a pad row and pointer tables at the borders",
     {}, makeDepthwise, {{"fault", "none"}}, "example:cat-depthwise"},
    {"matmul", "a plain matrix product, one sum at a time",
     {}, makeMatmul, {{"format", "plain"}, {"fault", "none"}}, "example:cat"},
    {"matmul-mk4", "a matrix product in blocks of 4, with filters adjacent",
     {}, makeMatmul, {{"format", "mk4"}, {"fault", "none"}}, "example:cat"},
    {"matmul-mk4-dot", "blocks of 4 with channels adjacent, for the 8-bit dot product",
     {}, makeMatmul, {{"format", "mk4-dot"}, {"fault", "none"}},
     "mb1ic6ih20oc12kh3ph1", {{"dtype", "int8"}}},
    {"matmul-mk8", "a matrix product in blocks of 8, with filters adjacent",
     {}, makeMatmul, {{"format", "mk8"}, {"fault", "none"}}, "example:cat"},

    {"lds", "a tiled matrix product through LDS, 32 pixels by 32 filters to a workgroup",
     "lds.json", nullptr, {{"FAULT", "none"}}, "example:cat"},
    {"lds-wide", "tuned: large register tiles, vector loads and double buffering",
     "lds-wide.json", nullptr, {}, "example:cat"},
    {"convgemm", "a tunable GEMM that decodes each patch as it loads",
     "convgemm.json", nullptr, {{"TWO_PASSES", "0"}, {"FAULT", "none"}}, "mb1ic8ih20oc40kh3ph1"},
    {"convgemm-im2col", "a pass that writes the patch matrix, and then the same GEMM",
     "convgemm.json", nullptr, {{"TWO_PASSES", "1"}, {"FAULT", "none"}}, "mb1ic8ih20oc40kh3ph1"},

    {"gallery/row-tile", "lds: a tile keeps its first pixel's row",
     "lds.json", nullptr, {{"FAULT", "row-tile"}}, "example:cat"},
    {"gallery/unchecked-pixel", "lds: spare lanes store past the end of a plane",
     "lds.json", nullptr, {{"FAULT", "unchecked-pixel"}}, "mb1ic3ih10oc12kh3ph1"},
    {"gallery/unchecked-bias", "lds: spare filters read past the end of the bias",
     "lds.json", nullptr, {{"FAULT", "unchecked-bias"}}, "mb1ic3ih16oc12kh3ph1"},
    {"gallery/missing-barrier", "lds: the next slab is staged while the last is still being read",
     "lds.json", nullptr, {{"FAULT", "missing-barrier"}}, "mb1ic16ih16oc32kh3ph1"},
    {"gallery/unstaged-rows", "lds: a slab's spare rows of inputs are left unwritten",
     "lds.json", nullptr, {{"FAULT", "unstaged-rows"}}, "example:cat"},
    {"gallery/early-return", "lds: threads with no filter leave before the barriers",
     "lds.json", nullptr, {{"FAULT", "early-return"}}, "example:cat"},
    {"gallery/repeated-pixel", "convgemm: a thread decodes one pixel for all its patches",
     "convgemm.json", nullptr, {{"TWO_PASSES", "0"}, {"FAULT", "repeated-pixel"}}, "example:cat"},
    {"gallery/unstored-edge", "convgemm: groups at the edge store nothing",
     "convgemm.json", nullptr, {{"TWO_PASSES", "0"}, {"FAULT", "unstored-edge"}}, "mb1ic4ih10oc32kh3ph1"},
    {"gallery/unsigned-countdown", "convgemm: an unsigned counter never goes below zero",
     "convgemm.json", nullptr, {{"TWO_PASSES", "0"}, {"FAULT", "unsigned-countdown"}}, "mb1ic3ih8oc8kh3ph1"},
    {"gallery/first-tile-pad", "depthwise: only the first tile may start in the padding",
     {}, makeDepthwise, {{"fault", "first-tile-pad"}}, "g4mb2ic4ih12oc4kh3ph5"},
    {"gallery/phase-length", "depthwise: a dilated phase's length ignores its pad",
     {}, makeDepthwise, {{"fault", "phase-length"}}, "g4mb1ic4ih13oc4kh3dh1ph1"},
    {"gallery/double-rounding", "depthwise: requantises with two roundings, whatever the case says",
     {}, makeDepthwise, {{"fault", "double-rounding"}}, "g8mb1ic8ih24oc8kh3ph1",
     quantised({{"input_scale", "0.125"}, {"weights_scale", "0.00390625"}, {"output_scale", "0.0625"}})},
    {"gallery/zero-padding", "depthwise: pads quantised data with 0, not the zero point",
     {}, makeDepthwise, {{"fault", "zero-padding"}}, "g8mb1ic8ih12oc8kh3ph1", quantised()},
    {"gallery/relu6-ceiling", "depthwise: quantised ReLU6 sets the ceiling and not the floor",
     {}, makeDepthwise, {{"fault", "relu6-ceiling"}},
     "g8mb1ic8ih12oc8kh3ph1", quantised({{"activation", "relu6"}})},
    {"gallery/narrow-accumulator", "matmul: sums in 16 bits, whatever the case says",
     {}, makeMatmul, {{"format", "plain"}, {"fault", "narrow-accumulator"}},
     "mb1ic2ih12oc8kh3ph1", {{"dtype", "int8"}}},
    {"gallery/mk4-as-dot", "matmul-mk4-dot: its weights were packed for MK4",
     {}, makeMatmul, {{"format", "mk4-dot"}, {"fault", "mk4-as-dot"}}, "mb1ic4ih12oc8kh3ph1"},
};
// clang-format on

} // namespace

std::unique_ptr<Program> Path::make(const Case& data, Defines defines) const
{
    for (const auto& [setting, value] : fixed) {
        if (const auto [entry, isNew] = defines.emplace(setting, value); entry->second != value)
            refuse("{} is \"{}\", but this path has {}={}; `convscope paths` lists the others",
                   setting, entry->second, setting, value);
    }
    if (!isGpu())
        return makeKernel(data, defines);
    const auto read = [](std::string_view file) {
        return std::string(resource("shaders/" + std::string(file)));
    };
    return bindShader(buildShader(read(launch), data.problem, defines, read), data);
}

std::span<const Path> builtInPaths()
{
    return Paths;
}

std::vector<std::string_view> cpuInstructionSets()
{
    return instructionSets();
}

const Path& findPath(std::string_view name)
{
    return rowNamed(Paths, "path", name);
}

} // namespace convscope
