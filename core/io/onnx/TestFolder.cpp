// A model beside test_data_set_N folders, each of which has input_N.pb and output_N.pb files.
#include "io/Onnx.h"
#include "io/onnx/Graph.h"
#include "tensor/InputError.h"

#include <filesystem>

namespace convscope {
namespace {

namespace fs = std::filesystem;

struct TestFiles {
    fs::path model;
    fs::path dataSet;
};

std::optional<TestFiles> testFilesIn(const std::string& given)
{
    std::error_code error;
    const fs::path folder = fs::canonical(given, error);
    const bool isDataSet = folder.filename().string().starts_with("test_data_set_");
    const fs::path dataSet = isDataSet ? folder : folder / "test_data_set_0";
    if (error || !fs::is_directory(dataSet, error))
        return std::nullopt;
    std::vector<fs::path> models;
    for (const fs::directory_entry& entry : fs::directory_iterator(dataSet.parent_path(), error)) {
        const std::string name = entry.path().filename().string();
        if (name == "model.onnx")
            return TestFiles{entry.path(), dataSet};
        if (extensionOf(name) == ".onnx" && !name.starts_with('.'))
            models.push_back(entry.path());
    }
    return models.size() == 1 ? std::optional(TestFiles{models[0], dataSet}) : std::nullopt;
}

} // namespace

bool isOnnxTest(const std::string& folder)
{
    return testFilesIn(folder).has_value();
}

OnnxModel OnnxModel::ofTest(const std::string& folder, const FileReader& readFile)
{
    const std::optional<TestFiles> files = testFilesIn(folder);
    if (!files)
        refuse("it is not an ONNX test: that has one .onnx model, and test_data_set_0");
    const fs::path home = files->model.parent_path();
    OnnxModel model = concerning(files->model.filename().string(), [&] {
        return OnnxModel(
            readFile(files->model.string()),
            [home, readFile](const std::string& name) { return readFile((home / name).string()); });
    });
    OnnxGraph& graph = *model.m_graph;
    const std::string dataSet = files->dataSet.filename().string();
    std::error_code ignored;
    const auto give = [&](std::string_view kind, const std::vector<std::string>& names) {
        for (size_t i = 0; i < names.size(); ++i) {
            const std::string file = fmt::format("{}/{}_{}.pb", dataSet, kind, i);
            concerning(file, [&] {
                const onnx::TensorProto proto = parseProto(readFile((home / file).string()));
                const bool isNamed = std::ranges::count(names, proto.name()) > 0;
                graph.give(isNamed ? proto.name() : names[i], tensorOf(proto));
            });
        }
    };
    give("input", graph.inputs());
    give("output", graph.outputs());
    if (fs::exists(home / "test_data_set_1", ignored))
        model.m_notes.push_back(
            fmt::format("This is {}. To check another, give its folder.", dataSet));
    return model;
}

CaseDraft draftFromOnnxTest(const std::string& folder, const std::string& node,
                            const FileReader& readFile)
{
    return OnnxModel::ofTest(folder, readFile).draft(node);
}

} // namespace convscope
