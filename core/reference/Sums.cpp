#include "reference/Sums.h"

#include "reference/Patches.h"
#include "tensor/Parallel.h"

#include <algorithm>
#include <cmath>
#include <utility>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/Sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr Index TilePixels = 96;
constexpr Index PanelRows = 128;
constexpr Index FiltersAtOnce = 4;
constexpr Index FiltersPerTask = 256;

/// Weights less their zero points, as a row of `depth` values for each filter.
struct WeightRows {
    const double* values;
    const double* magnitudes;
    Index depth;
};

/// Adds `rows` terms, or their magnitudes, to three vectors of pixels for one or four filters.
template <bool Magnitudes, bool Four>
HWY_INLINE void accumulate(const double* panel, Index rows, const double* weights, Index depth,
                           double* sums)
{
    const hn::CappedTag<double, 8> d;
    const auto lanes = Index(hn::Lanes(d));
    using Vector = hn::Vec<decltype(d)>;
    struct Three {
        Vector a, b, c;
    };
    const auto load = [&](const double* from) HWY_ATTR {
        return Three{hn::LoadU(d, from), hn::LoadU(d, from + lanes),
                     hn::LoadU(d, from + 2 * lanes)};
    };
    constexpr Index Filters = Four ? FiltersAtOnce : 1;
    std::array<Three, Filters> totals;
#pragma GCC unroll 4
    for (Index f = 0; f < Filters; ++f)
        totals[f] = load(sums + f * TilePixels);
    for (Index row = 0; row < rows; ++row) {
        Three x = load(panel + row * TilePixels);
        if constexpr (Magnitudes)
            x = {hn::Abs(x.a), hn::Abs(x.b), hn::Abs(x.c)};
#pragma GCC unroll 4
        for (Index f = 0; f < Filters; ++f) {
            const Vector w = hn::Set(d, weights[f * depth + row]);
            Three& total = totals[f];
            total = {hn::MulAdd(x.a, w, total.a), hn::MulAdd(x.b, w, total.b),
                     hn::MulAdd(x.c, w, total.c)};
        }
    }
#pragma GCC unroll 4
    for (Index f = 0; f < Filters; ++f) {
        hn::StoreU(totals[f].a, d, sums + f * TilePixels);
        hn::StoreU(totals[f].b, d, sums + f * TilePixels + lanes);
        hn::StoreU(totals[f].c, d, sums + f * TilePixels + 2 * lanes);
    }
}

/// Works on one tile of pixels at a time, for one image and some filters of one group.
template <class Input>
class TileSummer {
public:
    TileSummer(const Problem& problem, const Input* input, WeightRows weights)
        : m_problem(problem)
        , m_input(input)
        , m_weights(weights)
        , m_patches(problem)
        , m_pixels(volume(problem.outputExtents()))
        , m_taps(volume(problem.kernelExtents()))
        , m_panel(size_t(std::min(PanelRows, weights.depth) * TilePixels))

        , m_sums(size_t(std::min(FiltersPerTask, problem.groupFilters()) * TilePixels))
        , m_magnitudes(m_sums.size())
    {
    }

