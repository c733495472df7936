#include "vulkan/Hand.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace convscope {
namespace {

using Kind = DescriptorKind;

const std::string ReferenceExtension = "#extension GL_EXT_buffer_reference : require\n"
                                       "layout(buffer_reference) buffer Floats { float at[]; };\n";

HandDispatch countingDispatch()
{
    HandDispatch hand(DType::F32, 4);
    hand.addPass(FloatOutput, "y[t] = t + 1;", 4, {{0}});
    return hand;
}

} // namespace

TEST_CASE("a memory starts as its pieces amid its fill", "[vulkan]")
{
    HandDispatch hand(DType::U8, 7);
    hand.dispatch.memories[0] = {
        7, std::byte{9}, {{4, hand.keep(DType::U8, {4, 5})}, {1, hand.keep(DType::U8, {1})}}};
    hand.addPass("", "", 1, {});
    CHECK(hand.run() == Values{9, 1, 9, 9, 4, 5, 9});
}

TEST_CASE("buffers and blocks of odd sizes are whole", "[vulkan]")
{
    HandDispatch hand(DType::F32, 3);
    const size_t bytes = hand.addMemory(DType::I8, {1, 2, 3, 4, -5});
    const size_t block = hand.addMemory(DType::F32, ramp(5));
    hand.addPass("#extension GL_EXT_shader_explicit_arithmetic_types : require\n" + FloatOutput
                     + "layout(binding = 1) buffer X { int8_t x[]; };"
                       "layout(binding = 5) uniform U { vec4 four; float last; };"
                       "layout(push_constant) uniform P { int16_t small; };",
                 "y[0] = x[4] * int8_t(2); y[1] = last; y[2] = float(int64_t(small) << 33 >> 32);",
                 1, {{0}, {1, Kind::StorageBuffer, bytes}, {5, Kind::UniformBuffer, block}})
        .pushConstants = hand.keep(DType::I16, {-7});
    CHECK(hand.run() == Values{-10, 5, -14});
}

TEST_CASE("texel buffers have every format", "[vulkan]")
{
    struct Row {
        DType type;
        std::string prefix;
        std::string suffix;
    };
    for (const auto& [type, prefix, suffix] : std::vector<Row>{{DType::F32, "", "32f"},
                                                               {DType::F16, "", "16f"},
                                                               {DType::I32, "i", "32i"},
                                                               {DType::I32, "u", "32ui"},
                                                               {DType::I16, "i", "16i"},
                                                               {DType::I16, "u", "16ui"},
                                                               {DType::I8, "i", "8i"},
                                                               {DType::U8, "u", "8ui"}}) {
        for (const std::string channels : {"r", "rg", "rgba"}) {
            INFO(channels << suffix);
            const Texels texels{type, int(channels.size())};
            HandDispatch hand(type, 3 * texels.channels);
            const size_t input = hand.addMemory(type, ramp(3 * texels.channels));
            hand.addPass(
                fmt::format("layout(binding = 0, {1}{2}) uniform {0}imageBuffer y;"
                            "layout(binding = 1) uniform {0}samplerBuffer x;",
                            prefix, channels, suffix),
                "imageStore(y, t, texelFetch(x, t) + texelFetch(x, t));", 3,
                {{0, Kind::StorageTexels, 0, texels}, {1, Kind::UniformTexels, input, texels}});
            CHECK(hand.run() == ramp(3 * texels.channels, 2, 2));
        }
    }
}

TEST_CASE("images of every shape are filled from their memory and copied back", "[vulkan]")
{
    struct Row {
        std::string shape;
        Texels texels;
        std::string at;
    };
    const std::string plane = "ivec2(t % 4, t / 4)";
    const std::string box = "ivec3(t % 2, t / 2 % 3, t / 6)";
    for (const auto& [shape, texels, at] :
         std::vector<Row>{{"1D", {DType::F16, 4, 1, false, {12, 1, 1}}, "t"},
                          {"1DArray", {DType::F16, 4, 1, true, {4, 3, 1}}, plane},
                          {"2D", {DType::F16, 4, 2, false, {4, 3, 1}}, plane},
                          {"2DArray", {DType::F16, 4, 2, true, {2, 3, 2}}, box},
                          {"3D", {DType::F16, 4, 3, false, {2, 3, 2}}, box}}) {
        INFO(shape);
        HandDispatch hand(DType::F16, 48);
        const size_t input = hand.addMemory(DType::F16, ramp(48));
        // Texel t gains 4t only if its coordinates and its place in memory agree.
        hand.addPass(fmt::format("layout(binding = 0) writeonly uniform image{0} y;"
                                 "layout(binding = 1) uniform sampler{0} combined;"
                                 "layout(binding = 2) uniform texture{0} alone;"
                                 "layout(binding = 3) uniform sampler nearest;"
                                 "layout(binding = 4, rgba16f) readonly uniform image{0} stored;",
                                 shape),
                     fmt::format("imageStore(y, {1}, texelFetch(combined, {1}, 0)"
                                 " + texelFetch(sampler{0}(alone, nearest), {1}, 0)"
                                 " + imageLoad(stored, {1}) + 4 * t + vec4(1, 2, 3, 4));",
                                 shape, at),
                     12,
                     {{0, Kind::StorageImage, 0, texels},
                      {1, Kind::CombinedImage, input, texels},
                      {2, Kind::SampledImage, input, texels},
                      {3, Kind::Sampler},
                      {4, Kind::StorageImage, input, texels}});
        CHECK(hand.run() == ramp(48, 4, 4));
    }
}

