#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "zoo.glsl"

struct Shape { int n; vec2 p[3]; bool b; };
const int Table[4] = int[](5, 7, 11, 13);
layout(constant_id = 0) const int Rows = 4;
layout(constant_id = 1) const bool Doubled = true;
shared float tile[Rows][64 / Rows];
shared Shape shape;
shared uint counters[8];
shared int extremes[2];

float search(float a, inout int n)
{
    for (; n < 9; ++n) {
        if (n > a + 4)
            return a;
    }
    return -1.0;
}

float outer(const int n)
{
    int m = n;
    return search(2, m) + m;
}

spirv_instruction(id = 232) uint increment(spirv_by_reference uint cell, uint scope, uint semantics);
spirv_instruction(id = 233) uint decrement(spirv_by_reference uint cell, uint scope, uint semantics);
spirv_instruction(id = 235) uint subtract(spirv_by_reference uint cell, uint scope, uint semantics, uint value);

void atomics()
{
    if (t < 8)
        counters[t] = t == 3 ? ~0u : 1000;
    if (t < 2)
        extremes[t] = 0;
    memoryBarrierShared();
    barrier();
    uint ticket = atomicAdd(counters[0], 1);
    atomicMin(counters[1], uint(i + 5));
    atomicMax(counters[2], uint(i * 20));
    atomicAnd(counters[3], ~(1u << t % 9));
    atomicOr(counters[4], 1u << t % 5);
    atomicXor(counters[5], uint(i * i));
    increment(counters[6], 2, 0);
    subtract(counters[6], 2, 0, uint(t));
    decrement(counters[7], 2, 0);
    atomicMin(extremes[0], int(v) - t);
    atomicMax(extremes[1], int(v) * t);
    barrier();
    put(ticket >= 1000 && ticket < 1064);
    putWord(counters[t % 8]);
    put(extremes[t % 2]);
    barrier();
    if (t == 5)
        atomicStore(counters[0], 7u, gl_ScopeWorkgroup, 0, 0);
    if (t == 6)
        atomicExchange(counters[1], 8u);
    for (uint seen = counters[2], now; (now = atomicCompSwap(counters[2], seen, seen + 3)) != seen;)
        seen = now;
    barrier();
    put(atomicLoad(counters[t % 3], gl_ScopeWorkgroup, 0, 0));
}

void results()
{
    vec4 a = vec4(v, i, 2, 3);
    a.zy = a.xw * 2;
    a[i % 4] += 5;
    put(a.wzyx[(i / 4) % 4] + (a + 1)[i % 3]);
    Shape s = Shape(i, vec2[](vec2(1), vec2(v, 2), vec2(3, 4)), false);
    Shape copy = s;
    copy.p[i % 3].y = Table[i % 4];
    put(copy.p[1].y + copy.p[(i + 1) % 3].x + s.n + float(s.b));

    float r = 0;
    for (int k = 0; k < i % 7; ++k) {
        if (k == 2)
            continue;
        int j = 0;
        do {
            r += v + k;
        } while (++j < k);
        if (r > 9)
            break;
    }
    put(r);
    int first = 1, second = 2;
    for (int k = 0; k < i % 5; ++k) {
        int held = first;
        first = second;
        second = held;
    }
    put(10 * first + second);
    r = 0;
    switch (i % 6 - 1) {
    case -1: r = 1;
    case 1: r += 2; break;
    case 2:
    case 3: r = v; break;
    default: r = -9;
    }
    put(r);
    int n = i % 11;
    put(search(v, n) + 16 * n + outer(i % 9));

    const int Columns = 64 / Rows;
    const i64vec2 Sides = i64vec2(Rows, Columns);
    worked(int(Sides[t % 2]), t % 2 == 0 ? 4 : 16);
    tile[t / Columns][t % Columns] = Doubled ? 2 * v : v;
    if (t == 39)
        shape = copy;
    barrier();
    for (int k = 0; k < 3; ++k) {
        float other = tile[Rows - 1 - t / Columns][(t + k) % Columns];
        barrier();
        tile[t / Columns][t % Columns] += other;
        barrier();
    }
    put(tile[t / Columns][t % Columns] + shape.n + shape.p[t % 3].y);
    put(16 * gl_LocalInvocationID.x + 64 * gl_NumWorkGroups.x + gl_WorkGroupID.x + gl_WorkGroupSize.x + width * more.y + more.x + x.length());
    atomics();
    put(5);
    if (i % 3 == 0)
        return;
    y[(3 * row - 3) * width + i] += v;
    y[(3 * row - 2) * width + i] += v;
}
