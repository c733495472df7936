#include "diagnosis/Diagnosis.h"

#include "diagnosis/Nouns.h"
#include "diagnosis/Search.h"
#include "diagnosis/Structure.h"
#include "tensor/Stopwatch.h"

namespace convscope {
namespace {

bool reachesSix(const Judgement& judgement)
{
    Index output = 0;
    while (output < judgement.actual.size() && judgement.expected(output) < 6)
        ++output;
    return output < judgement.actual.size();
}

} // namespace

Diagnosis diagnose(const Case& data, const Judgement& judgement, const Progress& progress)
{
    const Stopwatch stopwatch;
    Diagnosis diagnosis;
    if (judgement.mismatches > 0) {
        Search search(data, judgement, progress);
        diagnosis.explanations = search.run();
        // A gradient has taps that meet nothing, so factors for the others can mimic one scale.
        if (data.problem.gradient != Gradient::None && diagnosis.confirmed())
            std::ranges::stable_partition(diagnosis.explanations, [](const Explanation& each) {
                return each.causes.size() == 1 && each.causes[0].id == "scale";
            });
        for (Explanation& explanation : diagnosis.explanations) {
            for (Cause& cause : explanation.causes)
                renameForGradient(cause, data.problem.gradient);
        }
        diagnosis.cancelled = search.isCancelled();
        if (progress)
            progress("finished", 1);
        if (!diagnosis.confirmed())
            diagnosis.structure = structureOf(data.problem, judgement.actual, search.bestExpected(),
                                              search.leftOver());
        if (!diagnosis.structure.empty() && !diagnosis.explanations.empty()
            && diagnosis.explanations[0].explains < 1)
            diagnosis.structure.insert(
                diagnosis.structure.begin(),
                "What follows is of the outputs that the replay does not reproduce.");
    }
    diagnosis.blindSpots = blindSpotsOf(data);
    if (data.problem.activation == Activation::Relu6 && !data.problem.isInteger()
        && !reachesSix(judgement))
        diagnosis.blindSpots.emplace_back("No output reaches 6, so a missing ceiling would not "
                                          "show; --fill integers gives larger sums.");
    diagnosis.seconds = stopwatch.seconds();
    return diagnosis;
}

TermReport termsThrough(const Explanation& explanation, const Case& data, Index output)
{
    const Replay& replay = *explanation.replay;
    Recipe recipe = Sampler().recipe(replay, output);
    if (const std::optional<Source> source = sourceOf(replay, data.problem.outputExtents(), output);
        source && data.bias) {
        const double used = (*replay.bias)[size_t(source->filter)];
        const double own = data.bias->at(source->filter);
        const auto biasAt = [](Index filter) {
            return Origin{.kind = Origin::Element, .role = Role::Bias, .element = filter};
        };
        Index other = 0;
        while (other < data.problem.filters && data.bias->at(other) != used)
            ++other;
        if (used == own || used == 2 * own)
            recipe.addends.assign(used == own ? 1 : 2, biasAt(source->filter));
        else if (used != 0)
            recipe.addends = {other < data.problem.filters
                                  ? biasAt(other)
                                  : Origin{.kind = Origin::Constant, .value = used}};
    }
    return compareTerms(data.problem, output, recipe);
}

} // namespace convscope