TEST_CASE("samplers take the nearest texel, and outside an image all is zero", "[vulkan]")
{
    HandDispatch hand(DType::F32, 4);
    const size_t input = hand.addMemory(DType::F32, ramp(8));
    hand.addPass(FloatOutput + "layout(binding = 1) uniform sampler2D x;",
                 "y[t] = t < 3 ? textureLod(x, vec2(0.55 * t - 0.55, 0.5) + 0.05, 0).w"
                 " : texelFetch(x, ivec2(2, 0), 0).x;",
                 4, {{0}, {1, Kind::CombinedImage, input, {DType::F32, 4, 2, false, {2, 1, 1}}}});
    CHECK(hand.run() == Values{0, 4, 8, 0});
}

TEST_CASE("a memory is the one truth from pass to pass", "[vulkan]")
{
    const Texels square{DType::F32, 1, 2, false, {2, 2, 1}};
    const std::string image = "layout(binding = 1, r32f) uniform image2D image;";
    HandDispatch hand = countingDispatch();
    hand.addPass(image,
                 "if (t > 0) imageStore(image, ivec2(t % 2, t / 2), "
                 "10 * imageLoad(image, ivec2(t % 2, t / 2)));",
                 4, {{1, Kind::StorageImage, 0, square}});
    hand.addPass(FloatOutput + "readonly " + image,
                 "y[t] = imageLoad(image, ivec2(t % 2, t / 2)).x + 1;", 4,
                 {{0}, {1, Kind::StorageImage, 0, square}});
    CHECK(hand.run() == Values{2, 21, 31, 41});

    hand.addPass(FloatOutput + image, "y[0] = 1; imageStore(image, ivec2(1), vec4(2));", 1,
                 {{0}, {1, Kind::StorageImage, 0, square}});
    CHECK_THAT(hand.refusal(), mentions("both as an image and in another way"));
}

TEST_CASE("pointers get their addresses once, and stray into guards", "[vulkan]")
{
    HandDispatch hand(DType::F32, 4);
    const size_t input = hand.addMemory(DType::F32, ramp(8));
    const size_t block = hand.addMemory(DType::I32, {16, 0});
    for (const std::string assignment : {"=", "+="}) {
        Dispatch::Pass& pass =
            hand.addPass(ReferenceExtension
                             + "layout(binding = 1) uniform U { Floats x; };"
                               "layout(push_constant) uniform P { int far; Floats y; };",
                         "y.at[t] " + assignment + " x.at[t] + x.at[t + far] + x.at[t - far];"
                             + "y.at[t + far] = 1; y.at[t - far] = 1;",
                         4, {{1, Kind::UniformBuffer, block}});
        pass.pushConstants = hand.keep(DType::I32, {1000, 0, 0, 0});
        pass.pointers = {{input, block, 0}, {0, std::nullopt, 8}};
    }
    CHECK(hand.run() == ramp(4, 10, 2));
}

TEST_CASE("subgroups have the size that is asked for", "[vulkan]")
{
    const DeviceInfo& device = validatedDevices().list()[0];
    CHECK(device.smallestSubgroup <= device.subgroupSize);
    CHECK(device.subgroupSize <= device.largestSubgroup);
    HandDispatch hand(DType::F32, 1);
    hand.addPass("#extension GL_KHR_shader_subgroup_arithmetic : require\n" + FloatOutput,
                 "float sum = subgroupAdd(1.0); if (t == 0) y[0] = sum;", 128, {{0}});
    for (int size = device.smallestSubgroup; size <= device.largestSubgroup; size *= 2) {
        hand.dispatch.subgroupSize = size;
        CHECK(hand.run() == Values{double(size)});
    }
    hand.dispatch.subgroupSize = 256;
    CHECK_THAT(hand.refusal(), mentions("subgroups of 256"));
}

TEST_CASE("one module with two layouts has two pipelines", "[vulkan]")
{
    HandDispatch hand = countingDispatch();
    CHECK(hand.run() == ramp(4));
    Dispatch::Pass& pass = hand.dispatch.passes[0];
    pass.pushConstants = hand.keep(DType::I32, {1});
    CHECK(hand.run() == ramp(4));
    for (const Kind kind : {Kind::StorageBuffer, Kind::UniformBuffer}) {
        pass.bindings = {{0}, {1, kind, hand.addMemory(DType::F32, {1})}};
        CHECK(hand.run() == ramp(4));
    }
}

