#include "lessons/Measurements.h"

#include "debugger/Edits.h"
#include "io/tensors/Numerals.h"
#include "problem/Backward.h"
#include "reference/Definition.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

#include <bit>

namespace convscope::lessons {
namespace {

/// More than this are not read out in a sentence.
constexpr size_t MostQuoted = 36;

const ProgramInfo& programOf(const Frame& frame)
{
    outlineOf(frame);
    return frame.run->program->info();
}

const Judgement& judgementOf(const Frame& frame)
{
    if (frame.run->heldBack)
        refuse("the kernel could not finish, so there is no output");
    return frame.run->judgement;
}

double valueIn(const Tensor& tensor, const Arguments& coordinates)
{
    return tensor.at(coordinates.elementIn(tensor.shape()));
}

Index coordinate(const Frame& frame, Index axis)
{
    const Shape at = coordinatesOf(frame.selection.element, frame.problem().outputShape());
    return at[size_t(axis < 0 ? axis + std::ssize(at) : axis)];
}

bool meetsInput(const TermRow& row)
{
    return !row.isAddend && row.required >= 0;
}

Index inputOf(const TermRow& row)
{
    if (!meetsInput(row))
        refuse("that term meets no input");
    return row.required.value_or(0);
}

double biasOf(const Frame& frame)
{
    const std::optional<Tensor>& bias = frame.run->data.bias;
    return bias ? bias->at(coordinate(frame, 1)) : 0;
}

std::string quoted(std::vector<std::string> items, std::string_view between)
{
    if (items.size() > MostQuoted) {
        items.resize(MostQuoted);
        items.emplace_back("…");
    }
    return fmt::format("{}", fmt::join(items, between));
}

/// "2×3 + 1×(−1) + 4": each input by its weight, less their zero points, and then the bias.
std::string productsText(const Frame& frame)
{
    const Case& data = frame.run->data;
    const auto operand = [](double value) {
        return value < 0 ? '(' + readingText(value) + ')' : readingText(value);
    };
    const auto inputZero = double(data.problem.inputZeroPoint);
    const auto weightsZero = double(data.problem.weightsZeroPoint(coordinate(frame, 1)));
    std::vector<std::string> items;
    for (const TermRow& row : frame.terms->rows) {
        if (meetsInput(row))
            items.push_back(operand(data.input.at(inputOf(row)) - inputZero) + "×"
                            + operand(data.weights.at(row.factor.element) - weightsZero));
    }
    if (data.bias || items.empty())
        items.push_back(operand(biasOf(frame)));
    return quoted(items, " + ");
}

/// The weights of the selected output for one channel, a row to a line.
std::string kernelText(const Frame& frame, const Arguments& channel)
{
    const Problem& problem = frame.problem();
    const Index taps = volume(problem.kernelExtents());
    const auto first = Index(channel.among(0, problem.groupChannels(), "channel")) * taps;
    const std::vector<RequiredTerm> terms = requiredTerms(problem, frame.selection.element);
    std::vector<std::string> items;
    for (Index tap = 0; tap < taps; ++tap) {
        const double weight = frame.run->data.weights.at(terms[size_t(first + tap)].weight);
        items.push_back((tap > 0 && tap % problem.width().kernel == 0 ? "\n    " : "    ")
                        + readingText(weight));
    }
    return quoted(items, "");
}

/// In the order of work.
Index termsBefore(const Frame& frame, const Arguments& term)
{
    const Event& event = termOf(frame, term).multiplied;
    if (!event)
        refuse("that term is never multiplied");
    return std::ranges::count_if(frame.terms->rows, [&](const TermRow& row) {
        return !row.isAddend && row.multiplied && row.multiplied.step < event.step;
    });
}

/// The one line of the main source that holds the text or, with a number, that one of several.
Index lineWith(const Frame& frame, const Arguments& arguments)
{
    const std::string wanted = arguments.word(0);
    std::vector<Index> found;
    Index number = 0;
    for (const std::string_view line : sourceLines(programOf(frame).sources.front().text)) {
        if (++number; line.find(wanted) != line.npos)
            found.push_back(number);
    }
    if (found.empty() || (found.size() > 1 && !arguments.has(1)))
        refuse("{} lines of this path's source have \"{}\"", found.size(), wanted);
    return found[arguments.has(1) ? arguments.among(1, std::ssize(found), "such line") : 0];
}

const BankSite& bankSiteOn(const Frame& frame, const Arguments& line)
{
    for (const BankSite& site : frame.run->inspection.bankSites) {
        if (site.line == SourceLine{int(line.whole(0))})
            return site;
    }
    refuse("line {} does not use LDS", line.whole(0));
}

const Traffic::Bytes& bytesIn(const Frame& frame, const Arguments& memory)
{
    const auto& names = Traffic::MemoryNames;
    const auto* const found = std::ranges::find(names, memory.word(0));
    if (found == names.end())
        refuseUnknown("memory", memory.word(0), {names.begin(), names.end()});
    return frame.run->inspection.traffic.bytes[size_t(found - names.begin())];
}

const Buffer& bufferNamed(const Frame& frame, const Arguments& name)
{
    return rowNamed(outlineOf(frame).buffers, "buffer", name.word(0));
}

/// Of the lane that is given, or else the selected one.
Index addressOf(const Frame& frame, const Arguments& lane)
{
    const Index wanted = lane.has(0) ? lane.whole(0) : frame.selection.lane;
    const auto found = std::ranges::find(frame.step.accesses, wanted, &Access::lane);
    if (!frame.step.isAccess() || found == frame.step.accesses.end())
        refuse("lane {} loads and stores nothing at this step", wanted);
    return found->address;
}

double variableOf(const Frame& frame, const Arguments& name)
{
    const Variable& variable = rowNamed(frame.variables, "variable", name.word(0));
    if (variable.values.empty())
        refuse("{} is not set yet", variable.name);
    return variable.values.front();
}

Reading settingOf(const Frame& frame, const Arguments& name)
{
    const Defines& variant = programOf(frame).variant;
    const auto found = variant.find(name.word(0));
    if (found == variant.end())
        refuse("this path has no setting {}", name.word(0));
    const std::optional<double> number = numberIn(found->second);
    return number ? Reading(*number) : found->second;
}

std::string shaderFileOf(const Frame& frame)
{
    const std::string& source = programOf(frame).sources.front().name;
    for (const std::string& file : frame.run->pathFiles) {
        if (file.ends_with(source))
            return file;
    }
    refuse("this path is built in, and has no file");
}

std::string causeOf(const Frame& frame)
{
    const Explanation* const confirmed = frame.run->diagnosis.confirmed();
    return confirmed ? confirmed->causes.front().id : "none";
}

std::string firstErrorOf(const Frame& frame)
{
    const Inspection& inspection = frame.run->inspection;
    return std::string(inspection.hasErrors() ? nameIn(FindingNames, inspection.findings[0].kind)
                                              : "none");
}

template <class Value>
Reading asReading(const Value& value)
{
    if constexpr (std::is_arithmetic_v<Value>)
        return double(value);
    else if constexpr (std::is_same_v<Value, Reading>)
        return value;
    else
        return std::string(value);
}

// A row is a name, its arity, and an expression over the frame `f` and the arguments `a`.
#define MEASURE(...)                                                                               \
    []([[maybe_unused]] const Frame& f, [[maybe_unused]] const Arguments& a) {                     \
        return asReading(__VA_ARGS__);                                                             \
    }

// clang-format off
const std::vector<Measurement> Measurements{
    {"op", {}, MEASURE(operationName(f.problem()))},
    {"dtype", {}, MEASURE(traits(f.problem().types.input).name)},
    {"accumulator", {}, MEASURE(traits(f.problem().types.accumulator).name)},
    {"shape", {}, MEASURE(shapeText(usersShape(f.problem(), Role::Output)))},
    {"outputs", {}, MEASURE(elementCount(f.problem().outputShape()))},
    {"weights", {}, MEASURE(f.run->data.weights.size())},
    {"taps", {}, MEASURE(volume(f.problem().kernelExtents()))},
    {"terms", {}, MEASURE(f.problem().termCount())},
    {"x", Coordinates, MEASURE(valueIn(f.run->data.input, a))},
    {"w", {3, 9}, MEASURE(valueIn(f.run->data.weights, a))},
    {"y", Coordinates, MEASURE(valueIn(judgementOf(f).actual, a))},

    {"output", {}, MEASURE(f.wording->element(Role::Output, f.selection.element))},
    {"n", {}, MEASURE(coordinate(f, 0))},
    {"k", {}, MEASURE(coordinate(f, 1))},
    {"oy", {}, MEASURE(f.problem().rank > 1 ? coordinate(f, -2) : 0)},
    {"ox", {}, MEASURE(coordinate(f, -1))},
    {"value", {}, MEASURE(judgementOf(f).actual.at(f.selection.element))},
    {"reference", {}, MEASURE(f.run->judgement.expected(f.selection.element))},
    {"bound", {}, MEASURE(f.run->judgement.bound(f.selection.element))},
    {"is_wrong", {}, MEASURE(judgementOf(f).isWrong(f.selection.element))},
    {"bias", {}, MEASURE(biasOf(f))},
    {"kernel", {1}, MEASURE(kernelText(f, a))},
    {"products", {}, MEASURE(productsText(f))},
    {"real_terms", {}, MEASURE(std::ranges::count_if(f.terms->rows, meetsInput))},
    {"padding_terms", {}, MEASURE(f.problem().termCount() - std::ranges::count_if(f.terms->rows, meetsInput))},
    {"missing_terms", {}, MEASURE(f.terms->missing)},
    {"extra_terms", {}, MEASURE(f.terms->extra)},
    {"term_input", {1}, MEASURE(f.wording->element(Role::Input, inputOf(termOf(f, a))))},
    {"term_weight", {1}, MEASURE(f.wording->element(Role::Weights, termOf(f, a).factor.element))},
    {"term_row", {1}, MEASURE(inputOf(termOf(f, a)) / f.problem().width().input % f.problem().height().input)},
    {"term_column", {1}, MEASURE(inputOf(termOf(f, a)) % f.problem().width().input)},
    {"term_order", {1}, MEASURE(termsBefore(f, a))},

    {"path", {}, MEASURE(f.run->path)},
    {"shader_file", {}, MEASURE(shaderFileOf(f))},
    {"setting", {1}, MEASURE(settingOf(f, a))},
    {"verdict", {}, MEASURE(f.run->heldBack ? "none" : nameIn(VerdictNames, f.run->verdict()))},
    {"mismatches", {}, MEASURE(judgementOf(f).mismatches)},
    {"cause", {}, MEASURE(causeOf(f))},
    {"finding", {}, MEASURE(firstErrorOf(f))},
    {"finding_line", {0, 1}, MEASURE(findingOf(f, a).line.number)},
    {"finding_text", {0, 1}, MEASURE(findingOf(f, a).text)},
    {"line_with", {1, 2}, MEASURE(lineWith(f, a))},
    {"units", {}, MEASURE(programOf(f).stages[size_t(f.selection.position.stage)].units())},
    {"lanes", {}, MEASURE(programOf(f).stages[size_t(f.selection.position.stage)].lanes)},
    {"loaded", {1}, MEASURE(bytesIn(f, a).loaded)},
    {"stored", {1}, MEASURE(bytesIn(f, a).stored)},
    {"multiply_adds", {}, MEASURE(f.run->inspection.traffic.multiplyAdds)},
    {"useful_multiply_adds", {}, MEASURE(usefulMultiplyAdds(f.problem()))},
    {"banks", {}, MEASURE(f.run->checks.banks.banks)},
    {"wave_size", {}, MEASURE(f.run->checks.banks.waveSize)},
    {"degree", {1}, MEASURE(bankSiteOn(f, a).degree)},
    {"cycles", {1}, MEASURE(bankSiteOn(f, a).cycles)},

    {"unit", {}, MEASURE(f.selection.position.unit)},
    {"barriers", {}, MEASURE(outlineOf(f).barriers.size())},
    {"phases", {1}, MEASURE(std::ranges::count(outlineOf(f).phases, a.word(0), &Phase::name))},
    {"visits", {1}, MEASURE(visitsTo(f, a.whole(0)).size())},
    {"unit_inputs", {}, MEASURE(f.unit ? f.unit->inputs.size() : 0)},
    {"unit_outputs", {}, MEASURE(outlineOf(f).writes.size())},
    {"discarded", {}, MEASURE(f.mask ? std::ranges::count(f.mask->outputs, -1) : 0)},
    {"cells", {1}, MEASURE(bufferNamed(f, a).size)},

    {"line", {}, MEASURE(f.step.line.number)},
    {"phase", {}, MEASURE(f.step.phase)},
    {"lane", {}, MEASURE(f.selection.lane)},
    {"active_lanes", {}, MEASURE(std::popcount(f.step.mask))},
    {"buffer", {}, MEASURE(f.step.isAccess() && f.step.buffer >= 0 ? outlineOf(f).buffers[size_t(f.step.buffer)].name : "none")},
    {"address", {0, 1}, MEASURE(addressOf(f, a))},
    {"variable", {1}, MEASURE(variableOf(f, a))},
};
// clang-format on

#undef MEASURE

} // namespace

std::span<const Measurement> measurements()
{
    return Measurements;
}

const UnitOutline& outlineOf(const Frame& frame)
{
    if (!frame.unit)
        refuse("this run has no steps");
    return frame.unit->outline;
}

const TermRow& termOf(const Frame& frame, const Arguments& arguments)
{
    return frame.terms->rows[arguments.among(0, frame.problem().termCount(), "term")];
}

const Finding& findingOf(const Frame& frame, const Arguments& arguments)
{
    for (const Finding& finding : frame.run->inspection.findings) {
        if (arguments.has(0)
                ? finding.kind == rowNamed(FindingNames, "finding", arguments.word(0)).value
                : finding.isError)
            return finding;
    }
    refuse("this run has no such finding");
}

std::vector<Index> visitsTo(const Frame& frame, Index line)
{
    const std::vector<StepOutline>& steps = outlineOf(frame).steps;
    std::vector<Index> visits;
    for (size_t i = 0; i < steps.size(); ++i) {
        if (steps[i].beginsLine && steps[i].line == SourceLine{int(line)}
            && steps[i].has(frame.selection.lane))
            visits.push_back(Index(i));
    }
    return visits;
}

} // namespace convscope::lessons
