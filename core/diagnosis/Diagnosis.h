// Why an output is wrong. docs/causes.md has the method and the catalogue.
#pragma once

#include "analysis/Terms.h"
#include "analysis/Verdict.h"

#include <functional>

namespace convscope {

struct Replay;

struct Cause {
    std::string id;
    /// What happened, with the fitted values.
    std::string text;
    /// Where such a mistake usually lives.
    std::string where;
    bool isRounding = false;
    /// The flags with which the case would match, if there are any.
    std::string remedy;
};

/// One mistake, or two that were made together.
struct Explanation {
    std::vector<Cause> causes;
    /// Replaying it reproduces the whole output, or its errors pass every statistical test.
    bool confirmed = false;
    /// The share of the wrong outputs that it reproduces.
    double explains = 0;
    /// How it was confirmed, or how far it goes.
    std::string evidence;
    std::shared_ptr<const Replay> replay;
    /// Its output, as f64.
    Tensor replayed;

    bool isRounding() const { return std::ranges::all_of(causes, &Cause::isRounding); }
};

struct Diagnosis {
    /// Those that are confirmed, which tie, the most specific first. If there are none, those that
    /// explain a part.
    std::vector<Explanation> explanations;
    /// If nothing is confirmed: the shape of what is left unexplained, in sentences.
    std::vector<std::string> structure;
    /// The mistakes that this data could not show, or could not tell apart.
    std::vector<std::string> blindSpots;
    /// The user stopped the search.
    bool cancelled = false;
    double seconds = 0;

    const Explanation* confirmed() const
    {
        return !explanations.empty() && explanations[0].confirmed ? explanations.data() : nullptr;
    }
    bool isRounding() const { return confirmed() && confirmed()->isRounding(); }
};

/// Told what the search is doing and how far it is, from 0 to 1, on any thread. Returns false to
/// cancel it.
using Progress = std::function<bool(std::string_view activity, double done)>;

Diagnosis diagnose(const Case& data, const Judgement& judgement, const Progress& progress = {});

/// An output's terms as an explanation has them, beside the required ones.
TermReport termsThrough(const Explanation& explanation, const Case& data, Index output);

} // namespace convscope
