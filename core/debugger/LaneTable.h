// Every lane's variables at one step: a row for each lane, and a column for each variable.
#pragma once

#include "steps/Step.h"

namespace convscope {

enum class LaneState : std::uint8_t {
    Active,
    /// Its subgroup or vector takes the step without it.
    Inactive,
    /// It is in another subgroup.
    Waiting,
};

class LaneTable {
public:
    /// A scalar, a short vector, or one element of anything longer.
    struct Column {
        std::string scope;
        std::string title;
        size_t variable = 0;
        size_t first = 0;
        size_t count = 1;
    };

    /// The variables of `leading` come first, in their order; but arrays go last.
    LaneTable(const Step& step, std::vector<std::vector<Variable>> everyLane,
              const std::vector<Variable>& leading);

    const std::vector<LaneState>& states() const { return m_states; }
    const std::vector<Column>& columns() const { return m_columns; }
    /// Empty if the lane has not set the variable, or is outside its scope.
    std::string text(size_t lane, const Column& column) const;

private:
    std::vector<LaneState> m_states;
    std::vector<Column> m_columns;
    /// By variable, and then by lane.
    std::vector<std::vector<Variable>> m_values;
};

} // namespace convscope
