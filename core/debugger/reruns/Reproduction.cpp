#include "debugger/reruns/Reproduction.h"

#include "debugger/Opening.h"
#include "debugger/reruns/Resizing.h"
#include "io/Descriptor.h"
#include "problem/Backward.h"
#include "problem/Fill.h"
#include "process/Words.h"

#include <fmt/ranges.h>

#include <utility>

namespace convscope {
namespace {

using FieldTexts = std::map<std::string, std::string>;

std::string flagText(const Json& value)
{
    return value.isText() ? value.text() : fmt::format("{}", fmt::join(value.numbers(), ","));
}

/// Every field that a descriptor and the defaults may not give.
FieldTexts fieldsOf(const Case& data)
{
    const Problem problem = forwardOf(data.problem);
    FieldTexts fields = layoutFields(data);
    Case usual = data;
    usual.problem = {.rank = problem.rank};
    const Json defaults = caseFileOf(usual);
    // The descriptor has the sizes, but cannot say that two pads differ.
    const bool evenPads = std::ranges::all_of(
        problem.axes, [](const Axis& axis) { return axis.padBefore == axis.padAfter; });
    constexpr auto Skipped = std::to_array<std::string_view>(
        {"strides", "dilations", "group", "filter_names", "output_shape"});
    for (const auto& [key, value] : caseFileOf(data).members()) {
        if (value.isObject() || value.isNull() || std::ranges::count(Skipped, key) > 0
            || (key == "pads" && evenPads))
            continue;
        if (!defaults.find(key) || defaults[key].dump() != value.dump()
            || (key == "output_dtype" && problem.types.input != DType::F32))
            fields[key] = flagText(value);
    }
    if (problem.types.input != DType::F32)
        fields["dtype"] = traits(problem.types.input).name;
    return fields;
}

std::vector<std::string> flagWords(const FieldTexts& fields, bool generatesBias)
{
    std::vector<std::string> words;
    if (!generatesBias)
        words.emplace_back("--no-bias");
    for (const auto& [key, value] : fields) {
        std::string flag = key;
        std::ranges::replace(flag, '_', '-');
        words.push_back(fmt::format("--{}={}", flag, value));
    }
    return words;
}

bool makes(const CaseRequest& request, const PathRequest& path, const Case& data)
{
    try {
        const Case made = openCase(request, path);
        return caseFileOf(made).dump() == caseFileOf(data).dump()
               && layoutFields(made) == layoutFields(data);
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

std::vector<std::string> problemWords(const Case& data)
{
    std::vector<std::string> words = flagWords(fieldsOf(data), data.problem.hasBias);
    words.insert(words.begin(), descriptorOf(data.problem));
    return words;
}

std::vector<std::string> wordsFromExample(const std::string& example, const Case& data)
{
    const Case plain = openCase({example});
    if (!std::ranges::equal(plain.input.bytes(), data.input.bytes()))
        return {};
    CaseRequest asked{.source = example};
    const Json usual = caseFileOf(plain);
    for (const auto& [key, value] : caseFileOf(data).members()) {
        if (!value.isObject() && !value.isNull() && key != "filter_names"
            && (!usual.find(key) || usual[key].dump() != value.dump()))
            asked.flags[key] = flagText(value);
    }
    if (!makes(asked, {}, data))
        return {};
    const Case made = openCase(asked);
    if (made.outputOrder != data.outputOrder || made.inMemory.size() != data.inMemory.size()
        || !std::ranges::all_of(data.operandRoles(), [&](Role role) {
               return std::ranges::equal(made.operand(role).bytes(), data.operand(role).bytes());
           }))
        return {};
    std::vector<std::string> words = flagWords(asked.flags, true);
    words.insert(words.begin(), example);
    return words;
}

std::string commandWith(std::vector<std::string> words, const PathRequest& request)
{
    words.insert(words.begin(), {"convscope", "check"});
    const auto add = [&](bool matters, std::string flag, const auto& value) {
        if (matters)
            words.insert(words.end(), {std::move(flag), fmt::format("{}", value)});
    };
    add(request.shader.empty() && request.command.empty(), "--path", request.name);
    add(!request.shader.empty(), "--shader", request.shader);
    add(!request.command.empty(), "--exec", request.command);
    for (const auto& [name, value] : request.defines)
        add(true, "-D", fmt::format("{}={}", name, value));
    add(request.interpret, "--device", "interpreter");
    add(request.device && !request.interpret, "--device", request.device.value_or(0));
    add(request.subgroupSize.has_value(), "--subgroup-size", request.subgroupSize.value_or(0));
    add(request.timeLimit != UsualTimeLimit, "--time-limit", request.timeLimit);
    add(request.checks.allUnits, "--groups", "all");
    const BankModel& banks = request.checks.banks;
    add(banks.banks != BankModel().banks, "--banks", banks.banks);
    add(banks.waveSize != BankModel().waveSize, "--wave-size", banks.waveSize);
    add(request.checks.repeat > 1, "--repeat", request.checks.repeat);
    return shellText(words);
}

std::string commandForFile(const std::string& file, const PathRequest& request)
{
    return commandWith({file.starts_with('-') ? "./" + file : file}, request);
}

std::string commandForCase(const Case& data, const PathRequest& request)
{
    if (!isGenerated(data))
        return {};
    CaseRequest asked{.source = descriptorOf(data.problem),
                      .flags = fieldsOf(data),
                      .generator = data.generated.at(Role::Input),
                      .generateBias = data.problem.hasBias};
    if (!makes(asked, request, data))
        return {};
    // Types follow from one another, and a shader's launch file can say that there is no bias.
    for (const char* const key : {"accumulator", "output_dtype", "requantize"}) {
        CaseRequest shorter = asked;
        if (shorter.flags.erase(key) > 0 && makes(shorter, request, data))
            asked = shorter;
    }
    if (CaseRequest shorter = asked;
        !std::exchange(shorter.generateBias, true) && makes(shorter, request, data))
        asked = shorter;

    std::vector<std::string> words = flagWords(asked.flags, asked.generateBias);
    words.insert(words.begin(), asked.source);
    if (asked.generator.fill != Generator().fill)
        words.push_back(fmt::format("--fill={}", nameIn(FillNames, asked.generator.fill)));
    if (asked.generator.seed != Generator().seed)
        words.push_back(fmt::format("--seed={}", asked.generator.seed));
    return commandWith(std::move(words), request);
}

} // namespace convscope
