// Steps, origins and terms in plain words, the same on the command line and in the window.
#pragma once

#include "analysis/Terms.h"

namespace convscope {

std::string capitalised(std::string text);
std::string valueText(double value);
std::string variableText(const Variable& variable);
std::string_view statusText(TermStatus status);

class Wording {
public:
    Wording(Problem problem, ProgramInfo info, std::vector<Buffer> buffers);

    /// "x[0,2,20,1]", with w, b and y for the other tensors.
    std::string element(Role role, Index index) const;
    /// "lds[40]", or for a tensor its element if the address has one.
    std::string cell(int buffer, Index address) const;
    /// A few words, for a table.
    std::string origin(const Origin& origin) const;
    /// "line 41", or "Finish.inc:9" outside the main source.
    std::string line(const SourceLine& line) const;
    /// "thread 8".
    std::string lane(int lane) const;
    /// "thread 8 at line 41".
    std::string event(const Event& event) const;

    std::string should(const TermRow& row) const;
    std::string did(const TermRow& row) const;
    /// The lanes, lines and cell between the input and the product.
    std::string route(const TermRow& row) const;
    /// What a cell of LDS or scratch holds, and who put it there.
    std::string contents(const Origin& origin) const;
    /// `touched` are the origins of the step's values, or of the factors that it multiplied.
    std::string narration(const Step& step, std::span<const Origin> touched,
                          std::span<const Variable> variables) const;

private:
    /// "the input", or "dy".
    std::string tensorText(Role role) const;
    std::string lanes(const Step& step) const;
    std::string scopeNarration(const Step& step, std::span<const Variable> variables) const;
    std::string summary(std::span<const Origin> origins, Role role) const;

    Problem m_problem;
    ProgramInfo m_info;
    std::vector<Buffer> m_buffers;
};

} // namespace convscope
