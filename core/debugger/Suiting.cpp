#include "debugger/Suiting.h"

#include "debugger/Opening.h"
#include "debugger/UserShader.h"
#include "io/Descriptor.h"
#include "problem/Fill.h"

#include <sstream>
#include <utility>

namespace convscope {
namespace {

constexpr std::string_view BiasLeftOut = "The bias is left out, as the shader takes none.";
constexpr std::string_view StandIn = "This problem was chosen to suit a shader.";

struct SmallProblem {
    std::string_view descriptor;
    /// Empty for the launch file's own.
    std::string_view type;
};

constexpr SmallProblem ThreeByThree{"mb1ic16ih16oc16kh3ph1"};
constexpr SmallProblem Pointwise{"mb1ic16ih16oc16kh1"};
constexpr auto SmallProblems = std::to_array<SmallProblem>({
    ThreeByThree,
    Pointwise,
    {"mb1ic16ih18oc16kh3"},
    {"g16mb1ic16ih16oc16kh3ph1"},
    {"mb1ic16ih16oc16kh3sh2ph1"},
    {"mb1ic16ih16oc16kh5ph2"},
    {"mb1ic64ih32oc64kh3ph1"},
    {"mb1ic64ih32oc64kh1"},
    {ThreeByThree.descriptor, "f16"},
    {Pointwise.descriptor, "f16"},
    {ThreeByThree.descriptor, "int8"},
});

Case smallCase(const SmallProblem& problem, const PathRequest& path)
{
    CaseRequest request{std::string(problem.descriptor)};
    if (!problem.type.empty())
        request.flags["dtype"] = problem.type;
    Case data = openCase(request, path);
    data.notes.emplace_back(StandIn);
    return data;
}

/// The same sizes with the type, the activation and whatever else the launch file's "case" gives.
Case withLaunchFields(const Case& data, const PathRequest& path)
{
    if (suitedToShader({}, path.shader).usualFlags.empty())
        return data;
    CaseRequest request{descriptorOf(data.problem)};
    if (const auto input = data.generated.find(Role::Input); input != data.generated.end())
        request.generator = input->second;
    try {
        Case remade = openPreferring(request, data.picture, path);
        remade.notes.emplace_back("The case has the launch file's fields.");
        return remade.problem == data.problem ? data : remade;
    } catch (const InputError&) {
        return data; // the shader will refuse it, and say why
    }
}

bool isUsersOwn(const Case& data)
{
    const bool isTyped = data.generated.size() < data.operandRoles().size() && data.picture.empty();
    return data.actual || !data.sourceFiles.empty() || isTyped;
}

/// Why the shader cannot be built for the case, if it cannot. Nothing is dispatched.
std::optional<std::string> refusalOf(const Case& data, PathRequest path, Devices& devices,
                                     std::vector<std::string>& files)
{
    if (path.device && (*path.device < 0 || *path.device >= std::ssize(devices.list())))
        path.device.reset(); // running it refuses that
    try {
        makeUserShader(data, path, devices, files);
        return std::nullopt;
    } catch (const InputError& error) {
        return error.what();
    }
}

bool isMostlyWrong(const Run& run)
{
    return !run.heldBack && 2 * run.judgement.mismatches > run.judgement.actual.size();
}

/// For a problem that the user did not choose. A shader that is not told the kernel's size works
/// for one size only. So if it gets 3x3 mostly wrong and 1x1 mostly right, or the other way round,
/// then that is its size, and no fault is hidden.
Run runAtItsSize(const Case& data, const PathRequest& path, Devices& devices)
{
    Run run = runPath(data, path, devices);
    const Bytes launch = readFile(launchFileOf(path.shader));
    if (!isMostlyWrong(run) || launch.text().find("KH") != std::string::npos
        || launch.text().find("KW") != std::string::npos)
        return run;
    const Case resized =
        smallCase(data.problem.width().kernel == 1 ? ThreeByThree : Pointwise, path);
    if (std::vector<std::string> files; refusalOf(resized, path, devices, files))
        return run;
    Run other = runPath(resized, path, devices);
    other.notes.push_back(fmt::format("The shader takes no kernel size, and gets {} wrong.",
                                      descriptorOf(data.problem)));
    return other.heldBack || isMostlyWrong(other) ? run : other;
}

} // namespace

PathRequest withoutPath(PathRequest request)
{
    request.name = request.shader = request.command = {};
    request.defines.clear();
    return request;
}

PathRequest requestBehind(const Run& run, PathRequest asked)
{
    if (run.path != DumpPath && !(asked.shader.empty() && asked.command.empty()))
        return asked;
    asked = withoutPath(std::move(asked));
    asked.name = run.path;
    asked.defines = run.defines;
    return asked;
}

Defines definesIn(const std::string& text)
{
    Defines defines;
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        const size_t equals = word.find('=');
        defines[word.substr(0, equals)] = equals == word.npos ? "1" : word.substr(equals + 1);
    }
    return defines;
}

