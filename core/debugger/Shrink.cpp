// The search is greedy: it turns one thing at a time down as far as the failure stays, and goes
// round again until nothing turns. Small problems are tried first, since they are quick to run.
#include "debugger/Shrink.h"

#include "debugger/reruns/Failure.h"
#include "debugger/reruns/Reproduction.h"
#include "debugger/reruns/Resizing.h"
#include "debugger/reruns/SizeKeys.h"
#include "debugger/reruns/Variants.h"
#include "io/CaseDraft.h"
#include "io/Descriptor.h"
#include "problem/Backward.h"

#include <cmath>
#include <utility>

namespace convscope {
namespace {

/// How many problems the search for a passing one may run.
constexpr Index MostNeighbourRuns = 200;
constexpr Index MostNeighbourHangs = 8;

class Shrinker {
public:
    Shrinker(const Case& data, const PathRequest& request, Attempts& attempts, const Attempt& first)
        : m_base(data)
        , m_request(request)
        , m_attempts(attempts)
        , m_failure(first)
        , m_best{data.problem}
        , m_result{.original = data.problem,
                   .failure = m_failure.text(),
                   .smallest = data,
                   .attempt = first}
        , m_hasVerdict(first.run.has_value())
    {
    }

    Shrunk run()
    {
        if (commandForCase(m_base, m_request).empty())
            tryGeneratedData();
        while (descend()) {}
        if (tryPlainLayouts()) {
            while (descend()) {}
        }
        findNeighbour();
        if (!m_hasVerdict && !m_attempts.isCancelled())
            refuse("it gave no output on any problem: {}", m_result.attempt.detail);
        conclude();
        return std::move(m_result);
    }

private:
    /// A problem, and where its tensors start in those of the case.
    struct Cut {
        Problem problem;
        Dimensions start;

        bool operator==(const Cut&) const = default;
    };

    struct Known {
        Cut cut;
        Standing standing = Standing::NotRun;
        bool hasRightNumbers = false;
    };

    std::optional<Case> caseAt(const Cut& cut) const
    {
        try {
            return resized(m_base, cut.problem, cut.start);
        } catch (const InputError&) {
            return std::nullopt;
        }
    }

    Attempt attempt(const Case& data, bool diagnoses)
    {
        // How far there is to go is not known, so this follows the size's logarithm.
        const double left = std::log(m_best.problem.multiplyAdds())
                            / std::log(m_result.original.multiplyAdds() + 1);
        m_attempts.report("trying " + descriptorOf(data.problem), 0.9 * std::max(1 - left, 0.0));
        PathRequest request = m_request;
        request.diagnoses = diagnoses;
        Attempt result = m_attempts.make(data, request);
        m_hasVerdict = m_hasVerdict || result.run;
        return result;
    }

    const Known& remember(const Cut& cut, const Attempt& result)
    {
        const std::optional<Run>& run = result.run;
        return m_known.emplace_back(
            Known{cut, result.standing, run && !run->heldBack && run->judgement.mismatches == 0});
    }

    bool isKnown(const Cut& cut) const { return std::ranges::count(m_known, cut, &Known::cut) > 0; }

    Known lookAt(const Cut& cut)
    {
        if (const auto known = std::ranges::find(m_known, cut, &Known::cut); known != m_known.end())
            return *known;
        const std::optional<Case> data = caseAt(cut);
        return remember(cut, data ? attempt(*data, false) : Attempt());
    }

    /// A kernel that was written for 3x3 alone may not say so, and would fail on 1x1 for a reason
    /// of its own. So new attributes need a sign that the kernel takes them: a built-in path's
    /// consent, a replay that reproduces the output, or right numbers at some size.
    bool takesAttributes(const Problem& problem)
    {
        if ((m_request.shader.empty() && m_request.command.empty())
            || m_failure.basis() == Failure::Basis::Cause)
            return true;
        const bool shown = std::ranges::any_of(
            easyProblems(problem, m_result.original),
            [this](const Problem& easy) { return lookAt({easy}).hasRightNumbers; });
        m_keptAttributes = m_keptAttributes || !shown;
        return shown;
    }

    bool failsAlike(const Attempt& result) const { return m_failure.isSharedBy(result); }
    bool needsDiagnosis() const { return m_failure.basis() == Failure::Basis::Cause; }

    bool tryCut(const Cut& cut)
    {
        if (isKnown(cut))
            return false;
        std::optional<Case> data = caseAt(cut);
        if (!data || !isSmaller(cut.problem, m_best.problem))
            return false;
        Attempt result = attempt(*data, needsDiagnosis());
        const bool isProven = remember(cut, result).hasRightNumbers
                              || attributesOf(cut.problem) == attributesOf(m_best.problem);
        if (!failsAlike(result) || !(isProven || takesAttributes(cut.problem)))
            return false;
        m_best = cut;
        m_result.smallest = std::move(*data);
        m_result.attempt = std::move(result);
        return true;
    }

    /// One round. Returns whether anything shrank.
    bool descend()
    {
        bool shrank = false;
        for (size_t knob = 0, count = smallerProblems(m_best.problem).size();
             knob < count && !m_attempts.isCancelled(); ++knob) {
            // The values that matter may lie anywhere in real tensors, so both ends are tried.
            const auto fails = [this](const Problem& problem) {
                return tryCut({problem, m_best.start})
                       || (!isGenerated(m_base)
                           && tryCut({problem, farStart(m_best.start, m_best.problem, problem)}));
            };
            shrank = std::ranges::any_of(smallerProblems(m_best.problem)[knob], fails) || shrank;
        }
        return shrank;
    }

