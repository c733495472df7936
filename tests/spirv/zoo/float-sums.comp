#version 450
#extension GL_EXT_shader_atomic_float : require
#include "zoo.glsl"

shared float total;

void results()
{
    if (t == 0)
        total = 0;
    barrier();
    atomicAdd(total, v);
    barrier();
    float sum = 0;
    for (int j = 0; j < 64; ++j)
        sum += x[i - t + j];
    worked(total, sum);
}
