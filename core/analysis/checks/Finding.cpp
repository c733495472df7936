#include "analysis/checks/Finding.h"

namespace convscope {

bool FindingSet::countAgain(FindingKind kind, bool isError, const SourceLine& line,
                            const std::string& buffer)
{
    for (Finding& known : m_findings) {
        if (known.kind == kind && known.isError == isError && known.line == line
            && known.buffer == buffer) {
            ++known.count;
            return true;
        }
    }
    return false;
}

void FindingSet::add(Finding finding, bool counts)
{
    const auto site = [](const Finding& each) {
        return std::tie(each.kind, each.isError, each.line, each.buffer);
    };
    const auto known = std::ranges::find(m_findings, site(finding), site);
    if (known == m_findings.end())
        m_findings.push_back(std::move(finding));
    else if (counts)
        known->count += finding.count;
}

void FindingSet::merge(const FindingSet& later)
{
    for (const Finding& finding : later.m_findings)
        add(finding);
}

std::vector<Finding> FindingSet::sorted() const
{
    std::vector<Finding> result = m_findings;
    // A site that has an error needs no note of the same kind.
    std::erase_if(result, [this](const Finding& note) {
        return !note.isError && std::ranges::any_of(m_findings, [&](const Finding& each) {
            return each.isError && each.kind == note.kind && each.line == note.line;
        });
    });
    std::ranges::sort(result, {}, [](const Finding& each) {
        return std::tuple(!each.isError, each.kind, each.line, each.buffer);
    });
    return result;
}

bool FindingSet::has(FindingKind kind) const
{
    return std::ranges::count(m_findings, kind, &Finding::kind) > 0;
}

} // namespace convscope
