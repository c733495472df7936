#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Folder.h"
#include "support/Models.h"

#include <stb_image_write.h>

namespace convscope {
namespace {

/// A folder with x.npy (2x6x5x4), w.npy (4x6x3x3) and y.npy (2x4x3x2).
struct Files {
    Files()
    {
        folder.save("x.npy", original.input);
        folder.save("w.npy", original.weights);
        folder.save("y.npy", caseOf("mb2ic4ih3iw2oc1kh1kw1").input);
    }

    Case load(const std::string& json, const Flags& flags = {}) const
    {
        return loadCase({folder.write("case.json", json), flags});
    }
    Case loadWith(const std::string& keys) const
    {
        return load(R"({"input": "x.npy", "weights": "w.npy", )" + keys + "}");
    }

    Folder folder;
    Case original = caseOf("mb2ic6ih5iw4oc4kh3kw3");
};

} // namespace

TEST_CASE_METHOD(Files, "a case file reads the same as people save it, and flags override it",
                 "[io]")
{
    const Case plain = loadWith(R"("strides": [2, 1], "pads": [1, 0, 1, 2], "activation": "relu")");
    CHECK(plain.problem.outputShape() == Shape{2, 4, 3, 4});
    CHECK(valuesOf(plain.input) == valuesOf(original.input));
    const Case saved = load("\xef\xbb\xbf// from the report\r\n{\r\n\t\"input\": \".\\\\x.npy\", "
                            "\"weights\": \"w.npy\", \"bias\": null,\r\n"
                            "\"strides\": [2.0, 1], \"activation\": \"relu\", \"pads\": 0}\r\n",
                            {{"pads", "(1, 0, 1, 2)"}});
    CHECK((saved.problem == plain.problem));
}

TEST_CASE_METHOD(Files, "layouts, blocks and filler give the same logical tensors", "[io]")
{
    for (const auto& [layout, weights] : {std::pair("NHWC", "HWIO"),
                                          {"NCHW4c", "OIHW"},
                                          {"NCHW", "OIHW2i2o"},
                                          {"NCHW4c", "OIHW4i4o"}}) {
        CAPTURE(layout, weights);
        folder.save("x.npy", original.input.stored(parseAxisOrder(layout, "NCHW")));
        folder.save("w.npy", original.weights.stored(parseAxisOrder(weights, "OIHW")));
        const Case data =
            loadWith(fmt::format(R"("layout": "{}", "weights_layout": "{}")", layout, weights));
        // With both blocked, nothing says where the filler starts; it is zero, and counts as
        // channels.
        CHECK(scatteredSums(data) == scatteredSums(original));
    }
}

TEST_CASE_METHOD(Files, "raw tensors take a type, an offset and strides", "[io]")
{
    folder.write("x.bin", "\xff\xff\x80\x3f\xff\xff\xc0\x3f\xff\xff\x20\xc0");
    const Case halves = load(
        R"({"input": {"file": "x.bin", "dtype": "bf16", "shape": [1, 1, 3], "offset": 1, "strides": [0, 0, 2]},
                                 "weights": {"values": [[[2]]], "dtype": "bf16"}})");
    CHECK(valuesOf(halves.input) == Values{1, 1.5, -2.5});
    CHECK(halves.problem.types.output == DType::BF16);
    CHECK(halves.problem.types.accumulator == DType::F32);

    folder.write("x.bin", "\x8f\x07");
    const Case nibbles = load(
        R"({"input": {"file": "x.bin", "dtype": "int4", "shape": [1, 1, 3]}, "weights": {"values": [[[2]]], "dtype": "int4"}})");
    CHECK(valuesOf(nibbles.input) == Values{-1, -8, 7});
}

TEST_CASE_METHOD(Files, "auto_pad, output_shape and output_padding follow ONNX", "[io]")
{
    const auto pads = [](const Case& data) {
        return Shape{data.problem.width().padBefore, data.problem.width().padAfter};
    };
    CHECK(pads(loadWith(R"("strides": 2, "auto_pad": "SAME_UPPER")")) == Shape{0, 1});
    CHECK(pads(loadWith(R"("strides": 2, "auto_pad": "SAME_LOWER")")) == Shape{1, 0});
    const std::string transposed =
        R"("op": "conv_transpose", "weights_layout": "OIHW", "strides": 2, )";
    CHECK(loadWith(transposed + R"("pads": 1, "output_padding": [1, 0])").problem.outputShape()
          == Shape{2, 4, 10, 7});
    CHECK(pads(loadWith(transposed + R"("auto_pad": "SAME_UPPER")")) == Shape{0, 1});
    CHECK(pads(loadWith(transposed + R"("output_shape": [10, 8])")) == Shape{1, 0});
    CHECK(pads(loadWith(transposed + R"("output_shape": [10, 10])")) == Shape{0, -1});
}

