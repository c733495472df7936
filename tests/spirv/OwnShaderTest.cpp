// A user's convolution, in each language and over each kind of memory.
#include "debugger/LaunchDraft.h"
#include "debugger/Opening.h"

#include "support/Folder.h"
#include "support/Runs.h"

#include <regex>
#include <spirv-tools/optimizer.hpp>

namespace convscope {
namespace {

/// One thread for each output. A kernel defines X and WT, and may define the rest.
constexpr auto Direct = R"(
#ifndef SUM
#define SUM float
#endif
#ifndef OUTPUT
layout(binding = 2) writeonly buffer Y { SUM y[]; };
#define OUTPUT(i, sum) y[i] = sum
#endif
#ifndef SIZES
layout(push_constant) uniform Sizes { int channels, filters, side; };
#endif
layout(local_size_x = 32) in;
void main()
{
    int i = int(gl_GlobalInvocationID.x), ox = i % side, oy = i / side % side, k = i / side / side;
    if (k >= filters)
        return;
    SUM sum = SUM(0);
    for (int c = 0; c < channels; ++c)
        for (int r = 0; r < 3; ++r)
            for (int s = 0; s < 3; ++s) {
                int h = oy + r - 1, w = ox + s - 1, at = (c * side + h) * side + w;
                int tap = ((k * channels + c) * 3 + r) * 3 + s;
#ifndef PADDED
                if (h >= 0 && h < side && w >= 0 && w < side)
#endif
                    sum += SUM(X) * SUM(WT);
            }
    OUTPUT(i, sum);
}
)";

constexpr auto GlslHeading = R"(#version 450
#extension GL_EXT_buffer_reference : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#extension GL_EXT_shader_8bit_storage : enable
#extension GL_EXT_shader_16bit_storage : enable
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_shader_subgroup_shuffle : enable
#define BUFFERS(type) layout(binding = 0) readonly buffer In { type x[]; }; layout(binding = 1) readonly buffer Filt { type wt[]; };
)";

const std::string Roles = R"("buffers": {"0": "input", "1": "weights", "2": "output"})";
const std::string Plain = "BUFFERS(float)\n#define X x[at]\n#define WT wt[tap]\n";
constexpr auto SmallLayer = "mb1ic3ih5oc3kh3ph1";

class Own {
public:
    /// `keys` are those of the launch file, but for the source, the sizes and the dispatch.
    Own(const std::string& declarations, const std::string& keys, const std::string& values = {})
    {
        put("direct.glsl", Direct);
        put("conv.comp", GlslHeading + declarations + "\n#include \"direct.glsl\"\n");
        put("conv.json",
            R"j({"source": "conv.comp", "dispatch": ["ceil(K * H * W / 32)", 1, 1], "values": {)j"
                + (values.empty() ? R"("channels": "C", "filters": "K", "side": "W")" : values)
                + "}, " + keys + "}");
    }

    std::string put(const std::string& name, const std::string& text) const
    {
        return m_folder.write(name, text);
    }

    Run run(PathRequest path = {}, const std::string& layer = SmallLayer) const
    {
        path.shader = m_folder / "conv.json";
        return runPath(openCase({layer}, path), path, validatedDevices());
    }

    std::string refusal(const PathRequest& path = {}) const
    {
        return refusalOf([&] { run(path); });
    }

    std::string operator/(const std::string& name) const { return m_folder / name; }

private:
    Folder m_folder;
};

/// On the device, with the interpreter's values the same, and with every output's terms.
void checkRight(const Run& run)
{
    CHECK(run.onDevice);
    CHECK(errorsOf(run.inspection) == "");
    CHECK(run.verdict() == Verdict::Match);
    REQUIRE(run.program);
    CHECK(judge(run.data, run.program->run().output).mismatches == 0);
    Session session(std::make_shared<const Run>(run));
    Shape unread;
    for (Index output = 0; output < run.judgement.actual.size(); output += 2) {
        session.selectOutput(output);
        const auto terms = session.frame().terms;
        if (!terms->isCompared || !terms->complete || terms->missing + terms->extra > 0)
            unread.push_back(output);
    }
    CHECK(unread == Shape());
}

