// MIOpenDriver's commands, as MIOPEN_ENABLE_LOGGING_CMD=1 logs them.
#include "io/pasted/Statement.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

namespace convscope {
namespace {

constexpr auto MiopenCommands = std::to_array<Named<DType>>({{"conv", DType::F32},
                                                             {"convfp16", DType::F16},
                                                             {"convbfp16", DType::BF16},
                                                             {"convint8", DType::I8}});

struct MiopenFlag {
    char letter;
    std::string_view name;
    /// Empty for a flag that has no bearing on the numbers.
    std::string_view usual;
    /// If not empty, any other value is refused with this.
    std::string_view advice;
};

constexpr std::string_view NotModelled = "convscope does not model it";
constexpr std::string_view NotRead = "its file is not read; take it out, and give the tensor with "
                                     "--input, --weights or --bias";

// clang-format off
constexpr auto MiopenFlags = std::to_array<MiopenFlag>({
    {'n', "batchsize", "100"}, {'c', "in_channels", "3"}, {'k', "out_channels", "32"},
    {'!', "in_d", "32"}, {'H', "in_h", "32"}, {'W', "in_w", "32"},
    {'@', "fil_d", "3"}, {'y', "fil_h", "3"}, {'x', "fil_w", "3"},
    {'$', "pad_d", "0"}, {'p', "pad_h", "0"}, {'q', "pad_w", "0"},
    {'#', "conv_stride_d", "1"}, {'u', "conv_stride_h", "1"}, {'v', "conv_stride_w", "1"},
    {'^', "dilation_d", "1"}, {'l', "dilation_h", "1"}, {'j', "dilation_w", "1"},
    {'%', "trans_output_pad_d", "0"}, {'Y', "trans_output_pad_h", "0"},
    {'X', "trans_output_pad_w", "0"},
    {'g', "group_count", "1"}, {'m', "mode", "conv"}, {'z', "pad_mode", "default"},
    {'F', "forw", "0"}, {'b', "bias", "0"}, {'_', "spatial_dim", "2"},
    {'I', "in_layout", "NCHW"}, {'f', "fil_layout", "NCHW"}, {'O', "out_layout", "NCHW"},
    {'r', "pad_val", "0", NotModelled}, {'U', "in_cast_type", "-1", NotModelled},
    {'R', "wei_cast_type", "-1", NotModelled}, {'T', "out_cast_type", "-1", NotModelled},
    {'M', "math_type", "1", "take it out, and give --precision tf32 if TF32 is allowed"},
    {'d', "in_data", "", NotRead}, {'e', "weights", "", NotRead}, {'a', "in_bias", "", NotRead},
    {'D', "dout_data", "", NotRead},
    {'i', "iter"}, {'V', "verify"}, {'C', "verification_cache"}, {'t', "time"}, {'w', "wall"},
    {'s', "search"}, {'S', "solution"}, {'P', "printconv"}, {'o', "dump_output"},
    {'G', "gpualloc"}, {'Z', "tensor_vect"}, {'L', "vector_length"},
    {'N', "init_output_nan"}, {'&', "gpubuffer_check"},
});
// clang-format on

/// The flags of each member, for the depth, the height and the width.
constexpr auto MiopenAxisFlags = std::to_array<Named<Index Axis::*>>({{"!HW", &Axis::input},
                                                                      {"@yx", &Axis::kernel},
                                                                      {"$pq", &Axis::padBefore},
                                                                      {"#uv", &Axis::stride},
                                                                      {"^lj", &Axis::dilation}});
constexpr std::string_view OutputPadFlags = "%YX";
constexpr std::string_view LayoutFlags = "IfO";

const MiopenFlag& miopenFlag(std::string_view name)
{
    const auto* const found = std::ranges::find(MiopenFlags, name[0], &MiopenFlag::letter);
    return name.size() == 1 && found != MiopenFlags.end()
               ? *found
               : rowNamed(MiopenFlags, "MIOpenDriver flag", name);
}

class MiopenValues {
public:
    explicit MiopenValues(std::span<const std::string> words)
    {
        for (size_t i = 0; i < words.size(); i += 2) {
            const size_t start = std::min(words[i].find_first_not_of('-'), words[i].size() - 1);
            const MiopenFlag& flag = miopenFlag(words[i].substr(start));
            if (i + 1 == words.size())
                refuse("{} has no value", words[i]);
            if (!flag.advice.empty() && words[i + 1] != flag.usual)
                refuse("{} {} ({}) changes the numbers, and {}", words[i], words[i + 1], flag.name,
                       flag.advice);
            m_given[flag.letter] = words[i + 1];
        }
    }

