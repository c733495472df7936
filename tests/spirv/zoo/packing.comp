#version 450
#include "zoo.glsl"

#define DOT(number) spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = number)
DOT(4450) int signedDot(int a, int b, spirv_literal int format);
DOT(4451) uint unsignedDot(uint a, uint b, spirv_literal int format);
DOT(4452) int mixedDot(int a, uint b, spirv_literal int format);
DOT(4453) int signedDotOnto(int a, int b, int sum, spirv_literal int format);
DOT(4454) uint unsignedDotOnto(uint a, uint b, uint sum, spirv_literal int format);
DOT(4455) int mixedDotOnto(int a, uint b, int sum, spirv_literal int format);

int plainDot(ivec4 a, ivec4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

void results()
{
    uint u = uint(i + 1) * 0x9e3779b9u;
    uint w = u * 0x85ebca6bu;
    putWord(packHalf2x16(vec2(v, i)));
    put(dot(unpackHalf2x16(0x3c00c200u + uint(i) * 0x10001u), vec2(1, 64)));
    putWord(packUnorm4x8(vec4(0, 1, 2, float(i) / 255)) ^ packSnorm4x8(vec4(-1, float(i - 60) / 127, -7, 0)));
    putWord(packUnorm2x16(vec2(1, float(i) / 65535)) ^ packSnorm2x16(vec2(float(i - 60) / 32767, -1)));
    near(dot(unpackUnorm4x8(u) + unpackSnorm4x8(w), vec4(1, 2, 3, 4)), 1e-5);
    near(dot(unpackUnorm2x16(u) + unpackSnorm2x16(w), vec2(1, 2)), 1e-5);
    putWord(pack32(unpack8(u).wzyx) ^ pack32(unpack16(w).yx));
    putWord(unpack32(pack64(uvec2(u, w)) >> 8).x);
    put(packDouble2x32(unpackDouble2x32(double(v)) + uvec2(0, v == 0 ? 0 : 1u << 20)));

    ivec4 signedU = ivec4(unpack8(int(u))), signedW = ivec4(unpack8(int(w)));
    ivec4 unsignedU = ivec4(unpack8(u)), unsignedW = ivec4(unpack8(w));
    worked(signedDot(int(u), int(w), 0), plainDot(signedU, signedW));
    worked(unsignedDot(u, w, 0), plainDot(unsignedU, unsignedW));
    worked(mixedDot(int(u), w, 0), plainDot(signedU, unsignedW));
    const int Most = 0x7fffffff;
    worked(Most - signedDotOnto(int(u), int(w), Most - 99, 0), max(99 - plainDot(signedU, signedW), 0));
    worked(~unsignedDotOnto(u, w, ~60000u, 0), max(60000 - plainDot(unsignedU, unsignedW), 0));
    worked(mixedDotOnto(int(u), w, -Most, 0) + Most, max(plainDot(signedU, unsignedW), -1));
}