constexpr auto Hlsl = R"(
#include "inner/sizes.hlsli"
ByteAddressBuffer Input : register(t0);
StructuredBuffer<float> Weights : register(t1);
RWStructuredBuffer<float> Result : register(u0);
groupshared float Taps[9];
float Fetch(int c, int2 at) { return all(at >= 0) && all(at < Width) ? 1 : 0; }
[numthreads(8, 8, 1)]
void Convolve(uint3 id : SV_DispatchThreadID, uint t : SV_GroupIndex)
{
    float sum = 0;
    for (int c = 0; c < InChannels; ++c) {
        if (t < 9)
            Taps[t] = Weights[(id.z * InChannels + c) * 9 + t];
        GroupMemoryBarrierWithGroupSync();
        for (int i = 0; i < 9; ++i) {
            int2 at = int2(id.xy) + int2(i % 3, i / 3) - 1;
            if (Fetch(c, at) > 0)
                sum += Taps[i] * asfloat(Input.Load(4 * ((c * Height + at.y) * Width + at.x)));
        }
#ifndef RACY
        GroupMemoryBarrierWithGroupSync();
#endif
    }
    if (id.x < Width && id.y < Height)
        Result[(id.z * Height + id.y) * Width + id.x] = sum;
}
)";

} // namespace