    bool has(char letter) const { return m_given.contains(letter); }
    std::string_view text(char letter) const
    {
        return has(letter) ? m_given.at(letter) : miopenFlag({&letter, 1}).usual;
    }
    Index number(char letter) const { return wholeNumber(std::string{'-', letter}, text(letter)); }

private:
    std::map<char, std::string> m_given;
};

/// The driver pads both ends alike, and ignores the mode where a kernel is dilated.
void applyPadMode(std::string_view mode, Problem& problem)
{
    if (mode != "default" && mode != "same" && mode != "valid")
        refuseUnknown("pad mode", mode, {"default", "same", "valid"});
    const auto allOne = [&](Index Axis::*member) {
        return std::ranges::count(problem.axes, 1, member) == Index(SpatialAxes);
    };
    if (mode == "default" || problem.op != Op::Conv
        || !(allOne(&Axis::dilation) || allOne(&Axis::kernel)))
        return;
    for (Axis& axis : problem.usedAxes()) {
        const Index total = axis.kernel - 1 - (axis.input - 1) % axis.stride;
        axis.padBefore = axis.padAfter = mode == "same" ? std::max<Index>(total, 0) / 2 : 0;
    }
}

/// The driver writes the filter's axes as N and C too.
std::string withLeadingLetters(std::string_view layout, std::string_view from, std::string_view to)
{
    std::string name;
    for (const char letter : layout)
        name += from.find(letter) == from.npos ? letter : to[from.find(letter)];
    return name;
}

std::string_view filterLetters(const Problem& problem)
{
    return problem.op == Op::Conv ? "OI" : "IO";
}

void takeMiopenLayouts(const MiopenValues& values, Statement& statement)
{
    const Problem& problem = statement.problem;
    for (size_t tensor = 0; tensor < 3; ++tensor) {
        const std::string_view name = values.text(LayoutFlags[tensor]);
        const AxisOrder order = concerning(std::string{'-', LayoutFlags[tensor]}, [&] {
            return parseAxisOrder(name, axisLetters("NC", problem.rank));
        });
        if (order != plainOrder(problem.rank + 2))
            statement.layouts[tensor] = axisOrderName(
                order, axisLetters(tensor == 1 ? filterLetters(problem) : "NC", problem.rank));
    }
}

void takeMiopenPass(Index passes, Statement& statement)
{
    if (passes < 0 || passes > 7)
        refuse("-F is {}, but must be from 0 to 7", passes);
    statement.gradient = passes == 0 || passes % 2 == 1 ? Gradient::None
                         : passes == 4                  ? Gradient::Weights
                                                        : Gradient::Data;
    if (passes != 1 && passes != 2 && passes != 4)
        statement.notes.push_back(fmt::format(
            "-F {} runs several passes, and this is the first; --op chooses another.", passes));
}

} // namespace

Pieces findMiopen(const std::string& text)
{
    Pieces found;
    for (std::string line : splitAt(text, '\n')) {
        std::ranges::replace(line, '=', ' ');
        const Pieces words = wordsOfLine(line);
        for (auto word = words.begin(); word != words.end(); ++word) {
            const bool named = word != words.begin() && holds(word[-1], "MIOpenDriver");
            const bool bare = word == words.begin() && words.size() > 2 && words[1].size() == 2
                              && words[1][0] == '-';
            if (word->starts_with("conv") && (named || bare))
                found.push_back(fmt::format(
                    "{}", fmt::join(word, std::find_if(word, words.end(), endsCommand), " ")));
        }
    }
    return found;
}

Statement readMiopen(const std::string& part)
{
    const Pieces words = splitAt(part, ' ');
    Statement statement;
    Problem& problem = statement.problem;
    statement.setTypes(rowNamed(MiopenCommands, "MIOpenDriver command", words[0]).value);
    if (problem.isInteger())
        problem.types.output = DType::I32;
    const MiopenValues values{std::span(words).subspan(1)};
    constexpr auto Modes =
        std::to_array<Named<Op>>({{"conv", Op::Conv}, {"trans", Op::ConvTranspose}});
    problem.op = rowNamed(Modes, "mode", values.text('m')).value;
    problem.rank = size_t(values.number('_'));
    if (problem.rank != 2 && problem.rank != 3)
        refuse("spatial_dim is {}, but must be 2 or 3", values.text('_'));
    problem.batch = values.number('n');
    problem.channels = values.number('c');
    problem.filters = values.number('k');
    problem.groups = std::max<Index>(values.number('g'), 1);
    problem.hasBias = values.number('b') != 0;
    const bool transposed = problem.op == Op::ConvTranspose;
    for (size_t a = SpatialAxes - problem.rank; a < SpatialAxes; ++a) {
        Axis& axis = problem.axes[a];
        for (const auto& [letters, member] : MiopenAxisFlags)
            axis.*member = values.number(letters[a]);
        axis.padAfter = axis.padBefore - (transposed ? values.number(OutputPadFlags[a]) : 0);
    }
    validateSizes(problem);
    applyPadMode(values.text('z'), problem);
    takeMiopenLayouts(values, statement);
    takeMiopenPass(values.number('F'), statement);

    Pieces assumed;
    for (const char letter : std::string_view(problem.rank == 3 ? "nck!HW@yx" : "nckHWyx")) {
        if (!values.has(letter))
            assumed.push_back(fmt::format("-{} {}", letter, values.text(letter)));
    }
    if (!assumed.empty())
        statement.notes.push_back(
            fmt::format("It leaves these to the driver's defaults: {}.", fmt::join(assumed, " ")));
    if (problem.rank == 2 && values.has('!'))
        statement.notes.emplace_back("It has no --spatial_dim 3, so its depth is ignored.");
    if (transposed && problem.groups > 1)
        statement.notes.emplace_back("-k is read as the driver reads it, for all groups together; "
                                     "MIOpen's log prints one group's for a transposed problem.");
    return statement;
}

std::string writeMiopen(const Statement& statement)
{
    const Problem& problem = statement.problem;
    const Types& types = problem.types;
    const auto* const command =
        std::ranges::find(MiopenCommands, types.input, &Named<DType>::value);
    if (command == MiopenCommands.end() || types.weights != types.input || statement.biasType
        || types.output != (problem.isInteger() ? DType::I32 : types.input)
        || statement.accumulator)
        refuse("command for these types");
    if (problem.inputZeroPoint != 0 || problem.weightsZeroPoints != Shape{0})
        refuse("zero points");
    if (problem.activation != Activation::None)
        refuse("activation in its conv command");
    if (problem.precision != Precision::Full)
        refuse("way to ask for {} precision", nameIn(PrecisionNames, problem.precision));

    std::string text = fmt::format("MIOpenDriver {} -n {} -c {} -k {}", command->name,
                                   problem.batch, problem.channels, problem.filters);
    // A shell would take the depth's letters for its own.
    const auto add = [&](std::string_view letters, size_t a, Index value) {
        if (a > 0)
            text += fmt::format(" -{} {}", letters[a], value);
        else if (problem.rank == 3)
            text += fmt::format(" --{} {}", miopenFlag(letters.substr(0, 1)).name, value);
    };
    for (const auto& [letters, member] : MiopenAxisFlags) {
        for (size_t a = 0; a < SpatialAxes; ++a)
            add(letters, a, problem.axes[a].*member);
    }
    for (size_t a = 0; a < SpatialAxes; ++a) {
        const Index extra = problem.axes[a].padBefore - problem.axes[a].padAfter;
        if (extra < 0 || (extra > 0 && problem.op == Op::Conv))
            refuse("pads that differ at the two ends of an axis");
        if (extra > 0)
            add(OutputPadFlags, a, extra);
    }
    for (size_t tensor = 0; tensor < 3; ++tensor) {
        const std::string name =
            withLeadingLetters(statement.layouts[tensor], filterLetters(problem), "NC");
        if (name == "NHWC" || name == "NDHWC")
            text += fmt::format(" -{} {}", LayoutFlags[tensor], name);
    }
    return fmt::format(
        "{}{} -m {} -g {}{} -F {}{}", text, problem.rank == 3 ? " --spatial_dim 3" : "",
        problem.op == Op::Conv ? "conv" : "trans", problem.groups, problem.hasBias ? " -b 1" : "",
        1 << int(statement.gradient), problem.rank == 1 ? " # 1-D, as a height of 1" : "");
}

} // namespace convscope
