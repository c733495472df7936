// What the interpreter makes of terms, of bad accesses and of bad modules.
#include "analysis/Terms.h"
#include "debugger/Run.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Gpu.h"
#include "support/Shaders.h"

namespace convscope {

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

TEST_CASE("each output's writer is found, whatever decides where a group stores", "[spirv]")
{
    const Case data = caseOf("mb1ic1iw120oc1kw1", {}, Fill::Integers);
    const char* const globals = "shared int s[40]; int find(int n) { for (int k = 0; k < 9; ++k) "
                                "if (k * k > n) return k; return 0; }";
    for (const char* body : {
             "for (int k = 0; k < 99; ++k) r += v; if (r < 0) r = 0;",
             "if (v > 0) return;",
             "s[t] = 119 - i; barrier(); i = s[39 - t];",
             "for (int k = 0; k < 5; ++k) { r += v; if (k == i % 7) return; }",
             "for (int k = t; k < 9; ++k) { if (k == 2) continue; if (k > 4) break; i ^= 64; }",
             "int a[3] = int[](0, 0, 0); a[t % 3] = 40; i = (i + a[1]) % 120;",
             "i = (i + 40 * find(t)) % 120;",
             "switch (t % 4) { case 0: i = (i + 40) % 120; case 1: r = v; break; case 2: return; }",
             "y[i] = float(t % 2); if (y[i] > 0) i = (i + 40) % 120;",
             "if (t == 0) s[0] = 0; barrier(); if (atomicAdd(s[0], 1) > 9) return;",
         }) {
        CAPTURE(body);
        const auto program = bindShader(shaderOf(globals, body, data), data);
        Shape stepped(120, -1);
        Shape found;
        for (Index group = 0; group < 3; ++group) {
            const UnitTrace trace(*program, 0, group);
            for (const OutputWrite& write : trace.outline().writes)
                stepped[size_t(write.element)] = group;
        }
        while (found.size() < stepped.size())
            found.push_back(program->writerOf(std::ssize(found)));
        CHECK(found == stepped);
    }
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
    const Case data = caseOf("mb1ic1iw80oc1kw1");
    const auto refusal = [&](const char* globals, const char* body) {
        return refusalOf([&] { bindShader(shaderOf(globals, body, data), data)->run(); });
    };
    CHECK_THAT(refusal("layout(binding = 2) buffer Counter { int n; };", "r = atomicAdd(n, 1);"),
               mentions("the result of OpAtomicIAdd on a buffer") && mentions("test.comp:8"));
    CHECK_THAT(refusal("", "r = nothing;"), mentions("test.comp:8"));

    Shader damaged = shaderOf("", "", data);
    damaged.passes[0].spirv.resize(damaged.passes[0].spirv.size() - 3);
    CHECK_THAT(refusalOf([&] { bindShader(damaged, data); }), mentions("not valid SPIR-V"));

    Shader newer = shaderOf("", "", data);
    newer.passes[0].spirv.insert(newer.passes[0].spirv.begin() + 5, {2 << 16 | 17, 6022});
    CHECK_THAT(bindShader(newer, data)->unsupported(), mentions("CooperativeMatrixKHR"));
}

} // namespace convscope
