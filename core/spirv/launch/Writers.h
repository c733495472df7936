#pragma once

#include "spirv/interpreter/Workgroup.h"
#include "spirv/launch/Expression.h"
#include "spirv/launch/Launch.h"

#include <mutex>

namespace convscope::spirv {

/// Which group of one pass writes each cell: from the launch file's `writer` if it has one, and
/// otherwise by running what decides the addresses, in every group. Thread-safe.
class Writers {
public:
    Writers(const Bindings& bindings, const Launch::Pass& pass, const Problem& problem,
            const Defines& defines);

    /// -1 if none does. `element` is the logical one at that address, for the output.
    Index of(int buffer, Index address, std::optional<Index> element = {});

private:
    void sweep();

    const Bindings& m_bindings;
    std::array<Index, 5> m_outputs;
    std::mutex m_mutex;
    std::optional<Expression> m_rule;
    /// By buffer and address.
    std::vector<std::vector<Index>> m_swept;
};

} // namespace convscope::spirv
