#include "support/Models.h"
#include "app/Printed.h"
#include "process/Words.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Folder.h"

namespace convscope {
namespace {

/// A Conv from the graph's input to "y", whose weights are "w".
const std::string PlainConv =
    onnxInput("x", 1, {1, 2, 4, 4}) + R"(node { op_type: "Conv" input: ["x", "w"] output: "y" })";

struct ModelFiles {
    Case open(const std::string& graph, const std::string& node = "", int opset = 13) const
    {
        return openCase({.source = folder.write("m.onnx", onnxModel(graph, opset)), .node = node});
    }

    Folder folder;
};

} // namespace

TEST_CASE("every convolution of ONNX's own tests matches its expected output", "[app]")
{
    namespace fs = std::filesystem;
    int count = 0;
    for (const fs::path& suite : fs::directory_iterator("/usr/share/libonnx-testdata/data")) {
        for (const fs::path& test :
             fs::is_directory(suite) ? fs::directory_iterator(suite) : fs::directory_iterator()) {
            const std::string name = test.filename().string();
            if (name.find("conv") == name.npos && name.find("Conv") == name.npos)
                continue;
            const Printed printed = convscope({"check", test.string(), "--json"});
            INFO(name << ": " << printed.err);
            CHECK(printed.json()["path"].text() == "actual");
            CHECK(printed.json()["verdict"].text() == "match");
            ++count;
        }
    }
    CHECK(count >= 50);
}

TEST_CASE_METHOD(ModelFiles, "weights are followed through the nodes that exporters leave", "[app]")
{
    const Case dequantised = open(R"(
        node { op_type: "Constant" output: "q" attribute { name: "value" type: TENSOR
               t { data_type: 3 dims: [2, 2, 1, 1] int32_data: [2, 4, -6, 8] } } }
        initializer { name: "s" data_type: 10 dims: 2 int32_data: [14336, 16384] }
        initializer { name: "z" data_type: 3 dims: 2 int32_data: [0, 1] }
        node { op_type: "DequantizeLinear" input: ["q", "s", "z"] output: "h"
               attribute { name: "axis" type: INT i: 0 } }
        node { op_type: "Cast" input: "h" output: "f" attribute { name: "to" type: INT i: 1 } }
        node { op_type: "Identity" input: "f" output: "w" })"
                                  + PlainConv);
    CHECK(dequantised.weights.type() == DType::F32);
    CHECK(valuesOf(dequantised.weights) == Values{1, 2, -14, 14});

    const Case rounded = open(R"(
        initializer { name: "f" data_type: 1 dims: [2, 2, 1, 1] float_data: [0.25, 0.75, -9, 200] }
        initializer { name: "s" data_type: 1 float_data: 0.5 }
        node { op_type: "Transpose" input: "f" output: "t"
               attribute { name: "perm" type: INTS ints: [1, 0, 2, 3] } }
        node { op_type: "QuantizeLinear" input: ["t", "s"] output: "q" }
        node { op_type: "DequantizeLinear" input: ["q", "s"] output: "w" })"
                              + PlainConv);
    CHECK(valuesOf(rounded.weights) == Values{0, 0, 1, 127.5});

    const Case computed = open(R"(
        initializer { name: "f" data_type: 1 dims: [1, 2, 1, 1] float_data: [1, 2] }
        node { op_type: "Mul" input: ["f", "f"] output: "w" })"
                               + PlainConv);
    CHECK(computed.generated.contains(Role::Weights));
    CHECK_THAT(computed.notes.at(0), mentions("computed by a Mul node"));
}

