#version 450
#include "zoo.glsl"

// The tolerances are those of Vulkan's appendix on precision. Where it derives one from a formula,
// this is that formula's bound over the arguments used here.
void ulps(float value, float count) { near(value, count * exp2(floor(log2(max(abs(value), 1e-30))) - 23)); }

void results()
{
    float p = 0.25 + float(i) / 32; // 0.25 to 4.25
    float s = float(i - 64) / 80;   // -0.8 to 0.8
    ulps(1 / p, 2.5);
    ulps(inversesqrt(p), 2);
    ulps(sqrt(p), 7);
    ulps(exp(p), 3 + 2 * p);
    ulps(exp2(p), 3 + 2 * p);
    near(log(p), exp2(-21));
    near(log2(p), 3 * exp2(-22));
    ulps(pow(p, 1.5), 32);
    near(sin(s * 3), exp2(-11));
    near(cos(s * 3), exp2(-11));
    near(tan(s), exp2(-9));
    near(asin(s), 4096 * exp2(-23));
    near(acos(s), 4096 * exp2(-22));
    ulps(atan(p), 4096);
    ulps(atan(p, s), 4096);
    ulps(sinh(p), 64);
    ulps(cosh(p), 16);
    ulps(tanh(p), 96);
    near(asinh(p), exp2(-19));
    near(acosh(p + 1), exp2(-19));
    near(atanh(s), exp2(-19));
    ulps(radians(p), 4);
    ulps(degrees(p), 4);
    near(smoothstep(0.0, 4.0, p), exp2(-20));

    vec3 a = vec3(p, s, 1), n = vec3(0.6, 0, -0.8);
    ulps(length(a), 12);
    ulps(distance(a, n), 12);
    near(dot(normalize(a), vec3(1, 2, 4)), exp2(-17));
    near(dot(cross(a, n), vec3(1, 2, 4)), exp2(-17));
    near(dot(reflect(a, n), vec3(1, 2, 4)), exp2(-16));
    near(dot(refract(normalize(a), n, 0.5), vec3(1, 2, 4)), exp2(-16));
    put(faceforward(vec2(1, 2), vec2(v, 1), vec2(2, 1)).y);

    mat2x3 m = mat2x3(v, 1, 2, 3, i, 5);
    mat3 product = m * transpose(m) + outerProduct(m[0], m[1]) * 2;
    put((product * m[0]).y + (m[1] * m).x + (m[0] * 3).z);
    mat3 square = mat3(8, v, 1, 0, 9, 2, s, 1, 7);
    ulps(determinant(square), 16);
    record((inverse(square) * square)[1][1], 1, exp2(-19));
    record((inverse(square) * square)[2][0], 0, exp2(-19));
}
