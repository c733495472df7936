// Winograd's minimal filtering, F(m, r), which trades multiplications for rounding error.
//
// A few tiles are computed that way here, in each likely type. A kernel that does the same has
// errors of the same size. With our points it has the same errors in part, and with any points its
// errors are largest at an edge of each tile.
#include "diagnosis/causes/Statistics.h"

#include <Eigen/LU>
#include <fmt/core.h>

namespace convscope {
namespace {

/// y = out * ((filter * g) . (data * d)), from the usual points and infinity.
struct Transforms {
    Eigen::MatrixXd out, filter, data;

    Transforms(Index m, Index r)
    {
        constexpr std::array Points{0.0,  1.0,   -1.0, 2.0,  -2.0,  0.5,
                                    -0.5, -0.25, 4.0,  0.25, -0.75, 4.0 / 3};
        const Index size = m + r - 1;
        const auto vandermonde = [&](Index columns) {
            Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(size, columns);
            for (Index i = 0; i + 1 < size; ++i) {
                for (Index j = 0; j < columns; ++j)
                    matrix(i, j) = std::pow(Points[size_t(i)], j);
            }
            matrix(size - 1, columns - 1) = 1;
            return matrix;
        };
        out = vandermonde(m).transpose();
        filter = vandermonde(r);
        data = Eigen::PartialPivLU<Eigen::MatrixXd>(vandermonde(size)).inverse().transpose();
        for (Index i = 0; i + 1 < size; ++i) {
            double product = 1;
            for (Index j = 0; j + 1 < size; ++j)
                product *= i == j ? 1 : Points[size_t(i)] - Points[size_t(j)];
            filter.row(i) /= product;
            data.row(i) *= product;
        }
    }
};

/// Transforms a tile along both axes, in f32.
Eigen::MatrixXd between(const Eigen::MatrixXd& rows, const Eigen::MatrixXd& tile,
                        const Eigen::MatrixXd& columns)
{
    const Eigen::MatrixXf half = rows.cast<float>().lazyProduct(tile.cast<float>());
    return half.lazyProduct(columns.cast<float>().transpose()).cast<double>();
}

struct Arithmetic {
    std::string_view name;
    Precision precision;
    double roundoff;
};

struct Simulated {
    Index output;
    double error;
};

/// The errors of some tiles of 1-D or 2-D outputs. `data` has its padding written out.
std::vector<Simulated> simulate(const Case& data, Index m, const Arithmetic& arithmetic,
                                const Residuals& residuals)
{
    constexpr Index Wanted = 768;
    const Problem& problem = data.problem;
    const Extents outputs = problem.outputExtents();
    const Index tileRows = problem.height().kernel > 1 ? m : 1;
    const Index tileColumns = problem.width().kernel > 1 ? m : 1;
    const Transforms rows(tileRows, problem.height().kernel);
    const Transforms columns(tileColumns, problem.width().kernel);
    const OperandRounding operand{arithmetic.precision};
    const auto rounded = [&](const Eigen::MatrixXd& matrix) -> Eigen::MatrixXd {
        return matrix.unaryExpr([&](double value) { return operand(double(float(value))); });
    };
    using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

    const Shape grid{problem.batch, problem.filters, ceilDivide(outputs[1], tileRows),
                     ceilDivide(outputs[2], tileColumns)};
    std::vector<Simulated> result;
    for (Index i = 0; i < elementCount(grid) && std::ssize(result) < Wanted && i < Wanted; ++i) {
        const Shape tile = coordinatesOf(scattered(i, elementCount(grid)), grid);
        const Index top = tile[2] * tileRows;
        const Index left = tile[3] * tileColumns;
        const Index height = std::min(rows.data.rows(), problem.height().input - top);
        const Index width = std::min(columns.data.rows(), problem.width().input - left);
        Eigen::MatrixXf sum = Eigen::MatrixXf::Zero(rows.data.rows(), columns.data.rows());
        Eigen::MatrixXd patch = sum.cast<double>();
        for (Index c = 0; c < problem.groupChannels(); ++c) {
            const Index plane = tile[0] * problem.channels
                                + tile[1] / problem.groupFilters() * problem.groupChannels() + c;
            const Eigen::Map<const RowMajor> image(data.input.data<double>()
                                                       + plane * volume(problem.inputExtents()),
                                                   problem.height().input, problem.width().input);
            const Eigen::Map<const RowMajor> taps(data.weights.data<double>()
                                                      + (tile[1] * problem.groupChannels() + c)
                                                            * volume(problem.kernelExtents()),
                                                  problem.height().kernel, problem.width().kernel);
            const Eigen::MatrixXd filter = problem.mode == Mode::Convolution
                                               ? Eigen::MatrixXd(taps.reverse())
                                               : Eigen::MatrixXd(taps);
            patch.topLeftCorner(height, width) = image.block(top, left, height, width);
            const Eigen::MatrixXd u = rounded(between(rows.filter, filter, columns.filter));
            const Eigen::MatrixXd v = rounded(between(rows.data, patch, columns.data));
            sum = (sum.cast<double>() + u.cwiseProduct(v)).cast<float>();
        }
        const Eigen::MatrixXd made = between(rows.out, sum.cast<double>(), columns.out);
        for (Index y = 0; y < std::min(tileRows, outputs[1] - top); ++y) {
            for (Index x = 0; x < std::min(tileColumns, outputs[2] - left); ++x) {
                const Index output =
                    ((tile[0] * problem.filters + tile[1]) * outputs[1] + top + y) * outputs[2]
                    + left + x;
                if (residuals.evidence.isFree(output) && std::isfinite(residuals.errorAt(output)))
                    result.push_back({output, roundedTo(residuals.base.storedAs, made(y, x))
                                                  - residuals.totalAt(output)});
            }
        }
    }
    return result;
}

struct Likeness {
    /// Of the actual errors, against the simulated ones.
    double size = 0;
    double correlation = 0;
    /// How many outputs the correlation rests on.
    double count = 0;
};

Likeness compare(std::span<const Simulated> simulated, const Residuals& residuals)
{
    double ours = 0, theirs = 0, both = 0, count = 0;
    for (const auto& [output, error] : simulated) {
        const double own = residuals.beyondStoring(output, error);
        const double actual = residuals.beyondStoring(output, residuals.errorAt(output));
        ours += own * own;
        theirs += actual * actual;
        both += own * actual;
        count += own * actual != 0 ? 1 : 0;
    }
    return {std::sqrt(theirs / ours), both / std::sqrt(ours * theirs), count};
}

/// How large the errors are at each place along one axis of a tile, against the usual.
class Profile {
public:
    Profile(const Residuals& residuals, size_t axis, Index m)
        : m_extent(residuals.base.problem.outputExtents()[axis])
        , m_stride(axis == 1 ? residuals.base.problem.outputExtents()[2] : 1)
        , m_sizes(size_t(residuals.base.problem.axes[axis].kernel > 1 ? m : 1))
    {
        std::vector<std::vector<double>> errors(m_sizes.size());
        for (const Index output : residuals.sample()) {
            // A mistake at the image's border is not to pass for one at every tile's edge.
            const Index at = output / m_stride % m_extent;
            if (m_sizes.size() == 1 || (at > 0 && at < m_extent - 1))
                errors[placeOf(output)].push_back(
                    std::abs(residuals.beyondStoring(output, residuals.errorAt(output)))
                    / residuals.tileMagnitudeAt(output));
        }
        m_isMeasured =
            std::ranges::all_of(errors, [](const auto& own) { return own.size() >= 24; });
        for (size_t i = 0; i < errors.size(); ++i) {
            const Eigen::Map<const Eigen::VectorXd> own(errors[i].data(), std::ssize(errors[i]));
            const double count = std::max(double(own.size()), 1.0);
            const double mean = own.sum() / count;
            m_sizes[i] = own.norm() / std::sqrt(count);
            m_means.emplace_back(mean, (m_sizes[i] * m_sizes[i] - mean * mean) / count);
            m_usual += m_sizes[i] / double(errors.size());
        }
    }