TEST_CASE("terms survive every kind of memory, layout and packing", "[spirv]")
{
    struct Row {
        const char* name;
        std::string declarations;
        std::string keys;
        std::string values;
    };
    const std::string halves = R"(, "case": {"dtype": "f16"})";
    const std::string bytes = R"(, "case": {"dtype": "int8"})";
    const std::vector<Row> rows{
        {"channels last, by name",
         "BUFFERS(float)\n#define X x[(h * side + w) * channels + c]\n#define WT wt[tap]",
         Roles + R"(, "layouts": {"input": "NHWC"})"},
        {"a padded input in blocks of 4, and flipped weights",
         "BUFFERS(vec4)\n#define PADDED\n#define X x[c / 4 * 52 + (h + 1) * 7 + w + 1][c % "
         "4]\n#define WT wt[(k * 9 + 8 - 3 * r - s)][c]",
         Roles
             + R"j(, "layouts": {"input": "(floor(c / 4) * 52 + (h + 1) * (W + 2) + w + 1) * 4 + c % 4", "weights": {"index": "(o * 9 + 8 - 3 * kh - kw) * 4 + i", "size": "K * 36"}})j"},
        {"one buffer with offsets",
         "layout(binding = 0) buffer All { float d[]; };\n#define X d[90 + at]\n#define WT d[3 + "
         "tap]\n#define OUTPUT(i, sum) d[200 + i] = sum",
         R"("buffers": {"All": ["input", "weights", "output"]}, "offsets": {"input": 90, "weights": 3, "output": 200})"},
        {"texel buffers, and weights in a uniform block",
         "layout(set = 1, binding = 0) uniform samplerBuffer x; layout(set = 2, binding = 0) "
         "uniform Filt { vec4 wt[21]; }; layout(binding = 2, r32f) uniform imageBuffer y;\n#define "
         "X texelFetch(x, at).x\n#define WT wt[tap / 4][tap % 4]\n#define OUTPUT(i, sum) "
         "imageStore(y, i, vec4(sum))",
         R"j("buffers": {"1.0": "input", "Filt": "weights", "y": "output"}, "layouts": {"weights": {"index": "((o * C + i) * 3 + kh) * 3 + kw", "size": 84}})j"},
        {"images of halves",
         "layout(binding = 0) uniform sampler2D x; layout(binding = 1) readonly buffer Filt { "
         "float16_t wt[]; }; layout(binding = 2, r32f) uniform writeonly image3D y;\n#define X "
         "texelFetch(x, ivec2(w, h), 0)[c]\n#define WT wt[tap]\n#define OUTPUT(i, sum) "
         "imageStore(y, ivec3(ox, oy, k), vec4(sum))",
         Roles
             + R"(, "layouts": {"input": "NCHW4c"}, "images": {"x": {"size": ["W", "H"]}, "y": {"size": ["OW", "OH", "K"]}}, "case": {"dtype": "f16", "output_dtype": "f32"})"},
        {"device addresses",
         "layout(buffer_reference, buffer_reference_align = 4) buffer Floats { float at_[]; "
         "};\n#define SIZES\nlayout(push_constant) uniform Sizes { Floats x, y; int channels, "
         "filters, side; }; layout(binding = 0) uniform More { uint64_t wt; };\n#define X "
         "x.at_[at]\n#define WT Floats(wt).at_[tap]\n#define OUTPUT(i, sum) y.at_[i] = sum",
         R"("buffers": {"x": "input", "wt": "weights", "y": "output"})"},
        {"specialisation constants, by name and by id",
         Plain
             + "#define SIZES\nlayout(constant_id = 0) const int channels = 1; layout(constant_id "
               "= 1) const int filters = 1; layout(constant_id = 7) const int twice = 2; const int "
               "side = twice / 2;",
         Roles, R"("channels": "C", "1": "K", "id:7": "2 * W")"},
        {"sizes in a storage buffer and a table",
         Plain
             + "#define SIZES\nlayout(binding = 3) readonly buffer Sizes { int channels, filters; "
               "}; layout(binding = 4) readonly buffer T { int table[]; };\n#define side table[2]",
         R"("buffers": {"0": "input", "1": "weights", "2": "output", "Sizes": "values", "T": "t"}, "tables": {"t": {"size": 3, "dtype": "int32", "value": "i == 2 ? W : 0"}})",
         R"("channels": "C", "3:4": "K")"},
        {"halves in words, stored by swapping",
         "BUFFERS(uint)\n#define X unpackHalf2x16(x[at / 2])[at % 2]\n#define WT "
         "unpackHalf2x16(wt[tap / 2] >> 16 * (tap % 2)).x\nlayout(binding = 2) buffer Y { uint "
         "y[]; };\n#define OUTPUT(i, sum) for (;;) { uint old = y[i / 2]; vec2 both = "
         "unpackHalf2x16(old); both[i % 2] = sum; if (atomicCompSwap(y[i / 2], old, "
         "packHalf2x16(both)) == old) break; }",
         Roles + halves},
        {"bf16 by shifting",
         "BUFFERS(uint)\n#define X uintBitsToFloat(at % 2 == 0 ? x[at / 2] << 16 : x[at / 2] & "
         "0xffff0000u)\n#define WT uintBitsToFloat(wt[tap / 2] >> 16 * (tap % 2) << 16)",
         Roles + R"(, "case": {"dtype": "bf16", "output_dtype": "f32"})"},
        {"bytes by shifts and bit fields",
         "BUFFERS(int)\n#define SUM int\n#define X (x[at / 4] << 24 - 8 * (at % 4) >> 24)\n#define "
         "WT bitfieldExtract(wt[tap / 4], 8 * (tap % 4), 8)",
         Roles + bytes},
        {"bytes packed again, through LDS and a local array",
         "BUFFERS(int8_t)\n#define SUM int\nshared uint words[32];\nint staged(int a) { "
         "words[gl_LocalInvocationIndex] = uint(a & 0xff) << 16 | 7u; uint w[2] = uint[](0, "
         "words[gl_LocalInvocationIndex]); return int(unpack8(int(w[a - a + 1])).z); }\n#define X "
         "staged(int(x[at]))\n#define WT wt[tap]",
         Roles + bytes},
        {"a bias that the case lacks",
         Plain
             + "layout(binding = 2) buffer Y { float y[]; }; layout(binding = 3) buffer B { float "
               "b[]; }; layout(binding = 4) buffer Spare { float spare[]; };\n#define OUTPUT(i, "
               "sum) y[i] = sum + b[k] + (side < 0 ? spare[0] : 0)",
         R"("buffers": {"0": "input", "1": "weights", "2": "output", "B": "bias", "Spare": "unused"})"},
    };
    for (const auto& [name, declarations, keys, values] : rows) {
        CAPTURE(name);
        const Own own(declarations, keys, values);
        checkRight(own.run());
        if (keys.find("bias") != keys.npos)
            checkRight(
                runPath(caseOf(SmallLayer), {.shader = own / "conv.json"}, validatedDevices()));
    }
}

