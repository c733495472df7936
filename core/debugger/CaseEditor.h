// Changing a case's problem and typing into its tensors, while keeping all that still fits.
#pragma once

#include "problem/Case.h"

namespace convscope {

/// What can be chosen. A backward pass is given by its forward problem.
struct ProblemEdit {
    /// Its types, zero points and scales hold for as long as `type` is that of its input.
    Problem forward;
    Gradient gradient = Gradient::None;
    DType type = DType::F32;

    bool operator==(const ProblemEdit&) const = default;
};

/// Tensors here are row-major in the user's shapes. Only `values` and `build` make any.
class CaseEditor {
public:
    explicit CaseEditor(Case original);

    const ProblemEdit& firstEdit() const { return m_firstEdit; }
    /// Refuses a problem that is not valid, and then stays as it was.
    void apply(const ProblemEdit& edit);
    const Problem& problem() const { return m_problem; }

    /// "x is generated (random, seed 1)."
    std::string originText(Role role) const;
    Tensor values(Role role) const;
    /// Refuses text that is not one number that the tensor's type holds.
    void setValue(Role role, Index element, std::string_view text);

    /// The original has an actual output, which does not belong to the edited case.
    bool losesActual() const { return m_original.actual && isChanged(); }
    /// The problem in the words of other tools.
    std::vector<Named<std::string>> forms() const;
    Case build() const;

private:
    /// By the tensor's name, so that x is never taken for dy.
    using Tensors = std::map<std::string_view, Tensor>;

    bool isChanged() const { return m_problem != m_original.problem || !m_typed.empty(); }
    bool keepsLayouts() const;
    DType typeFor(Role role) const;
    const Tensor* fitting(const Tensors& tensors, Role role) const;
    /// Typed or the original's own, if either fits.
    const Tensor* kept(Role role) const;
    bool showsPicture(Role role) const;
    Generator generatorFor(Role role) const;
    /// The problem and the layouts, with no operands.
    Case outline() const;

    Case m_original;
    ProblemEdit m_firstEdit;
    Problem m_problem;
    Tensors m_own;
    Tensors m_typed;
};

} // namespace convscope
