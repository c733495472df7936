#include "cli/Commands.h"
#include "debugger/Report.h"
#include "io/Descriptor.h"
#include "io/pasted/Writing.h"
#include "problem/Backward.h"

namespace convscope {

Outcome showCommand(const Options& options, Devices&)
{
    const Case data = openCase(options.request, options.path);
    const Problem& problem = data.problem;
    std::vector<Json::Member> attributes;
    for (const auto& [key, value] : caseFileOf(data).members()) {
        if (!value.isNull() && !value.isObject())
            attributes.emplace_back(key, value);
    }
    for (const auto& [key, value] : layoutFields(data))
        attributes.emplace_back(key, value);

    std::vector<std::vector<std::string>> rows;
    for (const auto& [key, value] : attributes)
        rows.push_back({key, value.isText() ? value.text() : value.dump()});
    std::string text = caseText(data) + '\n' + table(rows);
    std::vector<Json::Member> forms;
    for (const auto& [tool, line] : textForms(data)) {
        forms.emplace_back(tool, line);
        text += fmt::format("\n{}:\n  {}\n", tool, line);
    }
    if (!options.json)
        return {text};
    return {Json::object({{"problem", descriptorOf(problem)},
                          {"dtype", traits(problem.types.input).name},
                          {"input", usersShape(problem, Role::Input)},
                          {"weights", usersShape(problem, Role::Weights)},
                          {"output", usersShape(problem, Role::Output)},
                          {"bias", problem.hasBias},
                          {"attributes", Json::object(attributes)},
                          {"notes", data.notes},
                          {"forms", Json::object(forms)}})
                .dump()};
}

} // namespace convscope
