#include "io/Environment.h"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <fstream>

namespace convscope {
namespace {

/// From the first line that is `key: value` or `key="value"`. Empty if there is none.
std::string systemFact(const char* file, std::string_view key)
{
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
        const size_t from = line.find_first_not_of(" \t:=\"", key.size());
        if (line.starts_with(key) && from != line.npos)
            return line.substr(from, line.find_last_not_of(" \"") + 1 - from);
    }
    return {};
}

std::string processorName(std::string_view architecture)
{
    constexpr const char* File = "/proc/cpuinfo";
    if (std::string name = systemFact(File, "model name"); !name.empty())
        return name;
    // Arm's processors give numbers instead.
    const std::string part = systemFact(File, "CPU part");
    return part.empty() ? std::string(architecture)
                        : fmt::format("{}, implementer {}, part {}", architecture,
                                      systemFact(File, "CPU implementer"), part);
}

} // namespace

Environment thisMachine()
{
    utsname system{};
    uname(&system);
    // What follows the numbers of a home-built kernel's release may name its builder.
    const std::string_view release = system.release;
    const std::string distribution = systemFact("/etc/os-release", "PRETTY_NAME");
    return {.convscope = CONVSCOPE_VERSION,
            .system = fmt::format(
                "{}{}{} {}, {}", distribution, distribution.empty() ? "" : ", ", system.sysname,
                release.substr(0, release.find_first_not_of("0123456789.")), system.machine),
            .processor = processorName(system.machine)};
}

} // namespace convscope
