// `layers`, and `check` for a whole model or a folder of captures.
#include "debugger/Layers.h"

#include "cli/Commands.h"
#include "problem/Backward.h"
#include "problem/Fill.h"
#include "process/Words.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

/// The command that opens one layer in the window, on the path that was checked.
std::string openingCommand(const Layer& layer, const PathRequest& path)
{
    const CaseRequest& request = layer.request;
    std::vector<std::string> words{
        "convscope-gui", request.source.starts_with('-') ? "./" + request.source : request.source};
    const auto add = [&](std::string flag, const std::string& value) {
        std::ranges::replace(flag, '_', '-');
        if (value.starts_with('-'))
            words.push_back(flag + '=' + value);
        else if (!value.empty())
            words.insert(words.end(), {flag, value});
    };
    add("--node", request.node);
    for (const auto& [key, value] : request.flags)
        add("--" + key, value);
    if (request.generator.seed != Generator().seed)
        add("--seed", std::to_string(request.generator.seed));
    if (request.generator.fill != Generator().fill)
        add("--fill", std::string(nameIn(FillNames, request.generator.fill)));
    add("--path", path.name);
    add("--shader", path.shader);
    add("--exec", path.command);
    for (const auto& [name, value] : path.defines)
        add("-D", fmt::format("{}={}", name, value));
    add("--device", path.interpret ? "interpreter"
                    : path.device  ? std::to_string(*path.device)
                                   : "");
    add("--subgroup-size", path.subgroupSize ? std::to_string(*path.subgroupSize) : "");
    add("--groups", path.checks.allUnits ? "all" : "");
    add("--repeat", path.checks.repeat > 1 ? std::to_string(path.checks.repeat) : "");
    return shellText(words);
}

std::string openingCommand(const LayerCheck& check, PathRequest path)
{
    if (path.name == "all" || !path.isChosen())
        path.name = check.isBad && check.path != DumpPath ? check.path : "";
    return openingCommand(check.layer, path);
}

Json textOrNull(const std::string& text)
{
    return text.empty() ? Json() : Json(text);
}

std::vector<Json::Member> layerMembers(const Layer& layer)
{
    const auto shape = [&](Role role) {
        return layer.problem ? Json(usersShape(*layer.problem, role)) : Json();
    };
    return {{"name", layer.name},
            {"weights_name", textOrNull(layer.weightsName)},
            {"op", layer.problem ? Json(layer.operation) : Json()},
            {"dtype", layer.problem ? Json(traits(layer.problem->types.input).name) : Json()},
            {"problem", textOrNull(layer.descriptor)},
            {"input", shape(Role::Input)},
            {"weights", shape(Role::Weights)},
            {"output", shape(Role::Output)},
            {"input_generated", layer.hasGeneratedInput}};
}

Json layersCheckJson(const LayersCheck& all, const PathRequest& path)
{
    std::vector<Json> layers;
    for (const LayerCheck& check : all.layers) {
        std::vector<Json::Member> members = layerMembers(check.layer);
        members.insert(members.end(), {{"error", textOrNull(check.refusal)},
                                       {"command", openingCommand(check, path)},
                                       {"result", check.result}});
        layers.push_back(Json::object(members));
    }
    return Json::object({{"layers", Json::array(layers)},
                         {"first_bad", all.firstBad() ? Json(all.firstBad()->layer.name) : Json()},
                         {"bad", all.badCount()},
                         {"unchecked", all.uncheckedCount()},
                         {"cancelled", all.cancelled}});
}

std::string firstLineOf(const std::string& text)
{
    return text.substr(0, text.find('\n'));
}

