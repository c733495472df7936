#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
#include "zoo.glsl"

int size, lane;
float at(int other) { return x[i - lane + other]; }
int whole(int other) { return int(at(other)); }

// Sets the result of `call` against a loop over the lanes before `end`.
#define FOLD(call, type, identity, step, end) \
    { type s = identity; for (int j = 0; j < end; ++j) s = step; worked(call, s); }

void results()
{
    size = int(gl_SubgroupSize);
    lane = int(gl_SubgroupInvocationID);
    worked(gl_SubgroupID * size + lane, t);
    worked(gl_NumSubgroups, 64 / size);
    worked(subgroupElect(), lane == 0);
    worked(subgroupBroadcast(v, 2), at(2));
    worked(subgroupShuffle(vec2(1, v), uint(lane * 3 % size)).y, at(lane * 3 % size));
    worked(subgroupShuffleXor(v, 3), at(lane ^ 3));
    float up = subgroupShuffleUp(v, 1), down = subgroupShuffleDown(v, 2);
    worked(lane < 1 ? 0 : up, lane < 1 ? 0 : at(lane - 1));
    worked(lane + 2 >= size ? 0 : down, lane + 2 >= size ? 0 : at(lane + 2));
    worked(subgroupQuadBroadcast(v, 3), at(lane | 3));
    worked(subgroupQuadSwapVertical(v) + 16 * subgroupQuadSwapDiagonal(v), at(lane ^ 2) + 16 * at(lane ^ 3));

    int a = whole(lane);
    FOLD(subgroupAdd(v), float, 0, s + at(j), size)
    FOLD(subgroupExclusiveAdd(a), int, 0, s + whole(j), lane)
    FOLD(subgroupInclusiveMul(v < 0 ? -1.0 : 1.0), float, 1, s * (at(j) < 0 ? -1 : 1), lane + 1)
    FOLD(subgroupMul(a | 1) & 0xffff, int, 1, s * (whole(j) | 1) & 0xffff, size)
    FOLD(subgroupMin(v), float, 99, min(s, at(j)), size)
    FOLD(subgroupInclusiveMax(v), float, -99, max(s, at(j)), lane + 1)
    FOLD(subgroupExclusiveMin(a), int, 0x7fffffff, min(s, whole(j)), lane)
    FOLD(subgroupMax(a), int, -99, max(s, whole(j)), size)
    FOLD(subgroupMin(uint(a)), uint, ~0u, min(s, uint(whole(j))), size)
    FOLD(subgroupMax(uint(a + 9)), uint, 0, max(s, uint(whole(j) + 9)), size)
    FOLD(subgroupExclusiveAnd(a), int, -1, s & whole(j), lane)
    FOLD(subgroupInclusiveOr(a), int, 0, s | whole(j), lane + 1)
    FOLD(subgroupXor(a), int, 0, s ^ whole(j), size)
    FOLD(subgroupInclusiveAnd(v != 0), bool, true, s && at(j) != 0, lane + 1)
    FOLD(subgroupInclusiveOr(v == 0), bool, false, s || at(j) == 0, lane + 1)
    FOLD(subgroupXor(v > 0), bool, false, s != at(j) > 0, size)
    FOLD(subgroupAll(v != 1), bool, true, s && at(j) != 1, size)
    FOLD(subgroupAny(v == 1), bool, false, s || at(j) == 1, size)
    worked(subgroupAllEqual(i / 8), size <= 8);

    uvec4 positive = subgroupBallot(v > 0 || lane == 1);
    FOLD(subgroupBallotBitCount(positive), int, 0, s + int(at(j) > 0 || j == 1), size)
    FOLD(subgroupBallotExclusiveBitCount(positive), int, 0, s + int(at(j) > 0 || j == 1), lane)
    FOLD(subgroupBallotFindMSB(positive), int, 1, at(j) > 0 && j > 1 ? j : s, size)
    worked(subgroupBallotFindLSB(positive), at(0) > 0 ? 0 : 1);
    worked(subgroupInverseBallot(positive), v > 0 || lane == 1);
    worked(subgroupBallotBitExtract(positive, uint(size - 1)), at(size - 1) > 0);
    worked(subgroupBallotBitCount(gl_SubgroupLtMask) + 100 * subgroupBallotBitCount(gl_SubgroupGeMask), lane + 100 * (size - lane));
    worked(subgroupBallotFindLSB(gl_SubgroupEqMask) + 100 * subgroupBallotBitCount(gl_SubgroupLeMask ^ gl_SubgroupGtMask), lane + 100 * size);

    float odd = 0, first = 0;
    if (lane % 2 == 1) {
        odd = subgroupAdd(v);
        first = subgroupBroadcastFirst(v);
    }
    FOLD(odd, float, 0, s + at(j) * (j % 2) * (lane % 2), size)
    worked(first, at(1) * (lane % 2));
}