TEST_CASE("terms survive shuffles and sums across a subgroup, at any size", "[spirv]")
{
    const Own own("", Roles, R"("channels": "C")");
    own.put("conv.comp", std::string(GlslHeading)
                             + R"(BUFFERS(float) layout(binding = 2) buffer Y { float y[]; };
        layout(push_constant) uniform Sizes { int channels; }; layout(local_size_x = 32) in;
        void main() {
            uint lane = gl_SubgroupInvocationID;
            for (uint j = gl_SubgroupID; j < 32; j += gl_NumSubgroups) {
                float sum = 0;
                for (uint c = lane; c < channels; c += gl_SubgroupSize)
                    sum += subgroupShuffleXor(x[(c ^ 1) * 32 + j], 1) * wt[c];
                sum = subgroupAdd(sum);
                if (subgroupElect()) y[j] = sum;
            }
        })");
    const char* const pointwise = "mb1ic10ih1iw32oc1kh1kw1";
    checkRight(own.run({}, pointwise));
    const Run wide = own.run({.subgroupSize = 64}, pointwise);
    CHECK(wide.isGood());
    saveTrace(own / "wide.convtrace", wide, {});
    CHECK(stepsOf(*openTrace(own / "wide.convtrace").run.program).size()
          == stepsOf(*wide.program).size());
    CHECK(errorsOf(own.run({}, "mb1ic9ih1iw32oc1kh1kw1").inspection)
              .starts_with("out-of-bounds uninitialized-read"));
}

TEST_CASE("groups may add to the output atomically, once it is cleared", "[spirv]")
{
    const auto withKeys = [](const std::string& more) {
        const Own own("", "");
        own.put(
            "conv.comp",
            std::string(GlslHeading)
                + R"(BUFFERS(int8_t) layout(binding = 2) buffer Y { int y[]; }; layout(local_size_x = 4) in;
            void main() { uint c = gl_WorkGroupID.x, i = gl_LocalInvocationIndex; atomicAdd(y[i], int(x[4 * c + i]) * int(wt[c])); })");
        own.put("conv.json",
                R"({"source": "conv.comp", "case": {"dtype": "int8"}, "dispatch": ["C", 1, 1], )"
                    + Roles + more + "}");
        return own.run({}, "mb1ic5ih1iw4oc1kh1kw1");
    };
    const Run cleared = withKeys(R"(, "zero_output": true)");
    CHECK(cleared.isGood());
    Session session(std::make_shared<const Run>(cleared));
    session.selectOutput(2);
    CHECK_FALSE(session.frame().terms->complete);
    CHECK(session.frame().terms->missing == 0);
    CHECK_THAT(findingOf(withKeys(""), FindingKind::UninitializedRead).text,
               mentions("zero_output"));
}

TEST_CASE("HLSL runs from a drafted launch file, as source and as stripped SPIR-V", "[spirv]")
{
    const Own own("", "");
    std::filesystem::create_directory(own / "inner");
    own.put("inner/sizes.hlsli", "\xef\xbb\xbf#include \"more.hlsli\"\r\nint InChannels;\r\n");
    own.put("inner/more.hlsli",
            "cbuffer Sizes : register(b0) { int Height; int Width; int Spare; };");
    const LaunchDraft draft = draftLaunch(own.put("conv.hlsl", Hlsl), {}, "");
    CHECK_THAT(draft.text, !mentions("Spare") && mentions("\"entry\": \"Convolve\""));
    own.put("conv.json", draft.text);
    const Run run = own.run();
    checkRight(run);
    const Run racy = own.run({.defines = {{"RACY", "1"}}});
    CHECK_THAT(sourceOf(racy, findingOf(racy, FindingKind::Race).line), mentions("Taps["));

    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.RegisterPerformancePasses().RegisterPass(spvtools::CreateStripDebugInfoPass());
    const Own glsl(Plain, Roles);
    SpirvWords words = compileShader(std::string(GlslHeading) + Plain + Direct, "conv.comp", {});
    REQUIRE(optimizer.Run(words.data(), words.size(), &words));
    const LaunchDraft bare = draftLaunch(
        glsl.put("conv.spv", {reinterpret_cast<char*>(words.data()), 4 * words.size()}), {}, "");
    glsl.put("conv.json", bare.text);
    CHECK_THAT(glsl.refusal(),
               mentions("still has \"?\" for values.push:0, values.push:4, values.push:8"));
    glsl.put(
        "conv.json",
        R"j({"source": "conv.spv", "values": {"0": "C", "push:4": "K", "8": "W"}, "dispatch": [3, 1, 1], )j"
            + Roles + "}");
    const Run stripped = glsl.run();
    checkRight(stripped);
    Session session(std::make_shared<const Run>(stripped));
    session.selectOutput(7);
    const Frame frame = session.frame();
    CHECK(frame.source().name == "conv.spvasm");
    const std::string line = sourceOf(stripped, frame.step.line);
    CHECK_THAT(line, mentions("OpStore"));
    const auto stored =
        std::ranges::find(frame.variables, line.substr(line.rfind('%')), &Variable::name);
    REQUIRE(stored != frame.variables.end());
    CHECK(stored->values[0] == frame.terms->write->stored.value);
}

