// How a run fails, apart from the sizes of its problem.
#pragma once

#include "debugger/reruns/Attempt.h"

namespace convscope {

class Failure {
public:
    /// In order of how surely each tells one failure from another.
    enum class Basis : std::uint8_t { Finding, Cause, Symptom, WrongNumbers };

    /// Of an attempt that failed, with its diagnosis.
    explicit Failure(const Attempt& attempt);

    Basis basis() const { return m_basis; }
    /// "race at conv.comp:41", or "tile-row-crossing".
    const std::string& text() const { return m_text; }

    /// Each run that fails so takes all the time that it is allowed.
    bool isHang() const;

    /// Whether another attempt fails so, with no error that this one did not have. On a tiny
    /// problem several causes are confirmed at once, and it is enough that this is among them.
    bool isSharedBy(const Attempt& attempt) const;

private:
    struct Site {
        FindingKind kind;
        SourceLine line;
        std::string buffer;

        auto operator<=>(const Site&) const = default;
    };

    static std::vector<Site> errorSites(const Run& run);

    Basis m_basis = Basis::WrongNumbers;
    std::string m_text = "wrong numbers";
    /// The first is the one that must stay.
    std::vector<Site> m_errors;
};

} // namespace convscope