Case openPreferring(const CaseRequest& request, const std::string& picture, const PathRequest& path)
{
    if (picture.empty())
        return openCase(request, path);
    CaseRequest pictured = request;
    pictured.flags["input"] = picture;
    try {
        return openCase(pictured, path);
    } catch (const InputError&) {
        return openCase(request, path); // the case's notes say that its input was generated
    }
}

Run runPreferring(const Case& data, PathRequest path, Devices& devices)
{
    if (data.actual || path.name == DumpPath)
        path = withoutPath(std::move(path));
    try {
        return runPath(suitedToPath(data, path), path, devices);
    } catch (const InputError& declined) {
        if (std::exchange(path.name, {}).empty() || path.isChosen())
            throw;
        path.defines.clear();
        Run run = runPath(data, path, devices);
        run.notes.push_back(std::string(declined.what()) + '.');
        return run;
    }
}

Case suitedToPath(Case data, const PathRequest& path)
{
    if (path.shader.empty() || data.actual
        || (isUsersOwn(data) && !data.generated.contains(Role::Bias)))
        return data;
    const bool takesBias = suitedToShader({}, path.shader).generateBias;
    const auto weights = data.generated.find(Role::Weights);
    if (data.bias && !takesBias) {
        data.problem.hasBias = false;
        data.bias.reset();
        data.generated.erase(Role::Bias);
        data.notes.emplace_back(BiasLeftOut);
    } else if (!data.bias && takesBias && weights != data.generated.end()) {
        data.problem.hasBias = true;
        data.bias = generateOperand(data.problem, Role::Bias, weights->second);
        data.generated[Role::Bias] = weights->second;
        if (std::erase(data.notes, BiasLeftOut) == 0)
            data.notes.emplace_back("A bias is generated too, as the shader takes one.");
    }
    return data;
}

Run runNewShader(const Case& data, const PathRequest& path, Devices& devices)
{
    if (isUsersOwn(data))
        return runPath(suitedToPath(data, path), path, devices);
    const Case suited = withLaunchFields(suitedToPath(data, path), path);
    std::vector<std::string> files;
    const std::optional<std::string> refusal = refusalOf(suited, path, devices, files);
    const bool isExample = !data.generated.contains(Role::Weights);
    if (!refusal && (isExample || std::ranges::count(data.notes, StandIn) > 0))
        return runAtItsSize(suited, path, devices);
    for (size_t i = 0; refusal && i < SmallProblems.size(); ++i) {
        const Case small = smallCase(SmallProblems[i], path);
        if (refusalOf(small, path, devices, files))
            continue;
        Run run = runPath(small, path, devices);
        run.notes.push_back(
            fmt::format("The shader cannot run {}: {}.", descriptorOf(data.problem), *refusal));
        return run;
    }
    return runPath(suited, path, devices);
}

std::vector<std::string> filesOfShader(const PathRequest& path, const Case* data, Devices& devices)
{
    if (path.shader.empty())
        return {};
    std::vector<std::string> files{launchFileOf(path.shader)};
    try {
        // A case that the launch file rules out is refused before any source is opened.
        if (data)
            refusalOf(suitedToPath(*data, path), path, devices, files);
        for (const SmallProblem& problem : SmallProblems) {
            if (std::ranges::count(files, files[0]) == std::ssize(files))
                refusalOf(smallCase(problem, path), path, devices, files);
        }
    } catch (const std::exception&) {
        return files; // the launch file itself is at fault
    }
    return files;
}

} // namespace convscope
