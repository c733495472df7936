#version 450
#include "zoo.glsl"

spirv_instruction(id = 140) float remainder(float a, float b);
spirv_instruction(id = 138) int remainder(int a, int b);
spirv_instruction(id = 182) bool ordinaryUnequal(float a, float b);
spirv_instruction(id = 181) bool unorderedEqual(float a, float b);
spirv_instruction(id = 185) bool unorderedLess(float a, float b);
spirv_instruction(id = 187) bool unorderedGreater(float a, float b);
spirv_instruction(id = 189) bool unorderedAtMost(float a, float b);
spirv_instruction(id = 191) bool unorderedAtLeast(float a, float b);
spirv_instruction(id = 116) float quantised(float a);
spirv_instruction(set = "GLSL.std.450", id = 79) float numberMin(float a, float b);
spirv_instruction(set = "GLSL.std.450", id = 80) float numberMax(float a, float b);
spirv_instruction(set = "GLSL.std.450", id = 81) float numberClamp(float a, float b, float c);
spirv_instruction(set = "GLSL.std.450", id = 51) float split(float a, spirv_by_reference int exponent);

void results()
{
    put((v + 3) * (v - 0.5) / 4 - -v + mod(v + 8, 4.0) + fma(v, 3.0, 0.25));
    worked(remainder(v * 3, 4.0), v * 3 - 4 * trunc(v * 3 / 4));
    int a = int(v) * 37 - i;
    put(a / 5 + (abs(a) % 7) * 100 + int(uint(i) / 3u + uint(i) % 5u) - a + -i);
    worked(remainder(abs(a), 7), abs(a) - abs(a) / 7 * 7);
    uint u = uint(i) * 0x9e3779b9u;
    put(float(u >> 20) + float(int(u) >> 24) + float(uint(-i) >> 28) + float(uint(v + 9)));
    put(((i << 3) | 5) ^ (~i & 0xf0) + bitCount(i) + (floatBitsToInt(v) >> 23));
    putWord(bitfieldReverse(u));
    putWord(bitfieldInsert(u, uint(i), i % 9, i % 13));
    put(bitfieldExtract(u, i % 17, i % 11) + 4096 * bitfieldExtract(int(u), i % 7, i % 10));
    put(findLSB(i) + 64 * findMSB(uint(i)) + 4096 * findMSB(a));

    uint high, low;
    putWord(uaddCarry(u, 0x80000000u, high));
    putWord(usubBorrow(u, 0x80000000u, low));
    put(high + 2 * low);
    umulExtended(u, 0xfedcba98u, high, low);
    putWord(high ^ low * 3);
    int signedHigh, signedLow;
    imulExtended(int(u), a * 1000, signedHigh, signedLow);
    putWord(uint(signedHigh ^ signedLow * 3));

    put(dot(vec4(v < 1, v <= 1, v > 1, v >= 1), vec4(1, 2, 4, 8)) + 16 * float(v == 2) + 32 * float(v != 2));
    put(dot(vec4(a < -9, a <= -9, a > -9, a >= -9), vec4(1, 2, 4, 8)) + 16 * float(i == 3) + 32 * float(i != 4));
    put(dot(vec4(u < 1u << 31, u <= 0u, u > 1u << 30, u >= 9u), vec4(1, 2, 4, 8)));
    float odd = i % 3 == 0 ? uintBitsToFloat(0x7fc00000u + uint(i)) : v;
    bool none = i % 3 == 0;
    worked(ordinaryUnequal(odd, 1), !none && v != 1);
    worked(unorderedEqual(odd, 1), none || v == 1);
    worked(unorderedLess(odd, 1), none || v < 1);
    worked(unorderedGreater(odd, 1), none || v > 1);
    worked(unorderedAtMost(odd, 1), none || v <= 1);
    worked(unorderedAtLeast(odd, 1), none || v >= 1);
    worked(numberMin(odd, 1), none ? 1 : min(v, 1));
    worked(numberMax(odd, 1), none ? 1 : max(v, 1));
    worked(numberClamp(odd, -1, 1), none ? -1 : clamp(v, -1, 1));
    bvec3 b = lessThan(ivec3(i), ivec3(5, 30, 60));
    put(float(any(b)) + 2 * float(all(b)) + 4 * float(!b.y && b.z || b.x != b.z) + 8 * float(b.x == b.y));
    put(float(isnan(odd)) + 2 * float(isinf(uintBitsToFloat(i % 2 == 0 ? 0x7f800000u : 1u << 30))));

    float q = v * 0.75;
    put(floor(q) + 8 * ceil(q) + 64 * trunc(q) + 512 * roundEven(q) + fract(q) + sign(q) * abs(q));
    put(round(v * 0.4) + step(1.0, v) + mix(v, 8.0, 0.25));
    put(clamp(i - 9, -3, 50) * sign(i - 20) + min(uint(i), 7u) + max(uint(i), 70u) + min(a, 3) + max(a, -3) + clamp(uint(i), 4u, 9u));
    worked(quantised(v + 1e-5 * v), v);
    float whole;
    put(modf(q, whole) + 4 * whole);
    int exponent;
    put(frexp(q + 9, exponent) + exponent + ldexp(q, i % 5 - 2));
    put(split(q + 9, exponent) + exponent);

    put(int8_t(a) * int8_t(3) + int8_t(uint8_t(u) >> 1));
    put(int16_t(a * 999) / int16_t(7) + int16_t(uint16_t(u) % uint16_t(11)));
    put(float16_t(v) * 0.5hf + 1.25hf);
    int64_t wide = int64_t(a) * 0x123456789l;
    put(int((wide >> 30) % 100000l + 100000l) / 1 * int(wide >= 0l) + int(uint64_t(wide) >> 56));
    put(round((double(v) + 1e-10lf - v) * 1e12lf));
}
