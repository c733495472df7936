#include "spirv/Launch.h"

#include "tensor/InputError.h"
#include "json/Json.h"

namespace convscope {
namespace {

std::vector<Json::Member> membersOf(const Json& launch, std::string_view key)
{
    const std::optional<Json> object = launch.find(key);
    return object ? object->members() : std::vector<Json::Member>();
}

std::vector<std::string> expressions(const Json& value)
{
    std::vector<std::string> result;
    for (const Json& item : value.isArray() ? value.items() : std::vector<Json>(1, value))
        result.push_back(item.scalarText());
    return result;
}

Launch::Triple triple(const Json& launch, std::string_view key)
{
    const std::vector<std::string> items = expressions(launch[key]);
    if (items.size() != 3)
        refuse("{} has {} expressions, but needs one each for x, y and z", key, items.size());
    return {items[0], items[1], items[2]};
}

Role roleNamed(std::string_view name)
{
    return rowNamed(TensorRoleNames, "role", name).value;
}

Fold fold(const Json& json)
{
    json.allowOnly({"name", "offset", "rows", "columns", "during"});
    const std::optional<Json> during = json.find("during");
    return {json["name"].text(), json.find("offset").value_or(0).integer(), json["rows"].integer(),
            json["columns"].integer(), during ? during->texts() : std::vector<std::string>()};
}

} // namespace

Launch parseLaunch(std::string_view json)
{
    const Json root = Json::parse(json);
    root.allowOnly({"source", "entry", "defines", "computed_defines", "buffers", "layouts",
                    "values", "dispatch", "writer", "requires", "shared"});
    Launch launch{.source = root["source"].text(),
                  .entry = root.find("entry").value_or("main").text(),
                  .dispatch = triple(root, "dispatch")};
    if (root.find("writer"))
        launch.writer = triple(root, "writer");
    for (const auto& [name, value] : membersOf(root, "defines"))
        launch.defines[name] = value.scalarText();
    for (const auto& [name, value] : membersOf(root, "computed_defines"))
        launch.computedDefines[name] = value.scalarText();
    for (const auto& [name, value] : membersOf(root, "values"))
        launch.values[name] = expressions(value);
    for (const auto& [name, value] : root["buffers"].members())
        launch.buffers[name] = roleNamed(value.text());
    for (const auto& [name, value] : membersOf(root, "layouts"))
        launch.layouts[roleNamed(name)] = value.text();
    for (const auto& [name, value] : membersOf(root, "shared")) {
        for (const Json& item : value.items())
            launch.shared[name].push_back(fold(item));
    }
    for (const Json& item : root.find("requires").value_or(Json::array({})).items()) {
        if (item.isText())
            launch.requirements.push_back({item.text(), "its launch file rules this problem out"});
        else
            launch.requirements.push_back({item["that"].text(), item["because"].text()});
    }
    return launch;
}

} // namespace convscope
