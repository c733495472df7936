// Reads a launch file.
#include "spirv/launch/Launch.h"

#include "spirv/launch/Expression.h"
#include "tensor/InputError.h"
#include "json/Json.h"

#include <fmt/ranges.h>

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

/// A number or a truth value stands for itself.
std::string expression(const Json& value)
{
    const std::string written = value.dump();
    return written == "true" ? "1" : written == "false" ? "0" : value.scalarText();
}

std::vector<std::string> expressions(const Json& value)
{
    std::vector<std::string> result;
    for (const Json& item : value.isArray() ? value.items() : std::vector<Json>(1, value))
        result.push_back(expression(item));
    return result;
}

void requireNoGaps(const Json& root)
{
    std::vector<std::string> gaps;
    for (std::vector<Json::Member> pending = root.members(); !pending.empty();) {
        const auto [name, value] = pending.back();
        pending.pop_back();
        for (const auto& [key, member] :
             value.isObject() ? value.members() : std::vector<Json::Member>())
            pending.emplace_back(fmt::format("{}.{}", name, key), member);
        for (const Json& item : value.isArray() ? value.items() : std::vector<Json>())
            pending.emplace_back(name, item);
        if (value.isText() && value.text() == Gap && std::ranges::count(gaps, name) == 0)
            gaps.insert(gaps.begin(), name);
    }
    if (!gaps.empty())
        refuse("the launch file still has \"{}\" for {}", Gap, fmt::join(gaps, ", "));
}

/// A name, an index, an index with its size, or names with their conditions.
std::vector<Launch::LayoutRule> layoutRules(const Json& json)
{
    if (json.isText()) {
        const bool isName = json.text().size() > 2 && std::ranges::all_of(json.text(), [](char c) {
                                return std::isalnum(c & 0x7f) != 0;
                            });
        return {{"1", isName ? json.text() : "", json.text(), {}}};
    }
    if (const std::optional<Json> index = json.find("index")) {
        json.allowOnly({"index", "size"});
        const std::optional<Json> size = json.find("size");
        return {{"1", "", index->scalarText(),
                 size ? std::optional(size->scalarText()) : std::nullopt}};
    }
    std::vector<Launch::LayoutRule> rules;
    for (const auto& [name, condition] : json.members())
        rules.push_back({expression(condition), name, "", {}});
    return rules;
}

Launch::Scratch scratchOf(const Json& json)
{
    if (!json.isObject())
        return {json.scalarText()};
    json.allowOnly({"size", "dtype"});
    return {json["size"].scalarText(), parseDType(json["dtype"].text())};
}

Launch::Scratch tableOf(const Json& json)
{
    json.allowOnly({"size", "dtype", "value"});
    return {json["size"].scalarText(), parseDType(json["dtype"].text()),
            json["value"].scalarText()};
}

Launch::Image imageOf(const Json& json)
{
    json.allowOnly({"size", "channels", "zero_outside"});
    const std::optional<Json> channels = json.find("channels");
    return {expressions(json.find("size").value_or(Json::array({}))),
            channels ? std::optional(channels->scalarText()) : std::nullopt,
            json.find("zero_outside").value_or(false).boolean()};
}

/// The keys about memory.
void readBuffers(const Json& root, Launch& launch)
{
    std::vector<std::string_view> roles{"input",  "weights",      "bias",
                                        "output", Launch::Unused, Launch::Values};
    for (const auto& [key, read] : {std::pair("scratch", &scratchOf), {"tables", &tableOf}}) {
        for (const auto& [name, value] : membersOf(root, key)) {
            if (std::ranges::count(roles, name) > 0)
                refuse("{}.{} needs a name of its own", key, name);
            roles.push_back(launch.scratch.emplace(name, read(value)).first->first);
        }
    }
    const auto known = [&](std::string_view what, const Json& json) {
        std::vector<std::string> names = json.texts();
        for (const std::string& name : names) {
            if (std::ranges::count(roles, name) == 0)
                refuseUnknown(what, name, roles);
        }
        return names;
    };

    for (const auto& [name, value] : root["buffers"].members()) {
        const std::vector<std::string>& held = launch.buffers[name] = known("role", value);
        const auto holdsNothing = [](const std::string& role) {
            return role == Launch::Unused || role == Launch::Values;
        };
        if (held.empty() || (held.size() > 1 && std::ranges::any_of(held, holdsNothing)))
            refuse("buffers.{} must have one role, or a list of tensors and scratch buffers", name);
    }
    launch.zeroOutput = root.find("zero_output").value_or(false).boolean();
    for (const auto& [name, value] : membersOf(root, "images"))
        launch.images[name] = imageOf(value);
    for (const auto& [name, value] : membersOf(root, "offsets"))
        launch.offsets[known("role", name)[0]] = value.scalarText();
    for (const auto& [name, value] : membersOf(root, "layouts"))
        launch.layouts[rowNamed(TensorRoleNames, "role", name).value] = layoutRules(value);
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
                      .condition = expression(own.find("if").value_or(1)),
                      .source = holder("source")["source"].text(),
                      .entry = holder("entry").find("entry").value_or("").text(),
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

} // namespace

Launch parseLaunch(std::string_view json)
{
    const Json root = Json::parse(json);
    allowPassKeysAnd(root, {"defines", "choices", "computed_defines", "include_dirs", "requires",
                            "case", "subgroup_size", "buffers", "scratch", "tables", "images",
                            "zero_output", "layouts", "offsets", "passes"});
    requireNoGaps(root);
    Launch launch;
    for (const auto& [name, value] : membersOf(root, "defines"))
        launch.defines[name] = expression(value);
    for (const auto& [name, value] : membersOf(root, "computed_defines"))
        launch.computedDefines.emplace_back(name, expression(value));
    launch.includeFolders = root.find("include_dirs").value_or(Json::array({})).texts();
    for (const auto& [name, value] : membersOf(root, "case"))
        launch.caseFields[name] = fmt::to_string(fmt::join(expressions(value), ","));
    if (const std::optional<Json> size = root.find("subgroup_size"))
        launch.subgroupSize = int(std::clamp<Index>(size->integer(), INT32_MIN, INT32_MAX));
    for (const auto& [name, value] : membersOf(root, "choices")) {
        launch.choices[name] = value.texts();
        if (launch.choices[name].empty())
            refuse("choices.{} has no options", name);
    }
    readBuffers(root, launch);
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

} // namespace convscope