    void sum(Index tile, Index image, Index firstFilter, Index filters,
             const std::function<void(const SumRun&)>& take)
    {
        const Index firstPixel = tile * TilePixels;
        const Index count = std::min(TilePixels, m_pixels - firstPixel);
        if (std::exchange(m_tile, tile) != tile)
            m_patches.moveTo(firstPixel, count);
        std::fill_n(m_sums.begin(), filters * TilePixels, 0);
        std::fill_n(m_magnitudes.begin(), filters * TilePixels, 0);

        const Index group = firstFilter / m_problem.groupFilters();
        const Index firstPlane = image * m_problem.channels + group * m_problem.groupChannels();
        for (Index firstRow = 0; firstRow < m_weights.depth; firstRow += PanelRows) {
            const Index rows = std::min(PanelRows, m_weights.depth - firstRow);
            gather(firstPlane, firstRow, rows);
            const Block block{firstFilter, filters, firstRow, rows, firstPixel, count};
            multiply<false>(block, m_panel.data(), m_weights.values, m_sums.data());
            multiply<true>(block, m_panel.data(), m_weights.magnitudes, m_magnitudes.data());
        }
        for (Index f = 0; f < filters; ++f) {
            take({(image * m_problem.filters + firstFilter + f) * m_pixels + firstPixel,
                  firstFilter + f,
                  {&m_sums[size_t(f * TilePixels)], size_t(count)},
                  {&m_magnitudes[size_t(f * TilePixels)], size_t(count)},
                  m_patches.termCounts(),
                  m_patches.termRoots()});
        }
    }

private:
    struct Block {
        Index firstFilter, filters, firstRow, rows, firstPixel, pixels;
    };

    void gather(Index firstPlane, Index firstRow, Index rows)
    {
        const Index planeSize = volume(m_problem.inputExtents());
        const auto zeroPoint = double(m_problem.inputZeroPoint);
        const Index columnStep = m_patches.columnStep();
        const Index pixelStep = m_patches.pixelStep();
        std::fill_n(m_panel.begin(), rows * TilePixels, 0);
        for (Index row = 0; row < rows; ++row) {
            const Input* plane = m_input + (firstPlane + (firstRow + row) / m_taps) * planeSize;
            for (const Patches::Run& run : m_patches.runs((firstRow + row) % m_taps)) {
                double* HWY_RESTRICT to = &m_panel[size_t(row * TilePixels + run.column)];
                const Input* HWY_RESTRICT from = plane + run.pixel;
                if (columnStep == 1 && pixelStep == 1) {
                    for (Index i = 0; i < run.length; ++i)
                        to[i] = from[i] - zeroPoint;
                } else {
                    for (Index i = 0; i < run.length; ++i)
                        to[i * columnStep] = from[i * pixelStep] - zeroPoint;
                }
            }
        }
    }

    template <bool Magnitudes>
    void multiply(const Block& block, const double* panel, const double* weights,
                  double* sums) const
    {
        const Index depth = m_weights.depth;
        if (m_problem.op == Op::Local)
            return multiplyLocally<Magnitudes>(block, panel, weights, sums);
        weights += block.firstFilter * depth + block.firstRow;
        const Index step = 3 * Index(hn::Lanes(hn::CappedTag<double, 8>()));
        for (Index column = 0; column < block.pixels; column += step) {
            Index f = 0;
            for (; f + FiltersAtOnce <= block.filters; f += FiltersAtOnce) {
                accumulate<Magnitudes, true>(panel + column, block.rows, weights + f * depth, depth,
                                             sums + f * TilePixels + column);
            }
            for (; f < block.filters; ++f) {
                accumulate<Magnitudes, false>(panel + column, block.rows, weights + f * depth,
                                              depth, sums + f * TilePixels + column);
            }
        }
    }

    /// Here each weight of a row is itself a row, with a value for every output pixel.
    template <bool Magnitudes>
    void multiplyLocally(const Block& block, const double* panel, const double* weights,
                         double* HWY_RESTRICT sums) const
    {
        for (Index f = 0; f < block.filters; ++f) {
            for (Index row = 0; row < block.rows; ++row) {
                const Index weight =
                    (block.firstFilter + f) * m_weights.depth + block.firstRow + row;
                const double* bank = weights + weight * m_pixels + block.firstPixel;
                for (Index i = 0; i < block.pixels; ++i) {
                    const double term = panel[row * TilePixels + i] * bank[i];
                    sums[f * TilePixels + i] += Magnitudes ? std::abs(term) : term;
                }
            }
        }
    }

    const Problem& m_problem;
    const Input* m_input;
    WeightRows m_weights;
    Patches m_patches;
    Index m_pixels;
    Index m_taps;
    Index m_tile = -1;
    std::vector<double> m_panel;

