#include "spirv/Launch.h"

#include "spirv/Expression.h"
#include "tensor/InputError.h"
#include "json/Json.h"

#include <cctype>

namespace convscope {
namespace {

constexpr size_t MostPasses = 16;
constexpr auto PassKeys = std::to_array<std::string_view>(
    {"source", "entry", "values", "dispatch", "writer", "origin", "groups_per_launch", "shared"});

void allowPassKeysAnd(const Json& json, std::vector<std::string_view> keys)
{
    keys.insert(keys.end(), PassKeys.begin(), PassKeys.end());
    json.allowOnly(keys);
}

std::vector<Json::Member> membersOf(const Json& json, std::string_view key)
{
    const std::optional<Json> object = json.find(key);
    return object ? object->members() : std::vector<Json::Member>();
}

std::vector<std::string> expressions(const Json& value)
{
    std::vector<std::string> result;
    for (const Json& item : value.isArray() ? value.items() : std::vector<Json>(1, value))
        result.push_back(item.scalarText());
    return result;
}

Role roleNamed(std::string_view name)
{
    return rowNamed(TensorRoleNames, "role", name).value;
}

Launch::FoldRule foldRule(const Json& json)
{
    json.allowOnly({"name", "offset", "rows", "columns", "during"});
    const std::optional<Json> during = json.find("during");
    return {json["name"].text(), json.find("offset").value_or(0).scalarText(),
            json["rows"].scalarText(), json["columns"].scalarText(),
            during ? during->texts() : std::vector<std::string>()};
}

/// What a pass does not set, it takes from the top of the file.
Launch::Pass readPass(const Json& own, const Json& root)
{
    const auto holder = [&](std::string_view key) { return own.find(key) ? own : root; };
    const auto triple = [&](std::string_view key) {
        const std::vector<std::string> items = expressions(holder(key)[key]);
        if (items.size() != 3)
            refuse("{} has {} expressions, but needs one each for x, y and z", key, items.size());
        return Launch::Triple{items[0], items[1], items[2]};
    };
    const auto optionalTriple = [&](std::string_view key) {
        return holder(key).find(key) ? std::optional(triple(key)) : std::nullopt;
    };

    Launch::Pass pass{.name = own.find("name").value_or("").text(),
                      .condition = own.find("if").value_or(1).scalarText(),
                      .source = holder("source")["source"].text(),
                      .entry = holder("entry").find("entry").value_or("main").text(),
                      .dispatch = triple("dispatch"),
                      .writer = optionalTriple("writer"),
                      .origin = holder("origin").find("origin").value_or("").text(),
                      .groupsPerLaunch = optionalTriple("groups_per_launch")};
    if (pass.groupsPerLaunch && pass.origin.empty())
        refuse("groups_per_launch needs origin, to tell each launch where it starts");
    for (const Json& json : {root, own}) {
        for (const auto& [name, value] : membersOf(json, "values"))
            pass.values[name] = expressions(value);
    }
    for (const auto& [name, value] : membersOf(holder("shared"), "shared")) {
        for (const Json& item : value.items())
            pass.shared[name].push_back(foldRule(item));
    }
    return pass;
}

/// WRITE_OUT and "swizzled" make WRITE_OUT_SWIZZLED.
std::string optionDefine(const std::string& choice, std::string option)
{
    for (char& letter : option)
        letter = letter == '-' ? '_' : char(std::toupper(letter & 0x7f));
    return choice + '_' + option;
}

bool isWholeNumber(std::string_view text)
{
    text.remove_prefix(text.starts_with('-') ? 1 : 0);
    // A leading zero would be octal to the compiler and decimal to an expression.
    return !text.empty() && text.size() < 10 && text.find_first_not_of("0123456789") == text.npos
           && (text[0] != '0' || text.size() == 1);
}

} // namespace

Launch parseLaunch(std::string_view json)
{
    const Json root = Json::parse(json);
    allowPassKeysAnd(root, {"defines", "choices", "computed_defines", "requires", "buffers",
                            "scratch", "layouts", "offsets", "passes"});
    Launch launch;
    const auto readTexts = [&](std::string_view key, std::map<std::string, std::string>& texts) {
        for (const auto& [name, value] : membersOf(root, key))
            texts[name] = value.scalarText();
    };
    readTexts("defines", launch.defines);
    for (const auto& [name, value] : membersOf(root, "computed_defines"))
        launch.computedDefines.emplace_back(name, value.scalarText());
    readTexts("scratch", launch.scratch);
    for (const auto& [name, value] : membersOf(root, "choices")) {
        launch.choices[name] = value.texts();
        if (launch.choices[name].empty())
            refuse("choices.{} has no options", name);
    }
    for (const auto& [name, value] : root["buffers"].members()) {
        launch.buffers[name] = value.text();
        if (!launch.scratch.contains(value.text()))
            roleNamed(value.text());
    }
    for (const auto& [name, value] : membersOf(root, "offsets"))
        launch.offsets[roleNamed(name)] = value.scalarText();
    for (const auto& [name, value] : membersOf(root, "layouts")) {
        for (const auto& [layout, condition] :
             value.isText() ? std::vector<Json::Member>{{value.text(), 1}} : value.members())
            launch.layouts[roleNamed(name)].push_back({condition.scalarText(), layout});
    }
    for (const Json& item : root.find("requires").value_or(Json::array({})).items()) {
        if (item.isText())
            launch.requirements.push_back({item.text(), "its launch file rules this problem out"});
        else
            launch.requirements.push_back({item["that"].text(), item["because"].text()});
    }
    for (const Json& pass : root.find("passes").value_or(Json::array({Json::object({})})).items()) {
        allowPassKeysAnd(pass, {"name", "if"});
        launch.passes.push_back(readPass(pass, root));
    }
    if (launch.passes.size() > MostPasses)
        refuse("passes has {} entries, and the most is {}", launch.passes.size(), MostPasses);
    return launch;
}

Defines Launch::settings(const Defines& given) const
{
    Defines result = defines;
    for (const auto& [name, options] : choices)
        result[name] = options[0];
    for (const auto& [name, value] : given) {
        if (!result.contains(name)) {
            std::vector<std::string_view> known;
            for (const auto& declared : result)
                known.push_back(declared.first);
            refuseUnknown("define", name, known);
        }
        if (const auto choice = choices.find(name);
            choice != choices.end() && std::ranges::count(choice->second, value) == 0)
            refuseUnknown(name, value, {choice->second.begin(), choice->second.end()});
        if (isWholeNumber(result[name]) && !isWholeNumber(value))
            refuse("{} is \"{}\", but must be a whole number", name, value);
        result[name] = value;
    }
    return result;
}

Defines Launch::expand(const Defines& settings, const Problem& problem) const
{
    if (problem.op != Op::Conv)
        refuse("it runs conv, and this is {}", nameIn(OpNames, problem.op));
    Defines expanded = settings;
    for (const auto& [name, options] : choices) {
        for (const std::string& option : options)
            expanded[optionDefine(name, option)] = std::to_string(int(option == expanded[name]));
        expanded.erase(name);
    }
    for (const auto& [name, text] : computedDefines)
        expanded[name] = std::to_string(Expression(text, problem, expanded).integer());
    for (const auto& [condition, reason] : requirements) {
        const Expression expression(condition, problem, expanded);
        if (expression.value() == 0)
            refuse("{}: it requires {}, and {}", reason, condition, expression.variablesText());
    }
    return expanded;
}

std::vector<Launch::Pass> Launch::passesFor(const Defines& expanded, const Problem& problem) const
{
    std::vector<Pass> result;
    for (const Pass& pass : passes) {
        if (Expression(pass.condition, problem, expanded).value() != 0)
            result.push_back(pass);
    }
    if (result.empty())
        refuse("none of its passes runs for this problem");
    return result;
}

} // namespace convscope
