#include "debugger/traces/Outcome.h"

#include "debugger/ResultJson.h"

#include <fmt/ranges.h>

#include <set>

namespace convscope {
namespace {

std::string listOr(const std::set<std::string>& items, std::string_view otherwise)
{
    return items.empty() ? std::string(otherwise) : fmt::format("{}", fmt::join(items, ", "));
}

} // namespace

OutcomeWords outcomeWords(const Json& result)
{
    std::string verdict = result.find("verdict").value_or("not run").text();
    if (const Index wrong = result.find("mismatches").value_or(0).integer(); wrong > 0)
        verdict += fmt::format(", {} wrong", countText(wrong));
    std::set<std::string> causes;
    for (const Json& cause : result["causes"].items()) {
        if (cause["confirmed"].boolean())
            causes.insert(cause["id"].text());
    }
    std::set<std::string> errors;
    for (const Json& finding : result["findings"].items()) {
        const Index line = finding["line"].integer();
        if (finding["severity"].text() == "error")
            errors.insert(finding["kind"].text()
                          + (line > 0 ? fmt::format(" at line {}", line) : ""));
    }
    return {verdict, listOr(causes, "none confirmed"), listOr(errors, "none")};
}

std::string disagreementWithReporter(const Run& run)
{
    const Json& result = run.saved->result;
    const OutcomeWords theirs = outcomeWords(result);
    OutcomeWords ours = outcomeWords(resultJson(run));
    // Without steps, a finding has no line here.
    if (!run.program)
        ours.errors = theirs.errors;
    if (ours == theirs || run.diagnosis.cancelled)
        return {};
    std::string text =
        fmt::format("This version judges the output otherwise. The reporter's convscope {} gave "
                    "the verdict: {}; causes: {}; errors: {}.",
                    run.saved->environment.convscope, theirs.verdict, theirs.causes, theirs.errors);
    for (const Json& cause : result["causes"].items()) {
        if (cause["confirmed"].boolean() && ours.causes != theirs.causes)
            text += fmt::format(" It said: \"{}\"", cause["text"].text());
    }
    return text;
}

} // namespace convscope
