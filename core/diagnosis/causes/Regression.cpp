// Channels and taps that are dropped, doubled or scaled.
//
// An output is the sum of its channels' partial sums, and also of its taps'. So regressing the
// actual outputs on those gives each channel or tap a factor, which is 1 in a right kernel. That
// finds any set of them. The usual sets are also proposed outright, for when the outputs are too
// few or another mistake hides the regression.
#include "diagnosis/causes/Regression.h"

#include "analysis/Wording.h"
#include "diagnosis/Causes.h"
#include "diagnosis/Nouns.h"
#include "diagnosis/Phrases.h"

#include <Eigen/Cholesky>
#include <fmt/ranges.h>

#include <set>
#include <utility>

namespace convscope {
namespace {

constexpr Index MostUnknowns = 1024;
constexpr Index MostProducts = 1 << 25;
enum class By : std::uint8_t { Channel, Tap };

/// The products of some outputs of one range of filters.
struct Observations {
    /// A row for each output; columns by channel, then tap.
    Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> products;
    Eigen::VectorXd bias;
    /// The sum and the bias that the actual output implies.
    Eigen::VectorXd totals;
};

Observations observe(const Evidence& evidence, const Replay& base, std::optional<Index> group,
                     Index unknowns)
{
    const Problem& problem = evidence.problem;
    const Index terms = problem.termCount();
    const Index wanted =
        std::min((problem.isInteger() || traits(base.storedAs).bytes < 4 ? 6 : 3) * unknowns + 64,
                 MostProducts / terms);
    const bool sorted = group && !base.outputLayouts;
    const std::vector<Index> outputs =
        sorted
            ? evidence.freeOutputs(*group * problem.groupFilters(), problem.groupFilters(), wanted)
            : evidence.freeOutputs(0, problem.filters, wanted * (group ? problem.groups : 1));
    Observations seen{decltype(seen.products)(std::min(wanted, std::ssize(outputs)), terms),
                      Eigen::VectorXd(wanted), Eigen::VectorXd(wanted)};
    Sampler sampler;
    const Ending ending(base);
    Index rows = 0;
    for (const Index output : outputs) {
        const std::optional<Source> source = sourceOf(base, problem.outputExtents(), output);
        if (!source || rows == seen.products.rows()
            || (group && source->filter / problem.groupFilters() != *group))
            continue;
        seen.products.row(rows) =
            Eigen::Map<const Eigen::RowVectorXd>(sampler.products(base, *source).data(), terms);
        seen.bias[rows] = ending.biasOf(source->filter);
        seen.totals[rows] = (evidence.actualAt(output) - evidence.zeroLevel())
                            / evidence.gainOf(source->filter)
                            / (base.scales ? (*base.scales)[size_t(source->filter)] : 1);
        rows += seen.products.row(rows).allFinite() && std::isfinite(seen.totals[rows]) ? 1 : 0;
    }
    seen.products.conservativeResize(rows, terms);
    seen.bias.conservativeResize(rows);
    seen.totals.conservativeResize(rows);
    return seen;
}

/// A column for each channel or tap, with the other weighted by `others`; and one for the bias.
Eigen::MatrixXd partialSums(const Observations& seen, By by, const Eigen::VectorXd& others)
{
    const Index count = seen.products.cols() / others.size();
    Eigen::MatrixXd sums(seen.products.rows(), count + 1);
    for (Index row = 0; row < sums.rows(); ++row) {
        const Eigen::Map<const Eigen::MatrixXd> byTap(seen.products.row(row).data(),
                                                      by == By::Tap ? count : others.size(),
                                                      by == By::Tap ? others.size() : count);
        for (Index i = 0; i < count; ++i)
            sums(row, i) = by == By::Tap ? byTap.row(i).dot(others) : byTap.col(i).dot(others);
    }
    sums.col(count) = seen.bias;
    return sums;
}

struct Factors {
    Eigen::VectorXd values;
    /// Their standard errors.
    Eigen::VectorXd errors;
    double residual = 0;
};

/// Nothing if the partial sums are too few, or too alike, to tell the factors apart.
std::optional<Factors> regress(const Eigen::MatrixXd& sums, const Eigen::VectorXd& totals)
{
    const Index spare = sums.rows() - sums.cols();
    if (spare < 4)
        return std::nullopt;
    // The unknowns are departures from 1, so a column of zeros keeps its factor.
    const Eigen::VectorXd norms = sums.colwise().norm().transpose().unaryExpr(
        [](double norm) { return norm == 0 ? HUGE_VAL : norm; });
    const Eigen::MatrixXd scaled = sums * norms.cwiseInverse().asDiagonal();
    Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(sums.cols(), sums.cols());
    gram.selfadjointView<Eigen::Lower>().rankUpdate(scaled.transpose());
    gram.diagonal().setOnes();
    const Eigen::LLT<Eigen::MatrixXd> solver(gram);
    const Eigen::VectorXd pivots = solver.matrixLLT().diagonal();
    if (solver.info() != Eigen::Success || pivots.minCoeff() < 1e-4)
        return std::nullopt;
    const Eigen::VectorXd left = totals - sums.rowwise().sum();
    const Eigen::VectorXd change = solver.solve(scaled.transpose() * left);
    const double residual = (left - scaled * change).norm() / std::sqrt(double(spare));
    const double inflation =
        std::sqrt(double(sums.rows()) / double(spare)) / std::min(1.0, 2 * pivots.minCoeff());
    return Factors{change.cwiseQuotient(norms).array() + 1,
                   residual * inflation * norms.cwiseInverse(), residual};
}

/// Divides by the commonest factor that is not 0, which is a scale's business and not a channel's.
void normalise(Factors& factors)
{
    const Index count = factors.values.size() - 1;
    const auto near = [&](Index i, double value) {
        return std::abs(factors.values[i] - value)
               <= 5 * factors.errors[i] + 1e-9 * std::abs(value);
    };
    Index best = 0;
    double commonest = 1;
    for (Index i = -1; i < std::min<Index>(count, 64); ++i) {
        const double value = i < 0 ? 1 : factors.values[i];
        Index votes = 0;
        double total = 0;
        for (Index j = 0; j < count && (i < 0 || !near(i, 0)); ++j) {
            votes += near(j, value) ? 1 : 0;
            total += near(j, value) ? factors.values[j] : 0;
        }
        if (i < 0 && votes > 0)
            return;
        if (votes > best)
            std::tie(best, commonest) = std::pair(votes, total / double(votes));
    }
    if (best > 1 || count == 1) {
        factors.values /= commonest;
        factors.errors /= std::abs(commonest);
    }
}

/// If a plain regression leaves much, the other axis may have factors too, so the two alternate.
std::optional<Factors> factorsBy(const Observations& seen, By by, Index count)
{
    constexpr int Alternations = 6;
    const Index otherCount = seen.products.cols() / count;
    const By other = by == By::Tap ? By::Channel : By::Tap;
    std::optional<Factors> plain =
        regress(partialSums(seen, by, Eigen::VectorXd::Ones(otherCount)), seen.totals);
    if (!plain
        || plain->residual < 1e-2 * seen.totals.norm() / std::sqrt(double(seen.totals.size()))
        || otherCount == 1 || otherCount > 128 || count > 128)
        return plain;
    std::optional<Factors> joint = plain;
    for (int round = 0; round < Alternations && joint; ++round) {
        const std::optional<Factors> others =
            regress(partialSums(seen, other, joint->values.head(count)), seen.totals);
        const double before = joint->residual;
        joint = others
                    ? regress(partialSums(seen, by, others->values.head(otherCount)), seen.totals)
                    : std::nullopt;
        if (joint && joint->residual > 0.8 * before)
            break;
    }
    return joint && joint->residual < plain->residual / 2 ? joint : plain;
}

/// Appends each factor as the plainest number that it may be. Returns the bits that they took.
double snap(Factors factors, std::vector<double>& to)
{
    normalise(factors);
    double bits = 0;
    for (Index i = 0; i + 1 < factors.values.size(); ++i) {
        const double value = factors.values[i];
        const double room = 5 * factors.errors[i] + 1e-12;
        const double whole = std::round(value);
        to.push_back(std::abs(value - 1) <= room && std::abs(value - 1) < 0.5 ? 1
                     : std::abs(value - whole) <= room
                         ? whole + 0.0
                         : plainestBetween(value - room / 2, value + room / 2));
        bits += to.back() == 1 ? 0 : to.back() == std::round(to.back()) ? 2 : 24;
    }
    return bits;
}

std::string tapsText(const Problem& problem, const Shape& taps)
{
    const Extents kernel = problem.kernelExtents();
    constexpr std::array Lines{"slice", "row", "column"};
    const Nouns& nouns = nounsOf(problem);
    for (size_t a = 0; a < SpatialAxes && problem.rank > 1; ++a) {
        std::set<Index> used;
        for (const Index tap : taps)
            used.insert(coordinatesOf(tap, {kernel.begin(), kernel.end()})[a]);
        if (std::ssize(used) * volume(kernel) == std::ssize(taps) * kernel[a]
            && std::ssize(used) < kernel[a] && kernel[a] < volume(kernel))
            return fmt::format("{}'s {}", nouns.kernel,
                               setText(Lines[a], Shape(used.begin(), used.end())));
    }
    if (taps.size() > 4 || problem.rank == 1)
        return setText(nouns.tap, taps);
    std::vector<std::string> names;
    for (const Index tap : taps)
        names.push_back(
            listText(coordinatesOf(tap, {kernel.end() - Index(problem.rank), kernel.end()})));
    return fmt::format("{}{} {}", nouns.tap, taps.size() == 1 ? "" : "s", fmt::join(names, ", "));
}

/// Where they are `alike`, the channels are those of one group.
std::string channelsText(const Problem& problem, const Shape& channels, bool alike)
{
    const std::string_view noun = nounsOf(problem).summed;
    if (problem.gradient != Gradient::Weights)
        return setText(noun, channels) + (alike ? " of each group" : "");
    if (alike || problem.groups == 1)
        return setText(noun, channels);
    std::map<Index, Shape> imagesByGroup;
    for (const Index channel : channels)
        imagesByGroup[channel / problem.groupChannels()].push_back(channel
                                                                   % problem.groupChannels());
    std::map<Shape, Shape> groupsByImages;
    for (const auto& [group, images] : imagesByGroup)
        groupsByImages[images].push_back(group);
    std::vector<std::string> parts;
    for (const auto& [images, groups] : groupsByImages)
        parts.push_back(fmt::format("{} in {}", setText(noun, images), setText("group", groups)));
    return fmt::format("{}", fmt::join(parts, " and "));
}

Mistake mistakeOf(const Problem& problem, By by, const std::vector<double>& factors, double bits,
                  bool isRare = false)
{
    std::map<double, Shape> byFactor;
    const auto period = size_t(problem.groupChannels());
    const bool alike =
        by == By::Channel && problem.groups > 1
        && std::equal(factors.begin() + Index(period), factors.end(), factors.begin());
    for (size_t i = 0; i < (alike ? period : factors.size()); ++i) {
        if (factors[i] != 1)
            byFactor[factors[i]].push_back(Index(i));
    }
    std::vector<std::string> parts;
    for (const auto& [factor, members] : byFactor) {
        const std::string subject =
            by == By::Tap ? tapsText(problem, members) : channelsText(problem, members, alike);
        if (parts.size() < 3)
            parts.push_back(factor == 0 ? "leaves out " + subject
                            : factor == 2
                                ? fmt::format("counts {} twice", subject)
                                : fmt::format("multiplies {} by {}", subject, valueText(factor)));
    }
    return {fmt::format("The sum {}{}.", fmt::join(parts, ", and "),
                        byFactor.size() > 3
                            ? fmt::format(", with {} more factors", byFactor.size() - 3)
                            : ""),
            [by, table = shared(factors)](Replay& replay) {
                (by == By::Tap ? replay.tapFactors : replay.channelFactors) = table;
            },
            isRare, bits};
}

void addIfChanged(const Problem& problem, By by, const std::vector<double>& factors, double bits,
                  Mistakes& mistakes)
{
    if (std::ranges::count(factors, 1.0) < std::ssize(factors)
        && std::ranges::count(factors, factors[0]) < std::ssize(factors))
        mistakes.push_back(mistakeOf(problem, by, factors, bits));
}

/// Offers each different set once.
class Sets {
public:
    Sets(const Problem& problem, By by, Mistakes& mistakes)
        : m_problem(problem)
        , m_by(by)
        , m_mistakes(mistakes)
    {
    }