std::string layersCheckText(const LayersCheck& all, const PathRequest& path)
{
    std::vector<std::vector<std::string>> rows{
        {"layer", "op", "type", "problem", "input", "path", "verdict"}};
    Index generated = 0;
    Index standIns = 0;
    for (const LayerCheck& check : all.layers) {
        const Layer& layer = check.layer;
        rows.push_back(
            {layer.name, "", "", "", "", check.path,
             check.refusal.empty() ? check.summary : "not checked: " + firstLineOf(check.refusal)});
        if (layer.problem)
            std::ranges::copy(
                std::array<std::string, 4>{
                    layer.operation, std::string(traits(layer.problem->types.input).name),
                    layer.descriptor, layer.hasGeneratedInput ? "generated" : "given"},
                rows.back().begin() + 1);
        generated += layer.hasGeneratedInput ? 1 : 0;
        standIns += !path.isChosen() && check.refusal.empty() && check.path != DumpPath ? 1 : 0;
    }
    std::string text = table(rows) + '\n';
    if (generated > 0)
        text += fmt::format("The model was not run: each layer ran alone, and {} had a generated "
                            "input.\n",
                            generated);
    if (standIns > 0)
        text += fmt::format("{} had no output to judge, so a built-in path ran. --shader or --exec "
                            "runs your own kernel.\n",
                            standIns);
    text += all.headline() + '\n';
    const auto cut = std::ranges::find_if(all.layers, [](const LayerCheck& check) {
        return check.refusal != firstLineOf(check.refusal);
    });
    if (cut != all.layers.end())
        text += fmt::format("\n{}: {}\n", cut->layer.name, cut->refusal);
    if (const LayerCheck* const bad = all.firstBad())
        text += fmt::format("\n{}\nTo open it:\n  {}\n", bad->report, openingCommand(*bad, path));
    return text;
}

} // namespace

Outcome layersCommand(const Options& options, Devices&)
{
    const std::vector<Layer> layers =
        listLayers(options.request, options.filter, options.path.progress);
    std::vector<Json> items;
    std::vector<std::vector<std::string>> rows{
        {"layer", "op", "type", "input", "weights", "output", "problem"}};
    std::string refusals;
    for (const Layer& layer : layers) {
        std::vector<Json::Member> members = layerMembers(layer);
        members.insert(members.end(), {{"error", textOrNull(layer.refusal)},
                                       {"command", openingCommand(layer, {})}});
        items.push_back(Json::object(members));
        if (const std::optional<Problem>& problem = layer.problem) {
            rows.push_back({layer.name, layer.operation,
                            std::string(traits(problem->types.input).name),
                            shapeText(usersShape(*problem, Role::Input)),
                            shapeText(usersShape(*problem, Role::Weights)),
                            shapeText(usersShape(*problem, Role::Output)), layer.descriptor,
                            layer.weightsName});
            if (!layer.weightsName.empty())
                rows[0].resize(rows.back().size(), "weights' name");
        } else {
            rows.push_back({layer.name, "?"});
            refusals += fmt::format("{}{} cannot be opened: {}\n", layer.name,
                                    layer.operation.empty() ? "" : " (" + layer.operation + ')',
                                    layer.refusal);
        }
    }
    if (options.json)
        return {Json::object({{"layers", Json::array(items)}}).dump()};
    if (layers.empty())
        return {fmt::format("No layer has \"{}\" in its name or its shapes.\n", options.filter)};
    return {fmt::format("{}\n{}{} layer{}. --node NAME chooses one.\n", table(rows), refusals,
                        layers.size(), layers.size() == 1 ? "" : "s")};
}

Outcome checkLayersCommand(const Options& options, Devices& devices)
{
    if (!options.trace.empty() || !options.saveOutput.empty() || !options.saveVariation.empty()
        || !options.saveCase.empty())
        refuse("--trace and the --save options keep one layer; choose it with --node");
    if (!options.request.node.empty())
        refuse("--only and --node both choose layers; give one of them");
    if (!options.path.name.empty() && options.path.name != "all" && options.path.name != DumpPath)
        findPath(options.path.name);
    const LayersCheck all = checkLayers(options.request, options.filter, options.path, devices);
    return {options.json ? layersCheckJson(all, options.path).dump()
                         : layersCheckText(all, options.path),
            all.badCount() > 0                          ? KernelWrong
            : all.uncheckedCount() > 0 || all.cancelled ? BadInput
                                                        : AllWell};
}

} // namespace convscope
