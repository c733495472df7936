#pragma once

#include "debugger/Movement.h"
#include "picture/Colors.h"

namespace convscope {

/// How one value is drawn.
struct ValueLook {
    HeatCell cell;
    std::optional<double> number;
};

/// The colours of a data-flow picture. A copy has the colour of its original, so that the eye can
/// follow a value from its tensor to the product.
struct FlowColors {
    std::shared_ptr<const Run> run;
    Ground ground = Ground::Dark;
    ValueScale inputs{false};
    ValueScale weights{true};
    ValueScale sums{true};

    ValueLook special(Special special) const;
    /// Of the input, the weights or the bias.
    ValueLook ofElement(Role role, Index element) const;
    ValueLook ofValue(const Origin& origin, std::optional<double> number) const;
    ValueLook ofValue(const MovingValue& value) const
    {
        return ofValue(value.origin, value.number);
    }
};

} // namespace convscope