TEST_CASE_METHOD(ModelFiles, "QLinearConv has a scale and a zero point for each filter", "[app]")
{
    const Problem problem = open(onnxInput("x", 2, {1, 1, 2, 2}) + R"(
        initializer { name: "w" data_type: 3 dims: [2, 1, 1, 1] raw_data: "\001\377" }
        initializer { name: "s" data_type: 1 float_data: 0.5 }
        initializer { name: "xz" data_type: 2 int32_data: 128 }
        initializer { name: "ws" data_type: 1 dims: 2 float_data: [0.25, 2] }
        initializer { name: "wz" data_type: 3 dims: 2 int32_data: [-1, 3] }
        initializer { name: "yz" data_type: 3 int32_data: -5 }
        initializer { name: "b" data_type: 6 dims: 2 int32_data: [7, 8] }
        node { op_type: "QLinearConv" output: "y"
               input: ["x", "s", "xz", "w", "ws", "wz", "s", "yz", "b"] })")
                                .problem;
    CHECK(problem.types == Types{DType::U8, DType::I8, DType::I32, DType::I8, DType::I32});
    CHECK(problem.hasBias);
    CHECK(problem.inputZeroPoint == 128);
    CHECK(problem.weightsZeroPoints == Shape{-1, 3});
    CHECK(problem.requantization == Requantization{0.5, {0.25, 2}, 0.5, -5});
}

TEST_CASE_METHOD(ModelFiles, "shapes pass through operators newer than the library", "[app]")
{
    const std::string graph = onnxInput("x", 1, {0, 2, 6, 5}) + R"(
        initializer { name: "w" data_type: 1 dims: [1, 2, 1, 1] float_data: [1, 2] }
        initializer { name: "axes" data_type: 7 dims: 1 int64_data: 3 }
        node { op_type: "Gelu" input: "x" output: "g" }
        node { op_type: "ReduceMean" input: ["g", "axes"] output: "m" }
        node { name: "c" op_type: "Conv" input: ["m", "w"] output: "y" }
        node { op_type: "NotYetInvented" input: "x" output: "n" }
        node { name: "c" op_type: "Conv" input: ["n", "w"] output: "z" })";
    CHECK(open(graph, "c", 23).input.shape() == Shape{1, 2, 6, 1});
    CHECK_THAT(refusalOf([&] { open(graph, "c@2", 23); }), mentions("--input-shape"));
    const Printed printed = convscope({"check", folder / "m.onnx"});
    CHECK(printed.status == 2);
    CHECK_THAT(printed.out, mentions("1 of 2 layers matched. 1 could not be checked."));
}

TEST_CASE_METHOD(ModelFiles, "a malformed layer leaves the later ones without a size", "[app]")
{
    const std::string rest = onnxInput("x", 1, {1, 1, 4}) + R"(
        initializer { name: "w" data_type: 1 dims: [1, 1, 1] float_data: 1 }
        initializer { name: "deep" data_type: 1 dims: [1, 1, 1, 1, 1, 1] float_data: 1 }
        node { op_type: "Conv" input: ["y", "w"] output: "z" })";
    for (const char* first :
         {R"(input: "deep")", R"(input: "w" attribute { name: "strides" type: INTS ints: 0 })"}) {
        const std::string graph =
            fmt::format(R"(node {{ op_type: "Conv" output: "y" input: "x" {} }} {})", first, rest);
        CHECK_THAT(refusalOf([&] { open(graph, "z"); }), mentions("size is not known"));
    }
}

TEST_CASE("show gives a case back in other tools' words", "[app]")
{
    const Json shown =
        convscope({"show", "mb1ic3ih8oc4kh3", "--strides", "2,1", "--layout", "NHWC", "--json"})
            .json();
    CHECK(shown["output"].integers() == Shape{1, 4, 3, 6});
    CHECK(shown["attributes"]["layout"].text() == "NHWC");
    CHECK(shown["forms"].members().size() == 3);
    CHECK_THAT(shown["forms"]["MIOpenDriver"].text(), mentions("-u 2"));
    CHECK_THAT(convscope({"show", "example:cat"}).out, mentions("PyTorch:"));
}

