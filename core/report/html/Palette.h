// The page has no colour scale of its own. Each cell is a number in this list of paints.
#pragma once

#include "report/Maps.h"
#include "json/Json.h"

namespace convscope {

/// Numbers each distinct value, so that the page holds it once.
template <class Value>
class Numbering {
public:
    Index numberOf(const Value& value)
    {
        const auto [entry, isNew] = m_numbers.try_emplace(value, std::ssize(m_values));
        if (isNew)
            m_values.push_back(value);
        return entry->second;
    }
    const std::vector<Value>& values() const { return m_values; }

private:
    std::map<Value, Index> m_numbers;
    std::vector<Value> m_values;
};

class Palette {
public:
    Index numberOf(const Paint& paint);
    Json keysJson(const std::vector<LegendKey>& keys);
    /// For each paint: its colour and its ink on a dark ground and on a light one, and its mark's
    /// pattern, a digit to a pixel.
    Json json() const;

private:
    Numbering<std::tuple<Color, Color, Mark>> m_paints;
};

std::string cssColor(Color color);

} // namespace convscope
