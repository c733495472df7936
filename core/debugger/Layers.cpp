#include "debugger/Layers.h"

#include "debugger/LayerSource.h"
#include "debugger/Report.h"
#include "debugger/ResultJson.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

#include <atomic>
#include <cstring>
#include <sstream>

namespace convscope {
namespace {

/// A number is matched whole, so that 1x1 is not found in 1x128.
bool isFoundIn(const std::string& text, const std::string& word)
{
    const auto splitsNumber = [&](const char* at) {
        return at != text.c_str() && std::isdigit(static_cast<unsigned char>(at[-1])) != 0
               && std::isdigit(static_cast<unsigned char>(*at)) != 0;
    };
    for (const char* at = text.c_str(); (at = strcasestr(at, word.c_str())) && *at; ++at) {
        if (!splitsNumber(at) && !splitsNumber(at + std::strlen(word.c_str())))
            return true;
    }
    return false;
}

std::string layerSummary(const Run& run)
{
    std::string text = run.heldBack ? "not run" : std::string(nameIn(VerdictNames, run.verdict()));
    if (!run.heldBack && run.judgement.mismatches > 0)
        text += fmt::format(": {} of {} differ", countText(run.judgement.mismatches),
                            countText(run.judgement.actual.size()));
    if (const Explanation* const explanation = run.diagnosis.confirmed()) {
        for (const Cause& cause : explanation->causes)
            text += ", " + cause.id;
    }
    return run.inspection.hasErrors() ? text + ", " + findingCounts(run) : text;
}

/// With "all", the first path that is not good, or else the last.
Run runLayer(const Case& data, PathRequest path, Devices& devices)
{
    // The usual path is chosen for its steps, and takes several times as long over a whole model.
    const bool wantsShader =
        path.device || path.interpret || path.subgroupSize || !path.defines.empty();
    if (!path.isChosen() && !data.actual && !wantsShader && data.problem.op != Op::Local)
        path.name = "direct";
    if (path.name != "all")
        return runPath(data, path, devices);
    std::optional<Run> last;
    const std::vector<Declined> declined = runAllPaths(data, path, devices, [&](const Run& run) {
        last = run;
        return run.isGood() && (!path.progress || path.progress(run.path, 0));
    });
    if (!last)
        refuse("no path can run this; {}: {}", declined.front().path, declined.front().reason);
    return *last;
}

void checkLayer(LayerCheck& check, const Case& data, const PathRequest& path, Devices& devices)
{
    try {
        const Run run = runLayer(data, path, devices);
        check.path = path.name == "all" && run.isGood() ? path.name : run.path;
        check.verdict = run.heldBack ? std::nullopt : std::optional(run.verdict());
        check.isBad = !run.isGood();
        check.summary = layerSummary(run);
        check.report = caseText(run.data) + runText(run);
        check.result = resultJson(run);
    } catch (const InputError& error) {
        check.refusal = error.what();
    }
}

} // namespace

bool Layer::matches(std::string_view text) const
{
    const std::string all = fmt::format("{} {} {} {}", name, weightsName, operation,
                                        problem ? problemSummary(*problem) : "");
    std::istringstream words{std::string(text)};
    for (std::string word; words >> word;) {
        if (!isFoundIn(all, word))
            return false;
    }
    return true;
}

std::vector<Layer> listLayers(const CaseRequest& request, std::string_view filter,
                              const Progress& progress)
{
    const LayerSource source(request);
    std::vector<Layer> layers;
    double done = 0;
    for (Layer layer : source.layers()) {
        if (progress && !progress("reading " + layer.name, done++ / double(source.layers().size())))
            return layers;
        source.open(layer);
        if (layer.matches(filter))
            layers.push_back(std::move(layer));
    }
    if (progress)
        progress("reading", 1);
    return layers;
}

const LayerCheck* LayersCheck::firstBad() const
{
    const auto found = std::ranges::find_if(layers, &LayerCheck::isBad);
    return found == layers.end() ? nullptr : &*found;
}

Index LayersCheck::badCount() const
{
    return std::ranges::count_if(layers, &LayerCheck::isBad);
}

Index LayersCheck::uncheckedCount() const
{
    return std::ranges::count_if(layers, [](const auto& each) { return !each.refusal.empty(); });
}

std::string LayersCheck::headline() const
{
    const Index all = std::ssize(layers);
    const Index bad = badCount();
    const Index unchecked = uncheckedCount();

    std::string text;
    if (bad > 0 && all == 1)
        text = fmt::format("The one layer, {}, does not match.", firstBad()->layer.name);
    else if (bad > 0)
        text = fmt::format("{} of {} layers {} not match. The first is {}.", bad, all,
                           bad == 1 ? "does" : "do", firstBad()->layer.name);
    else if (unchecked > 0 || cancelled)
        text = fmt::format("{} of {} layer{} matched.", all - unchecked, all, all == 1 ? "" : "s");
    else
        text = all == 1 ? "The one layer matches." : fmt::format("All {} layers match.", all);
    if (unchecked > 0)
        text += fmt::format(" {} could not be checked.", unchecked);
    return cancelled ? text + " The check was cancelled before the rest." : text;
}

LayersCheck checkLayers(const CaseRequest& request, std::string_view filter,
                        const PathRequest& path, Devices& devices,
                        const std::function<void(const LayerCheck&)>& take)
{
    const LayerSource source(request);
    LayersCheck all;
    std::atomic<bool> cancelled = false;
    for (size_t i = 0; i < source.layers().size(); ++i) {
        LayerCheck check{source.layers()[i]};
        const std::string activity = "checking " + check.layer.name;
        PathRequest own = path;
        own.progress = [&](std::string_view, double done) {
            const double share =
                (double(i) + std::min(done, 0.99)) / double(source.layers().size());
            if (path.progress && !path.progress(activity, share))
                cancelled = true;
            return !cancelled;
        };
        if (!own.progress(activity, 0))
            break;
        const std::optional<Case> data = source.open(check.layer);
        if (!check.layer.matches(filter))
            continue;
        check.refusal = check.layer.refusal;
        if (data)
            checkLayer(check, *data, own, devices);
        // A search that was cut short cannot tell rounding from a mismatch.
        if (cancelled)
            break;
        if (take)
            take(check);
        all.layers.push_back(std::move(check));
    }
    all.cancelled = cancelled;
    if (path.progress && !all.cancelled)
        path.progress("checking", 1);
    if (all.layers.empty() && !all.cancelled)
        refuse("{}: none of its {} layers has \"{}\" in its name or its shapes", request.source,
               source.layers().size(), filter);
    return all;
}

} // namespace convscope
