// Winograd's minimal filtering, F(m, r), which trades multiplications for rounding error.
//
// A few tiles are computed that way here, in each likely type. A kernel that does the same has
// errors of the same size, and either the same errors in part, or errors that depend on the place
// in the tile as ours do.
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
        constexpr std::array Points{0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -0.5};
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

struct Arithmetic {
    std::string_view name;
    Precision precision;
    double roundoff;
};

struct Simulated {
    Index output;
    /// Within the tile.
    Index place;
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
            const Eigen::MatrixXd u = rounded(
                rows.filter.lazyProduct(filter).eval().lazyProduct(columns.filter.transpose()));
            const Eigen::MatrixXd v =
                rounded(rows.data.lazyProduct(patch).eval().lazyProduct(columns.data.transpose()));
            sum = (sum.cast<double>() + u.cwiseProduct(v)).cast<float>();
        }
        const Eigen::MatrixXd made =
            rows.out.lazyProduct(sum.cast<double>()).eval().lazyProduct(columns.out.transpose());
        for (Index y = 0; y < std::min(tileRows, outputs[1] - top); ++y) {
            for (Index x = 0; x < std::min(tileColumns, outputs[2] - left); ++x) {
                const Index output =
                    ((tile[0] * problem.filters + tile[1]) * outputs[1] + top + y) * outputs[2]
                    + left + x;
                if (residuals.evidence.isFree(output) && std::isfinite(residuals.errorAt(output)))
                    result.push_back(
                        {output, y * tileColumns + x, made(y, x) - residuals.totalAt(output)});
            }
        }
    }
    return result;
}

struct Likeness {
    /// Of the actual errors, against the simulated ones.
    double size = 0;
    double correlation = 0;
    /// How much larger the actual errors are at the places in a tile where ours are, and ours.
    double contrast = 0;
    double simulatedContrast = 0;
};

Likeness compare(std::span<const Simulated> simulated, const Residuals& residuals)
{
    struct Squares {
        double ours = 0, theirs = 0, both = 0, count = 0;
    };
    std::map<Index, Squares> places;
    Squares all;
    for (const auto& [output, place, error] : simulated) {
        const double actual = residuals.errorAt(output);
        for (Squares* squares : {&places[place], &all})
            *squares = {squares->ours + error * error, squares->theirs + actual * actual,
                        squares->both + error * actual, squares->count + 1};
    }
    std::array<Squares, 2> halves;
    for (const auto& [place, own] : places) {
        Squares& half = halves[own.ours / own.count > all.ours / all.count ? 1 : 0];
        half = {half.ours + own.ours, half.theirs + own.theirs, 0, half.count + own.count};
    }
    const auto contrast = [&](double Squares::*member) {
        return std::sqrt(halves[1].*member / halves[1].count
                         / (halves[0].*member / halves[0].count));
    };
    return {std::sqrt(all.theirs / all.ours), all.both / std::sqrt(all.ours * all.theirs),
            contrast(&Squares::theirs), contrast(&Squares::ours)};
}

} // namespace

std::optional<Mistake> testWinograd(const Residuals& residuals)
{
    constexpr auto Arithmetics =
        std::to_array<Arithmetic>({{"f32", Precision::Full, 0x1p-24},
                                   {"f16 or TF32", Precision::Tf32, 0x1p-11},
                                   {"bf16", Precision::Bf16, 0x1p-8}});
    const Problem& problem = residuals.base.problem;
    const auto suits = [](const Axis& axis) {
        return axis.stride == 1 && axis.dilation == 1 && axis.kernel <= 5;
    };
    const Index kernel = std::max(problem.height().kernel, problem.width().kernel);
    if (problem.op != Op::Conv || problem.rank == 3 || kernel == 1
        || !std::ranges::all_of(problem.axes, suits) || residuals.sample().empty())
        return std::nullopt;

    // A tile's errors leak between its outputs, so they go with the typical sum and not their own.
    double typical = 0;
    for (const Index output : residuals.sample())
        typical += residuals.magnitudeAt(output) / double(residuals.sample().size());
    const auto predicted = [&](Index output) { return typical + residuals.magnitudeAt(output); };
    const double size =
        residuals.sizeAgainst(predicted)
        * std::sqrt(double(problem.groupChannels() * volume(problem.kernelExtents())));
    const std::optional<Case> data = writtenOut(residuals.base);
    for (const Arithmetic& arithmetic : Arithmetics) {
        for (const Index m : {2, 4, 6, 3}) {
            if (m + kernel - 1 > 8 || size < arithmetic.roundoff / 8
                || size > arithmetic.roundoff * 2000)
                continue;
            const std::vector<Simulated> simulated = simulate(*data, m, arithmetic, residuals);
            const Likeness like = compare(simulated, residuals);
            const bool sameErrors =
                like.correlation > std::max(0.3, 6 / std::sqrt(double(simulated.size())));
            const bool samePattern = like.simulatedContrast > 2 && like.contrast > 1.8
                                     && like.contrast < 2.5 * like.simulatedContrast
                                     && simulated.size() >= 200;
            if (like.size > 0.3 && like.size < 4 && (sameErrors || samePattern)
                && residuals.isSpread(predicted, 10 * double(m),
                                      [](Index, double) { return false; })) {
                return Mistake{
                    fmt::format("It was computed by Winograd's method, in {} with tiles of {}: the "
                                "errors are {:.2f} times those of our own run of that, and {}.",
                                arithmetic.name, m, like.size,
                                sameErrors
                                    ? fmt::format("correlate with them by {:.2f}", like.correlation)
                                    : "are largest at the same places in a tile"),
                    [](Replay&) {}};
            }
        }
    }
    return std::nullopt;
}

} // namespace convscope
