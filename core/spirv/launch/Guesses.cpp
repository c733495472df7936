#include "spirv/launch/Guesses.h"

#include "spirv/launch/Launch.h"

#include <fmt/ranges.h>

#include <cctype>

namespace convscope::spirv {
namespace {

constexpr auto RoleWords = std::to_array<Named<Role>>({
    {"bias biases", Role::Bias},
    {"weight weights wei filter filters filt kernel kernels kern knl w coeffs", Role::Weights},
    {"output outputs out dst dest destination result results top y", Role::Output},
    {"input inputs in src source activations activation bottom image x", Role::Input},
});

/// Whole names, with their words run together.
constexpr auto PlainNames = std::to_array<Named<std::string_view>>({
    {"n mb batch batches batchsize images", "N"},
    {"c ic cin channels inchannels inputchannels srcchannels inc", "C"},
    {"k oc cout filters outchannels outputchannels dstchannels outc", "K"},
    {"g group groups", "G"},
    {"pixels outpixels outputpixels", "OH * OW"},
    {"total outputs elements ne", "N * K * OH * OW"},
    {"bias hasbias usebias biasterm", "BIAS"},
    {"relu act activation activationtype", "ACT"},
    {"r", "KH"},
    {"s", "KW"},
    {"ksize", "KH"},
    {"inputzeropoint inzeropoint inputzp inzp xzp zpx", "INPUT_ZERO_POINT"},
    {"weightszeropoint weightzeropoint filterzeropoint weightzp wzp zpw", "WEIGHTS_ZERO_POINT"},
    {"outputzeropoint outzeropoint outputzp outzp yzp zpy", "OUTPUT_ZERO_POINT"},
    {"inputscale inscale", "INPUT_SCALE"},
    {"weightsscale weightscale filterscale", "WEIGHTS_SCALE"},
    {"outputscale outscale", "OUTPUT_SCALE"},
    {"d id", "D"},
    {"od", "OD"},
    {"kd", "KD"},
    {"sd", "SD"},
    {"dd", "DD"},
    {"pd", "PD"},
});

/// What comes before an axis in a name, and before it in an expression.
constexpr auto Quantities = std::to_array<Named<std::string_view>>({
    {"stride strides s", "S"},
    {"dilation dilations dilate dil d", "D"},
    {"pad pads padding p", "P"},
    {"kernel knl filter filt weight k f", "K"},
    {"out output dst dest o", "O"},
    {"in input src source image img i", ""},
});

constexpr auto Axes = std::to_array<Named<std::string_view>>(
    {{"h height y rows top", "H"}, {"w width x cols columns left", "W"}});

/// Words that add nothing.
constexpr std::string_view Filler = "num count size dims shape params global uniforms of u g m p";

template <class Table>
auto meaningOf(const Table& table, std::string_view word)
{
    const auto row =
        std::ranges::find_if(table, [&](const auto& each) { return hasWord(each.name, word); });
    return row == table.end() ? std::nullopt : std::optional(row->value);
}

/// "inChannels", "in_channels" and "InChannels" are all {"in", "channels"}.
std::vector<std::string> wordsIn(std::string_view name)
{
    std::vector<std::string> words(1);
    for (size_t i = 0; i < name.size(); ++i) {
        const int letter = name[i] & 0x7f;
        if (std::isalnum(letter) == 0
            || (i > 0 && std::isupper(letter) != 0 && std::islower(name[i - 1] & 0x7f) != 0))
            words.emplace_back();
        if (std::isalnum(letter) != 0)
            words.back() += char(std::tolower(letter));
    }
    std::erase(words, "");
    return words;
}

} // namespace

std::optional<Role> guessRole(std::string_view name)
{
    for (const auto& [known, role] : RoleWords) {
        for (const std::string& word : wordsIn(name)) {
            if (hasWord(known, word))
                return role;
        }
    }
    return std::nullopt;
}

std::vector<std::string> guessValue(std::string_view name, size_t count)
{
    std::vector<std::string> words = wordsIn(name);
    for (size_t i = words.size(); i-- > 0 && words.size() > 1;) {
        if (hasWord(Filler, words[i]))
            words.erase(words.begin() + Index(i));
    }
    if (const auto plain = words.empty()
                               ? std::nullopt
                               : meaningOf(PlainNames, fmt::to_string(fmt::join(words, "")));
        plain && count == 1)
        return {std::string(*plain)};
    // "oh", "kw" and "outw" are two words.
    if (words.size() == 1 && !meaningOf(Axes, words[0]) && !meaningOf(Quantities, words[0]))
        words = {words[0].substr(0, words[0].size() - 1), words[0].substr(words[0].size() - 1)};

    std::optional<std::string_view> quantity;
    std::optional<std::string_view> axis;
    for (const std::string& word : words) {
        if (!axis && !word.empty() && meaningOf(Axes, word))
            axis = meaningOf(Axes, word);
        else if (!quantity && !word.empty() && meaningOf(Quantities, word))
            quantity = meaningOf(Quantities, word);
        else
            return {};
    }
    const auto along = [&](std::string_view letter) {
        return fmt::format("{}{}", quantity.value_or(""), letter);
    };
    if (axis)
        return count == 1 ? std::vector{along(*axis)} : std::vector<std::string>();
    // A shader's vectors have x first. One number for a square is checked by `requires`.
    if (quantity && count == 2)
        return {along("W"), along("H")};
    return quantity && count == 1 && !quantity->empty() && quantity != "O"
               ? std::vector{along("H")}
               : std::vector<std::string>();
}

} // namespace convscope::spirv
