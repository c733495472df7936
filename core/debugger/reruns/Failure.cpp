#include "debugger/reruns/Failure.h"

#include "debugger/Breakdown.h"
#include "debugger/Report.h"

#include <fmt/ranges.h>

#include <set>

namespace convscope {
namespace {

std::string causeNames(const Explanation& explanation)
{
    std::set<std::string> ids;
    for (const Cause& cause : explanation.causes)
        ids.insert(cause.id);
    return fmt::format("{}", fmt::join(ids, " and "));
}

} // namespace

std::vector<Failure::Site> Failure::errorSites(const Run& run)
{
    std::vector<Site> sites;
    for (const Finding& finding : run.inspection.findings) {
        // An unwritten output has no line of its own: it borrows that of a store, if there was one.
        const bool hasLine = finding.kind != FindingKind::UnwrittenOutput;
        if (finding.isError)
            sites.push_back({finding.kind, hasLine ? finding.line : SourceLine(), finding.buffer});
    }
    return sites;
}

Failure::Failure(const Attempt& attempt)
{
    if (!attempt.run) {
        m_basis = Basis::Symptom;
        m_text = "it " + attempt.symptom;
        return;
    }
    const Run& run = *attempt.run;
    m_errors = errorSites(run);
    if (!m_errors.empty()) {
        Finding once = run.inspection.findings.front();
        once.count = 1;
        once.line = m_errors[0].line;
        m_basis = Basis::Finding;
        m_text = findingTitle(run, once);
    } else if (const Explanation* const explanation = run.diagnosis.confirmed()) {
        m_basis = Basis::Cause;
        m_text = causeNames(*explanation);
    }
}

bool Failure::isHang() const
{
    return m_text.find(HangSymptom) != std::string::npos
           || std::ranges::count(m_errors, FindingKind::EndlessLoop, &Site::kind) > 0;
}

bool Failure::isSharedBy(const Attempt& attempt) const
{
    if (m_basis == Basis::Symptom || !attempt.run)
        return attempt.standing == Standing::Broke && m_text == "it " + attempt.symptom;
    const Run& run = *attempt.run;
    const std::vector<Site> errors = errorSites(run);
    // These two come and go with what a race or a stray read happens to give.
    const auto isNew = [this](const Site& site) {
        const bool follows = site.kind == FindingKind::DeviceDisagrees
                             || site.kind == FindingKind::VariesBetweenRuns;
        return std::ranges::count(m_errors, site) == 0 && (!follows || m_errors.empty());
    };
    if (std::ranges::any_of(errors, isNew))
        return false;
    if (m_basis == Basis::Finding)
        return std::ranges::count(errors, m_errors[0]) > 0;
    if (m_basis == Basis::WrongNumbers)
        return run.judgement.mismatches > 0;
    return std::ranges::any_of(run.diagnosis.explanations, [this](const Explanation& explanation) {
        return explanation.confirmed && causeNames(explanation) == m_text;
    });
}

} // namespace convscope
