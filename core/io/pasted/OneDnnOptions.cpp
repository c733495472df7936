#include "io/pasted/OneDnnOptions.h"

#include "io/Files.h"
#include "tensor/InputError.h"

#include <cctype>

namespace convscope {
namespace {

using Setting = const std::string&;

constexpr auto OneDnnTypes = std::to_array<Named<DType>>({{"f64", DType::F64},
                                                          {"f32", DType::F32},
                                                          {"f16", DType::F16},
                                                          {"bf16", DType::BF16},
                                                          {"s32", DType::I32},
                                                          {"s16", DType::I16},
                                                          {"s8", DType::I8},
                                                          {"u8", DType::U8},
                                                          {"s4", DType::I4},
                                                          {"u4", DType::U4}});

struct OneDnnDirection {
    std::string_view name;
    Gradient gradient;
    bool hasBias = false;
};

constexpr auto OneDnnDirections = std::to_array<OneDnnDirection>({
    {"fwd_b", Gradient::None, true},
    {"fwd_d", Gradient::None},
    {"fwd_i", Gradient::None},
    {"bwd_d", Gradient::Data},
    {"bwd_w", Gradient::Weights},
    {"bwd_wb", Gradient::Weights, true},
    {"forward_training", Gradient::None},
    {"forward_inference", Gradient::None},
    {"backward_data", Gradient::Data},
    {"backward_weights", Gradient::Weights},
});

/// They choose where and how often it runs, and what is printed.
constexpr std::string_view HarmlessOptions =
    " alg allow-enum-tags-only allow-unimpl attr-deterministic attr-same-pd-check attr-scratchpad"
    " canonical check-ref-impl cold-cache conv cpu-isa-hints ctx-exe ctx-init deconv engine"
    " execution-mode fast-ref fast-ref-gpu fix-times-per-prb global-impl global-skip-impl impl"
    " match max-ms-per-prb mem-check memory-kind mode mode-modifier num-streams perf-template"
    " repeats-per-prb skip-impl start stream-kind summary verbose ";

[[noreturn]] void refuseUnmodelled(std::string_view modelled)
{
    refuse("it changes the numbers, and convscope models only {}", modelled);
}

/// oneDNN's axes in our letters. Its weights are O, I even when transposed.
std::string oneDnnAxes(const Problem& problem, size_t tensor)
{
    return axisLetters(tensor != 1 ? "NC" : problem.groups > 1 ? "GOI" : "OI", problem.rank);
}

/// Our weights have the groups as the outer part of this axis.
char groupedAxis(const Problem& problem)
{
    return problem.op == Op::Conv ? 'O' : 'I';
}

template <size_t Tensor>
void takeTag(Setting given, Statement& statement)
{
    if (given == "any" || given == "undef")
        return;
    const Problem& problem = statement.problem;
    const std::string axes = oneDnnAxes(problem, Tensor);
    const bool byPlace = given.find_first_of("aA") != given.npos;
    std::string name;
    for (const char letter : given) {
        const auto place = size_t(std::tolower(letter & 0x7f) - 'a');
        if (byPlace && letter == 'x')
            name += axes.substr(2);
        else if (!name.empty() && std::isdigit(name.back() & 0x7f) != 0)
            name +=
                char(std::tolower(byPlace && place < axes.size() ? axes[place] : letter & 0x7f));
        else
            name +=
                char(std::toupper(byPlace && place < axes.size() ? axes[place] : letter & 0x7f));
    }
    if (const size_t at = name.find({'G', groupedAxis(problem)});
        at != name.npos && name.size() == axes.size())
        name.erase(at, 1);
    const std::string ours = axisLetters(Tensor != 1              ? "NC"
                                         : problem.op == Op::Conv ? "OI"
                                                                  : "IO",
                                         problem.rank);
    try {
        parseAxisOrder(name, ours);
        statement.layouts[Tensor] = name == ours ? "" : name;
    } catch (const InputError&) {
        statement.notes.push_back(fmt::format("The layout {} has no name here, so {} is in {}.",
                                              given, "xwy"[Tensor], ours));
    }
}

void takeDirection(Setting value, Statement& statement)
{
    const OneDnnDirection& row = rowNamed(OneDnnDirections, "direction", lowerCase(value));
    statement.gradient = row.gradient;
    statement.problem.hasBias = row.hasBias || statement.biasType;
}

void takeTypes(Setting value, Statement& statement)
{
    std::vector<DType> types;
    for (const std::string& name : splitAt(lowerCase(value), ':'))
        types.push_back(rowNamed(OneDnnTypes, "type", name).value);
    if (types.size() != 1 && types.size() != 3)
        refuse("it needs one type or three");
    types.resize(3, types[0]);
    statement.problem.types = {.input = types[0], .weights = types[1], .output = types[2]};
}

/// The older way to say it: u8s8s32, or f32_wino.
void takeConfiguration(Setting value, Statement& statement)
{
    std::string types;
    for (const char letter : value.substr(0, value.find('_'))) {
        if (!types.empty() && std::isdigit(types.back() & 0x7f) > std::isdigit(letter & 0x7f))
            types += ':';
        types += letter;
    }
    takeTypes(types, statement);
}

void takeBiasType(Setting value, Statement& statement)
{
    statement.problem.hasBias = value != "undef";
    if (statement.problem.hasBias)
        statement.biasType = rowNamed(OneDnnTypes, "type", lowerCase(value)).value;
}

void takeBatch(Setting value, Statement& statement)
{
    if (const Index batch = wholeNumber("it", value); batch != 0)
        statement.problem.batch = batch;
}

void takePostOps(Setting value, Statement& statement)
{
    constexpr std::string_view Modelled = "one relu, or one clip:0:6";
    if (value.empty())
        return;
    if (holds(value, "+"))
        refuseUnmodelled(Modelled);
    const Pieces parts =
        splitAt(lowerCase(value).substr(value.starts_with("eltwise_") ? 8 : 0), ':');
    const auto is = [&](size_t at, double wanted, double usual) {
        return (at < parts.size() ? realNumber("its value", parts[at]) : usual) == wanted;
    };
    const bool relu = parts[0] == "relu" && is(1, 0, 0);
    const bool relu6 = ((parts[0] == "clip" || parts[0] == "clip_v2") && is(1, 0, 0) && is(2, 6, 0))
                       || ((parts[0] == "brelu" || parts[0] == "bounded_relu") && is(1, 6, 0));
    if ((!relu && !relu6) || !is(3, 1, 1))
        refuseUnmodelled(Modelled);
    statement.problem.activation = relu ? Activation::Relu : Activation::Relu6;
}

/// Reads "src:common:0.5+dst:common:2" as the values for x, w and y.
std::array<std::string, 3> commonValues(Setting value, const char* usual)
{
    constexpr auto Arguments =
        std::to_array<Named<size_t>>({{"src", 0}, {"src0", 0}, {"wei", 1}, {"dst", 2}});
    std::array<std::string, 3> values{usual, usual, usual};
    for (const std::string& entry : value.empty() ? Pieces() : splitAt(value, '+')) {
        const Pieces parts = splitAt(entry, ':');
        if (parts.size() != 3 || parts[1] != "common")
            refuse("the line does not hold these values; take it out, and give them with flags "
                   "such as --weights-scale and --input-zero-point");
        values[rowNamed(Arguments, "tensor", parts[0]).value] =
            parts[2].substr(0, parts[2].find('*'));
    }
    return values;
}

void takeScales(Setting value, Statement& statement)
{
    const auto [x, w, y] = commonValues(value, "1");
    Requantization scales = statement.problem.requantization.value_or(Requantization());
    scales.inputScale = realNumber("src", x);
    scales.weightsScales = {realNumber("wei", w)};
    scales.outputScale = realNumber("dst", y);
    if (scales != Requantization())
        statement.problem.requantization = scales;
}

void takeZeroPoints(Setting value, Statement& statement)
{
    const auto [x, w, y] = commonValues(value, "0");
    Problem& problem = statement.problem;
    problem.inputZeroPoint = wholeNumber("src", x);
    problem.weightsZeroPoints = {wholeNumber("wei", w)};
    Requantization scales = problem.requantization.value_or(Requantization());
    scales.outputZeroPoint = wholeNumber("dst", y);
    if (scales != Requantization())
        problem.requantization = scales;
}

void takeMathMode(Setting value, Statement& statement)
{
    const std::string mode = lowerCase(value.substr(0, value.find(':')));
    statement.problem.precision =
        mode == "strict" ? Precision::Full : rowNamed(PrecisionNames, "mode", mode).value;
}

void takeSumMode(Setting value, Statement& statement)
{
    if (value == "f16")
        statement.accumulator = DType::F16;
    else if (value != "strict")
        refuseUnmodelled("strict and f16");
}

constexpr auto OneDnnOptions = std::to_array<Named<void (*)(Setting, Statement&)>>({
    {"dir", takeDirection},
    {"dt", takeTypes},
    {"cfg", takeConfiguration},
    {"bia-dt", takeBiasType},
    {"bia_dt", takeBiasType},
    {"mb", takeBatch},
    {"stag", takeTag<0>},
    {"wtag", takeTag<1>},
    {"dtag", takeTag<2>},
    {"attr-post-ops", takePostOps},
    {"attr-scales", takeScales},
    {"attr-zero-points", takeZeroPoints},
    {"attr-fpmath", takeMathMode},
    {"attr-acc-mode", takeSumMode},
});

} // namespace

void applyOneDnnOption(const std::string& name, const std::string& value, Statement& statement)
{
    if (holds(HarmlessOptions, fmt::format(" {} ", name)))
        return;
    const auto* const option =
        std::ranges::find_if(OneDnnOptions, [&](const auto& row) { return row.name == name; });
    if (option == OneDnnOptions.end())
        refuse("convscope does not model it, and it may change the numbers; take it out to go on "
               "without it");
    if (holds(value, ","))
        refuse("a list makes several problems; keep one value");
    option->value(value, statement);
}

void finishOneDnn(Statement& statement)
{
    Problem& problem = statement.problem;
    const bool toBytes = problem.isInteger() && traits(problem.types.output).bytes == 1;
    if (problem.requantization && !toBytes)
        refuse("attr-scales, and a zero point for dst, are modelled only from integers to 8 bits");
    if (toBytes && !problem.requantization) {
        problem.requantization.emplace();
        statement.notes.emplace_back("It has no scales, so each is 1 and large sums saturate.");
    }
    if (problem.isInteger())
        problem.precision = Precision::Full;
    if (problem.isInteger() && problem.hasBias) {
        statement.biasType.reset();
        statement.notes.emplace_back(
            "The bias is int32 and is added before the scales; oneDNN adds its own after them.");
    }
    if (problem.hasBias && statement.gradient == Gradient::Weights)
        statement.notes.emplace_back("The bias's gradient is not checked.");
}

std::string_view oneDnnTypeName(DType type)
{
    return nameIn(OneDnnTypes, type);
}

std::string oneDnnTag(const Statement& statement, size_t tensor)
{
    const std::string axes = oneDnnAxes(statement.problem, tensor);
    std::string name = statement.layouts[tensor];
    if (!name.empty() && axes[0] == 'G') {
        if (name.size() >= axes.size())
            return {};
        name.insert(std::ranges::find(name, groupedAxis(statement.problem)), 'G');
    }
    std::string tag;
    for (const char letter : name) {
        const size_t place = axes.find(char(std::toupper(letter)));
        const bool blocked =
            std::isupper(letter) != 0 && name.find(char(std::tolower(letter))) != name.npos;
        tag += place == axes.npos ? letter : char((blocked ? 'A' : 'a') + place);
    }
    return tag;
}

} // namespace convscope
