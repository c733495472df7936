// The operations that a CPU kernel is written in, at full speed: each inlines to Highway, and names
// and scopes to nothing. TracedOps-inl.h has the same operations, recorded.
#if defined(CONVSCOPE_FAST_OPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CONVSCOPE_FAST_OPS_INL_H
#undef CONVSCOPE_FAST_OPS_INL_H
#else
#define CONVSCOPE_FAST_OPS_INL_H
#endif

#include "cpu/ops/Requantize.h"
#include "cpu/ops/Storage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {

/// A count that the compiler knows. Given a plain Index instead, the same kernel runs any shape,
/// with its registers in memory.
template <Index Count>
using Fixed = std::integral_constant<Index, Count>;

template <Index A, Index B>
Fixed<A * B> times(Fixed<A> /*a*/, Fixed<B> /*b*/)
{
    return {};
}

inline Index times(Index a, Index b)
{
    return a * b;
}

template <class T, size_t Most = MostLanes>
class FastOps {
public:
    using Lane = T;
    using Descriptor = hn::CappedTag<T, Most>;
    using Vector = hn::Vec<Descriptor>;
    static constexpr Index Width = hn::MaxLanes(Descriptor());

    struct Scope {
        // Not trivial, so that a kernel's scope variables count as used.
        ~Scope() {} // NOLINT(modernize-use-equals-default)
    };

    template <Index Count>
    struct Registers : std::array<Vector, Count> {
        Registers() {} // NOLINT(modernize-use-equals-default): that would clear them
    };

    /// A spread made ready for repeated loads: a few masked loads if that will do, or a gather.
    struct Pattern {
        using Bits = std::array<hwy::MakeSigned<T>, Width>;
        static constexpr int MostRuns = 4;

        Spread spread;
        bool whole = false;
        int runs = 0;
        std::array<Index, MostRuns> starts{};
        std::array<Bits, MostRuns> runMasks{};
        Bits mask{};
    };

    static Scope scope(std::string_view /*name*/, std::initializer_list<Watch> /*watches*/ = {})
    {
        return {};
    }
    static Vector named(std::string_view /*name*/) { return zero(); }

    template <Index Count>
    static HWY_INLINE auto registers(std::string_view /*name*/, Fixed<Count> /*count*/)
    {
        return Registers<Count>();
    }

    /// Each name has one count.
    Vector* registers(std::string_view name, Index count)
    {
        for (const auto& [owner, memory] : m_spilled) {
            if (owner == name.data())
                return memory;
        }
        return m_spilled.emplace_back(name.data(), table<Vector>({.size = count})).second;
    }

    /// The same operations on at most `Lanes` lanes.
    template <size_t Lanes>
    static FastOps<T, Lanes> narrower()
    {
        return {};
    }

    /// These two live as long as these operations do.
    Pointer scratch(const ScratchShape& shape, DType type = TypeOf<T>)
    {
        return {m_scratch.emplace_back(size_t(shape.size * bitsOf(type) / 8)).data(), type};
    }

    template <class Entry>
    Entry* table(const ScratchShape& shape)
    {
        return reinterpret_cast<Entry*>(
            m_scratch.emplace_back(size_t(shape.size) * sizeof(Entry)).data());
    }

    static Pattern pattern(const Spread& spread)
    {
        Pattern result{spread};
        for (Index lane = 0; lane < Width; ++lane) {
            if (!spread.has(lane))
                continue;
            result.mask[lane] = -1;
            const Index start = spread.offsets[lane] - lane;
            if (result.runs <= Pattern::MostRuns
                && (result.runs == 0 || result.starts[result.runs - 1] != start))
                ++result.runs;
            if (result.runs <= Pattern::MostRuns) {
                result.starts[result.runs - 1] = start;
                result.runMasks[result.runs - 1][lane] = -1;
            }
        }
        result.whole = result.runs == 1 && spread.mask == firstLanes(Width);
        return result;
    }

    static HWY_INLINE Vector zero() { return hn::Zero(Descriptor()); }
    static HWY_INLINE Vector constant(T value) { return hn::Set(Descriptor(), value); }

    static HWY_INLINE Vector load(const T* from) { return hn::LoadU(Descriptor(), from); }
    static HWY_INLINE Vector load(Pointer from) { return loadWidening(Descriptor(), from); }
    static HWY_INLINE Vector broadcast(const T* from) { return constant(*from); }
    static HWY_INLINE Vector broadcast(Pointer from) { return constant(readOne<T>(from)); }

    /// Lanes outside the pattern give `padding`.
    template <class From>
    static HWY_INLINE Vector load(From from, const Pattern& pattern, T padding = 0)
    {
        if (pattern.whole)
            return load(from + pattern.starts[0]);
        if (pattern.runs > Pattern::MostRuns)
            return gather(from, pattern.spread, padding);
        Vector result = hn::AndNot(vectorOf(pattern.mask), constant(padding));
        for (int run = 0; run < pattern.runs; ++run)
            result = hn::Or(
                result, hn::And(vectorOf(pattern.runMasks[run]), load(from + pattern.starts[run])));
        return result;
    }

