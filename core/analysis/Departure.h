#pragma once

#include "analysis/Verdict.h"
#include "steps/Program.h"

namespace convscope {

/// The first step at which an output's making goes wrong.
struct Departure {
    Position position;
    int lane = 0;
    SourceLine line;
    std::string text;
};

/// For the first wrong output. If a term is wrong, it is the earliest step that brings one in.
/// Otherwise it is the first step whose value is not what exact arithmetic makes of the same
/// operands. Nothing if no step stores that output, or the steps get it right.
std::optional<Departure> departureOf(const Program& program, const Case& data,
                                     const Judgement& judgement);

} // namespace convscope
