#pragma once

#include "analysis/Verdict.h"
#include "analysis/checks/Finding.h"

namespace convscope {

/// Where further runs of a path differ from the judged one by more than rounding.
class Variation {
public:
    Variation(const Case& data, const Judgement& first);

    void add(const Tensor& output);

    /// For each output, how many of the added runs differ there.
    const Tensor& counts() const { return m_counts; }
    std::optional<Finding> finding() const;

private:
    const Case& m_data;
    const Judgement& m_first;
    Tensor m_counts;
    Index m_runs = 1;
};

} // namespace convscope
