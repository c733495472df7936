#include "diagnosis/Evidence.h"

#include "problem/Epilogue.h"

#include <numeric>

namespace convscope {
namespace {

constexpr size_t WrongSamples = 96;
constexpr size_t RightSamples = 96;
constexpr size_t NewCounterexamples = 48;
/// The screen admits a little more than the bound, which a closer look may widen.
constexpr double ScreenSlack = 4;

/// About `count` of the outputs whose mark is `wanted`, of which there are `marked`.
std::vector<Index> pick(const Tensor& marks, bool wanted, Index marked, size_t count)
{
    const auto isWanted = [&](Index i) { return (marks.data<std::uint8_t>()[i] != 0) == wanted; };
    const Index size = marks.size();
    std::vector<Index> picked;
    if (marked * 64 >= size) {
        for (Index i = 0; i < std::min<Index>(size, 1 << 15) && picked.size() < count; ++i) {
            if (const Index output = scattered(i, size); isWanted(output))
                picked.push_back(output);
        }
        return picked;
    }
    std::vector<Index> all;
    for (Index output = 0; output < size; ++output) {
        if (isWanted(output))
            all.push_back(output);
    }
    for (Index i = 0; i < std::ssize(all) && picked.size() < count; ++i)
        picked.push_back(all[size_t(scattered(i, std::ssize(all)))]);
    return picked;
}

} // namespace

Index scattered(Index i, Index count)
{
    auto step = Index(double(count) * 0.6180339887498949);
    while (std::gcd(step, count) != 1)
        ++step;
    return Index((__int128(i) * step + count / 3) % count);
}

Evidence::Evidence(const Case& given, const Judgement& judged)
    : data(given)
    , problem(given.problem)
    , judgement(judged)
    , stated(given)
    , actual(Tensor::generated(
          DType::F64, judged.actual.shape(),
          [&](Index first, std::span<double> values) { judged.actual.read(first, values); }))
{
    if (problem.requantization) {
        m_floor = double(integerOutput(
            problem, 0, problem.types.accumulator == DType::I16 ? INT16_MIN : INT32_MIN));
        m_ceiling = double(integerOutput(
            problem, 0, problem.types.accumulator == DType::I16 ? INT16_MAX : INT32_MAX));
    } else {
        m_ceiling = activated(problem.activation, HUGE_VAL);
    }

    m_samples = pick(judgement.wrong, true, judgement.mismatches, 4 * WrongSamples);
    const auto unfree =
        std::ranges::stable_partition(m_samples, [this](Index output) { return isFree(output); });
    // A few that are not free stay, since they may be all that tells two candidates apart.
    const auto freeCount = size_t(unfree.begin() - m_samples.begin());
    if (freeCount > WrongSamples)
        m_samples.erase(m_samples.begin() + WrongSamples, unfree.begin());
    m_samples.resize(std::min(m_samples.size(), WrongSamples + WrongSamples / 3));
    std::ranges::copy(
        pick(judgement.wrong, false, actual.size() - judgement.mismatches, RightSamples),
        std::back_inserter(m_samples));
    m_samples.insert(m_samples.end(), {0, actual.size() - 1});
}

bool Evidence::isFree(Index output) const
{
    const double value = actualAt(output);
    return std::isfinite(value) && value != 0 && value != m_floor && value != m_ceiling;
}

bool Evidence::isClamped(Index output) const
{
    const double value = actualAt(output);
    return value == m_floor || (value == m_ceiling && std::isfinite(value))
           || (value == 0 && problem.activation != Activation::None && !problem.requantization);
}

double Evidence::gainOf(Index filter) const
{
    return problem.requantization ? rescaleRatio(*problem.requantization, filter) : 1;
}

double Evidence::zeroLevel() const
{
    return problem.requantization ? double(problem.requantization->outputZeroPoint) : 0;
}

void Evidence::addCounterexamples(const Tensor& failed)
{
    const std::span marks(failed.data<std::uint8_t>(), size_t(failed.size()));
    std::ranges::copy(pick(failed, true, std::ranges::count(marks, 1), NewCounterexamples),
                      std::back_inserter(m_counterexamples));
}

std::vector<Index> Evidence::freeOutputs(Index firstFilter, Index filters, Index count) const
{
    const Index pixels = volume(problem.outputExtents());
    const Index perImage = filters * pixels;
    std::vector<Index> outputs;
    for (Index i = 0;
         i < std::min(problem.batch * perImage, 16 * count) && std::ssize(outputs) < count; ++i) {
        const Index at = scattered(i, problem.batch * perImage);
        if (const Index output =
                (at / perImage * problem.filters + firstFilter) * pixels + at % perImage;
            isFree(output))
            outputs.push_back(output);
    }
    return outputs;
}

bool Evidence::screen(Sampler& sampler, const Replay& replay) const
{
    const Ending ending(replay);
    const auto comesNear = [&](Index output) {
        return ending.admits(sampler.value(replay, output), actualAt(output), ScreenSlack);
    };
    const auto meets = [&](Index output) {
        return ending.admits(sampler.value(replay, output), actualAt(output))
               || ending.admits(sampler.closerValue(replay, output), actualAt(output));
    };
    const auto meetsCloser = [&](Index output) {
        return ending.admits(sampler.closerValue(replay, output), actualAt(output));
    };
    if (!std::ranges::all_of(m_samples, comesNear))
        return false;
    if (!problem.isInteger() && traits(problem.types.accumulator).bytes < 4)
        return std::ranges::all_of(m_counterexamples, meetsCloser)
               && std::ranges::all_of(m_samples, meetsCloser);
    return std::ranges::all_of(m_counterexamples, meets) && std::ranges::all_of(m_samples, meets);
}

} // namespace convscope