    std::vector<double> m_sums;
    std::vector<double> m_magnitudes;
};

template <class Input>
void sumTiles(const Problem& problem, const Input* input, WeightRows weights,
              const std::function<void(const SumRun&)>& take)
{
    const Index tiles = ceilDivide(volume(problem.outputExtents()), TilePixels);
    const Index filters = problem.groupFilters();
    const Index shares = ceilDivide(filters, FiltersPerTask);
    // Where a tile is little work, neighbouring planes share the cost of finding its patches.
    const Index planesAtOnce = std::clamp<Index>(256 / (weights.depth * filters), 1, 16);
    const Index planes = problem.batch * problem.groups * shares;
    const Index cost =
        planesAtOnce * TilePixels * weights.depth * std::min(filters, FiltersPerTask);
    const Index tasks = ceilDivide(planes, planesAtOnce) * tiles;
    parallelRanges(tasks, (1 << 20) / cost, [&](Index begin, Index end) {
        TileSummer<Input> summer(problem, input, weights);
        for (Index task = begin; task < end; ++task) {
            const Index first = task / tiles * planesAtOnce;
            for (Index plane = first; plane < std::min(planes, first + planesAtOnce); ++plane) {
                const Index member = plane % shares * FiltersPerTask;
                const Index group = plane / shares % problem.groups;
                summer.sum(task % tiles, plane / shares / problem.groups, group * filters + member,
                           std::min(FiltersPerTask, filters - member), take);
            }
        }
    });
}

} // namespace

void sumAll(const Case& data, const Tensor& weights, const Tensor& magnitudes,
            const std::function<void(const SumRun&)>& take)
{
    const WeightRows rows{weights.data<double>(), magnitudes.data<double>(), weights.shape()[1]};
    // A float holds every other input type exactly.
    if (data.input.type() == DType::F64 || data.input.type() == DType::I32)
        return sumTiles(data.problem, data.input.rowMajor(DType::F64).data<double>(), rows, take);
    sumTiles(data.problem, data.input.rowMajor(DType::F32).data<float>(), rows, take);
}

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace convscope {

HWY_EXPORT(sumAll);

void computeSums(const Case& data, const std::function<void(const SumRun&)>& take)
{
    const Problem& problem = data.problem;
    const Index taps = volume(problem.kernelExtents());
    const Index pixels = volume(problem.outputExtents());
    const Index channels = problem.groupChannels();
    const Index filters = problem.groupFilters();
    const Index perFilter = data.weights.size() / problem.filters;

    // Each filter's weights go together: by channel, then tap, then for a local layer by pixel.
    Tensor byFilter = data.weights;
    if (problem.op == Op::ConvTranspose)
        byFilter = byFilter.viewed(Layout({problem.groups, channels, filters, taps}))
                       .stored({{0}, {2}, {1}, {3}});
    else if (problem.op == Op::Local)
        byFilter = byFilter.viewed(Layout({problem.groups, pixels, channels * taps, filters}))
                       .stored({{0}, {3}, {2}, {1}});

    const Tensor weights(DType::F64,
                         {problem.filters, channels * taps, perFilter / (channels * taps)});
    const Tensor magnitudes(DType::F64, weights.shape());
    parallelRanges(problem.filters, (1 << 16) / perFilter, [&](Index begin, Index end) {
        for (Index filter = begin; filter < end; ++filter) {
            const std::span values(weights.data<double>() + filter * perFilter, size_t(perFilter));
            double* magnitude = magnitudes.data<double>() + filter * perFilter;
            const auto zeroPoint = double(problem.weightsZeroPoint(filter));
            byFilter.read(filter * perFilter, values);
            for (double& value : values)
                *magnitude++ = std::abs(value -= zeroPoint);
        }
    });
    HWY_DYNAMIC_DISPATCH(sumAll)(data, weights, magnitudes, take);
}

} // namespace convscope
#endif
