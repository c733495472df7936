#version 450
#extension GL_EXT_shader_atomic_float2 : require
#include "zoo.glsl"

shared float extremes[2];

void results()
{
    if (t < 2)
        extremes[t] = 0;
    barrier();
    atomicMin(extremes[0], v - t);
    atomicMax(extremes[1], v + t);
    barrier();
    vec2 plain = vec2(0);
    for (int j = 0; j < 64; ++j)
        plain = vec2(min(plain.x, x[i - t + j] - j), max(plain.y, x[i - t + j] + j));
    worked(extremes[t % 2], plain[t % 2]);
}
