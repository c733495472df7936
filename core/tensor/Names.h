// Tables that pair the words in files and flags with the values they stand for.
#pragma once

#include <cassert>
#include <string>
#include <string_view>
#include <vector>

namespace convscope {

template <class Value>
struct Named {
    std::string_view name;
    Value value;
};

std::string lowerCase(std::string_view text);

/// What `given` may be a misspelling of, or empty.
std::string_view nearestName(std::string_view given, const std::vector<std::string_view>& known);

/// Refuses `given`, suggesting the nearest of `known`, or listing them if none is near.
[[noreturn]] void refuseUnknown(std::string_view what, std::string_view given,
                                const std::vector<std::string_view>& known);

/// The row of `table` whose `name` member is `name`.
template <class Table>
const auto& rowNamed(const Table& table, std::string_view what, std::string_view name)
{
    std::vector<std::string_view> known;
    for (const auto& row : table) {
        if (row.name == name)
            return row;
        known.push_back(row.name);
    }
    refuseUnknown(what, name, known);
}

/// The first name that `table` gives to `value`.
template <class Table, class Value>
std::string_view nameIn(const Table& table, Value value)
{
    for (const auto& row : table) {
        if (row.value == value)
            return row.name;
    }
    assert(false && "a value is missing from its table");
    return {};
}

} // namespace convscope