    template <class IsDropped>
    void drop(IsDropped isDropped, bool isRare = false)
    {
        std::vector<double> factors(
            size_t(m_by == By::Tap ? volume(m_problem.kernelExtents()) : m_problem.channels));
        for (size_t i = 0; i < factors.size(); ++i)
            factors[i] = isDropped(Index(i)) ? 0 : 1;
        if (std::ranges::count(factors, factors[0]) < std::ssize(factors)
            && m_seen.insert(factors).second)
            m_mistakes.push_back(mistakeOf(m_problem, m_by, factors, 0, isRare));
    }

private:
    const Problem& m_problem;
    By m_by;
    Mistakes& m_mistakes;
    std::set<std::vector<double>> m_seen;
};

} // namespace

void proposeDroppedChannels(const Evidence& evidence, Mistakes& mistakes)
{
    const Problem& problem = evidence.problem;
    const Index count = problem.groupChannels() > 1 ? problem.groupChannels() : problem.channels;
    Sets sets(problem, By::Channel, mistakes);
    sets.drop([&](Index c) { return c % count == count - 1; });
    sets.drop([&](Index c) { return c % count == 0; });
    if (problem.gradient == Gradient::Weights) {
        sets.drop([&](Index c) { return c % count < count - 1; });
        sets.drop([&](Index c) { return c % count > 0; });
    }
    for (const Index block : {4, 8, 16, 32, 64}) {
        sets.drop([&](Index c) { return c % count >= count / block * block; });
        sets.drop([&](Index c) { return c % count >= block; });
        sets.drop([&](Index c) { return c % count < (count - 1) / block * block; }, true);
    }
}

void proposeDroppedTaps(const Evidence& evidence, Mistakes& mistakes)
{
    const Extents kernel = evidence.problem.kernelExtents();
    Sets sets(evidence.problem, By::Tap, mistakes);
    for (size_t a = 0; a < SpatialAxes; ++a) {
        for (const Index end : {kernel[a] - 1, Index{0}})
            sets.drop([&](Index tap) {
                return coordinatesOf(tap, {kernel.begin(), kernel.end()})[a] == end;
            });
    }
    sets.drop([&](Index tap) { return tap == volume(kernel) - 1; });
    sets.drop([&](Index tap) { return tap == 0; });
}

void fitChannels(const Evidence& evidence, const Replay& base, Mistakes& mistakes)
{
    const Problem& problem = evidence.problem;
    const Index channels = problem.groupChannels();
    if (channels > MostUnknowns || problem.channels == 1 || base.channelFactors)
        return;
    // Usually every group goes wrong alike, and then all the outputs can be used at once.
    if (const auto common =
            channels > 1
                ? factorsBy(observe(evidence, base, std::nullopt, channels), By::Channel, channels)
                : std::nullopt) {
        std::vector<double> factors;
        double bits = 0;
        for (Index group = 0; group < problem.groups; ++group)
            bits = snap(*common, factors);
        addIfChanged(problem, By::Channel, factors, bits, mistakes);
    }
    if (problem.groups == 1 || problem.channels > MostUnknowns
        || (base.outputLayouts && problem.groups > 16))
        return;
    Factors all{Eigen::VectorXd::Ones(problem.channels + 1),
                Eigen::VectorXd::Zero(problem.channels + 1)};
    for (Index group = 0; group < problem.groups; ++group) {
        Observations seen = observe(evidence, base, group, channels);
        // A group's few biases cannot be told from its sums, so they are taken to be right.
        seen.totals -= std::exchange(seen.bias, Eigen::VectorXd::Zero(seen.bias.size()));
        // A group with nothing but zeros has left out every channel.
        const Factors own =
            factorsBy(seen, By::Channel, channels)
                .value_or(
                    Factors{Eigen::VectorXd::Constant(channels, seen.totals.size() == 0 ? 0 : 1),
                            Eigen::VectorXd::Zero(channels)});
        all.values.segment(group * channels, channels) = own.values.head(channels);
        all.errors.segment(group * channels, channels) = own.errors.head(channels);
    }
    std::vector<double> factors;
    const double bits = snap(all, factors);
    addIfChanged(problem, By::Channel, factors, bits, mistakes);
}

void fitTaps(const Evidence& evidence, const Replay& base, Mistakes& mistakes)
{
    const Index taps = volume(evidence.problem.kernelExtents());
    if (taps == 1 || taps > MostUnknowns || base.tapFactors)
        return;
    const Index unknowns = std::max(taps, std::min<Index>(evidence.problem.groupChannels(), 128));
    if (const std::optional<Factors> found =
            factorsBy(observe(evidence, base, std::nullopt, unknowns), By::Tap, taps)) {
        std::vector<double> factors;
        const double bits = snap(*found, factors);
        addIfChanged(evidence.problem, By::Tap, factors, bits, mistakes);
    }
}

double strongestEffect(const Evidence& evidence, const Replay& base)
{
    const Index channels = evidence.problem.groupChannels();
    const Index taps = volume(evidence.problem.kernelExtents());
    const Observations seen = observe(evidence, base, std::nullopt, 256);
    const Eigen::VectorXd sums = seen.products.rowwise().sum();
    const Eigen::VectorXd left = seen.totals - seen.bias - sums;
    double strongest = 0;
    const auto consider = [&](const Eigen::VectorXd& column) {
        const Eigen::VectorXd each = column.cwiseProduct(left);
        strongest = std::max(strongest, each.norm() > 0 ? std::abs(each.sum()) / each.norm() : 0);
    };
    consider(sums);
    for (const Eigen::MatrixXd& partials :
         {partialSums(seen, By::Channel, Eigen::VectorXd::Ones(taps)),
          partialSums(seen, By::Tap, Eigen::VectorXd::Ones(channels))}) {
        for (Index column = 0; column < partials.cols(); ++column)
            consider(partials.col(column));
    }
    return strongest;
}

} // namespace convscope
