#include "debugger/DeviceLds.h"
#include "spirv/ShaderProgram.h"
#include "support/Runs.h"
#include "support/Shaders.h"
#include "vulkan/Hand.h"
#include "vulkan/SharedDump.h"

#include <spirv-tools/optimizer.hpp>

namespace convscope {
namespace {

constexpr Index UnitsEnd = INT64_MAX;

DeviceLds ldsAt(const Run& run, const Position& position)
{
    return readDeviceLds(run, position, {}, validatedDevices());
}

Run runOfShader(const std::string& globals, const std::string& body)
{
    const Case data = caseOf("ic1iw40oc1kw1");
    return runProgram(data, bindShader(shaderOf(globals, body, data), data), {.name = "test"},
                      validatedDevices());
}

/// Steps as one shader and dispatches another, as a faulty driver would.
class TwoFaced final : public ShaderProgram {
public:
    TwoFaced(const Run& stepped, const Run& dispatched)
        : m_stepped(std::dynamic_pointer_cast<const ShaderProgram>(stepped.program))
        , m_dispatched(std::dynamic_pointer_cast<const ShaderProgram>(dispatched.program))
    {
    }

    const ProgramInfo& info() const override { return m_stepped->info(); }
    Execution run() const override { return m_stepped->run(); }
    std::unique_ptr<Unit> startUnit(Index stage, Index unit, Tracing tracing) const override
    {
        return m_stepped->startUnit(stage, unit, tracing);
    }
    std::string unitName(Index, Index) const override { return "the group"; }
    Index writerOf(Index) const override { return 0; }
    const Shader& shader() const override { return m_stepped->shader(); }
    Dispatch dispatch() const override { return m_dispatched->dispatch(); }

private:
    std::shared_ptr<const ShaderProgram> m_stepped;
    std::shared_ptr<const ShaderProgram> m_dispatched;
};

std::vector<std::uint32_t> workgroupVariables(const SpirvWords& words)
{
    constexpr std::uint32_t Variable = 59;
    constexpr std::uint32_t Workgroup = 4;
    std::vector<std::uint32_t> ids;
    for (size_t at = 5; at < words.size(); at += words[at] >> 16) {
        if ((words[at] & 0xffff) == Variable && words[at + 3] == Workgroup)
            ids.push_back(words[at + 2]);
    }
    return ids;
}

Values dumpedBy(HandDispatch& hand, const BarrierPlace& place)
{
    Dispatch::Pass& pass = hand.dispatch.passes.back();
    pass.spirv = hand.modules.back();
    pass.sharedVariables = workgroupVariables(hand.modules.back());
    Values values;
    for (const SharedCell& cell : dumpSharedMemory(hand.dispatch, place, validatedDevices(), 0))
        values.push_back(cell.value);
    return values;
}

} // namespace

TEST_CASE("shared memory of any type is dumped in the order of its declaration", "[vulkan]")
{
    const bool optimised = GENERATE(false, true);
    HandDispatch hand(DType::F32, 1);
    hand.addPass(
        "#extension GL_EXT_shader_explicit_arithmetic_types : require\n" + FloatOutput
            + "struct Part { bool flag; i8vec2 bytes; mat2 square; float16_t small[2];"
              " uint16_t word; double wide; int64_t big; };"
              "shared Part parts[2][2]; shared uint alone;",
        "parts[t / 2][t % 2] = Part(t == 1, i8vec2(-t, 100), mat2(1, 2, 3, t),"
        " float16_t[2](0.5hf, float16_t(-t)), uint16_t(65535 - t), 0.1lf * t, -1l << 40 + t);"
        "if (t == 0) alone = 4000000000u; barrier();"
        "y[0] = parts[t / 2][0].square[t % 2][0] + alone;",
        4, {{0}});
    if (optimised) {
        spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
        SpirvWords& words = hand.modules.back();
        REQUIRE(optimizer.RegisterPerformancePasses().Run(words.data(), words.size(), &words));
    }
    Values expected;
    for (const double t : {0, 1, 2, 3})
        expected.insert(expected.end(), {t == 1 ? 1.0 : 0.0, -t, 100, 1, 2, 3, t, 0.5, -t,
                                         65535 - t, 0.1 * t, -std::exp2(40 + t)});
    expected.push_back(4e9);
    CHECK(dumpedBy(hand, {}) == expected);
}

TEST_CASE("the dump is of the chosen barrier and group, however the launch is split", "[vulkan]")
{
    const std::string model = GENERATE("", "#pragma use_vulkan_memory_model\n");
    HandDispatch hand(DType::F32, 1);
    Dispatch::Pass& pass = hand.addPass("#extension GL_KHR_shader_subgroup_basic : require\n"
                                        "#extension GL_KHR_memory_scope_semantics : require\n"
                                            + model
                                            + "layout(push_constant) uniform P { float other; "
                                              "ivec3 origin; }; shared ivec4 seen[64];"
                                              "void wait() { subgroupBarrier(); barrier(); }",
                                        "for (int i = 0; i < 5; ++i) { seen[63 - t] = ivec4(origin "
                                        "+ ivec3(gl_WorkGroupID), i); wait(); }",
                                        64, {});
    pass.pushConstants = hand.keep(DType::I32, Values(7));
    pass.originOffset = 16;
    pass.groupCount = {5, 3, 2};
    pass.groupsPerLaunch = {2, 2, 1};
    for (const BarrierPlace& place :
         {BarrierPlace{0, {0, 0, 0}, 0}, BarrierPlace{0, {3, 2, 1}, 3}}) {
        Values expected;
        for (int t = 0; t < 64; ++t) {
            expected.insert(expected.end(), place.group.begin(), place.group.end());
            expected.push_back(double(place.barrier));
        }
        CHECK(dumpedBy(hand, place) == expected);
    }
    CHECK_THAT(refusalOf([&] { dumpedBy(hand, {.barrier = 5}); }),
               mentions("ends before its barrier 6"));
}

TEST_CASE("every version of SPIR-V can be dumped", "[vulkan]")
{
    for (int minor = 0; minor <= 6; ++minor) {
        INFO("SPIR-V 1." << minor);
        // It has a second entry point, a signed built-in, and no unsigned type.
        const std::string text = fmt::format(R"(OpCapability Shader OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "other" %index {0} OpEntryPoint GLCompute %main "main" %index {0}
            OpExecutionMode %main LocalSize 2 1 1 OpDecorate %index BuiltIn LocalInvocationIndex
            %void = OpTypeVoid %function = OpTypeFunction %void %int = OpTypeInt 32 1
            %two = OpConstant %int 2 %order = OpConstant %int 264 %pair = OpTypeArray %int %two
            %in = OpTypePointer Input %int %whole = OpTypePointer Workgroup %pair
            %part = OpTypePointer Workgroup %int
            %index = OpVariable %in Input %shared = OpVariable %whole Workgroup
            %main = OpFunction %void None %function %start = OpLabel
            %t = OpLoad %int %index %cell = OpAccessChain %part %shared %t
            %value = OpISub %int %t %two OpStore %cell %value OpControlBarrier %two %two %order
            OpStore %cell %two OpReturn OpFunctionEnd)",
                                             minor >= 4 ? "%shared" : "");
        HandDispatch hand(DType::F32, 1);
        hand.addPass("", "", 2, {});
        REQUIRE(spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_0).Assemble(text, &hand.modules.back()));
        hand.modules.back()[1] = 0x10000 + 0x100 * std::uint32_t(minor);
        CHECK(dumpedBy(hand, {}) == Values{-2, -1});
    }
}

