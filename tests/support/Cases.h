// Seeded random problems, and small ways to state a case.
#pragma once

#include "io/CaseSource.h"
#include "steps/Program.h"

#include <random>

namespace convscope {

using Values = std::vector<double>;
using Flags = std::map<std::string, std::string>;

Case caseOf(const std::string& descriptor, const Flags& flags = {}, Fill fill = Fill::Random,
            bool bias = false);
Case generatedCase(const Problem& problem, Index seed);
/// With these values in its tensors, which the descriptor shapes and `dtype` types.
Case caseWith(const std::string& descriptor, const Values& input, const Values& weights,
              const Flags& flags = {});
std::vector<double> valuesOf(const Tensor& tensor);

struct Trial {
    Case data;
    Defines defines;
};

class Draw {
public:
    explicit Draw(Index seed);

    Index between(Index low, Index high);

    /// Any operation, rank, type and attribute of the model.
    Case anyCase();
    /// A case and a variant that the named path accepts, with sizes on both sides of its tile
    /// edges.
    Trial trialFor(std::string_view path);

private:
    void finish(Problem& problem);
    void drawTypes(Problem& problem, std::initializer_list<DType> choices);
    Problem anyProblem(Op op, Index mostChannels, Index mostFilters);
    Problem denseProblem(Index mostChannels, Index mostFilters, Index mostDilation);
    Trial depthwiseTrial();
    Trial matmulTrial(Index block);
    Trial convgemmTrial();

    template <class Value>
    Value oneOf(std::initializer_list<Value> values)
    {
        return values.begin()[between(0, std::ssize(values) - 1)];
    }
    std::string textBetween(Index low, Index high) { return std::to_string(between(low, high)); }

    Index m_seed;
    std::mt19937_64 m_engine;
};

/// The outputs before the activation, by scattering each input: no index is shared with the
/// product.
std::vector<double> scatteredSums(const Case& data);

} // namespace convscope
