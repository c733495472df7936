#pragma once

#include <functional>
#include <optional>

class QTableView;

namespace convscope {

/// Tells `pointed` of the row that the pointer is on, or that the arrow keys go to, and then that
/// there is none.
void followPointedRow(QTableView& table, std::function<void(std::optional<int>)> pointed);

} // namespace convscope
