#include "cpu/Variant.h"

#include "tensor/InputError.h"

#include <fmt/ranges.h>

#include <charconv>

namespace convscope {

Variant::Variant(Defines given)
    : m_given(std::move(given))
{
}

Index Variant::number(const std::string& name, Index usual, Index least, Index most)
{
    Index value = usual;
    if (const auto given = m_given.find(name); given != m_given.end()) {
        const std::string& text = given->second;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc() || end != text.data() + text.size() || value < least
            || value > most)
            refuse("{} is \"{}\", but must be a whole number from {} to {}", name, text, least,
                   most);
    }
    m_settled[name] = std::to_string(value);
    return value;
}

size_t Variant::choice(const std::string& name, const std::vector<std::string_view>& names)
{
    const auto given = m_given.find(name);
    const auto chosen =
        given == m_given.end() ? names.begin() : std::ranges::find(names, given->second);
    if (chosen == names.end())
        refuse("{} is \"{}\", but here it can be {}", name, given->second, fmt::join(names, ", "));
    m_settled[name] = *chosen;
    return size_t(chosen - names.begin());
}

const Defines& Variant::settled() const
{
    std::vector<std::string_view> known;
    for (const auto& [name, value] : m_settled)
        known.push_back(name);
    for (const auto& [name, value] : m_given) {
        if (!m_settled.contains(name))
            refuseUnknown("variant", name, known);
    }
    return m_settled;
}

} // namespace convscope