TEST_CASE("the built-in shaders' LDS is the same on the device", "[vulkan]")
{
    const std::string path = GENERATE("lds", "lds-wide", "convgemm", "convgemm-im2col");
    INFO(path);
    const Run run = runOn(caseOf("mb2ic20ih7oc40kh3ph1"), path);
    const Index stage = run.program->info().lastStage();
    const Index unit = run.program->info().stages[size_t(stage)].units() - 1;
    const std::vector<Index> barriers = UnitTrace(*run.program, stage, unit).outline().barriers;
    for (const size_t barrier : {size_t{0}, barriers.size() / 2, barriers.size() - 1}) {
        const DeviceLds lds = ldsAt(run, {stage, unit, barriers[barrier] + 1});
        INFO(deviceLdsText(lds));
        CHECK(lds.position == Position{stage, unit, barriers[barrier]});
        CHECK(lds.written >= 128);
        CHECK(lds.differing == 0);
    }
}

TEST_CASE("a computed cell may be off by its rounding, and a copy may not", "[vulkan]")
{
    const auto differing = [](const std::string& stepped, const std::string& dispatched,
                              const std::string& type = "float") {
        const auto storing = [&](const std::string& value) {
            return runOfShader(
                fmt::format("#extension GL_EXT_shader_explicit_arithmetic_types : require\nshared "
                            "{} s[41];",
                            type),
                fmt::format("s[t] = {}({}); barrier(); r = float(s[t]);", type, value));
        };
        Run run = storing(stepped);
        run.program = std::make_shared<TwoFaced>(run, storing(dispatched));
        const DeviceLds lds = ldsAt(run, {.step = UnitsEnd});
        CHECK(lds.written == 40);
        return lds.differing;
    };
    const auto nudged = [](const std::string& value, int places) {
        return fmt::format("intBitsToFloat(floatBitsToInt({}) + (t < 3 ? {} : 0))", value, places);
    };
    CHECK(differing("v", nudged("v", 1)) == 3);
    CHECK(differing("v", nudged("v", 1 << 12), "float16_t") == 0);
    CHECK(differing("v", nudged("v", 1 << 15), "float16_t") == 3);
    CHECK(differing("1000000 + t", "1000000 + max(t, 3)", "int") == 3);
    CHECK(differing("100 * v", "int(100 * v) + 1", "int") == 0);
    CHECK(differing("100 * v", "int(100 * v) + (t < 3 ? 2 : 0)", "int") == 3);
    CHECK(differing("floatBitsToInt(v * v)", "floatBitsToInt(v * v) + 2", "int") == 0);
    CHECK(differing("v * w[0] + v", nudged("v * w[0] + v", 2)) == 0);
    CHECK(differing("v * w[0] + v", nudged("v * w[0] + v", 1000)) == 3);
    CHECK(differing("v * w[0] + 64 - 64", "v * w[0]") == 0);
}