TEST_CASE("what the device lacks is named", "[vulkan]")
{
    const auto refusalWith = [](const std::function<void(HandDispatch&)>& change) {
        HandDispatch hand = countingDispatch();
        change(hand);
        return hand.refusal();
    };
    const auto withTexels = [&](Kind kind, const Texels& texels) {
        return refusalWith([&](HandDispatch& hand) {
            hand.dispatch.passes[0].bindings.push_back({1, kind, 0, texels});
        });
    };
    CHECK_THAT(refusalWith([](HandDispatch& hand) { hand.modules[0][1] = 0x10900; }),
               mentions("SPIR-V 1.9") && mentions("lacks"));
    // The first instruction is a capability, and 4472 is for ray queries.
    CHECK_THAT(refusalWith([](HandDispatch& hand) { hand.modules[0][6] = 4472; }),
               mentions("capability 4472"));
    CHECK_THAT(withTexels(Kind::UniformTexels, {DType::F64}), mentions("f64"));
    CHECK_THAT(withTexels(Kind::UniformTexels, {DType::F32, 3}), mentions("3 f32 channels"));
    CHECK_THAT(withTexels(Kind::SampledImage, {DType::F32, 1, 2, false, {1, 1 << 20, 1}}),
               mentions("maxImageDimension2D of 1,048,576"));
    CHECK_THAT(withTexels(Kind::SampledImage, {DType::F32, 1, 1, true, {1, 1 << 20, 1}}),
               mentions("maxImageArrayLayers"));

    HandDispatch hand = countingDispatch();
    hand.dispatch.passes[0].sharedBytes = 1 << 30;
    const int server = validatedDevices().serverProcess();
    CHECK_THROWS_AS(hand.run(), DeviceLimit);
    CHECK(validatedDevices().serverProcess() == server);
}

TEST_CASE("a hang or a crash costs one run", "[vulkan]")
{
    const HandDispatch good = countingDispatch();
    int messages = 0;
    int doomed = 0;
    Devices devices([&](std::string_view) {
        ++messages;
        if (doomed > 0)
            kill(doomed, SIGKILL);
    });
    // The server outlasts the thread that started it.
    std::thread([&] { devices.list(); }).join();
    const int first = devices.serverProcess();
    REQUIRE(first > 0);
    CHECK(good.run(devices) == ramp(4));
    CHECK(devices.serverProcess() == first);

    SECTION("stopped")
    {
        kill(first, SIGSTOP);
        CHECK_THAT(good.refusal(devices, 0.05), mentions("in 0.05 s") && mentions("--time-limit"));
    }
    SECTION("killed between runs")
    {
        kill(first, SIGKILL);
        siginfo_t ended{};
        REQUIRE(waitid(P_PID, id_t(first), &ended, WEXITED | WNOWAIT) == 0);
    }
    SECTION("killed by the listener, which hears of a missing push constant range")
    {
        // The server cannot finish first: it waits for this memory, which is asked for later.
        HandDispatch hand(DType::F32, 1);
        hand.addMemory(DType::F32, ramp(1 << 20));
        hand.addPass(FloatOutput + "layout(push_constant) uniform P { float p; };", "y[0] = p;", 1,
                     {{0}});
        doomed = first;
        CHECK_THAT(hand.refusal(devices), mentions("crashed") && mentions("SIGKILL"));
        CHECK(std::exchange(messages, 0) > 0);
        doomed = 0;
    }
    // A real GPU may be driving a display, and is not made to fault.
    if (devices.list()[0].kind.starts_with("software")) {
        SECTION("a wild pointer")
        {
            HandDispatch hand(DType::F32, 1);
            hand.addPass(ReferenceExtension + "layout(push_constant) uniform P { Floats y; };",
                         "y.at[0] = 1;", 1, {})
                .pushConstants = hand.keep(DType::I32, {64, 0});
            CHECK_THROWS_AS(hand.run(devices), DeviceFailure);
        }
        SECTION("a shader that goes on for hours")
        {
            // lavapipe caps a loop's turns, so the grid makes up the rest.
            HandDispatch hand(DType::F32, 1);
            hand.addPass(FloatOutput, "for (int i = 0; i < 60000; ++i) y[0] = sin(y[0]);", 1, {{0}})
                .groupCount = {65535, 65535, 1};
            CHECK_THAT(hand.refusal(devices, 0.3), mentions("--time-limit"));
        }
    }
    CHECK(good.run(devices) == ramp(4));
    CHECK(devices.serverProcess() != first);
    CHECK(kill(first, 0) != 0);
    CHECK(messages == 0);
}

} // namespace convscope
