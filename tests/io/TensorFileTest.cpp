#include "io/Zip.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Folder.h"

namespace convscope {
namespace {

using namespace std::string_literals;

std::string arrayFile(const std::string& descr, const std::string& shape, const std::string& data)
{
    const std::string header =
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}\n", descr, shape);
    return "\x93NUMPY\1\0"s + char(header.size()) + '\0' + header + data;
}

template <class Element>
std::string bytesOfAll(std::initializer_list<Element> values)
{
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(Element)};
}

struct TensorFiles {
    std::string npz(const std::map<std::string, std::string>& arrays) const
    {
        std::vector<ZipEntry> entries;
        for (const auto& [name, contents] : arrays)
            entries.push_back({name + ".npy", {contents}, true});
        writeZip(folder / "a b é.npz", entries);
        return folder / "a b é.npz";
    }

    /// With the weights [2], unless `flags` has others.
    static Case withInput(const std::string& input, Flags flags = {})
    {
        flags.insert({{"input", input}, {"weights", "2"}});
        return loadCase({.flags = flags});
    }
    static std::string refusalFor(const std::string& input, const Flags& flags = {})
    {
        return refusalOf([&] { withInput(input, flags); });
    }

    Folder folder;
    std::string row = arrayFile("<f4", "(1, 1, 4)", bytesOfAll({1.F, 2.F, 3.F, 4.F}));
    std::string tap = arrayFile("<f4", "(1, 1, 1)", bytesOfAll({2.F}));
};

} // namespace

TEST_CASE_METHOD(TensorFiles, "an .npz is a case, with numbers, strings and None", "[io]")
{
    const Case data = loadCase({npz({
        {"input", row},
        {"weights", tap},
        {"bias", arrayFile("|O", "()", "\x80\x04]\x94Nat\x94\x62.")},
        {"strides", arrayFile("<i8", "()", bytesOfAll<Index>({2}))},
        {"pads", arrayFile(">u2", "(2,)", "\0\1\0\0"s)},
        {"activation", arrayFile("|S6", "()", "ReLU\0\0"s)},
        {"filter_names", arrayFile("<U2", "(1,)", bytesOfAll({U'é', U'\0'}))},
    })});
    CHECK(valuesOf(data.input) == Values{1, 2, 3, 4});
    CHECK(data.problem.width() == Axis{4, 1, 2, 1, 1, 0});
    CHECK(data.problem.activation == Activation::Relu);
    CHECK(data.filterNames == std::vector<std::string>{"é"});
    CHECK_FALSE(data.bias);
    CHECK_THAT(refusalOf([&] {
                   loadCase({npz({{"input", row}, {"weight", tap}})});
               }),
               mentions("did you mean \"weights\""));
}

TEST_CASE_METHOD(TensorFiles, "a tensor is one of an archive's, by name", "[io]")
{
    const std::string file = npz({{"x", row}, {"conv/kernel:0", tap}});
    CHECK(valuesOf(withInput(file + ":conv/kernel:0").input) == Values{2});
    CHECK(withInput(fmt::format(R"({{"file": "{}", "name": "x"}})", file)).input.size() == 4);
    CHECK_THAT(refusalFor(file), mentions("name one, as FILE:NAME: conv/kernel:0, x"));

    const std::string header = R"({"__metadata__": {"format": "pt"},
        "h": {"dtype": "BF16", "shape": [2], "data_offsets": [1, 5]},
        "far": {"dtype": "F32", "shape": [1000], "data_offsets": [0, 4000]},
        "big": {"dtype": "I64", "shape": [99999999], "data_offsets": [0, 4]}})";
    const std::string model =
        folder.write("m.safetensors", bytesOfAll({header.size()}) + header + "\1\xc0\x3f\x20\xc0");
    CHECK(valuesOf(withInput(model + ":h").input) == Values{1.5, -2.5});
    CHECK(withInput(model + ":h").problem.types.weights == DType::BF16);
    CHECK_THAT(refusalFor(model + ":far"), mentions("truncated"));
    CHECK_THAT(refusalFor(model + ":big"), mentions("truncated"));
}

TEST_CASE_METHOD(TensorFiles, "a member that claims more than its archive holds is refused", "[io]")
{
    std::string archive = contentsOf(npz({{"x", row}}));
    constexpr size_t SizeInDirectory = 24;
    archive.replace(archive.find("PK\1\2") + SizeInDirectory, 4, "\0\0\0\x7f"s);
    CHECK_THAT(refusalFor(folder.write("big.npz", archive)), mentions("cannot hold"));
}

