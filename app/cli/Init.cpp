#include "cli/Commands.h"
#include "debugger/LaunchDraft.h"
#include "debugger/UserShader.h"
#include "process/Words.h"
#include "spirv/Compiler.h"

#include <cstring>
#include <filesystem>

namespace convscope {
namespace {

namespace fs = std::filesystem;

/// A draft is for a file beside its shader, which it names first.
std::string movedTo(const std::string& file, std::string draft, const std::string& shader)
{
    const fs::path folder =
        fs::proximate(fs::absolute(shader).parent_path(), fs::absolute(file).parent_path());
    const std::string name = fileNameOf(shader);
    const std::string old = Json(name).dump();
    const size_t place = draft.find(old);
    assert(place != draft.npos);
    return draft.replace(place, old.size(),
                         Json((folder / name).lexically_normal().string()).dump());
}

void writeNewFile(const std::string& file, std::string_view text)
{
    std::FILE* const claim = std::fopen(file.c_str(), "wx");
    if (!claim && errno == EEXIST)
        refuse("{} exists, and is not overwritten; -o FILE names another", file);
    if (!claim)
        refuse("cannot write {}: {}", file, std::strerror(errno));
    std::fclose(claim);
    writeFile(file, {text});
}

} // namespace

Outcome initCommand(const Options& options, Devices& /*devices*/)
{
    const std::string& shader = options.path.shader;
    if (!isShaderName(shader))
        refuse("{}: by its name it is not GLSL, HLSL or SPIR-V, such as conv.comp", shader);
    const std::string file = options.launchFile.empty() ? launchFileOf(shader) : options.launchFile;
    if (extensionOf(file) != ".json")
        refuse("-o is {}, but a launch file's name must end in .json", file);
    const LaunchDraft draft = draftLaunch(shader, options.path.defines, options.entry);
    writeNewFile(file, movedTo(file, draft.text, shader));

    const std::string command =
        shellText({"convscope", "check", "mb1ic8ih16oc8kh3ph1", "--shader", file});
    if (options.json)
        return {Json::object({{"file", file}, {"gaps", draft.gaps}, {"command", command}}).dump()};
    std::string text =
        fmt::format("Wrote {}.{}\n", file, draft.gaps.empty() ? "" : " Before it runs:");
    for (const std::string& gap : draft.gaps)
        text += fmt::format("  - {}\n", gap);
    return {text
            + fmt::format("Then check it on a problem that the shader takes, such as:\n  {}\n",
                          command)};
}

} // namespace convscope
