#version 450
#extension GL_KHR_shader_subgroup_clustered : require
#include "zoo.glsl"

void results()
{
    worked(subgroupClusteredAdd(v, 4), x[i & ~3] + x[i & ~3 | 1] + x[i & ~3 | 2] + x[i | 3]);
    worked(subgroupClusteredMax(v, 2), max(v, x[i ^ 1]));
}
