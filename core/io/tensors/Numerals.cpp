#include "io/tensors/Numerals.h"

#include "tensor/InputError.h"

#include <charconv>
#include <climits>
#include <cmath>

namespace convscope {
namespace {

constexpr std::string_view DecimalDigits = "0123456789";
/// What may stand between thousands, besides whichever of the point and the comma is free.
constexpr std::string_view GroupMarks = " '";

/// Whether `whole` is 1 to 3 digits, and then threes that each follow `mark`.
bool isGrouped(std::string_view whole, char mark)
{
    whole.remove_prefix(std::min(whole.find_first_not_of("+-"), whole.size()));
    for (size_t i = 0; i < whole.size(); ++i) {
        const bool isMark = (whole.size() - i) % 4 == 0;
        if (isMark ? whole[i] != mark : DecimalDigits.find(whole[i]) == whole.npos)
            return false;
    }
    return whole.size() > 4 && whole[0] != '0' && whole[0] != mark;
}

/// The decimal mark that this numeral must have, or 0 if either would do.
char decimalMarkOf(std::string_view text)
{
    const size_t last = text.find_last_of(".,");
    if (last == text.npos)
        return 0;
    if (!isGrouped(text, text[last]))
        return text[last];
    return text.find(text[last]) == last ? '\0' : text[last] == '.' ? ',' : '.';
}

struct Writing {
    int lastPlace;
    int significant;
    bool padded;
    bool hasExponent;
};

Writing writingOf(std::string_view text)
{
    const size_t e = std::min(text.find_first_of("eE"), text.size());
    const std::string_view mantissa = text.substr(0, text.find_last_of(DecimalDigits, e) + 1);
    const size_t point = mantissa.find('.');
    const int decimals = point == mantissa.npos ? 0 : int(mantissa.size() - point - 1);
    short exponent = 0;
    if (e < text.size())
        std::from_chars(&text[e + 1] + (text[e + 1] == '+' ? 1 : 0), text.end(), exponent);
    const std::string_view figures =
        mantissa.substr(std::min(mantissa.find_first_of("123456789"), mantissa.size()));
    return {.lastPlace = exponent - decimals,
            .significant = int(std::ssize(figures) - std::ranges::count(figures, '.')),
            .padded = decimals > 1 && mantissa.ends_with('0'),
            .hasExponent = e < text.size()};
}

/// Nothing for whole numbers, halves, quarters and the like, which rounding does not leave.
std::optional<WrittenDigits> digitsOf(const std::vector<Numeral>& numerals,
                                      std::span<const double> values)
{
    WrittenDigits digits{.lastPlace = INT_MAX};
    bool exact = true;
    for (size_t i = 0; i < values.size(); ++i) {
        const std::string& text = numerals[i].text;
        if (text.find_first_of(DecimalDigits) == text.npos || text.find('/') != text.npos)
            continue;
        const Writing writing = writingOf(text);
        digits.lastPlace = std::min(digits.lastPlace, writing.lastPlace);
        digits.significant = std::max(digits.significant, writing.significant);
        digits.formatted = digits.formatted || writing.padded;
        exact =
            exact && !writing.padded && !writing.hasExponent && std::fmod(values[i], 0x1p-8) == 0;
    }
    // Zeros of both signs, and nothing else, are what is left of values too small for the format.
    const auto isNegative = [](double value) { return std::signbit(value); };
    if (digits.significant == 0 && digits.lastPlace <= 0 && std::ranges::any_of(values, isNegative))
        return digits;
    return exact ? std::nullopt : std::optional(digits);
}

} // namespace

double WrittenDigits::doubtAbout(double written) const
{
    // A format fixes either the last place, as %.4f does, or the count of digits, as %g does.
    if (!std::isfinite(written))
        return 0;
    const double leading = std::floor(std::log10(std::abs(written)));
    return std::pow(10.0, std::max<double>(lastPlace, leading + 1 - significant)) / 2;
}

std::optional<double> numberIn(std::string_view text)
{
    if (const size_t slash = text.find('/'); slash != text.npos) {
        const std::optional<double> above = numberIn(text.substr(0, slash));
        const std::optional<double> below =
            slash == text.rfind('/') ? numberIn(text.substr(slash + 1)) : std::nullopt;
        return above && below ? std::optional(*above / *below) : std::nullopt;
    }
    const std::string lower = lowerCase(text.substr(text.starts_with('+') ? 1 : 0));
    if (lower == "true" || lower == "false")
        return lower == "true" ? 1 : 0;
    double value = 0;
    const auto [end, error] = std::from_chars(lower.data(), &lower[lower.size()], value);
    const std::string_view rest(end);
    const bool isFloatLiteral = rest == "f" && lower.find('.') != lower.npos;
    return error == std::errc() && (rest.empty() || isFloatLiteral) ? std::optional(value)
                                                                    : std::nullopt;
}

void useDecimalPoints(std::vector<Numeral>& numerals, bool commaIsLikely)
{
    const auto tells = [](const Numeral& numeral) { return decimalMarkOf(numeral.text) != 0; };
    const auto witness = std::ranges::find_if(numerals, tells);
    const bool known = witness != numerals.end();
    const char decimal = known ? decimalMarkOf(witness->text) : '.';
    const char thousands = decimal == '.' ? ',' : '.';
    const std::string example = known ? witness->text : "";
    for (auto& [text, line] : numerals) {
        if (!known && text.find_first_of(commaIsLikely ? ".," : ",") != text.npos)
            refuse("line {}: {} may have decimals or thousands; write the numbers with no mark "
                   "for thousands, and one of them with a fourth decimal",
                   line, text);
        if (const char own = decimalMarkOf(text); own != 0 && own != decimal)
            refuse("line {}: {} and {} do not have the same decimal mark", line, text, example);
        for (const char mark : std::string(GroupMarks) + thousands) {
            if (isGrouped(std::string_view(text).substr(0, text.find(decimal)), mark))
                std::erase(text, mark);
        }
        if (std::ranges::count(text, decimal) == 1)
            std::ranges::replace(text, decimal, '.');
    }
}

TensorDraft draftOfNumerals(const std::vector<Numeral>& numerals, const Shape& shape)
{
    constexpr size_t LongestShown = 40;
    if (numerals.empty())
        refuse("it has no numbers");
    std::vector<double> values;
    for (const auto& [text, line] : numerals) {
        const std::optional<double> value = numberIn(text);
        if (!value && text.empty())
            refuse("line {} has an empty cell; write 0 if it is zero", line);
        if (!value)
            refuse(R"(line {}: "{}" is not a number)", line, text.substr(0, LongestShown));
        values.push_back(*value);
    }
    return {.stored = Tensor::fromValues(DType::F64, shape, values),
            .foreignType = TextType,
            .digits = digitsOf(numerals, values)};
}

} // namespace convscope
