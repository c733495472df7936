#include "io/tensors/Matrix.h"

#include "io/tensors/Elements.h"
#include "io/tensors/Numerals.h"
#include "io/tensors/Table.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

constexpr size_t NotFound = std::string_view::npos;
constexpr std::string_view Separators = " \t\n,;";

/// What documents, spreadsheets and other languages write in place of the plain characters.
constexpr auto Substitutes = std::to_array<Named<std::string_view>>({
    {"\r\n", "\n"},
    {"\r", "\n"},
    {"\ufeff", ""},
    {"\u2212", "-"},
    {"\u2013", "-"},
    {"\u00a0", " "},
    {"\u202f", " "},
    {"\u2019", "'"},
    {"\u2026", "..."},
    {"{", "["},
    {"}", "]"},
});

std::string plainCharacters(std::string_view text)
{
    // Full-width punctuation and digits follow this prefix, in ASCII's order.
    constexpr std::string_view FullWidth = "\xef\xbc";
    std::string plain;
    while (!text.empty()) {
        if (text.size() > FullWidth.size() && text.starts_with(FullWidth)) {
            plain += char(' ' + (text[FullWidth.size()] & 0x3f));
            text.remove_prefix(FullWidth.size() + 1);
            continue;
        }
        const auto* const found = std::ranges::find_if(
            Substitutes, [&](const auto& substitute) { return text.starts_with(substitute.name); });
        const bool replaced = found != Substitutes.end();
        plain += replaced ? found->value : text.substr(0, 1);
        text.remove_prefix(replaced ? found->name.size() : 1);
    }
    return plain;
}

/// The bracket that opens the values, past any such as those of "Out[3]:" or "x[0] =".
size_t openingBracket(std::string_view text)
{
    for (size_t at = text.find('['); at != NotFound; at = text.find('[', at + 1)) {
        const size_t after = text.find_first_not_of(" []0123456789", at);
        const size_t inside = text.find_first_not_of(" \t\n[", at);
        const std::string_view word =
            inside == NotFound
                ? "0"
                : text.substr(inside, text.find_first_of(" \t\n,;]", inside) - inside);
        const bool isLabel = after != NotFound && (text[after] == ':' || text[after] == '=');
        if (!isLabel && (numberIn(word) || text.substr(at, 2) == "[[" || at == 0))
            return at;
    }
    return NotFound;
}

struct Nesting {
    std::vector<Numeral> numerals;
    Shape shape;
    /// Just past the closing bracket.
    size_t end = 0;
};

Nesting readNesting(std::string_view text, size_t at)
{
    constexpr size_t Deepest = 9;
    constexpr Index Unknown = -1;
    Nesting nesting;
    Shape counts;
    Index line = 1 + std::ranges::count(text.substr(0, at), '\n');
    const auto require = [&](bool even) {
        if (!even)
            refuse("line {}: its lists of values differ in length or depth", line);
    };
    do {
        if (at == text.size())
            refuse("it ends before its brackets close; copy the whole of it");
        const size_t length = std::max<size_t>(text.substr(at).find_first_of(" \t\n,[]"), 1);
        const std::string_view word = text.substr(at, length);
        if (text[at] == '[') {
            counts.push_back(0);
            require(counts.size() <= (nesting.numerals.empty() ? Deepest : nesting.shape.size()));
            nesting.shape.resize(std::max(nesting.shape.size(), counts.size()), Unknown);
        } else if (text[at] == ']') {
            Index& size = nesting.shape[counts.size() - 1];
            require(size == Unknown || size == counts.back());
            size = counts.back();
            counts.pop_back();
            if (!counts.empty())
                ++counts.back();
        } else if (text[at] == '\n') {
            ++line;
        } else if (word.find_first_not_of(" \t,") != NotFound) {
            require(counts.size() == nesting.shape.size());
            nesting.numerals.push_back({std::string(word), line});
            ++counts.back();
        }
        at += word.size();
    } while (!counts.empty());
    nesting.end = at;
    return nesting;
}

/// Takes the type from ", dtype=torch.float16)" and the like, if it is one that we have.
void applyPrintedType(TensorDraft& draft, std::string_view tail)
{
    constexpr std::string_view Key = "dtype=";
    if (tail.find(Key) == NotFound)
        return;
    std::string_view name = tail.substr(tail.find(Key) + Key.size());
    name = name.substr(0, name.find_first_of(",) \n"));
    const ElementType* const element =
        findElementType(&ElementType::name, name.substr(name.rfind('.') + 1));
    if (element && element->decode)
        return;
    if (name.starts_with("torch.q"))
        refuse("it is quantised, and is printed with its scale applied; save its integers with "
               R"(np.save("x.npy", x.int_repr().numpy()))");
    declareType(draft, typeNamed(name));
}

/// Whether the line starts with a number, and has no folder's name in it.
bool isNumbers(std::string_view line)
{
    line.remove_prefix(std::min(line.find_first_not_of(" \t\n,;[\""), line.size()));
    const size_t slash = line.rfind('/');
    return numberIn(line.substr(0, line.find_first_of(" \t\n,;]\"")))
           && (slash == NotFound || line.find_first_of("0123456789", slash) == slash + 1);
}

TensorDraft parseText(std::string_view given, bool semicolonsEndRows)
{
    const std::string plain = plainCharacters(given);
    const std::string_view text = plain;
    const size_t open = openingBracket(text);
    if (text.find("...", open == NotFound ? 0 : open) != NotFound)
        refuse(R"(it was shortened with "...", so values are missing; save it with {})",
               SavingAdvice);
    if (open == NotFound)
        return parseTable(text, semicolonsEndRows);

    // MATLAB and Julia end rows with semicolons, inside one pair of brackets.
    const size_t close = text.find_first_of("[]", open + 1);
    const bool hasRows = close != NotFound && text[close] == ']' && text.find(';', open) < close;
    const Nesting nesting = hasRows ? Nesting{.end = close + 1} : readNesting(text, open);
    const std::string_view tail = text.substr(nesting.end);
    if (tail.find_first_of("[]") != NotFound)
        refuse("more brackets follow the tensor; give one tensor, in one outer pair");
    TensorDraft draft = hasRows ? parseTable(text.substr(open + 1, close - open - 1), true)
                                : draftOfNumerals(nesting.numerals, nesting.shape);
    if (draft.digits && text.substr(0, open).ends_with("tensor("))
        draft.digits->formatted = true;
    applyPrintedType(draft, tail);
    return draft;
}

} // namespace

bool looksLikeMatrix(std::string_view text)
{
    constexpr size_t Enough = 200;
    const std::string start = lowerCase(plainCharacters(text.substr(0, Enough)));
    // Under a heading, the numbers start on a later line.
    const std::string end = plainCharacters(text.substr(std::max(text.size(), Enough) - Enough));
    const size_t lastLine = end.rfind('\n', end.find_last_not_of(Separators));
    if (isNumbers(start.substr(0, start.find('\n')))
        || (lastLine != NotFound && isNumbers(end.substr(lastLine))))
        return true;
    // The line of a program that makes a tensor may be part of a pasted problem.
    const size_t open = start.find_first_of("([");
    const std::string before = start.substr(0, open);
    return open != NotFound
           && (before.ends_with("tensor") || before.ends_with("array") || before == "out"
               || (start[open] == '[' && before.find_first_not_of(Separators) == NotFound));
}

TensorDraft parseMatrix(std::string_view text)
{
    return parseText(text, true);
}

TensorDraft parseSpreadsheet(std::string_view text)
{
    return parseText(text, false);
}

} // namespace convscope