TEST_CASE_METHOD(TensorFiles, "a foreign type takes one of ours that holds its values", "[io]")
{
    const auto file = [&](const char* name, const char* descr, const std::string& data) {
        return folder.write(name, arrayFile(descr, "(1,)", data));
    };
    const std::string wide = file("wide.npy", "<i8", bytesOfAll<Index>({(1 << 24) + 1}));
    const std::string mask = file("mask.npy", "|b1", "\1");
    const std::string half = file("half.npy", "<f2", "\0\x3c"s);
    CHECK(withInput(wide, {{"weights", mask}}).input.type() == DType::I32);
    CHECK(withInput(mask, {{"weights", half}}).input.type() == DType::F16);
    const Case mixed = withInput(wide, {{"weights", half}});
    CHECK(mixed.input.at(0) == (1 << 24) + 1);
    CHECK_THAT(mixed.notes.at(0), mentions("int64 is read as f64"));
    CHECK_THAT(refusalFor(mask, {{"weights", wide}, {"dtype", "int8"}}),
               mentions("16777217, which int8 does not hold"));
    CHECK(valuesOf(withInput(file("c.npy", "<c8", bytesOfAll({3.F, 0.F}))).input) == Values{3});
    CHECK_THAT(refusalFor(file("c.npy", "<c8", bytesOfAll({3.F, 1.F}))), mentions("imaginary"));

    const std::string bits = file("bits.npy", "<u2", "\xc0\x3f");
    CHECK(valuesOf(withInput(bits, {{"dtype", "torch.BFloat16"}}).input) == Values{1.5});
    CHECK(valuesOf(withInput(file("ml.npy", "<V2", "\xc0\x3f")).input) == Values{1.5});
    CHECK_THAT(refusalFor(bits, {{"weights", half}}), mentions("do not mix"));
}

TEST_CASE_METHOD(TensorFiles, "raw bytes take their shape from flags or from the problem", "[io]")
{
    const std::string file = folder.write("x.bin", "\1\2\3\4");
    const Flags bytes{{"input", file}, {"dtype", "int8"}, {"layout", "NHWC"}};
    CHECK(valuesOf(caseOf("mb1ic2iw2oc1kw1", bytes).input) == Values{1, 3, 2, 4});
    const Case flagged = withInput(file, {{"input_shape", "1,1,4"},
                                          {"weights", file},
                                          {"weights_shape", "2,1,2"},
                                          {"dtype", "uint8"}});
    CHECK(flagged.problem.outputShape() == Shape{1, 2, 3});
    CHECK_THAT(refusalFor(file), mentions("give --input-shape"));
    CHECK_THAT(refusalFor(file, {{"input_shape", "1,1,4"}}),
               mentions("of f32 takes 16 bytes, and it has 4"));
}

TEST_CASE_METHOD(TensorFiles, "a pickle is refused with the line that saves its tensors", "[io]")
{
    writeZip(folder / "model.bin", {{"model/data.pkl", {"."}}});
    for (const std::string& file : {folder / "model.bin", folder.write("x.pth", "\x80\x02"),
                                    folder.write("o.npy", arrayFile("|O", "(1,)", "\x80"))})
        CHECK_THAT(refusalFor(file), mentions("pickled") && mentions("np.save(\"x.npy\", x)"));
}

TEST_CASE_METHOD(TensorFiles, "a case may be a folder, or a line in a file", "[io]")
{
    folder.write("case.json", R"({"op": "CONV", "input": "1 2; 3 4", "weights": [[2]]})");
    CHECK(loadCase({folder / ""}).input.shape() == Shape{1, 1, 2, 2});
    const std::string line = folder.write("line.txt", "\xef\xbb\xbfmb1ic3ih8oc4kh3\r\n");
    CHECK(loadCase({line}).bias);
    const Case suited =
        loadCase({.source = line, .generateBias = false, .usualFlags = {{"dtype", "f16"}}});
    CHECK_FALSE(suited.bias);
    CHECK(suited.input.type() == DType::F16);
    CHECK_THAT(refusalOf([&] { loadCase({"mb1ic3ih8oc4kh3.npz"}); }), mentions("no such file"));
    CHECK_THAT(refusalOf([&] { loadCase({"1 2; 3 4"}); }), mentions("one tensor, not a case"));
}

} // namespace convscope