TEST_CASE("a source is shown as it was saved, whatever its letters and line ends", "[spirv]")
{
    const Own own("// caf\xe9\n// größer, 卷积\r\n#include \"größe.glsl\"", Roles);
    own.put("größe.glsl", "// é\r\n" + Plain);
    const Run run = own.run();
    for (const auto& [name, text] : run.program->info().sources) {
        std::string saved = contentsOf(own / name);
        std::erase(saved, '\r');
        CHECK(text == saved);
    }
    CHECK(run.program->info().sources.size() == 3);
}

TEST_CASE("HLSL's * between matrices is refused, and mul is not", "[spirv]")
{
    const auto compiled = [](const std::string& product) {
        const std::string source =
            "RWStructuredBuffer<float2x2> m;\n[numthreads(1, 1, 1)] void main() {\nm[0] = "
            + product + ";\n}";
        return refusalOf([&] { compileShader(source, "m.hlsl", {}); });
    };
    CHECK(compiled("2 * mul(m[1],\nmul(m[2], m[3]))") == "accepted");
    CHECK_THAT(compiled("mul(m[1], m[2] * m[3])"), mentions("m.hlsl:3"));
}

TEST_CASE("no way of writing ReLU gives a right output wrong terms", "[spirv]")
{
    for (const std::string relu :
         {"if (sum < 0) sum = 0", "sum *= float(sum > 0)",
          "sum = sum > 0 ? sum : sum * (side - side)", "sum = 0.5 * (sum + abs(sum))"}) {
        CAPTURE(relu);
        const Own own(fmt::format("{}layout(binding = 2) buffer Y {{ float y[]; }};\n#define "
                                  "OUTPUT(i, sum) {}; y[i] = sum",
                                  Plain, relu),
                      Roles + R"(, "case": {"activation": "relu"})");
        Session session(std::make_shared<const Run>(own.run()));
        CHECK(session.run().isGood());
        for (Index output = 0; output < 20; ++output) {
            session.selectOutput(output);
            const auto terms = session.frame().terms;
            CHECK(terms->missing + terms->extra == 0);
            CHECK((terms->complete || terms->write->stored.value == 0));
        }
    }
}

TEST_CASE("a shader's own mistake is named, and nothing besides", "[spirv]")
{
    const Run half = Own(Plain
                             + "#define SUM float16_t\n#define OUTPUT(i, sum) y[i] = "
                               "sum\nlayout(binding = 2) buffer Y { float y[]; };",
                         Roles)
                         .run();
    CHECK(half.verdict() == Verdict::Rounding);

    const Run nan = Own(Plain
                            + "layout(binding = 2) buffer Y { float y[]; };\n#define OUTPUT(i, "
                              "sum) y[i] = k == 2 ? uintBitsToFloat(~0u) : sum",
                        Roles)
                        .run();
    CHECK(nan.verdict() == Verdict::Mismatch);
    CHECK_FALSE(nan.diagnosis.confirmed());

    const Run low =
        Own(Plain,
            Roles
                + R"(, "case": {"activation": "ReLU6"}, "scratch": {"s": {"size": 1, "dtype": "F16"}})")
            .run();
    CHECK_THAT(low.diagnosis.blindSpots.at(0), mentions("No output reaches 6"));
}

TEST_CASE("a finding in an included file names that file, and an image has its own bounds",
          "[spirv]")
{
    const Run past = Own(Plain + "#define PADDED", Roles).run();
    const Finding finding = findingOf(past, FindingKind::OutOfBounds);
    CHECK(past.program->info().sources[size_t(finding.line.file)].name == "direct.glsl");
    CHECK_THAT(sourceOf(past, finding.line), mentions("SUM(X)"));

    const Own image(
        "layout(binding = 0) uniform sampler3D x; layout(binding = 1) buffer F { float wt[]; "
        "};\n#define PADDED\n#define X texelFetch(x, ivec3(w, h, c), 0).x\n#define WT wt[tap]",
        Roles + R"(, "images": {"x": {"size": ["W", "H", "C"]}})");
    CHECK_THAT(findingOf(image.run(), FindingKind::OutOfBounds).text,
               mentions("a texel outside the input's image"));
    image.put("conv.json",
              std::regex_replace(contentsOf(image / "conv.json"), std::regex("\"size\""),
                                 R"("zero_outside": true, $&)"));
    checkRight(image.run());
}