TEST_CASE_METHOD(Files, "a bad case file is refused with the field and the values", "[io]")
{
    const auto refusal = [this](const char* keys) { return refusalOf([&] { loadWith(keys); }); };
    CHECK_THAT(refusal(R"("stride": 2)"),
               mentions(R"(unknown key "stride"; did you mean "strides"?)"));
    CHECK_THAT(refusal(R"("strides": [1, 1, 1])"),
               mentions("strides is [1,1,1], but a 2-D problem"));
    CHECK_THAT(refusal(R"("strides": [1, 1.5])"),
               mentions("strides[1] must be a whole number, but is 1.5"));
    CHECK_THAT(refusal(R"("pads": [1, 1])"), mentions("pads is [1,1], but a 2-D problem needs 4"));
    CHECK_THAT(refusal(R"("pads": 1, "pads": 2)"), mentions("\"pads\" is given twice"));
    CHECK_THAT(refusal(R"("pads": 1, "actual": "y.npy")"),
               mentions("actual is 2x4x3x2, but must be 2x4x5x4"));
    CHECK_THAT(refusal(R"("group": 2)"), mentions("input is 2x6x5x4, but must be 2x12x5x4"));
    CHECK_THAT(refusal(R"("layout": "NHWC")"),
               mentions("input is 2x6x5x4, but must be 2x6x5x6 in NHWC"));
    CHECK_THAT(refusal(R"("bias": [1, 2, 3])"), mentions("bias is 3, but must be 4"));
    CHECK_THAT(refusal(R"("bias": "b.npy")"), mentions("bias: b.npy: cannot read it"));
    CHECK_THAT(refusal(R"("bias": [[1, 2], [3]])"), mentions("differ in length"));
    CHECK_THAT(refusal(R"("activation": "gelu")"), mentions("unknown activation \"gelu\""));
    CHECK_THAT(refusal(R"("actual": "y.npy", "output_dtype": "f16")"),
               mentions("f16, which does not hold"));
    CHECK_THAT(refusal(R"("pads": [1, )"), mentions("line 1"));
    CHECK_THAT(refusalOf([&] { load(R"({"input": "x.npy"})"); }), mentions("weights is missing"));
}

TEST_CASE_METHOD(Files, "a picture is an input, at its own size or cropped and averaged", "[io]")
{
    // Two rows of four pixels. Red rises along a row, green is 255, and blue is 0.
    std::vector<unsigned char> pixels;
    for (int i = 0; i < 8; ++i)
        pixels.insert(pixels.end(), {static_cast<unsigned char>(i % 4 * 51), 255, 0});
    REQUIRE(stbi_write_png((folder / "p.PNG").c_str(), 4, 2, 3, pixels.data(), 0) != 0);

    const Case whole = load(R"({"input": "p.PNG", "weights": [[[[1]], [[1]], [[1]]]]})");
    REQUIRE(whole.input.shape() == Shape{1, 3, 2, 4});
    CHECK(whole.input.at(3) == 0.6F);
    CHECK(valuesOf(caseOf("mb1ic3ih1oc1kh1", {{"input", folder / "p.PNG"}}).input)
          == Values{0.3F, 1, 0});
    CHECK(
        valuesOf(caseOf("mb2ic3ih1oc1kh1", {{"input", folder / "p.PNG"}, {"dtype", "uint8"}}).input)
        == Values{77, 255, 0, 77, 255, 0});
    CHECK_THAT(refusalOf([&] {
                   caseOf("ic5ih4oc1kh1", {{"input", folder / "p.PNG"}});
               }),
               mentions("1, 3 or 4 channels"));
    const std::string cut =
        folder.write("cut.png", contentsOf(PROJECT_ROOT "/examples/cat.png").substr(0, 9000));
    CHECK_THAT(refusalOf([&] { caseOf("ic3ih4oc1kh1", {{"input", cut}}); }), mentions("truncated"));
}

TEST_CASE_METHOD(Files, "a Conv node comes with its weights, attributes and input size", "[io]")
{
    const Case first =
        loadCase({folder.write("one.onnx", smallModel(false)), {{"input", "example:cat.png"}}});
    CHECK(first.input.shape() == Shape{1, 3, 12, 10});
    CHECK(first.problem.width() == Axis{10, 3, 2, 1, 0, 1});
    CHECK(first.weights.at(107) == 107);
    CHECK(valuesOf(*first.bias) == Values{1, 2, 3, 4});
    CHECK(first.generated.empty());

    const std::string model = folder.write("two.onnx", smallModel(true));
    const std::array<float, 12> external{0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8};
    folder.write("weights.bin", {reinterpret_cast<const char*>(external.data()), sizeof(external)});
    const Case second = loadCase({.source = model, .node = "second"});
    CHECK(second.input.shape() == Shape{1, 4, 6, 5});
    CHECK(valuesOf(second.weights) == Values{1, 2, 3, 4, 5, 6, 7, 8});
    CHECK_FALSE(second.bias);
    CHECK_THAT(second.notes.at(0), mentions("inner layer"));

    CHECK_THAT(refusalOf([&] { loadCase({model}); }),
               mentions("--node") && mentions("second  (Conv, weights 2x4x1x1)"));
    CHECK_THAT(refusalOf([&] { loadCase({.source = model, .node = "secnd"}); }),
               mentions("did you mean \"second\""));
    CHECK_THAT(
        refusalOf([&] { loadCase({folder.write("cut.onnx", smallModel(true).substr(0, 300))}); }),
        mentions("truncated"));
}

} // namespace convscope
