// benchdnn's command lines, the lines that it prints to repeat a test, and plain descriptors.
#include "io/Descriptor.h"
#include "io/pasted/OneDnnOptions.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

#include <cctype>

namespace convscope {
namespace {

bool hasKey(std::string_view descriptor, std::string_view key)
{
    const size_t at = descriptor.find(key);
    return at < descriptor.find('n') && at + key.size() < descriptor.size()
           && std::isdigit(descriptor[at + key.size()] & 0x7f) != 0;
}

bool hasChannels(std::string_view descriptor)
{
    return hasKey(descriptor, "ic") && hasKey(descriptor, "oc");
}

bool isOption(std::string_view word)
{
    return word.size() > 1 && word[0] == '-' && std::isdigit(word[1] & 0x7f) == 0;
}

/// The words after a prompt, a launcher, or the columns before the problem in a perf line.
Pieces benchdnnWords(std::string line)
{
    if (const size_t at = line.find(",--"); at != line.npos)
        line.erase(0, at + 1);
    Pieces words = wordsOfLine(line);
    const auto program = std::ranges::find_if(words, [](const std::string& word) {
        return word.ends_with("benchdnn") || word.ends_with("benchdnn.exe");
    });
    if (program != words.end())
        words.erase(words.begin(), program + 1);
    const auto first = std::ranges::find_if(
        words, [](const std::string& word) { return isOption(word) || looksLikeDescriptor(word); });
    return {first, std::find_if(first, words.end(), endsCommand)};
}

/// Adds each descriptor, after the options before it. Those that come too late follow it.
void addProblems(const Pieces& words, std::string& options, Pieces& found)
{
    std::string descriptor;
    std::string before;
    std::string after;
    const auto finish = [&] {
        if (!descriptor.empty())
            found.push_back(fmt::format("{}{}{}", before, descriptor, after));
        descriptor = after = "";
    };
    for (const std::string& word : words) {
        if (isOption(word)) {
            const std::string driver = holds(options, "-deconv ") ? "--deconv " : "--conv ";
            options = word == "--reset" ? driver : fmt::format("{}{} ", options, word);
            after += descriptor.empty() ? "" : ' ' + word;
            continue;
        }
        if (looksLikeDescriptor(word) && hasChannels(word) && holds(descriptor, "ic"))
            finish();
        if (descriptor.empty() && !looksLikeDescriptor(word)) {
            options += word + ' ';
            continue;
        }
        if (descriptor.empty())
            before = options;
        // In a perf line, the timings follow it.
        descriptor += word.substr(0, options.empty() ? word.npos : word.find(','));
    }
    finish();
}

} // namespace

Pieces findBenchdnn(const std::string& text)
{
    Pieces found;
    std::string options;
    const Pieces lines = splitAt(text, '\n');
    bool afterDescriptor = false;
    for (const std::string& line : lines) {
        const Pieces words = holds(line, "_verbose") ? Pieces() : benchdnnWords(line);
        const bool leads = looksLikeDescriptor(line);
        const bool isBare = leads && std::ranges::all_of(words, looksLikeDescriptor);
        // A descriptor that was wrapped goes on where the next line starts.
        if (isBare && afterDescriptor && !hasChannels(line)) {
            found.back() += withoutSpaces(line);
            continue;
        }
        // In a batch file, options hold for the descriptors on the lines below.
        if (!leads && !line.starts_with('#'))
            options.clear();
        Pieces inLine;
        addProblems(words, options, inLine);
        // Among other text, a word such as g1 is not enough to be a descriptor.
        if (!(leads && lines.size() == 1) && !(isBare && hasKey(line, "ic")))
            std::erase_if(inLine, [](const std::string& part) {
                return std::ranges::none_of(wordsOfLine(part), hasChannels);
            });
        afterDescriptor = !inLine.empty();
        found.insert(found.end(), inLine.begin(), inLine.end());
        if (inLine.empty() && !line.starts_with("--") && !line.starts_with('#')
            && !holds(line, "benchdnn"))
            options.clear();
    }
    return found;
}

Statement readBenchdnn(const std::string& part)
{
    const Pieces words = wordsOfLine(part);
    const auto descriptor = std::ranges::find_if(words, looksLikeDescriptor);
    if (descriptor + 1 != words.end())
        refuse("{} comes after the descriptor, but benchdnn's options go before it", descriptor[1]);
    if (words.size() == 1)
        return {.problem = {.hasBias = true}, .descriptor = *descriptor};

    const Op op = holds(part, "-deconv ") ? Op::ConvTranspose : Op::Conv;
    Statement statement{.problem = parseDescriptor(*descriptor, op)};
    statement.problem.hasBias = true;
    for (const std::string& word : std::span(words.begin(), descriptor)) {
        const size_t start = std::min(word.find_first_not_of('-'), word.size());
        const size_t equals = std::min(word.find('='), word.size());
        const bool verbosity =
            word.starts_with("-v") && word.find_first_not_of("0123456789", 2) == word.npos;
        if (!verbosity) {
            concerning(word, [&] {
                applyOneDnnOption(word.substr(start, equals - start),
                                  word.substr(std::min(equals + 1, word.size())), statement);
            });
        }
    }
    if (!holds(part, "-dir=") && !holds(part, "-bia"))
        statement.notes.emplace_back("It has no --dir, so it is FWD_B, which has a bias.");
    if (!holds(part, "-mb=") && !hasKey(*descriptor, "mb"))
        statement.notes.emplace_back("It has no mb, so the batch is 2.");
    finishOneDnn(statement);
    return statement;
}

std::string writeBenchdnn(const Statement& statement)
{
    const Problem& problem = statement.problem;
    const Types& types = problem.types;
    const Requantization scales = problem.requantization.value_or(Requantization());
    if (scales.weightsScales.size() > 1 || problem.weightsZeroPoints.size() > 1)
        refuse("way to state a scale or a zero point for each filter");
    if (scales.rounding == Rounding::Double)
        refuse("double rounding");
    if (statement.accumulator.value_or(DType::F16) != DType::F16)
        refuse("{} accumulator", traits(*statement.accumulator).name);
    if (types.input == DType::I16 || types.weights == DType::I16)
        refuse("int16");

    Pieces words{"benchdnn", problem.op == Op::Conv ? "--conv" : "--deconv"};
    const auto add = [&](bool matters, std::string_view name, std::string_view value) {
        if (matters)
            words.push_back(fmt::format("--{}={}", name, value));
    };
    add(true, "dir",
        std::array{problem.hasBias ? "FWD_B" : "FWD_D", "BWD_D",
                   "BWD_W"}[size_t(statement.gradient)]);
    const bool alike = types.input == types.weights && types.input == types.output;
    add(true, "dt",
        alike ? std::string(oneDnnTypeName(types.input))
              : fmt::format("{}:{}:{}", oneDnnTypeName(types.input), oneDnnTypeName(types.weights),
                            oneDnnTypeName(types.output)));
    add(statement.biasType.has_value(), "bia-dt", oneDnnTypeName(types.bias));
    for (size_t tensor = 0; tensor < 3; ++tensor) {
        const std::string tag = oneDnnTag(statement, tensor);
        add(!tag.empty(), std::array{"stag", "wtag", "dtag"}[tensor], tag);
    }
    const auto addEach = [&](std::string_view name, std::array<double, 3> values, double usual) {
        Pieces entries;
        for (size_t tensor = 0; tensor < 3; ++tensor) {
            if (values[tensor] != usual)
                entries.push_back(fmt::format(
                    "{}:common:{}", std::array{"src", "wei", "dst"}[tensor], values[tensor]));
        }
        add(!entries.empty(), name, fmt::format("{}", fmt::join(entries, "+")));
    };
    addEach("attr-scales", {scales.inputScale, scales.weightsScales[0], scales.outputScale}, 1);
    addEach("attr-zero-points",
            {double(problem.inputZeroPoint), double(problem.weightsZeroPoints[0]),
             double(scales.outputZeroPoint)},
            0);
    add(problem.activation != Activation::None, "attr-post-ops",
        problem.activation == Activation::Relu ? "relu" : "clip:0:6");
    add(problem.precision != Precision::Full, "attr-fpmath",
        nameIn(PrecisionNames, problem.precision));
    add(statement.accumulator.has_value(), "attr-acc-mode", "f16");
    words.push_back(descriptorOf(problem));
    return fmt::format("{}", fmt::join(words, " "));
}

} // namespace convscope
