#include "debugger/Saving.h"

#include "io/CaseDraft.h"
#include "io/Npy.h"

#include "problem/Backward.h"
#include "tensor/InputError.h"

#include <filesystem>

namespace convscope {
namespace {

void saveLikeOutput(const std::string& file, const Run& run, const Tensor& tensor)
{
    if (extensionOf(file) != ".npy")
        refuse("{}: the name must end in .npy", file);
    requireNotAnInput(file, run);
    saveNpy(file, run.data.outputOrder.empty() ? tensor : tensor.stored(run.data.outputOrder));
}

} // namespace

void requireNotAnInput(const std::string& file, const Case& data)
{
    for (const std::string& source : data.sourceFiles) {
        if (std::error_code ignored; std::filesystem::equivalent(file, source, ignored))
            refuse("{} is one of this case's own files, and is not overwritten", file);
    }
}

void requireNotAnInput(const std::string& file, const Run& run)
{
    requireNotAnInput(file, run.data);
    requireNotAnInput(file, Case{.sourceFiles = run.pathFiles});
}

void saveCase(const std::string& folder, const Case& data)
{
    if (std::error_code error; !std::filesystem::create_directory(folder, error))
        refuse("cannot make the folder {}: {}", folder,
               error ? error.message() : "it exists, and is not overwritten");
    Case written = data;
    written.generated.clear();
    std::vector<Json::Member> members;
    for (const Json::Member& member : caseFileOf(written).members()) {
        if (!member.second.isNull())
            members.push_back(member);
    }
    for (const auto& [key, name] : layoutFields(data))
        members.emplace_back(key, name);
    for (const Role role : data.operandRoles()) {
        const Tensor tensor = usersOperand(data, role);
        const AxisOrder order = operandOrderOf(data, role);
        saveNpy(fmt::format("{}/{}.npy", folder, nameIn(TensorRoleNames, role)),
                tensor.stored(order));
    }
    writeFile(folder + "/case.json", {Json::object(members).dump(1), "\n"});
}

void saveOutput(const std::string& file, const Run& run)
{
    if (run.heldBack)
        refuse("{} was not run, so there is no output to save: {}", run.path,
               run.inspection.findings.empty() ? "" : run.inspection.findings.front().text);
    saveLikeOutput(file, run, run.judgement.actual);
}

void saveVariation(const std::string& file, const Run& run)
{
    if (!run.variation && run.checks.repeat < 2)
        refuse("--save-variation needs --repeat");
    const auto zeros = [](Index /*first*/, std::span<double> values) {
        std::ranges::fill(values, 0);
    };
    saveLikeOutput(file, run,
                   run.variation
                       ? *run.variation
                       : Tensor::generated(DType::I16, run.judgement.actual.shape(), zeros));
}

bool isTraceFile(const std::string& file)
{
    return extensionOf(file) == TraceExtension;
}

} // namespace convscope
