// The interpreter on shaders that are not ours, against the device and against worked values.
#include "analysis/Terms.h"
#include "debugger/Run.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Gpu.h"
#include "support/Shaders.h"

#include <spirv-tools/optimizer.hpp>

namespace convscope {
namespace {

/// In SSA form with phis, as other compilers leave a module.
Shader optimised(Shader shader)
{
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.RegisterPerformancePasses();
    SpirvWords& words = shader.passes[0].spirv;
    REQUIRE(optimizer.Run(words.data(), words.size(), &words));
    return shader;
}

struct Sample {
    const char* name;
    const char* globals;
    const char* body;
};

constexpr auto Zoo = std::to_array<Sample>({
    {"float arithmetic", "", "r = (v + 3) * (v - 0.5) / 4 - -v + mod(v + 8, 4.0);"},
    {"integer arithmetic", "",
     "int a = int(v) * 37 - i; r = a / 5 + (abs(a) % 7) * 100 + int(uint(i) / 3u + uint(i) % 5u) - "
     "a;"},
    {"wrapping", "",
     "uint a = uint(i) * 0x9e3779b9u; r = float(a >> 20) + float(int(a) >> 24) + float(uint(-i) >> "
     "28);"},
    {"bits", "",
     "r = ((i << 3) | 5) ^ (~i & 0xf0) + bitCount(i) + (floatBitsToInt(v) >> 23) + "
     "int(intBitsToFloat(0x40400000));"},
    {"comparisons", "",
     "r = dot(vec4(v < 1, v <= 1, v > 1, v >= 1), vec4(1, 2, 4, 8)) + dot(vec4(v == 2, v != 2, -i "
     "< -9, uint(-i) > 9u), vec4(16, 32, 64, 128));"},
    {"logic", "",
     "bvec3 b = lessThan(ivec3(i), ivec3(5, 30, 60)); r = float(any(b)) + 2 * float(all(b)) + 4 * "
     "float(!b.y && b.z || b.x != b.z) + 8 * float(isnan(v) || isinf(v));"},
    {"rounding", "",
     "float q = v * 0.75; r = floor(q) + 8 * ceil(q) + 64 * trunc(q) + 512 * roundEven(q) + "
     "fract(q) + sign(q) * abs(q);"},
    {"limits", "",
     "r = min(v, 1.0) + 8 * max(v, -1.0) + 64 * clamp(v, -2.0, 0.0) + clamp(i - 9, -3, 50) * "
     "sign(i - 20) + min(uint(i), 7u) + mix(v, 8.0, 0.25) + sqrt(v * v * 0 + 16);"},
    {"vectors", "",
     "vec4 a = vec4(v, i, 2, 3); a.zy = a.xw * 2; a[i % 4] += 5; r = a.wzyx[(i / 4) % 4] + (a + "
     "1)[i % 3];"},
    {"matrices", "",
     "mat2x3 m = mat2x3(v, 1, 2, 3, i, 5); mat3 n = m * transpose(m) + outerProduct(m[0], m[1]) * "
     "2; r = (n * m[0]).y + (m[1] * m).x;"},
    {"structs and arrays",
     "struct S { int n; vec2 p[3]; }; const int TABLE[4] = int[](5, 7, 11, 13);",
     "S s = S(i, vec2[](vec2(1), vec2(v, 2), vec2(3, 4))); S u = s; u.p[i % 3].y = TABLE[i % 4]; r "
     "= u.p[1].y + u.p[(i + 1) % 3].x + s.n;"},
    {"divergent loops", "",
     "for (int a = 0; a < i % 7; ++a) { if (a == 2) continue; int b = 0; do { r += v + a; } while "
     "(++b < a); if (r > 9) break; }"},
    {"values that swap in a loop", "",
     "int a = 1, b = 2; for (int n = 0; n < i % 5; ++n) { int c = a; a = b; b = c; } r = 10 * a + "
     "b;"},
    {"switch", "",
     "switch (i % 6 - 1) { case -1: r = 1; case 1: r += 2; break; case 2: case 3: r = v; break; "
     "default: r = -9; }"},
    {"calls",
     "float f(float a, inout int n) { for (; n < 9; ++n) if (n > a + 4) return a; return -1.0; } "
     "float g(const int n) { int m = n; return f(2, m) + m; }",
     "int n = i % 11; r = f(v, n) + 16 * n + g(i % 9);"},
    {"early return", "", "y[i] = 5; if (i % 3 == 0) return; r = y[i] + v;"},
    {"shared memory", "shared float s[4][10]; shared int total;",
     "s[t / 10][t % 10] = v; if (t == 39) total = i; barrier(); for (int n = 0; n < 3; ++n) { "
     "float u = s[3 - t / 10][(t + n) % 10]; barrier(); s[t / 10][t % 10] += u; barrier(); } r = "
     "s[t / 10][t % 10] + total;"},
    {"built-ins and uniforms", "",
     "r = gl_GlobalInvocationID.x + 16 * gl_LocalInvocationID.y + 64 * gl_NumWorkGroups.x + "
     "gl_WorkGroupSize.y + width * more.y + more.x;"},
    {"doubles", "", "double d = double(v) + 1e-10lf; r = float(round((d - v) * 1e12lf));"},
});

} // namespace

TEST_CASE("the interpreter and the device agree on a zoo of shaders, plain and optimised",
          "[spirv]")
{
    const Case data = caseOf("mb1ic1iw80oc1kw1", {}, Fill::Integers);
    for (const Sample& sample : Zoo) {
        CAPTURE(sample.name);
        const Shader shader = shaderOf(sample.globals, sample.body, data);
        const std::vector<double> device =
            valuesOf(execute(*bindShader(shader, data), {}, validatedDevices()).output);
        for (const Shader& variant : {shader, optimised(shader)}) {
            const auto program = bindShader(variant, data);
            CHECK(valuesOf(program->run().output) == device);
            const UnitTrace trace(*program, 0, 1);
            std::vector<double> traced;
            for (const OutputWrite& write : trace.outline().writes)
                traced.push_back(write.stored.value);
            CHECK(traced == std::vector<double>(device.begin() + 40, device.end()));
        }
    }
}

TEST_CASE("terms are read back through any way of padding, staging and activating", "[spirv]")
{
    const Case data = caseOf("mb1ic1iw80oc1kw3pw1");
    const auto reportAt = [&](const char* globals, const char* body, Index output) {
        const auto program = bindShader(shaderOf(globals, body, data), data);
        const UnitTrace trace(*program, 0, program->writerOf(output));
        return compareTerms(Origins(trace, data.problem), *trace.outline().writeOf(output));
    };
    const auto counts = [&](const char* globals, const char* body, Index output) {
        const TermReport report = reportAt(globals, body, output);
        REQUIRE(report.complete);
        return Shape{report.missing, report.extra};
    };
    const char* const inside = "bool inside(int j) { return j >= 0 && j < width; } float at(int j) "
                               "{ return x[clamp(j, 0, width - 1)]; } shared float s[42];";
    for (const char* body : {
             "for (int k = 0; k < 3; ++k) if (inside(i + k - 1)) r += w[k] * x[i + k - 1];",
             "for (int k = 0; k < 3; ++k) r += at(i + k - 1) * float(inside(i + k - 1)) * w[k]; r "
             "= max(r, 0.0);",
             "for (int k = 0; k < 3; ++k) { float p = at(i + k - 1) * w[k]; r += mix(0.0, p, "
             "inside(i + k - 1)); } r *= 1.0001;",
             "for (int j = t; j < 42; j += 40) s[j] = inside(i - t + j - 1) ? at(i - t + j - 1) : "
             "0.0; barrier();"
             "float a[3] = float[](w[0], w[1], w[2]); r = dot(vec3(s[t], s[t + 1], s[t + 2]), "
             "vec3(a[0], a[1], a[2]));",
         }) {
        CAPTURE(body);
        for (const Index output : {0, 41, 79})
            CHECK(counts(inside, body, output) == Shape{0, 0});
    }

    CHECK(counts(inside, "for (int k = 0; k < 3; ++k) r += w[k] * at(i + k - 1);", 0)
          == Shape{0, 1});
    CHECK(counts(inside, "for (int k = 0; k < 2; ++k) r += w[k] * at(i + k - 1);", 9)
          == Shape{1, 0});
    CHECK(counts(inside, "for (int k = 0; k < 3; ++k) r += w[2 - k] * at(i + k - 1);", 9)
          == Shape{2, 2});
    CHECK(counts(inside, "for (int k = 0; k < 4; ++k) r += w[k % 3] * at(i + k % 3 - 1);", 9)
          == Shape{0, 1});
    CHECK(counts(inside, "for (int k = 0; k < 3; ++k) r += w[k] * s[k];", 9) == Shape{3, 3});
    const TermReport opaque = reportAt(inside, "r = w[0] / v;", 9);
    CHECK_FALSE(opaque.complete);
    CHECK(opaque.missing == 0);
}

TEST_CASE("accesses outside a buffer or an array read zero and write nothing", "[spirv]")
{
    const Case data = caseOf("mb1ic1iw40oc1kw1", {}, Fill::Ones);
    const auto program = bindShader(
        shaderOf("shared float s[4];",
                 "float a[2] = float[](7, 7); int far = 1000000 * (i + 1); a[far] = s[far] = "
                 "y[-far] = y[far] = 9; r = v + x[-far] + x[far] + s[far] + a[far];",
                 data),
        data);
    CHECK(valuesOf(program->run().output) == std::vector<double>(40, 1));
    CHECK(UnitTrace(*program, 0, 0).outline().writes.size() == 40);
}

TEST_CASE("what the interpreter cannot run is refused by name", "[spirv]")
{
    const Case data = caseOf("mb1ic1iw40oc1kw1");
    const auto refusal = [&](const char* globals, const char* body) {
        return refusalOf([&] { bindShader(shaderOf(globals, body, data), data)->run(); });
    };
    CHECK_THAT(refusal("shared int n;", "r = atomicAdd(n, 1);"), mentions("OpAtomicIAdd (line 8)"));
    CHECK_THAT(refusal("layout(binding = 4) uniform sampler2D picture;", ""),
               mentions("\"picture\""));
    CHECK_THAT(refusal("", "r = nothing;"), mentions("test.comp:8"));

    Shader damaged = shaderOf("", "", data);
    damaged.passes[0].spirv.resize(damaged.passes[0].spirv.size() - 3);
    CHECK_THAT(refusalOf([&] { bindShader(damaged, data); }), mentions("not valid SPIR-V"));
}

} // namespace convscope