    /// Goes on from `base` if the failure stays there. `needsProof` is as for new attributes.
    bool tryBase(Case base, bool needsProof)
    {
        Case data = resized(base, m_best.problem, m_best.start);
        Attempt result = attempt(data, needsDiagnosis());
        if (!failsAlike(result))
            return false;
        std::swap(m_base, base);
        std::vector<Known> known = std::exchange(m_known, {});
        if (needsProof && !takesAttributes(m_best.problem)) {
            m_base = std::move(base);
            m_known = std::move(known);
            return false;
        }
        m_result.smallest = std::move(data);
        m_result.attempt = std::move(result);
        return true;
    }

    void tryGeneratedData()
    {
        Case generated = m_base;
        for (const Role role : m_base.operandRoles())
            generated.generated[role] = {};
        const bool wasGenerated = isGenerated(m_base);
        if (tryBase(std::move(generated), false) && !wasGenerated)
            m_result.notes.emplace_back(
                "It fails so on generated data too, so the case's tensors are not needed.");
        else if (!wasGenerated && !m_attempts.isCancelled())
            m_result.notes.emplace_back(
                "It does not fail so on generated data, so the case's own tensors were cropped.");
    }

    bool tryPlainLayouts()
    {
        Case plain = m_base;
        plain.inMemory.clear();
        plain.operandOrder.clear();
        plain.outputOrder = usersOutputOrder(plain.problem);
        return !layoutFields(m_base).empty() && tryBase(std::move(plain), true);
    }

    /// The nearest of `cuts` that passes, and is nearer than `bound`.
    std::optional<Cut> nearestPassing(std::vector<Cut> cuts, Index bound, Index runLimit)
    {
        const auto distance = [this](const Cut& cut) {
            return differenceOf(cut.problem, m_best.problem).distance;
        };
        // Another crop of the same size differs in nothing that can be named.
        std::erase_if(cuts,
                      [&](const Cut& cut) { return distance(cut) == 0 || distance(cut) >= bound; });
        std::ranges::stable_sort(cuts, {}, distance);
        const auto found = std::ranges::find_if(cuts, [&](const Cut& cut) {
            return (m_attempts.count() < runLimit || isKnown(cut))
                   && lookAt(cut).standing == Standing::Pass;
        });
        return found == cuts.end() ? std::nullopt : std::optional(*found);
    }

    void findNeighbour()
    {
        const Index limit =
            m_attempts.count() + (m_failure.isHang() ? MostNeighbourHangs : MostNeighbourRuns);
        std::vector<Cut> cuts;
        for (const Problem& problem : nearbyProblems(m_best.problem))
            cuts.push_back({problem, m_best.start});
        for (const Known& known : m_known)
            cuts.push_back(known.cut);
        // One that passes may have grown more than it had to, so it is shrunk in its turn.
        Index bound = INT64_MAX;
        while (const std::optional<Cut> cut =
                   nearestPassing(std::exchange(cuts, {}), bound, limit)) {
            const Difference difference = differenceOf(cut->problem, m_best.problem);
            const Case data = caseAt(*cut).value();
            m_result.passing = {data, difference.text, commandForCase(data, m_request)};
            bound = difference.distance;
            for (const std::vector<Problem>& list : smallerProblems(cut->problem)) {
                for (const Problem& problem : list)
                    cuts.push_back({problem, cut->start});
            }
        }
    }

    void conclude()
    {
        std::vector<std::string>& notes = m_result.notes;
        if (Attempt again = attempt(m_result.smallest, true); failsAlike(again))
            m_result.attempt = std::move(again);
        else if (!m_attempts.isCancelled())
            notes.emplace_back("It did not fail so when it ran again: the failure comes and goes, "
                               "and --repeat N gives it more chances.");
        if (m_failure.basis() == Failure::Basis::WrongNumbers)
            notes.emplace_back("No cause was confirmed and there was no finding, so any wrong "
                               "output counted as the same failure.");
        if (m_keptAttributes)
            notes.emplace_back("It also fails with plainer attributes, but those were not taken: "
                               "no problem with them gave right numbers, so the kernel may not be "
                               "meant for them.");
        m_result.command = commandForCase(m_result.smallest, m_request);
    }

    Case m_base;
    const PathRequest& m_request;
    Attempts& m_attempts;
    Failure m_failure;
    Cut m_best;
    Shrunk m_result;
    std::vector<Known> m_known;
    bool m_hasVerdict;
    bool m_keptAttributes = false;
};

} // namespace

Shrunk shrink(const Case& data, const PathRequest& request, Devices& devices)
{
    requireRerunnable(data, request);
    Attempts attempts(request, devices);
    attempts.report("running the case", 0);
    Attempt first = attempts.make(data, request);
    if (first.standing == Standing::NotRun)
        refuse("{}", first.detail);
    Shrunk shrunk =
        isFailure(first.standing)
            ? Shrinker(data, request, attempts, first).run()
            : Shrunk{.original = data.problem, .smallest = data, .attempt = std::move(first)};
    shrunk.runs = attempts.count();
    shrunk.cancelled = attempts.isCancelled();
    return shrunk;
}

} // namespace convscope