TEST_CASE("a race shows in the device's LDS", "[vulkan]")
{
    // The interpreter's first 32 threads run in step, so each of them finds its neighbour's value.
    const auto ldsWith = [](const std::string& wait) {
        return ldsAt(runOfShader("shared float s[40], seen[16];",
                                 "s[t] = 0; barrier(); s[t] = v;" + wait
                                     + "if (t < 16) seen[t] = s[t + 16]; barrier(); r = seen[0];"),
                     {.step = UnitsEnd});
    };
    CHECK(ldsWith("barrier();").differing == 0);
    if (validatedDevices().list()[0].subgroupSize > 16)
        return;
    const DeviceLds lds = ldsWith("");
    CHECK(lds.differing == 16);
    CHECK_THAT(deviceLdsText(lds), mentions("barrier 2 of 2") && mentions("16 of the 56 written")
                                       && mentions("seen[0], is 0 on the device"));
    CHECK(deviceLdsJson(lds)["memories"].items().at(1)["differing"].integers().size() == 16);
}

TEST_CASE("where the device's LDS cannot be read, the reason is given", "[vulkan]")
{
    const Case data = caseOf("ic2ih6oc3kh3");
    const auto refusalFor = [](const Run& run, Index step = UnitsEnd,
                               const PathRequest& request = {}) {
        return refusalOf([&] { readDeviceLds(run, {.step = step}, request, validatedDevices()); });
    };
    const Run run = runOn(data, "lds");
    CHECK_THAT(refusalFor(run, 0), mentions("has taken none by step 0"));
    CHECK_THAT(refusalFor(run, UnitsEnd, {.interpret = true}), mentions("needs a Vulkan device"));
    CHECK_THAT(refusalFor(runOn(data, "direct")), mentions("not a shader"));
    CHECK_THAT(refusalFor(runOn(data, "gallery/early-return")), mentions("held back"));
    CHECK_THAT(refusalFor(runOfShader("", "barrier();")), mentions("no shared memory"));
    CHECK_THAT(refusalFor(runOfShader("shared float s[40];", "s[t] = v;")), mentions("no barrier"));
}

} // namespace convscope
