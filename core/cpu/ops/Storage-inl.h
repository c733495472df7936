// Moving vectors between a kernel's lanes and memory of a narrower type.
#if defined(CONVSCOPE_STORAGE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CONVSCOPE_STORAGE_INL_H
#undef CONVSCOPE_STORAGE_INL_H
#else
#define CONVSCOPE_STORAGE_INL_H
#endif

#include "cpu/ops/Recorder.h"

#include <Eigen/Core>
#include <hwy/highway.h>

#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Elsewhere Highway's conversions of f16 lose infinities and truncate, so Eigen does them.
inline constexpr bool ConvertsHalves = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2;

/// Calls `work` with a value of the C++ type that stores `type`, which must suit lanes of T.
template <class T, class Work>
HWY_INLINE auto withStorage(DType type, Work work)
{
    if constexpr (std::is_integral_v<T>) {
        if (type == DType::U8)
            return work(std::uint8_t{});
        if (type == DType::I8)
            return work(std::int8_t{});
        if (type == DType::I16)
            return work(std::int16_t{});
    } else {
        if (type == DType::F16)
            return work(Eigen::half{});
        if (type == DType::BF16)
            return work(Eigen::bfloat16{});
        if (type != TypeOf<T>)
            return work(std::conditional_t<std::is_same_v<T, float>, double, float>{});
    }
    return work(T{});
}

template <class T>
HWY_INLINE T readOne(Pointer from)
{
    if (std::is_integral_v<T> && isNibble(from.type)) {
        const int nibble = int(*from.address()) >> (from.index & 1) * 4 & 15;
        return T(from.type == DType::I4 ? (nibble ^ 8) - 8 : nibble);
    }
    return withStorage<T>(from.type, [from]<class Stored>(Stored value) {
        std::memcpy(static_cast<void*>(&value), from.base + from.index * Index(sizeof value),
                    sizeof value);
        return T(value);
    });
}

/// Lanes outside `spread` keep what `values` holds.
template <class T>
HWY_NOINLINE void readEach(Pointer from, const Spread& spread, std::span<T> values)
{
    for (size_t lane = 0; lane < values.size(); ++lane) {
        if (spread.has(Index(lane)))
            values[lane] = readOne<T>(from + spread.offsets[lane]);
    }
}

template <class T>
HWY_NOINLINE void writeEach(Pointer to, Index step, std::span<const T> values)
{
    withStorage<T>(to.type, [&]<class Stored>(Stored /*type*/) {
        for (size_t lane = 0; lane < values.size(); ++lane) {
            const auto value = Stored(values[lane]);
            std::memcpy(to.base + (to.index + Index(lane) * step) * Index(sizeof value), &value,
                        sizeof value);
        }
    });
}

template <class D, class T = hn::TFromD<D>>
HWY_INLINE hn::Vec<D> loadWidening(D d, Pointer from)
{
    constexpr size_t Width = hn::MaxLanes(D());
    if constexpr (Width == 1) {
        return hn::Set(d, readOne<T>(from));
    } else {
        const auto widened = [&]<class Stored>(Stored /*type*/) HWY_ATTR {
            return hn::PromoteTo(
                d, hn::LoadU(hn::Rebind<Stored, D>(), static_cast<const Stored*>(from)));
        };
        if (from.type == TypeOf<T>)
            return hn::LoadU(d, static_cast<const T*>(from));
        if constexpr (std::is_integral_v<T>) {
            if (from.type == DType::U8)
                return widened(std::uint8_t{});
            if (from.type == DType::I8)
                return widened(std::int8_t{});
            if (from.type == DType::I16)
                return widened(std::int16_t{});
        } else if constexpr (std::is_same_v<T, float>) {
            if (from.type == DType::BF16)
                return widened(hwy::bfloat16_t{});
            if (ConvertsHalves && from.type == DType::F16)
                return widened(hwy::float16_t{});
        }
        std::array<T, Width> values{};
        readEach<T>(from, evenlySpaced(Width, 1), values);
        return hn::LoadU(d, values.data());
    }
}

/// Stores the first `lanes` values, `step` elements apart. Floats round and integers wrap.
template <class D, class T = hn::TFromD<D>>
HWY_INLINE void storeNarrowing(D d, hn::Vec<D> value, Pointer to, Index lanes, Index step)
{
    constexpr size_t Width = hn::MaxLanes(D());
    if (lanes == Width && step == 1 && to.type == TypeOf<T> && Width > 1)
        return hn::StoreU(value, d, static_cast<T*>(to));
    if constexpr (Width > 1 && std::is_integral_v<T>) {
        if (lanes == Width && step == 1 && bitsOf(to.type) == 8) {
            const hn::Rebind<std::uint8_t, D> bytes;
            return hn::StoreU(hn::DemoteTo(bytes, hn::And(value, hn::Set(d, 0xff))), bytes,
                              static_cast<std::uint8_t*>(to));
        }
    } else if constexpr (Width > 1 && std::is_same_v<T, float> && ConvertsHalves) {
        if (lanes == Width && step == 1 && to.type == DType::F16) {
            const hn::Rebind<hwy::float16_t, D> halves;
            return hn::StoreU(hn::DemoteTo(halves, value), halves,
                              static_cast<hwy::float16_t*>(to));
        }
    }
    std::array<T, Width> values;
    hn::StoreU(value, d, values.data());
    writeEach<T>(to, step, std::span(values).first(size_t(lanes)));
}

/// What a narrower type keeps of each lane.
template <class D, class T = hn::TFromD<D>>
HWY_INLINE hn::Vec<D> narrowed(D d, hn::Vec<D> value, DType type)
{
    std::array<double, hn::MaxLanes(D())> memory{};
    storeNarrowing(d, value, {memory.data(), type}, Index(memory.size()), 1);
    return loadWidening(d, {memory.data(), type});
}

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
