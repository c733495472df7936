#include "io/trace/Scrubbing.h"

#include "io/Files.h"
#include "io/Privacy.h"

#include <fmt/core.h>
#include <spirv/unified1/spirv.hpp11>

#include <map>

namespace convscope {
namespace {

Json withTexts(const Json& json, std::string (*change)(std::string_view))
{
    if (json.isText())
        return change(json.text());
    if (json.isArray()) {
        std::vector<Json> items = json.items();
        for (Json& item : items)
            item = withTexts(item, change);
        return Json::array(items);
    }
    if (!json.isObject())
        return json;
    std::vector<Json::Member> members = json.members();
    for (Json::Member& member : members)
        member.second = withTexts(member.second, change);
    return Json::object(members);
}

struct TextOperand {
    spv::Op op;
    /// Of the instruction, where its text starts. The text is its last operand.
    size_t word;
};

constexpr auto TextOperands = std::to_array<TextOperand>({{spv::Op::OpString, 2},
                                                          {spv::Op::OpSource, 4},
                                                          {spv::Op::OpSourceContinued, 1},
                                                          {spv::Op::OpModuleProcessed, 1}});

/// What each string of a shader's modules has become.
using CutNames = std::map<std::string, std::string>;

/// A file's name, an option, or source. Two files that had different names still do.
std::string debugTextWithoutPaths(spv::Op op, std::string_view text, CutNames& names)
{
    if (op == spv::Op::OpModuleProcessed)
        return withoutPaths(text);
    if (op != spv::Op::OpString || text.find('\n') != text.npos)
        return sourceWithoutPaths(text);
    const std::string whole(text);
    if (const auto known = names.find(whole); known != names.end())
        return known->second;
    // A module shows an absolute path as its file name alone, and findings are saved under that.
    const std::string cut =
        text.starts_with('/') ? fileNameOf(whole) : withoutPaths(valueWithoutPaths(text));
    return names[whole] = unusedName(cut, [&](const std::string& name) {
               return std::ranges::count(names, name, &CutNames::value_type::second) > 0;
           });
}

SpirvWords moduleWithoutPaths(const SpirvWords& words, CutNames& names)
{
    constexpr size_t HeaderWords = 5;
    std::span rest(words);
    SpirvWords result;
    for (size_t count = HeaderWords; count > 0 && count <= rest.size();) {
        const auto op = spv::Op(rest[0] & spv::OpCodeMask);
        const auto operand = std::ranges::find(TextOperands, op, &TextOperand::op);
        const size_t start = result.size();
        const size_t kept =
            start == 0 || operand == TextOperands.end() ? count : std::min(operand->word, count);
        result.insert(result.end(), rest.begin(), rest.begin() + Index(kept));
        if (kept < count) {
            const std::string_view padded(reinterpret_cast<const char*>(&rest[kept]),
                                          4 * (count - kept));
            std::string text =
                debugTextWithoutPaths(op, padded.substr(0, padded.find('\0')), names);
            text.resize(text.size() / 4 * 4 + 4);
            std::ranges::copy(wordsOf(text), std::back_inserter(result));
            result[start] =
                std::uint32_t(result.size() - start) << spv::WordCountShift | std::uint32_t(op);
        }
        rest = rest.subspan(count);
        count = rest.empty() ? 0 : rest[0] >> spv::WordCountShift;
    }
    return result;
}

} // namespace

std::string unusedName(const std::string& name,
                       const std::function<bool(const std::string&)>& isUsed)
{
    std::string unused = name;
    for (int number = 2; isUsed(unused); ++number)
        unused = fmt::format("{}-{}", number, fileNameOf(name));
    return unused;
}

Notebook withoutPathsIn(Notebook notebook)
{
    notebook.notes = withoutAbsolutePaths(notebook.notes);
    for (Bookmark& bookmark : notebook.bookmarks)
        bookmark.text = withoutAbsolutePaths(bookmark.text);
    return notebook;
}

Json withoutPathsIn(const Json& json)
{
    return withTexts(json, withoutPaths);
}

Defines withoutPathsIn(Defines defines)
{
    for (auto& entry : defines)
        entry.second = valueWithoutPaths(entry.second);
    return defines;
}

Shader withoutPathsIn(Shader shader)
{
    // Comments and folders go. Only whole values are taken for paths, since expressions have
    // slashes.
    std::vector<Json::Member> launch = Json::parse(shader.launch).members();
    std::erase_if(launch,
                  [](const Json::Member& member) { return member.first == "include_dirs"; });
    shader.launch = withTexts(Json::object(launch), valueWithoutPaths).dump(1);
    shader.defines = withoutPathsIn(std::move(shader.defines));
    CutNames names;
    for (Shader::Pass& pass : shader.passes)
        pass.spirv = moduleWithoutPaths(pass.spirv, names);
    return shader;
}

} // namespace convscope