    static HWY_INLINE void store(Vector value, T* to) { hn::StoreU(value, Descriptor(), to); }
    /// The first `lanes` values, `step` elements apart.
    static HWY_INLINE void store(Vector value, Pointer to, Index lanes = Width, Index step = 1)
    {
        storeNarrowing(Descriptor(), value, to, lanes, step);
    }

    template <class Target>
    static HWY_INLINE void point(Target* slot, std::type_identity_t<Target> target)
    {
        *slot = target;
    }

    static HWY_INLINE Vector copy(Vector value) { return value; }
    static HWY_INLINE Vector add(Vector a, Vector b) { return hn::Add(a, b); }
    /// Takes away a zero point.
    static HWY_INLINE Vector subtract(Vector a, Vector constant) { return hn::Sub(a, constant); }
    static HWY_INLINE Vector multiply(Vector a, Vector b) { return hn::Mul(a, b); }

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
        return pattern.whole ? all
                             : hn::IfThenElse(hn::MaskFromVec(vectorOf(pattern.mask)), all, sum);
    }

    /// Four consecutive bytes to a lane, from every `step` bytes. With a step of 0, a broadcast.
    static HWY_INLINE Vector loadQuads(Pointer from, Index step)
    {
        const std::byte* const bytes = from.base + from.index;
        if (step == 4)
            return load(reinterpret_cast<const T*>(bytes));
        std::array<T, Width> quads;
        for (Index lane = 0; lane < (step == 0 ? 1 : Width); ++lane)
            std::memcpy(&quads[lane], bytes + lane * step, 4);
        return step == 0 ? constant(quads[0]) : load(quads.data());
    }

    /// The pattern counts in quads.
    static HWY_INLINE Vector loadQuads(Pointer from, const Pattern& pattern, T padding)
    {
        return load(reinterpret_cast<const T*>(from.base + from.index), pattern, padding);
    }

    static HWY_INLINE void storeQuads(Vector quads, Pointer to, Index step)
    {
        store(quads, {to.base + to.index, DType::I32}, Width, step / 4);
    }

    static HWY_INLINE Vector onesQuads() { return constant(0x01010101); }

    template <class Kind>
    static HWY_INLINE Vector dot(Kind /*kind*/, Vector x, Vector w, Vector sum)
    {
        return Kind::apply(x, w, sum);
    }

    /// Takes away `share` times `factor`: what zero points have added to a sum of raw products.
    static HWY_INLINE Vector correct(Vector sum, Vector share, Vector factor)
    {
        return hn::Sub(sum, hn::Mul(share, factor));
    }

    /// Rounds or wraps, as a register of a narrower type would.
    static HWY_INLINE Vector narrow(Vector value, DType type)
    {
        return bitsOf(type) >= 8 * int(sizeof(T)) ? value : narrowed(Descriptor(), value, type);
    }

    /// Compares instead of taking a maximum, so that a NaN stays a NaN.
    static HWY_INLINE Vector activate(Vector value, Activation activation)
    {
        if (activation == Activation::None)
            return value;
        value = hn::IfThenZeroElse(hn::Lt(value, zero()), value);
        return activation == Activation::Relu
                   ? value
                   : hn::IfThenElse(hn::Lt(constant(6), value), constant(6), value);
    }

    static HWY_NOINLINE Vector requantize(Vector sum, Vector multiplier, Vector exponent,
                                          const OutputRange& range)
    {
        std::array<std::array<T, Width>, 3> lanes;
        store(sum, lanes[0].data());
        store(multiplier, lanes[1].data());
        store(exponent, lanes[2].data());
        for (Index i = 0; i < Width; ++i)
            lanes[0][i] = range(lanes[0][i], {lanes[1][i], lanes[2][i]});
        return load(lanes[0].data());
    }

private:
    static HWY_INLINE Vector vectorOf(const typename Pattern::Bits& bits)
    {
        return hn::BitCast(Descriptor(), hn::LoadU(hn::RebindToSigned<Descriptor>(), bits.data()));
    }

    template <class From>
    static HWY_INLINE Vector gather(From from, const Spread& spread, T padding)
    {
        std::array<T, Width> values;
        values.fill(padding);
        if constexpr (std::is_pointer_v<From>) {
            for (std::uint64_t rest = spread.mask; rest != 0; rest &= rest - 1)
                values[std::countr_zero(rest)] = from[spread.offsets[std::countr_zero(rest)]];
        } else {
            readEach<T>(from, spread, values);
        }
        return load(values.data());
    }

    std::vector<Block> m_scratch;
    std::vector<std::pair<const char*, Vector*>> m_spilled;
};

/// Calls `work` with `count`, which must be one of `Counts`, as a Fixed.
template <Index... Counts, class T, size_t Most, class Work>
HWY_INLINE void withFixed(const FastOps<T, Most>& /*ops*/, Index count, Work work)
{
    (void)((count == Counts && (work(Fixed<Counts>()), true)) || ...);
}

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
