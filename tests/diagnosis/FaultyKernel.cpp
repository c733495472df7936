#include "diagnosis/FaultyKernel.h"

#include <Eigen/Dense>
#include <unsupported/Eigen/FFT>

#include <numeric>

namespace convscope {
namespace {

Extents extentsAt(Index flat, const Extents& sizes)
{
    return {flat / sizes[2] / sizes[1], flat / sizes[2] % sizes[1], flat % sizes[2]};
}

/// Evaluates polynomials of `terms` coefficients at Winograd's usual points and at infinity.
Eigen::MatrixXd vandermonde(Index points, Index terms)
{
    constexpr std::array At{0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -0.5};
    return Eigen::MatrixXd::NullaryExpr(points, terms, [&](Index point, Index power) {
        return point < points - 1 ? std::pow(At[size_t(point)], power) : double(power == terms - 1);
    });
}

} // namespace

FaultyKernel::FaultyKernel(const Case& stated)
    : data(stated)
    , believed(stated.problem)
    , input(valuesOf(stated.input))
    , weights(valuesOf(stated.weights))
    , bias(stated.bias ? valuesOf(*stated.bias) : Values(size_t(believed.filters)))
    , running([type = believed.types.accumulator](double sum) { return roundedTo(type, sum); })
    , scales(bias.size(), 1)
{
}

double FaultyKernel::inputAt(Index plane, Extents at) const
{
    const auto zeroPoint = double(believed.inputZeroPoint);
    Index address = plane;
    for (size_t a = 0; a < SpatialAxes; ++a) {
        const Index size = believed.axes[a].input;
        Index& i = at[a];
        while ((i < 0 || i >= size) && (checksColumns || a < 2)) {
            if (padding == Padding::Zero || padding == Padding::StoredZero)
                return padding == Padding::Zero ? 0 : -zeroPoint;
            i = padding == Padding::Edge       ? std::clamp<Index>(i, 0, size - 1)
                : padding == Padding::Circular ? (i + 64 * size) % size
                : i < 0                        ? -i
                                               : 2 * size - 2 - i;
        }
        address = address * size + i;
    }
    return address >= 0 && address < std::ssize(input) ? operand(input[size_t(address)]) - zeroPoint
                                                       : 0;
}

Values FaultyKernel::productsOf(Index image, Index filter, const Extents& at) const
{
    const Problem& p = believed;
    const bool transposed = p.op == Op::ConvTranspose;
    const Index taps = volume(p.kernelExtents());
    const Index group = filter / p.groupFilters();
    Values products;
    for (Index term = 0; term < p.groupChannels() * taps; ++term) {
        const Index c = term / taps;
        const Index tap = term % taps;
        Extents from = extentsAt(tap, p.kernelExtents());
        bool used =
            !droppedChannels.contains(group * p.groupChannels() + c) && !droppedTaps.contains(tap);
        for (size_t a = 0; a < SpatialAxes; ++a) {
            const Axis& axis = p.axes[a];
            const Index offset = axis.dilation * (flipped[a] ? axis.kernel - 1 - from[a] : from[a]);
            const Index spread = at[a] + axis.padBefore - offset;
            used = used && (!transposed || spread % axis.stride == 0);
            from[a] =
                transposed ? spread / axis.stride : at[a] * axis.stride + offset - axis.padBefore;
        }
        const Index row = transposed ? (group * p.groupChannels() + c) * p.groupFilters()
                                           + filter % p.groupFilters()
                                     : filter * p.groupChannels() + c;
        const Index plane = (image + imageShift) % p.batch * p.channels
                            + (group + groupShift) % p.groups * p.groupChannels() + c;
        if (used)
            products.push_back(inputAt(plane, from)
                               * (operand(weights[size_t(row * taps + tap)])
                                  - double(p.weightsZeroPoint(filter))));
    }
    return products;
}

double FaultyKernel::sumOf(Values products) const
{
    if (order == Order::Backward)
        std::ranges::reverse(products);
    if (order == Order::Sorted)
        std::ranges::sort(products, {}, [](double value) { return std::abs(value); });
    const size_t lanes = order == Order::Lanes ? 8 : order == Order::Pairwise ? 4096 : 1;
    Values sums(std::min(lanes, std::bit_ceil(products.size())));
    for (size_t i = 0; i < products.size(); ++i)
        sums[i % lanes] = running(sums[i % lanes] + products[i]);
    for (size_t half = sums.size() / 2; half > 0; half /= 2) {
        for (size_t i = 0; i < half; ++i)
            sums[i] = running(sums[i] + sums[i + half]);
    }
    return sums[0];
}

double FaultyKernel::winogradSum(Index image, Index filter, const Extents& at) const
{
    const Index side = winogradTile + 2;
    const Eigen::MatrixXf g = vandermonde(side, 3).cast<float>();
    const Eigen::MatrixXf b = vandermonde(side, side).inverse().cast<float>();
    const Eigen::MatrixXf a = vandermonde(side, winogradTile).cast<float>();
    const Index top = at[1] / winogradTile * winogradTile - believed.axes[1].padBefore;
    const Index left = at[2] / winogradTile * winogradTile - believed.axes[2].padBefore;
    Eigen::MatrixXf sums = Eigen::MatrixXf::Zero(side, side);
    for (Index c = 0; c < believed.channels; ++c) {
        const Eigen::MatrixXf tile =
            Eigen::MatrixXf::NullaryExpr(side, side, [&](Index y, Index x) {
                return float(inputAt(image * believed.channels + c, {0, top + y, left + x}));
            });
        const Eigen::MatrixXf taps = Eigen::MatrixXf::NullaryExpr(3, 3, [&](Index y, Index x) {
            return float(weights[size_t((filter * believed.channels + c) * 9 + y * 3 + x)]);
        });
        sums += (g * taps * g.transpose()).cwiseProduct(b.transpose() * tile * b);
    }
    return a.col(at[1] % winogradTile).dot(sums * a.col(at[2] % winogradTile));
}

double FaultyKernel::fftSum(Index image, Index filter, Index at) const
{
    constexpr Index Length = 64;
    const Index kernel = believed.width().kernel;
    Eigen::FFT<float> fft;
    Eigen::VectorXcf sums = Eigen::VectorXcf::Zero(Length);
    for (Index c = 0; c < believed.channels; ++c) {
        const Eigen::VectorXf row = Eigen::VectorXf::NullaryExpr(Length, [&](Index x) {
            return float(
                inputAt(image * believed.channels + c, {0, 0, x - believed.width().padBefore}));
        });
        const Eigen::VectorXf taps = Eigen::VectorXf::NullaryExpr(Length, [&](Index x) {
            return x < kernel
                       ? float(weights[size_t((filter * believed.channels + c) * kernel + x)])
                       : 0;
        });
        sums += Eigen::VectorXcf(fft.fwd(row))
                    .cwiseProduct(Eigen::VectorXcf(fft.fwd(taps)).conjugate());
    }
    Eigen::VectorXf outputs;
    fft.inv(outputs, sums);
    return outputs[at];
}

double FaultyKernel::ending(Index filter, double sum) const
{
    const std::optional<Requantization>& scaling = believed.requantization;
    double value = finished(sum + bias[size_t(filter)]) * scales[size_t(filter)];
    if (believed.activation != Activation::None)
        value = std::clamp(value, 0.0, believed.activation == Activation::Relu6 ? 6 : HUGE_VAL);
    if (!scaling)
        return value;
    value *= scaling->inputScale * scaling->weightsScales[0] / scaling->outputScale;
    const DTypeTraits& type = traits(believed.types.output);
    return std::clamp(requantize(value) + double(scaling->outputZeroPoint), type.lowest,
                      type.highest);
}

Tensor FaultyKernel::output() const
{
    const Shape shape = data.problem.outputShape();
    const Extents extents = data.problem.outputExtents();
    const Layout written(shape, outputOrder.empty() ? plainOrder(shape.size()) : outputOrder);
    Values values(size_t(elementCount(shape)));
    for (Index i = 0; i < std::ssize(values); ++i) {
        const Index plane = i / volume(extents);
        const Index pixel = i % volume(extents) - i % extents[2] % repeat;
        const Index intoTile = rowTile > 0 ? pixel % rowTile : 0;
        Extents at = extentsAt(pixel - intoTile, extents);
        at[2] += intoTile;
        const Index image = plane / believed.filters;
        const Index filter = plane % believed.filters;
        values[size_t(written.address(i))] =
            ending(filter, usesFft            ? fftSum(image, filter, at[2])
                           : winogradTile > 0 ? winogradSum(image, filter, at)
                                              : sumOf(productsOf(image, filter, at)));
    }
    for (Index i = 0; unwrittenCount > 0 && i < std::ssize(values); ++i) {
        if (coordinatesOf(i, shape)[unwrittenAxis] >= shape[unwrittenAxis] - unwrittenCount)
            values[size_t(i)] = fill;
    }
    return Tensor::fromValues(believed.types.output, shape, values);
}

} // namespace convscope