TEST_CASE_METHOD(ModelFiles, "external data stays in the model's folder, and is measured", "[app]")
{
    const auto refusal = [&](std::string_view location, std::string_view dims = "1, 2, 1, 1") {
        const std::string weights = fmt::format(
            R"(initializer {{ name: "w" data_type: 1 dims: [{}] data_location: EXTERNAL
                              external_data {{ key: "location" value: "{}" }} }})",
            dims, location);
        return refusalOf([&] { open(weights + PlainConv); });
    };
    const Folder elsewhere;
    const std::string outside = elsewhere.write("w.bin", "12345678");
    std::filesystem::create_symlink(folder.write("w.bin", "12345678"), folder / "near.bin");
    std::filesystem::create_symlink(outside, folder / "far.bin");
    std::filesystem::create_directory_symlink(elsewhere / "", folder / "far");
    CHECK(refusal("near.bin") == "accepted");
    for (const char* location :
         {"far.bin", "far/w.bin", "../w.bin", R"(..\\w.bin)", outside.c_str()})
        CHECK_THAT(refusal(location), mentions("outside the model's folder"));
    CHECK_THAT(refusal("w.bin", "100000, 100000, 3, 3"), mentions("it has 8 bytes"));
    CHECK_THAT(refusal("gone.bin"), mentions("gone.bin: cannot read it"));
}

TEST_CASE_METHOD(ModelFiles, "a model's layers are listed, searched and checked", "[app]")
{
    const std::string model = folder.write("two.onnx", smallModel(true));
    CHECK_THAT(convscope({"layers", model}).out,
               mentions("1x3x12x10")
                   && mentions("second (Conv, weights 2x4x1x1) cannot be opened"));
    folder.write("weights.bin", std::string(48, '\x3f'));
    const std::vector<Json> found =
        convscope({"layers", model, "CONV", "1x1", "--json"}).json()["layers"].items();
    REQUIRE(found.size() == 1);
    CHECK(found[0]["input"].integers() == Shape{1, 4, 6, 5});

    CHECK_THAT(convscope({"layers", model, "3x1"}).out, mentions("No layer"));

    const Printed all = convscope({"check", model, "--input", "example:cat.png"});
    CHECK(all.status == 0);
    CHECK_THAT(all.out, mentions("1 had a generated input") && mentions("All 2 layers match."));

    // The model's input sizes every layer, and the command for one layer has that layer's size.
    const std::string input =
        folder.save("x.npy", Tensor::fromValues(DType::F32, {2, 3, 4, 6}, Values(144, 1)));
    for (const auto& [flag, value] :
         {std::pair<std::string, std::string>{"--input", input}, {"--input-shape", "2,3,4,6"}}) {
        const Json second =
            convscope({"check", model, flag, value, "--json"}).json()["layers"].items().at(1);
        CHECK(second["input"].integers() == Shape{2, 4, 2, 3});
        std::vector<std::string> command = splitWords(second["command"].text());
        command[0] = "check";
        CHECK_THAT(convscope(command).out, mentions("input 2x4x2x3"));
    }
    CHECK_THAT(convscope({"check", model, "--actual", input}).err,
               mentions("belongs to one layer"));
}

TEST_CASE("a TensorProto of a type that we lack is read if its values fit", "[app]")
{
    const auto read = [](const std::string& text) {
        return valuesOf(parseTensorProto(Bytes::copyOf(onnxTensor(text))));
    };
    CHECK(read("data_type: 7 dims: 2 int64_data: [-3, 4]") == Values{-3, 4});
    CHECK(read(R"(data_type: 4 dims: 1 raw_data: "\377\377")") == Values{65535});
    CHECK(read("data_type: 22 dims: 3 int32_data: [243, 7]") == Values{3, -1, 7});
    CHECK(read("data_type: 16 dims: 1 int32_data: 49088") == Values{-1.5});
    CHECK_THAT(refusalOf([&] { read("data_type: 7 dims: 1 int64_data: 5000000000"); }),
               mentions("does not hold"));
    CHECK_THAT(refusalOf([&] { read(R"(data_type: 1 dims: 1000000000 raw_data: "1234")"); }),
               mentions("truncated"));
    CHECK_THAT(refusalOf([&] { read("data_type: 8 dims: 1"); }), mentions("STRING"));
}

} // namespace convscope
