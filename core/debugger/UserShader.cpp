#include "debugger/UserShader.h"

#include "spirv/Launch.h"

#include <filesystem>

namespace convscope {

namespace fs = std::filesystem;

bool isShaderFile(const std::string& file)
{
    constexpr auto Extensions =
        std::to_array<std::string_view>({".comp", ".glsl", ".hlsl", ".compute", ".spv"});
    return std::ranges::count(Extensions, extensionOf(file)) > 0;
}

bool isLaunchFile(const std::string& file)
{
    return extensionOf(file) == ".json"
           && readFile(file).text().find("\"buffers\"") != std::string::npos;
}

std::string launchFileOf(const std::string& file)
{
    return isShaderFile(file) ? fs::path(file).replace_extension(".json").string() : file;
}

CaseRequest suitedToShader(CaseRequest request, const std::string& shader)
{
    const std::string file = launchFileOf(shader);
    const Launch launch = concerning(file, [&] { return parseLaunch(readFile(file).text()); });
    request.generateBias =
        request.generateBias && std::ranges::any_of(launch.buffers, [](const auto& entry) {
            return entry.second == "bias";
        });
    return request;
}

std::unique_ptr<ShaderProgram> makeUserShader(const Case& data, const PathRequest& request,
                                              Devices& /*devices*/, std::vector<std::string>& files)
{
    const std::string file = launchFileOf(request.shader);
    const auto read = [&](const std::string& name) {
        return std::string(
            readFile(files.emplace_back((fs::path(file).parent_path() / name).string())).text());
    };
    return bindShader(buildShader(read(fileNameOf(file)), data.problem, request.defines, read),
                      data);
}

} // namespace convscope