    /// By how many standard errors an edge's errors exceed the smallest; 0 if no edge stands out.
    double edgeLead() const
    {
        const auto [least, most] = std::ranges::minmax(m_means);
        return m_isMeasured && most == std::max(m_means.front(), m_means.back())
                       && most.first > 1.8 * least.first
                   ? (most.first - least.first) / std::sqrt(most.second + least.second)
                   : 0;
    }
    /// By more than a few large errors could make it. An axis with no tiles has no say.
    bool peaksAtEdge() const { return m_sizes.size() == 1 || edgeLead() > 2.5; }
    double usual() const { return m_usual; }
    double at(Index output) const { return m_isMeasured ? m_sizes[placeOf(output)] / m_usual : 1; }

private:
    size_t placeOf(Index output) const
    {
        return size_t(output / m_stride % m_extent) % m_sizes.size();
    }

    Index m_extent;
    Index m_stride;
    std::vector<double> m_sizes;
    /// Each with its variance.
    std::vector<std::pair<double, double>> m_means;
    double m_usual = 0;
    bool m_isMeasured = false;
};

} // namespace

std::optional<Mistake> testWinograd(const Residuals& residuals)
{
    constexpr auto Arithmetics =
        std::to_array<Arithmetic>({{"f32", Precision::Full, 0x1p-24},
                                   {"f16 or TF32", Precision::Tf32, 0x1p-11},
                                   {"bf16", Precision::Bf16, 0x1p-8}});
    const Problem& problem = residuals.base.problem;
    const Index kernel = std::max(problem.height().kernel, problem.width().kernel);
    if (!residuals.suitsTransforms() || problem.op != Op::Conv || problem.rank == 3 || kernel > 5)
        return std::nullopt;

    const std::optional<Case> data = writtenOut(residuals.base);
    const double storing = unitRoundoff(residuals.base.storedAs);
    // A pattern with period 4 has one of period 2 as well, so the larger tiles come first.
    for (const Index m : {9, 6, 4, 3, 2}) {
        if (m == 9 ? kernel != 5 : m + kernel - 1 > 8)
            continue;
        const Profile rows(residuals, 1, m);
        const Profile columns(residuals, 2, m);
        const auto predicted = [&](Index output) {
            return columns.usual() * rows.at(output) * columns.at(output)
                       * residuals.tileMagnitudeAt(output)
                   + storing
                         * (residuals.storedSizeAt(output) / 2
                            + residuals.tileMagnitudeAt(output) / 200);
        };
        const double size = columns.usual() * std::sqrt(double(problem.termCount()));
        for (const Arithmetic& arithmetic : Arithmetics) {
            if (size < arithmetic.roundoff / 8
                || size > arithmetic.roundoff * (m == 9 ? 50'000 : 2000))
                continue;
            const std::vector<Simulated> simulated = simulate(*data, m, arithmetic, residuals);
            const Likeness like = compare(simulated, residuals);
            const bool sameErrors = like.correlation > std::max(0.3, 6 / std::sqrt(like.count));
            const bool samePattern = rows.peaksAtEdge() && columns.peaksAtEdge()
                                     && rows.edgeLead() + columns.edgeLead() > 6;
            if (like.size > 0.2 && like.size < 4 && (sameErrors || samePattern)
                && residuals.isSpread(predicted, 5 * double(m + 2),
                                      [](Index, double) { return false; })) {
                return Mistake{
                    fmt::format("It was computed by Winograd's method, in {} with tiles of {}: the "
                                "errors are {:.2f} times those of our own run of that, and {}.",
                                arithmetic.name, m, like.size,
                                sameErrors
                                    ? fmt::format("correlate with them by {:.2f}", like.correlation)
                                    : "are largest at an edge of each tile"),
                    [](Replay&) {}};
            }
        }
    }
    return std::nullopt;
}

} // namespace convscope
