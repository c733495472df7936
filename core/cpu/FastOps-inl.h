// The operations that a CPU kernel is written in, at full speed: each inlines to Highway, and names
// and scopes to nothing. TracedOps-inl.h has the same operations, recorded.

#if defined(CONVSCOPE_FAST_OPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CONVSCOPE_FAST_OPS_INL_H
#undef CONVSCOPE_FAST_OPS_INL_H
#else
#define CONVSCOPE_FAST_OPS_INL_H
#endif

#include "cpu/Recorder.h"
#include "tensor/Memory.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T, size_t Most = MostLanes>
class FastOps {
public:
    using Descriptor = hn::CappedTag<T, Most>;
    using Vector = hn::Vec<Descriptor>;
    static constexpr Index Width = hn::MaxLanes(Descriptor());

    struct Scope {
        // Not trivial, so that a kernel's scope variables count as used.
        ~Scope() {} // NOLINT(modernize-use-equals-default)
    };

    /// A spread made ready for repeated loads.
    struct Pattern {
        Spread spread;
        bool contiguous = true;
        std::array<hwy::MakeSigned<T>, Width> indices{};
        std::array<T, Width> active{};
    };

    Scope scope(std::string_view /*name*/, std::initializer_list<Watch> /*watches*/ = {})
    {
        return {};
    }
    Vector named(std::string_view /*name*/) { return zero(); }
    FastOps<T, 1> single() { return {}; }

    /// Lives as long as these operations do.
    template <class Element = T>
    Element* scratch(const ScratchShape& shape)
    {
        m_scratch.push_back(allocateBytes(size_t(shape.size) * sizeof(Element)));
        return reinterpret_cast<Element*>(m_scratch.back().get());
    }

    static Pattern pattern(const Spread& spread)
    {
        Pattern result{spread};
        for (size_t lane = 0; lane < Width; ++lane) {
            const bool active = (spread.mask >> lane & 1) != 0;
            result.contiguous = result.contiguous && active && spread.offsets[lane] == Index(lane);
            result.indices[lane] = hwy::MakeSigned<T>(active ? spread.offsets[lane] : 0);
            result.active[lane] = T(active ? 1 : 0);
        }
        return result;
    }

    static HWY_INLINE Vector zero() { return hn::Zero(Descriptor()); }
    static HWY_INLINE Vector load(const T* from) { return hn::LoadU(Descriptor(), from); }
    static HWY_INLINE Vector broadcast(const T* from) { return hn::Set(Descriptor(), *from); }

    /// Lanes outside the pattern give zero. `from` itself must be readable.
    static HWY_INLINE Vector load(const T* from, const Pattern& pattern)
    {
        if (pattern.contiguous)
            return load(from);
        const auto indices = hn::LoadU(hn::RebindToSigned<Descriptor>(), pattern.indices.data());
        return hn::IfThenElseZero(maskOf(pattern), hn::GatherIndex(Descriptor(), from, indices));
    }

    static HWY_INLINE void store(Vector value, T* to) { hn::StoreU(value, Descriptor(), to); }

    static HWY_INLINE void store(Vector value, T* to, Index lanes)
    {
        std::array<T, Width> values;
        store(value, values.data());
        std::copy_n(values.begin(), lanes, to);
    }

    template <class Target>
    static HWY_INLINE void point(Target** slot, std::type_identity_t<Target>* target)
    {
        *slot = target;
    }

    static HWY_INLINE Vector copy(Vector value) { return value; }
    static HWY_INLINE Vector add(Vector a, Vector b) { return hn::Add(a, b); }

    static HWY_INLINE Vector subtract(Vector a, T constant)
    {
        return hn::Sub(a, hn::Set(Descriptor(), constant));
    }

    /// Fused wherever the instruction set has it.
    static HWY_INLINE Vector multiplyAdd(Vector a, Vector b, Vector sum)
    {
        if constexpr (std::is_integral_v<T>)
            return hn::Add(hn::Mul(a, b), sum);
        else
            return hn::MulAdd(a, b, sum);
    }

    /// Lanes outside the pattern keep their sum.
    static HWY_INLINE Vector multiplyAdd(Vector a, Vector b, Vector sum, const Pattern& pattern)
    {
        const Vector all = multiplyAdd(a, b, sum);
        return pattern.contiguous ? all : hn::IfThenElse(maskOf(pattern), all, sum);
    }

    /// Compares instead of taking a maximum, so that a NaN stays a NaN.
    static HWY_INLINE Vector activate(Vector value, Activation activation)
    {
        if (activation == Activation::None)
            return value;
        const Vector six = hn::Set(Descriptor(), T(6));
        value = hn::IfThenZeroElse(hn::Lt(value, zero()), value);
        return activation == Activation::Relu ? value
                                              : hn::IfThenElse(hn::Lt(six, value), six, value);
    }

    /// Applies a scalar function to each lane.
    template <class Function>
    static Vector map(std::string_view /*name*/, Vector value, Function function)
    {
        std::array<T, Width> values;
        store(value, values.data());
        for (T& lane : values)
            lane = T(function(lane));
        return load(values.data());
    }

private:
    static HWY_INLINE hn::Mask<Descriptor> maskOf(const Pattern& pattern)
    {
        return hn::Lt(zero(), load(pattern.active.data()));
    }

    std::vector<std::shared_ptr<std::byte>> m_scratch;
};

template <size_t Count, class T, size_t Most>
HWY_INLINE auto registers(FastOps<T, Most>& /*ops*/, std::string_view /*name*/)
{
    std::array<typename FastOps<T, Most>::Vector, Count> uninitialised;
    return uninitialised;
}

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
