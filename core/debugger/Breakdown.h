#pragma once

#include "tensor/InputError.h"

namespace convscope {

inline constexpr std::string_view HangSymptom = "did not finish";

/// A program or a device took the problem, and then gave no output that can be judged. To a sweep
/// that is a failure, where any other refusal only rules the problem out.
class Breakdown : public InputError {
public:
    Breakdown(const std::string& message, std::string how)
        : InputError(message)
        , symptom(std::move(how))
    {
    }

    /// "was killed by SIGSEGV". It is the same for the same trouble on another problem.
    std::string symptom;
};

} // namespace convscope