TEST_CASE("what the interpreter cannot run is named, and the device still gives a verdict",
          "[spirv]")
{
    const Own own(
        "layout(binding = 0) uniform sampler1D x; layout(binding = 1) buffer F { float wt[]; "
        "};\n#define X textureLod(x, (at + 0.5) / 75, 0).x\n#define WT wt[tap + SHIFT]",
        Roles + R"(, "defines": {"SHIFT": 0})");
    const Run run = own.run();
    CHECK(run.isGood());
    CHECK_FALSE(run.program);
    CHECK_THAT(run.notes.at(0), mentions("OpImageSampleExplicitLod (direct.glsl:"));
    CHECK(own.run({.defines = {{"SHIFT", "1"}}}).verdict() == Verdict::Mismatch);
    CHECK_THAT(own.refusal({.interpret = true}), mentions("OpImageSampleExplicitLod"));
    saveTrace(own / "run.convtrace", run, {});
    CHECK(openTrace(own / "run.convtrace").run.isGood());
}

TEST_CASE(
    "a shader that the device cannot run goes to the interpreter, unless the device was named",
    "[spirv]")
{
    const Own own(Plain + "#undef X\n#define X x[at + 0 * gl_SubgroupSize]", Roles);
    const int lacking = validatedDevices().list()[0].largestSubgroup < 64 ? 64 : 4;
    const Run run = own.run({.subgroupSize = lacking});
    CHECK(run.isGood());
    CHECK_FALSE(run.onDevice);
    CHECK_THAT(run.notes.at(0),
               mentions("needs subgroups of") && mentions("ran in the interpreter"));
    CHECK_THAT(own.refusal({.device = 0, .subgroupSize = lacking}),
               mentions("--device interpreter"));
}

TEST_CASE("a launch file that does not fit its shader gets a message that says how", "[spirv]")
{
    const auto refusal = [](const std::string& keys, const std::string& values = {},
                            const std::string& more = {}) {
        return Own(Plain + more, keys, values).refusal();
    };
    CHECK_THAT(
        refusal(Roles, R"("chanels": "C", "filters": "K", "side": "W")"),
        mentions("did you mean \"channels\"? The shader's values are channels, filters, side"));
    CHECK_THAT(refusal(Roles, R"("channels": "C")"),
               mentions("values has nothing for filters, side"));
    CHECK_THAT(refusal(R"("buffers": {"In": "input", "Filter": "weights", "Y": "output"})"),
               mentions("did you mean \"Filt\"?") && mentions("In, Filt, Y"));
    CHECK_THAT(refusal(R"("buffers": {"In": "input", "Filt": "output", "Y": "weights"})"),
               mentions("stores to its weights"));
    CHECK_THAT(refusal(Roles, R"("channels": "CC", "filters": "K", "side": "W")"),
               mentions("values.channels") && mentions("CC is not one of"));
    CHECK_THAT(refusal(Roles, R"("0": "C", "filters": "K", "side": "W")",
                       "layout(constant_id = 0) const int other = 1;"),
               mentions("\"id:0\""));
    CHECK_THAT(refusal(Roles + R"(, "requires": ["KH = 5"])"), mentions("=="));
    CHECK_THAT(refusal(Roles + R"(, "layouts": {"input": "c / 4 + h * W + w"})"),
               mentions("[0,1,0,0] would be at 0.25"));
    CHECK_THAT(refusal(Roles + R"(, "layouts": {"input": "c * W + w"})"),
               mentions("[0,0,0,0] and [0,0,1,0] are both at address 0"));
    CHECK_THAT(refusal(Roles + R"(, "case": {"dtype": "f16"})"),
               mentions("takes its input as f32, and the case has f16"));
    CHECK_THAT(refusal(R"("buffers": {"0": ["input", "weights"], "1": "weights", "2": "output"})"),
               mentions("overlaps"));
    CHECK_THAT(refusal(Roles, "", "#define SUM nothing"), mentions("direct.glsl:6"));
    CHECK_THAT(refusal(Roles, "", "#include \"absent.glsl\""),
               mentions("conv.comp:12") && mentions("absent.glsl"));
    CHECK_THAT(refusal(Roles, "", "#include \"conv.comp\""), mentions("does not compile"));
    CHECK_THAT(Own(Plain, Roles).refusal({.defines = {{"PADED", "1"}}}),
               mentions("unknown define \"PADED\""));
}

} // namespace convscope
