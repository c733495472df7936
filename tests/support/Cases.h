// Seeded random problems, and small ways to state a case.
#pragma once

#include "io/CaseSource.h"

#include <random>

namespace convscope {

using Values = std::vector<double>;
using Flags = std::map<std::string, std::string>;

Case caseOf(const std::string& descriptor, const Flags& flags = {}, Fill fill = Fill::Random,
            bool bias = false);
Case generatedCase(const Problem& problem, Index seed);
std::vector<double> valuesOf(const Tensor& tensor);

class Draw {
public:
    explicit Draw(Index seed);

    Index between(Index low, Index high);

    /// Any operation, rank, type and attribute of the model.
    Case anyCase();
    /// These two have sizes on both sides of their kernels' tile edges.
    Case ldsCase();
    Case depthwiseCase();
    /// One that the named path accepts.
    Case caseFor(std::string_view path);

private:
    void finish(Problem& problem);
    void drawTypes(Problem& problem);

    Index m_seed;
    std::mt19937_64 m_engine;
};

/// The outputs before the activation, by scattering each input: no index is shared with the
/// product.
std::vector<double> scatteredSums(const Case& data);

} // namespace convscope
