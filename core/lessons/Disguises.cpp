#include "lessons/Disguises.h"

#include "debugger/Edits.h"
#include "io/Files.h"
#include "resources/Resources.h"
#include "json/Json.h"

#include <fmt/core.h>

#include <filesystem>
#include <regex>

namespace convscope::lessons {
namespace {

struct Conditional {
    /// Its directives go, and only one of its branches stays.
    bool isSettled = false;
    bool keeps = true;
    /// It began as an #elif, so its #endif ends the one around it too.
    bool endsOuter = false;
};

/// The launch file with the path's other settings as its defaults, and no choice of faults.
std::string launchWithoutFaults(const Path& path, const Json& launch)
{
    std::vector<Json::Member> members;
    for (const auto& [key, value] : launch.members()) {
        std::vector<Json::Member> settings;
        if (key == "defines" || key == "choices")
            settings = value.members();
        const bool hasSettings = !settings.empty();
        if (key == "defines")
            settings.insert(settings.end(), path.fixed.begin(), path.fixed.end());
        std::erase_if(settings, [](const Json::Member& each) { return each.first == "FAULT"; });
        members.emplace_back(key, hasSettings ? Json::object(settings) : value);
    }
    return Json::object(members).dump(2);
}

/// The launch file first, and then the shaders that it names.
std::vector<SourceFile> disguisedFiles(const Path& path, const std::string& launchName)
{
    constexpr std::string_view Folder = "shaders/";
    std::string macro = "FAULT_" + path.fixed.at("FAULT");
    std::ranges::transform(macro, macro.begin(),
                           [](unsigned char c) { return c == '-' ? '_' : std::toupper(c); });
    const std::string_view launch = resource(std::string(Folder).append(path.launch));
    std::vector<SourceFile> files{{launchName, launchWithoutFaults(path, Json::parse(launch))}};
    for (const auto& [name, bytes] : resources()) {
        const std::string file = fileNameOf(std::string(name));
        if (name.starts_with(Folder) && launch.find('"' + file + '"') != launch.npos)
            files.push_back({file, withFaultUnmarked(bytes, macro)});
    }
    return files;
}

} // namespace

std::string withFaultUnmarked(std::string_view source, std::string_view macro)
{
    static const std::regex Test(R"(#(el)?if (!?)(FAULT_\w+))");
    static const std::regex Remark(R"( *// [Tt]he fault:.*)");
    std::vector<Conditional> open;
    std::string result;
    for (const std::string_view original : sourceLines(source)) {
        std::string line = std::regex_replace(std::string(original), Remark, "");
        const bool isSettled = !open.empty() && open.back().isSettled;
        const bool wasKept = std::ranges::all_of(open, &Conditional::keeps);
        bool writes = wasKept && (original.empty() || !line.empty());
        if (std::smatch test; std::regex_match(line, test, Test)) {
            open.push_back({true, (test.str(3) == macro) != (test.str(2) == "!"), test[1].matched});
            writes = wasKept && open.back().endsOuter;
            line = "#else";
        } else if (line.starts_with("#if")) {
            open.emplace_back();
        } else if (line.starts_with("#else") && isSettled) {
            open.back().keeps = !open.back().keeps;
            writes = false;
        } else if (line.starts_with("#endif")) {
            const bool endsOuter = open.back().endsOuter;
            open.resize(open.size() - (endsOuter ? 2 : 1));
            writes = (!isSettled || endsOuter) && std::ranges::all_of(open, &Conditional::keeps);
        }
        if (writes)
            result += line + '\n';
    }
    return result;
}

std::string Disguises::launchFileFor(const Path& path)
{
    if (!m_folder)
        m_folder.emplace();
    for (int number = 1;; ++number) {
        const std::string name = fmt::format("exercise-{}", number);
        const std::filesystem::path folder = *m_folder / name;
        const std::vector<SourceFile> files = disguisedFiles(path, name + ".json");
        if (std::filesystem::create_directory(folder)) {
            for (const SourceFile& file : files)
                writeFile(folder / file.name, {file.text});
        }
        const auto isThere = [&](const SourceFile& file) {
            return std::filesystem::exists(folder / file.name)
                   && readFile(folder / file.name).text() == file.text;
        };
        if (std::ranges::all_of(files, isThere))
            return folder / files.front().name;
    }
}

} // namespace convscope::lessons
