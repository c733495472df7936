#include "io/tensors/Table.h"

#include "io/tensors/Numerals.h"
#include "tensor/InputError.h"

#include <cctype>

namespace convscope {
namespace {

using Row = std::vector<Numeral>;
/// A line, or the part of it that is one row.
using Line = Numeral;

constexpr std::string_view Blanks = " \t";
constexpr std::string_view Punctuation = " \t,;\"";

std::string_view stripped(std::string_view text, std::string_view around = Blanks)
{
    text.remove_prefix(std::min(text.find_first_not_of(around), text.size()));
    return text.substr(0, text.find_last_not_of(around) + 1);
}

/// Splits at any of `separators` that is outside quotes.
Row split(const Line& line, std::string_view separators)
{
    Row cells{{"", line.line}};
    bool quoted = false;
    for (const char c : line.text) {
        quoted = quoted != (c == '"');
        if (!quoted && separators.find(c) != separators.npos)
            cells.push_back({"", line.line});
        else
            cells.back().text += c;
    }
    for (Numeral& cell : cells)
        cell.text = std::string(stripped(cell.text, " \t\""));
    return cells;
}

bool isBlank(const Numeral& cell)
{
    return stripped(cell.text, Punctuation).empty();
}

std::vector<Line> linesOf(std::string_view text)
{
    std::vector<Line> lines;
    for (Index number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        const Line kept{std::string(stripped(line.substr(0, line.find("# ")), " ")), number};
        if (!isBlank(kept) && !line.starts_with("```"))
            lines.push_back(kept);
    }
    return lines;
}

/// It starts with a word and is mostly words, so that a row with one bad cell is not taken for one.
bool isHeading(const Line& line)
{
    Row words = split(line, " \t,;");
    std::erase_if(words, isBlank);
    const auto isNumeric = [](const Numeral& word) {
        const size_t start = word.text.find_first_not_of("(+-.");
        return numberIn(word.text) || word.text.find_first_of("0123456789") == start;
    };
    return !isNumeric(words[0]) && 2 * std::ranges::count_if(words, isNumeric) < std::ssize(words);
}

bool anyHas(const std::vector<Line>& lines, std::string_view part)
{
    return std::ranges::any_of(
        lines, [&](const Line& line) { return stripped(line.text).find(part) != part.npos; });
}

/// Whether a semicolon follows several numbers, as in "1 2; 3 4". A spreadsheet's "1 234,5" is one.
bool hasRowsBetweenSemicolons(const std::vector<Line>& lines)
{
    return std::ranges::all_of(lines, [](const Line& line) {
        return std::ranges::all_of(split(line, ";"), [](const Numeral& part) {
            const size_t gap = part.text.find_first_of(Blanks);
            return part.text.empty()
                   || (gap != std::string::npos && part.text.find(',') >= gap - 1
                       && (part.text.find(',') == std::string::npos
                           || part.text.find(", ") != std::string::npos));
        });
    });
}

std::vector<Line> splitAtSemicolons(const std::vector<Line>& lines)
{
    std::vector<Line> rows;
    for (const Line& line : lines)
        std::ranges::remove_copy_if(split(line, ";"), std::back_inserter(rows), isBlank);
    return rows;
}

/// A comma between digits is a decimal mark if something else separates the numbers.
std::string_view separatorsOf(const std::vector<Line>& lines)
{
    if (anyHas(lines, ";"))
        return ";";
    if (anyHas(lines, ", ") || anyHas(lines, ",\t") || anyHas(lines, " ,") || anyHas(lines, "\","))
        return ",";
    if (anyHas(lines, " ") && !(anyHas(lines, "\t") && anyHas(lines, ",")))
        return Blanks;
    return anyHas(lines, "\t") ? "\t" : ",";
}

bool countsFromZero(const Row& cells)
{
    Index next = 0;
    return std::ranges::all_of(
        cells, [&](const Numeral& cell) { return cell.text == std::to_string(next++); });
}

/// Drops what pandas adds: columns' numbers above, and rows' numbers under an empty corner.
void dropLabels(std::vector<Row>& rows, bool hasEmptyCorner, std::vector<std::string>& remarks)
{
    const auto isDecimal = [](const Numeral& cell) {
        return cell.text.find_first_of(".,") != std::string::npos;
    };
    const Row& first = rows[0];
    const bool cornered = rows.size() > 1 && first[0].text.empty() && !rows[1][0].text.empty()
                          && countsFromZero({first.begin() + 1, first.end()});
    const bool numbered = rows.size() > 1 && first.size() > 1 && countsFromZero(first)
                          && std::all_of(rows.begin() + 1, rows.end(), [&](const Row& row) {
                                 return std::ranges::all_of(row, isDecimal);
                             });
    if (cornered || numbered) {
        remarks.push_back(fmt::format("line {} is taken to number the columns", first[0].line));
        rows.erase(rows.begin());
    }
    Row column;
    for (const Row& row : rows)
        column.push_back(row[0]);
    if (cornered || (hasEmptyCorner && countsFromZero(column))) {
        remarks.emplace_back("the first column is taken to number the rows");
        for (Row& row : rows)
            row.erase(row.begin());
    }
}

std::vector<Row> rowsOf(const std::vector<Line>& lines, std::string_view separators)
{
    std::vector<Row> rows;
    std::ptrdiff_t margin = PTRDIFF_MAX;
    for (const Line& line : lines) {
        Row& row = rows.emplace_back(split(line, separators));
        if (separators == Blanks)
            std::erase_if(row, isBlank);
        while (isBlank(row.back()))
            row.pop_back();
        margin = std::min(margin, std::ranges::find_if_not(row, isBlank) - row.begin());
    }
    for (Row& row : rows)
        row.erase(row.begin(), row.begin() + margin);
    return rows;
}

} // namespace

TensorDraft parseTable(std::string_view text, bool semicolonsEndRows)
{
    std::vector<Line> lines = linesOf(text);
    std::vector<std::string> remarks;
    const auto body = std::ranges::find_if_not(lines, isHeading);
    if (body == lines.end())
        refuse("it has no numbers");
    const bool headed = body != lines.begin();
    const bool hasEmptyCorner = headed && split(body[-1], ",;\t")[0].text.empty();
    if (headed)
        remarks.push_back(fmt::format("what is above line {} is taken as a heading", body->line));
    lines.erase(lines.begin(), body);
    if (anyHas(lines, ";")
        && (hasRowsBetweenSemicolons(lines) || (semicolonsEndRows && lines.size() == 1)))
        lines = splitAtSemicolons(lines);

    const std::string_view separators = separatorsOf(lines);
    std::vector<Row> rows = rowsOf(lines, separators);
    dropLabels(rows, hasEmptyCorner, remarks);
    Row cells;
    for (size_t i = 0; i < rows.size(); ++i) {
        if (rows[i].size() != rows[0].size())
            refuse("its rows differ in length: the first has {} values, and row {} has {}",
                   rows[0].size(), i + 1, rows[i].size());
        cells.insert(cells.end(), rows[i].begin(), rows[i].end());
    }
    for (const auto& [cell, line] : cells) {
        if (separators == "," && cell.size() > 1 && cell[0] == '0' && std::isdigit(cell[1] & 0x7f))
            refuse("line {}: {} looks like the end of a number that has a comma in it; write "
                   "decimal points, or put semicolons between the numbers",
                   line, cell);
    }
    useDecimalPoints(cells, separators == ";");
    const Index columns = std::ssize(rows[0]);
    TensorDraft draft = draftOfNumerals(cells, rows.size() == 1 ? Shape{columns}
                                                                : Shape{std::ssize(rows), columns});
    draft.remarks = remarks;
    return draft;
}

} // namespace convscope
