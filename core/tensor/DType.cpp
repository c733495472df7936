#include "tensor/DType.h"

#include "tensor/Names.h"

#include <Eigen/Core>

#include <array>
#include <cfloat>
#include <cmath>

namespace convscope {
namespace {

constexpr std::array<DTypeTraits, 10> Traits{{
    {"f64", 8, 53, -DBL_MAX, DBL_MAX, 0x1p-1074},
    {"f32", 4, 24, -FLT_MAX, FLT_MAX, 0x1p-149},
    {"f16", 2, 11, -65504, 65504, 0x1p-24},
    {"bf16", 2, 8, -0x1.fep127, 0x1.fep127, 0x1p-133},
    {"int32", 4, 0, INT32_MIN, INT32_MAX, 1},
    {"int16", 2, 0, INT16_MIN, INT16_MAX, 1},
    {"int8", 1, 0, INT8_MIN, INT8_MAX, 1},
    {"uint8", 1, 0, 0, UINT8_MAX, 1},
    {"int4", 1, 0, -8, 7, 1},
    {"uint4", 1, 0, 0, 15, 1},
}};

constexpr auto Aliases = std::to_array<Named<DType>>({
    {"float64", DType::F64},
    {"float32", DType::F32},
    {"float16", DType::F16},
    {"bfloat16", DType::BF16},
    {"i32", DType::I32},
    {"s32", DType::I32},
    {"i16", DType::I16},
    {"s16", DType::I16},
    {"i8", DType::I8},
    {"s8", DType::I8},
    {"u8", DType::U8},
    {"i4", DType::I4},
    {"s4", DType::I4},
    {"u4", DType::U4},
});

template <class Visitor>
void withStorage(DType type, Visitor visit)
{
    switch (type) {
    case DType::F64:
        return visit(double{});
    case DType::F32:
        return visit(float{});
    case DType::F16:
        return visit(Eigen::half{});
    case DType::BF16:
        return visit(Eigen::bfloat16{});
    case DType::I32:
        return visit(std::int32_t{});
    case DType::I16:
        return visit(std::int16_t{});
    case DType::I8:
    case DType::I4:
        return visit(std::int8_t{});
    case DType::U8:
    case DType::U4:
        return visit(std::uint8_t{});
    }
}

template <class T>
T narrowed(double value)
{
    if constexpr (std::is_integral_v<T>)
        return static_cast<T>(std::isfinite(value) ? static_cast<std::int64_t>(value) : 0);
    else if constexpr (std::is_floating_point_v<T>)
        return static_cast<T>(value);
    else
        return T(static_cast<float>(value));
}

} // namespace

const DTypeTraits& traits(DType type)
{
    return Traits[static_cast<size_t>(type)];
}

DType parseDType(std::string_view name)
{
    for (const auto& alias : Aliases) {
        if (alias.name == lowerCase(name))
            return alias.value;
    }
    return static_cast<DType>(&rowNamed(Traits, "type", lowerCase(name)) - Traits.data());
}

bool isFloat(DType type)
{
    return traits(type).precision > 0;
}

double unitRoundoff(DType type)
{
    return isFloat(type) ? std::ldexp(1.0, -traits(type).precision) : 0;
}

double roundedTo(DType type, double value)
{
    withStorage(type, [&]<class T>(T) { value = static_cast<double>(narrowed<T>(value)); });
    return value;
}

void readValues(DType type, const std::byte* data, std::span<double> values)
{
    withStorage(type, [&]<class T>(T) {
        const T* elements = reinterpret_cast<const T*>(data);
        for (size_t i = 0; i < values.size(); ++i)
            values[i] = static_cast<double>(elements[i]);
    });
}

void readValues(DType type, const std::byte* data, const Index* offsets, std::span<double> values)
{
    withStorage(type, [&]<class T>(T) {
        const T* elements = reinterpret_cast<const T*>(data);
        for (size_t i = 0; i < values.size(); ++i)
            values[i] = static_cast<double>(elements[offsets[i]]);
    });
}

void writeValues(DType type, std::byte* data, const Index* offsets, std::span<const double> values)
{
    withStorage(type, [&]<class T>(T) {
        T* elements = reinterpret_cast<T*>(data);
        for (size_t i = 0; i < values.size(); ++i)
            elements[offsets[i]] = narrowed<T>(values[i]);
    });
}

} // namespace convscope
