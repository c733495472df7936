// A user's shader on disk, for tests of debugging one.
#pragma once

#include "support/Folder.h"

namespace convscope {

inline constexpr auto RowProblem = "mb1ic2ih2iw20oc1kh1kw3ph0pw1";

/// It filters along rows, 16 outputs to a group. With SHORT=1 it leaves out the last tap of a
/// group's last output, and so fails only on rows of 16 or more.
inline constexpr std::string_view RowSource = R"(#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) readonly buffer W { float w[]; };
layout(binding = 2) writeonly buffer Y { float y[]; };
layout(push_constant) uniform Sizes { int channels, height, width, taps, pad, outWidth; };
shared float tile[32];
void main() {
    int t = int(gl_LocalInvocationIndex), first = 16 * int(gl_WorkGroupID.x);
    ivec2 at = ivec2(gl_WorkGroupID.yz);
    float sum = 0, parts[5] = float[](0, 1, 2, 3, t);
    for (int c = 0; c < channels; ++c) {
        int column = first + t - pad;
        if (t < 18)
            tile[t] = column >= 0 && column < width ? x[(c * height + at.x) * width + column] : 0;
        barrier();
        for (int s = 0; t < 16 && s < taps && t + s < 18 - SHORT; ++s)
            sum += tile[t + s] * w[(at.y * channels + c) * taps + s];
        barrier();
    }
    if (t < 16 && first + t < outWidth)
        y[(at.y * height + at.x) * outWidth + first + t] = sum;
}
)";
inline constexpr int RowStagingLine = 15;
inline constexpr int RowMultiplyLine = 18;
inline constexpr int RowStoreLine = 22;

inline constexpr std::string_view RowLaunch = R"json({"source": "row.comp", "defines": {"SHORT": 0},
    "requires": [{"that": "KH == 1 && KW <= 3 && N == 1", "because": "it filters along the rows of one image"}],
    "buffers": {"X": "input", "W": "weights", "Y": "output"},
    "values": {"channels": "C", "height": "H", "width": "W", "taps": "KW", "pad": "PW", "outWidth": "OW"},
    "dispatch": ["ceil(OW / 16)", "OH", "K"]})json";

inline std::string edited(std::string_view text, std::string_view from, std::string_view to)
{
    return std::string(text).replace(text.find(from), from.size(), to);
}

/// Returns its launch file.
inline std::string writeRowShader(const Folder& folder, std::string_view source = RowSource)
{
    folder.write("row.comp", source);
    return folder.write("row.json", RowLaunch);
}

} // namespace convscope
