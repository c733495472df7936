#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_samplerless_texture_functions : require
#include "zoo.glsl"

// Every one of these is the input, seen another way.
layout(binding = 3) uniform samplerBuffer texels;
layout(binding = 4) uniform sampler2D picture;
layout(binding = 5) uniform texture2DArray layers;
layout(binding = 6) uniform sampler nearest;
layout(binding = 7, rg32f) uniform readonly image3D volume;
layout(binding = 8, row_major) uniform Rows { mat2x4 rows[4]; };
layout(binding = 9, std430) readonly buffer Columns { mat4x2 columns[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Floats { float at[]; };
layout(push_constant) uniform Addresses { Floats pointer; };

// And these are scratch.
layout(binding = 10, r32i) uniform iimage1D counts;
layout(binding = 11, r32f) uniform imageBuffer notes;

void results()
{
    worked(texelFetch(texels, i / 4)[i % 4], v);
    worked(texelFetch(picture, ivec2(i % 16, i / 16), 0).x, v);
    worked(dot(texelFetchOffset(picture, ivec2(1, i / 16), 0, ivec2(2, 0)), vec4(1, 2, 4, 8)), x[i / 16 * 16 + 3] + 8);
    worked(texelFetch(sampler2DArray(layers, nearest), ivec3(i % 8, i / 8 % 4, i / 32), 0).x, v);
    worked(imageLoad(volume, ivec3(i / 2 % 4, i / 8 % 8, i / 64))[i % 2], v);
    worked(dot(textureSize(layers, 0) + imageSize(volume), vec3(1, 16, 256)) + textureQueryLevels(picture), 12 + 16 * 12 + 256 * 6 + 1);
    worked(rows[i % 4][i % 2][i % 3], x[i % 4 * 16 + i % 3 * 4 + i % 2]);
    mat4x2 whole = columns[i / 8];
    worked(whole[i / 2 % 4][i % 2], v);
    worked(pointer.at[i], v);
    worked(Floats(uint64_t(pointer) + 4 * i).at[0], v);

    imageStore(counts, i, ivec4(i));
    imageAtomicAdd(counts, i, 5);
    worked(imageLoad(counts, i).x, i + 5);
    imageStore(notes, i, vec4(v));
    worked(imageLoad(notes, i).x, v);
}
