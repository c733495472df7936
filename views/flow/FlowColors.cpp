#include "views/flow/FlowColors.h"

#include "views/drawing/Theme.h"

namespace convscope {

/// The cards are as dark as an unwritten cell is elsewhere, and its grid would not show on them.
ValueLook FlowColors::special(Special special) const
{
    return {{theme::colors().panel, specialCell(special, ground).mark}, {}};
}

ValueLook FlowColors::ofElement(Role role, Index element) const
{
    const double value = run->data.operand(role).at(element);
    const ValueScale& scale = role == Role::Input ? inputs : role == Role::Weights ? weights : sums;
    return {scale.cell(value, ground), value};
}

ValueLook FlowColors::ofValue(const Origin& origin, std::optional<double> number) const
{
    if (origin.kind == Origin::Unwritten)
        return special(Special::Unwritten);
    if (origin.kind == Origin::Padding)
        return {special(Special::Padding).cell, number};
    if (isOperandElement(origin))
        return {ofElement(origin.role, origin.element).cell,
                origin.packed > 1 ? std::nullopt : number};
    if (origin.kind == Origin::Pointer || !number)
        return {{theme::colors().hatch}, {}};
    return {sums.cell(*number, ground), number};
}

} // namespace convscope
