#include "spirv/Scalar.h"

#include <Eigen/Core>

#include <bit>

namespace convscope::spirv {

double valueOf(Bits bits, Scalar type)
{
    if (type.kind != Scalar::Float)
        return type.kind == Scalar::Signed ? double(type.signExtended(bits)) : double(bits);
    if (type.width == 32)
        return std::bit_cast<float>(std::uint32_t(bits));
    if (type.width == 64)
        return std::bit_cast<double>(bits);
    return float(Eigen::numext::bit_cast<Eigen::half>(std::uint16_t(bits)));
}

Bits bitsOf(double value, Scalar type)
{
    if (type.kind == Scalar::Float) {
        if (type.width == 32)
            return std::bit_cast<std::uint32_t>(float(value));
        if (type.width == 64)
            return std::bit_cast<Bits>(value);
        return Eigen::numext::bit_cast<std::uint16_t>(Eigen::half(float(value)));
    }
    if (std::isnan(value))
        return 0;
    const bool isSigned = type.kind == Scalar::Signed;
    const double limit = std::ldexp(1.0, type.width - (isSigned ? 1 : 0));
    if (value >= limit)
        return type.mask() >> (isSigned ? 1 : 0);
    if (!isSigned)
        return Bits(std::max(value, 0.0));
    return Bits(std::int64_t(std::max(value, -limit))) & type.mask();
}

} // namespace convscope::spirv
