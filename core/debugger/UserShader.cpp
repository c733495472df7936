#include "debugger/UserShader.h"

#include "spirv/Compiler.h"
#include "spirv/launch/Launch.h"

#include <filesystem>

namespace convscope {

namespace fs = std::filesystem;

namespace {

std::string readLaunch(const std::string& shader)
{
    const std::string file = launchFileOf(shader);
    if (std::error_code ignored;
        file != shader && fs::exists(shader, ignored) && !fs::exists(file, ignored))
        refuse("there is no such launch file, to say how the shader is called; `convscope init` "
               "drafts one from {}",
               shader);
    return std::string(readFile(file).text());
}

} // namespace

bool isLaunchFile(const std::string& file)
{
    return extensionOf(file) == ".json"
           && readFile(file).text().find("\"buffers\"") != std::string::npos;
}

std::string launchFileOf(const std::string& file)
{
    return isShaderName(file) ? fs::path(file).replace_extension(".json").string() : file;
}

SourceReader readerBesideShader(const std::string& file, std::vector<std::string>& files)
{
    return [folder = fs::path(file).parent_path(), &files](std::string name) {
        std::ranges::replace(name, '\\', '/');
        return concerning(name, [&] {
            return std::string(readFile(files.emplace_back((folder / name).string())).text());
        });
    };
}

CaseRequest suitedToShader(CaseRequest request, const std::string& shader)
{
    const Launch launch =
        concerning(launchFileOf(shader), [&] { return parseLaunch(readLaunch(shader)); });
    request.generateBias = request.generateBias && launch.takes(Role::Bias);
    request.usualFlags = launch.caseFields;
    return request;
}

std::unique_ptr<ShaderProgram> makeUserShader(const Case& data, const PathRequest& request,
                                              Devices& devices, std::vector<std::string>& files)
{
    const SourceReader read =
        readerBesideShader(files.emplace_back(launchFileOf(request.shader)), files);
    const auto deviceSubgroup = [&] {
        const bool onDevice = !request.interpret && !devices.list().empty();
        return onDevice
                   ? std::min(devices.list()[size_t(request.device.value_or(0))].subgroupSize, 64)
                   : 32;
    };
    return bindShader(buildShader(readLaunch(request.shader), data.problem, request.defines, read,
                                  {request.subgroupSize, deviceSubgroup}),
                      data);
}

} // namespace convscope
