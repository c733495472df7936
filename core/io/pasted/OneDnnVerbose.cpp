// The lines that oneDNN prints with ONEDNN_VERBOSE=1. Their leading columns vary with the version,
// so the direction is found by its name, and the rest from there.
#include "io/Descriptor.h"
#include "io/pasted/OneDnnOptions.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

namespace convscope {
namespace {

bool isDirectionColumn(std::string_view column)
{
    return column.starts_with("forward_") || column.starts_with("backward_");
}

Pieces verboseColumns(std::string_view line)
{
    Pieces columns = splitAt(line, ',');
    for (std::string& column : columns)
        column = fmt::format("{}", fmt::join(wordsOfLine(column), " "));
    return columns;
}

/// Each is as src:f32:a:blocked:aBcd8b::f0, or in older versions src_f32::blocked:aBcd8b:f0.
void takeMemories(const std::string& column, Statement& statement)
{
    constexpr std::array<std::string_view, 4> Tensors{"src", "wei", "dst", "bia"};
    std::array<std::string, 4> types{"f32", "f32", "f32", "undef"};
    for (const std::string& word : wordsOfLine(column)) {
        const std::string memory = word.substr(word.starts_with("diff_") ? 5 : 0);
        const auto tensor =
            size_t(std::ranges::find(Tensors, memory.substr(0, 3)) - Tensors.begin());
        const Pieces parts = splitAt(memory.substr(std::min<size_t>(4, memory.size())), ':');
        if (tensor == Tensors.size() || parts.size() < 4)
            refuse("\"{}\" is not a tensor as oneDNN prints one", word);
        types[tensor] = parts[0];
        // With `a` the caller left the layout to the library, and its own tensors are not in it.
        if (tensor < 3 && !holds(parts[1], "a") && parts[2] == "blocked")
            applyOneDnnOption(Tensors[tensor][0] + std::string("tag"), parts[3], statement);
    }
    applyOneDnnOption("dt", fmt::format("{}:{}:{}", types[0], types[1], types[2]), statement);
    applyOneDnnOption("bia-dt", types[3], statement);
}

} // namespace

Pieces findOneDnnVerbose(const std::string& text)
{
    Pieces found;
    for (const std::string& line : splitAt(text, '\n')) {
        if (!holds(line, "_verbose"))
            continue;
        const Pieces columns = verboseColumns(line);
        const auto kind = std::ranges::find_if(columns, [](const std::string& column) {
            return column == "convolution" || column == "deconvolution";
        });
        const auto direction = std::find_if(kind, columns.end(), isDirectionColumn);
        if (direction == columns.end())
            continue;
        // What follows the descriptor is the time, which differs from call to call.
        auto end = std::find_if(direction, columns.end(), looksLikeDescriptor);
        end += end == columns.end() ? 0 : 1;
        found.push_back(fmt::format("{},{}", *kind, fmt::join(direction, end, ",")));
    }
    return found;
}

Statement readOneDnnVerbose(const std::string& part)
{
    const Pieces columns = splitAt(part, ',');
    if (columns.size() < 4 || !looksLikeDescriptor(columns.back()))
        refuse("the verbose line is cut short before its sizes");
    const Op op = columns[0] == "convolution" ? Op::Conv : Op::ConvTranspose;
    Statement statement{.problem = parseDescriptor(columns.back(), op)};
    applyOneDnnOption("dir", columns[1], statement);
    takeMemories(columns[2], statement);
    for (const std::string& column : std::span(columns).subspan(3, columns.size() - 4)) {
        for (const std::string& word : wordsOfLine(column)) {
            const size_t colon = std::min(word.find(':'), word.size() - 1);
            if (word == "scratchpad_mode:user;")
                continue;
            concerning(word, [&] {
                applyOneDnnOption(word.substr(0, colon), word.substr(colon + 1), statement);
            });
        }
    }
    finishOneDnn(statement);
    return statement;
}

} // namespace convscope
