#include "cli/Commands.h"

namespace convscope {

namespace {

std::vector<std::string> exampleArguments(const Path& path)
{
    std::vector<std::string> arguments{std::string(path.example), "--path", std::string(path.name)};
    for (auto [key, value] : path.exampleFlags) {
        arguments.insert(arguments.end(), {"--" + key, value});
        std::ranges::replace(arguments[arguments.size() - 2], '_', '-');
    }
    return arguments;
}

} // namespace

Outcome pathsCommand(const Options& options, Devices& devices)
{
    std::vector<Json> paths;
    std::vector<std::vector<std::string>> pathRows;
    for (const Path& path : builtInPaths()) {
        const char* const kind = path.isGpu() ? "gpu" : "cpu";
        paths.push_back(Json::object({{"name", path.name},
                                      {"kind", kind},
                                      {"faulty", path.isFaulty()},
                                      {"summary", path.summary},
                                      {"example", exampleArguments(path)}}));
        pathRows.push_back({std::string(path.name), kind, std::string(path.summary)});
    }
    std::vector<Json> found;
    std::vector<std::vector<std::string>> deviceRows;
    for (const DeviceInfo& device : devices.list()) {
        deviceRows.push_back({std::to_string(found.size()), device.name, device.kind});
        found.push_back(
            Json::object({{"number", found.size()}, {"name", device.name}, {"kind", device.kind}}));
    }
    const std::vector<std::string_view> sets = cpuInstructionSets();
    if (options.json)
        return {Json::object(
                    {{"paths", Json::array(paths)}, {"devices", Json::array(found)}, {"isa", sets}})
                    .dump()};
    if (deviceRows.empty())
        deviceRows.push_back({"none, so GPU paths run in the interpreter"});
    return {"Paths (--path NAME)\n" + table(pathRows) + "\nVulkan devices (--device N)\n"
            + table(deviceRows) + "\nInstruction sets (-D isa=NAME)\n"
            + table({{sets.begin(), sets.end()}})};
}

} // namespace convscope
