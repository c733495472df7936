#include "debugger/LaneTable.h"

#include "analysis/Wording.h"

#include <fmt/core.h>

namespace convscope {
namespace {

constexpr size_t LongestVector = 4;

LaneState stateOf(const Step& step, int lane)
{
    const int place = lane - step.firstLane;
    if (place < 0 || place >= step.laneCount)
        return LaneState::Waiting;
    // Only a barrier has more lanes than a mask has bits, and all of them take it.
    return place >= 64 || (step.mask >> place & 1) != 0 ? LaneState::Active : LaneState::Inactive;
}

} // namespace

LaneTable::LaneTable(const Step& step, std::vector<std::vector<Variable>> everyLane,
                     const std::vector<Variable>& leading)
{
    // One scope may have several variables of one name, such as two loops' counters.
    std::map<std::pair<std::string, std::string>, std::vector<size_t>> named;
    std::vector<Variable> models;
    const auto placeOf = [&](const Variable& variable, const auto& isTaken) {
        std::vector<size_t>& places = named[{variable.scope, variable.name}];
        if (const auto free = std::ranges::find_if_not(places, isTaken); free != places.end())
            return *free;
        models.push_back(variable);
        m_values.emplace_back(everyLane.size());
        return places.emplace_back(models.size() - 1);
    };
    for (const Variable& variable : leading)
        placeOf(variable, [](size_t) { return true; });
    for (size_t lane = 0; lane < everyLane.size(); ++lane) {
        m_states.push_back(stateOf(step, int(lane)));
        for (Variable& variable : everyLane[lane]) {
            const size_t place =
                placeOf(variable, [&](size_t at) { return !m_values[at][lane].name.empty(); });
            if (models[place].values.empty())
                models[place] = variable;
            m_values[place][lane] = std::move(variable);
        }
    }

    std::vector<Column> elements;
    for (size_t i = 0; i < models.size(); ++i) {
        const Variable& model = models[i];
        if (model.values.size() <= LongestVector)
            m_columns.push_back({model.scope, model.name, i, 0, model.values.size()});
        else
            for (size_t at = 0; at < model.values.size(); ++at)
                elements.push_back({model.scope, fmt::format("{}[{}]", model.name, at), i, at});
    }
    m_columns.insert(m_columns.end(), elements.begin(), elements.end());
}

std::string LaneTable::text(size_t lane, const Column& column) const
{
    const Variable& whole = m_values[column.variable][lane];
    if (column.count == 0 || whole.values.size() < column.first + column.count)
        return {};
    const auto values = std::span(whole.values).subspan(column.first, column.count);
    return variableText({.values = {values.begin(), values.end()}, .isInteger = whole.isInteger});
}

} // namespace convscope
