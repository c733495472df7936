// The operations of FastOps-inl.h, recorded. Each calls the fast one for its result, so a traced
// run gives the same bits as a fast run, and then tells the recorder what it did and on which line.
#if defined(CONVSCOPE_TRACED_OPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CONVSCOPE_TRACED_OPS_INL_H
#undef CONVSCOPE_TRACED_OPS_INL_H
#else
#define CONVSCOPE_TRACED_OPS_INL_H
#endif

#include "cpu/ops/FastOps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {

template <class T, size_t Most = MostLanes>
class TracedOps {
    using Fast = FastOps<T, Most>;
    using Raw = typename Fast::Vector;

public:
    using Lane = T;
    using Pattern = typename Fast::Pattern;
    using Vector = Recorder::Vector;
    static constexpr Index Width = Fast::Width;

    class Scope {
    public:
        explicit Scope(Recorder& recorder)
            : m_recorder(recorder)
        {
        }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() { m_recorder.leaveScope(); }

    private:
        Recorder& m_recorder;
    };

    /// A vector variable that the debugger shows by name.
    struct Register : Vector {
        Recorder* recorder = nullptr;
        int buffer = 0;
        int index = 0;

        HWY_NOINLINE Register& operator=(const Vector& value)
        {
            Vector::operator=(value);
            if (!recorder->isPassingOver())
                recorder->assign(buffer, index, value);
            return *this;
        }
    };

    explicit TracedOps(Recorder& recorder)
        : m_recorder(recorder)
    {
    }

    Scope scope(std::string_view name, std::initializer_list<Watch> watches = {},
                const Site& site = Site::current())
    {
        m_recorder.enterScope(name, watches, site);
        return Scope(m_recorder);
    }

    HWY_NOINLINE Register named(std::string_view name)
    {
        return {zero(), &m_recorder, m_recorder.registers(name, 1), 0};
    }

    HWY_NOINLINE std::vector<Register> registers(std::string_view name, Index count)
    {
        std::vector<Register> result(
            size_t(count), {zero(), &m_recorder, m_recorder.registers(name, int(count)), 0});
        for (size_t i = 0; i < result.size(); ++i)
            result[i].index = int(i);
        return result;
    }

    template <size_t Lanes>
    TracedOps<T, Lanes> narrower()
    {
        return TracedOps<T, Lanes>(m_recorder);
    }

    Pointer scratch(const ScratchShape& shape, DType type = TypeOf<T>)
    {
        return {m_recorder.addScratch(shape, type, size_t(bitsOf(type) / 8)), type};
    }

    template <class Entry>
    Entry* table(const ScratchShape& shape)
    {
        return reinterpret_cast<Entry*>(m_recorder.addTable(shape, sizeof(Entry)));
    }

    static Pattern pattern(const Spread& spread) { return Fast::pattern(spread); }
    Vector zero() { return constant(0); }

    HWY_NOINLINE Vector constant(T value)
    {
        return m_recorder.isPassingOver() ? passedOver() : made(Fast::constant(value));
    }

    HWY_NOINLINE Vector load(Pointer from, const Site& site = Site::current())
    {
        return stepped(
            [&] { return loaded(made(Fast::load(from)), from, evenlySpaced(Width, 1), site); });
    }

    HWY_NOINLINE Vector load(Pointer from, const Pattern& pattern, T padding = 0,
                             const Site& site = Site::current())
    {
        return stepped([&] {
            return loaded(made(Fast::load(from, pattern, padding)), from, pattern.spread, site);
        });
    }

    HWY_NOINLINE Vector broadcast(Pointer from, const Site& site = Site::current())
    {
        return stepped([&] {
            return loaded(made(Fast::broadcast(from)), from, evenlySpaced(Width, 0), site);
        });
    }

    HWY_NOINLINE void store(const Vector& value, Pointer to, Index lanes = Width, Index step = 1,
                            const Site& site = Site::current())
    {
        // What is recorded is what memory now holds, which a narrower type has rounded.
        stepped([&] {
            Fast::store(raw(value), to, lanes, step);
            const Vector held = m_recorder.vectors().make(Width, 1);
            for (Index lane = 0; lane < lanes; ++lane)
                held[lane] = {double(readOne<T>(to + lane * step)), value[lane].tag};
            m_recorder.store(to, evenlySpaced(lanes, step), held.lanes(), site);
            return held;
        });
    }

    template <class Target>
    void point(Target* slot, std::type_identity_t<Target> target,
               const Site& site = Site::current())
    {
        if (m_recorder.takesStep())
            m_recorder.storePointer(slot, target, site);
        Fast::point(slot, target);
    }

    HWY_NOINLINE Vector copy(const Vector& value, const Site& site = Site::current())
    {
        const auto same = [&](Lineage& /*lineage*/, int lane) { return value[lane].tag; };
        return stepped([&] { return computed("copy", raw(value), site, same); });
    }

    HWY_NOINLINE Vector add(const Vector& a, const Vector& b, const Site& site = Site::current())
    {
        const auto sum = [&](Lineage& lineage, int lane) {
            return lineage.sum(a[lane], b[lane], lane);
        };
        return stepped([&] { return computed("add", Fast::add(raw(a), raw(b)), site, sum); });
    }

    HWY_NOINLINE Vector subtract(const Vector& a, const Vector& constant,
                                 const Site& site = Site::current())
    {
        const auto sum = [&](Lineage& lineage, int lane) {
            return lineage.sum(a[lane], {-constant[lane].value, PlainTag}, lane);
        };
        return stepped([&] {
            return computed("subtract the zero point", Fast::subtract(raw(a), raw(constant)), site,
                            sum);
        });
    }

    HWY_NOINLINE Vector multiply(const Vector& a, const Vector& b,
                                 const Site& site = Site::current())
    {
        const auto product = [&](Lineage& lineage, int lane) {
            return lineage.combine(NodeKind::Product, a[lane], b[lane], lane);
        };
        return stepped([&] {
            return computed("multiply", Fast::multiply(raw(a), raw(b)), site, product, Width);
        });
    }

    HWY_NOINLINE Vector multiplyAdd(const Vector& a, const Vector& b, const Vector& sum,
                                    const Site& site = Site::current())
    {
        return stepped([&] {
            return accumulated(Fast::multiplyAdd(raw(a), raw(b), raw(sum)), a, b, sum, site);
        });
    }

    HWY_NOINLINE Vector multiplyAdd(const Vector& a, const Vector& b, const Vector& sum,
                                    const Pattern& pattern, const Site& site = Site::current())
    {
        return stepped([&] {
            return accumulated(Fast::multiplyAdd(raw(a), raw(b), raw(sum), pattern), a, b, sum,
                               site, pattern.spread.mask);
        });
    }

    HWY_NOINLINE Vector loadQuads(Pointer from, Index step, const Site& site = Site::current())
    {
        return stepped([&] {
            return loaded(madeOfQuads(Fast::loadQuads(from, step), from.type), from,
                          evenlySpaced(Width, step), site);
        });
    }

    HWY_NOINLINE Vector loadQuads(Pointer from, const Pattern& pattern, T padding,
                                  const Site& site = Site::current())
    {
        return stepped([&] {
            Spread spread = pattern.spread;
            for (Index& offset : spread.offsets)
                offset *= 4;
            return loaded(madeOfQuads(Fast::loadQuads(from, pattern, padding), from.type), from,
                          spread, site);
        });
    }

    HWY_NOINLINE void storeQuads(const Vector& quads, Pointer to, Index step,
                                 const Site& site = Site::current())
    {
        if (!m_recorder.takesStep())
            return;
        Fast::storeQuads(rawQuads(quads), to, step);
        m_recorder.store(to, evenlySpaced(Width, step), quads.lanes(), site);
    }

    Vector onesQuads()
    {
        return m_recorder.isPassingOver() ? passedOver()
                                          : madeOfQuads(Fast::onesQuads(), DType::U8);
    }

    template <class Kind>
    HWY_NOINLINE Vector dot(Kind kind, const Vector& x, const Vector& w, const Vector& sum,
                            const Site& site = Site::current())
    {
        return stepped([&] {
            return accumulated(Fast::dot(kind, rawQuads(x), rawQuads(w), raw(sum)), x, w, sum, site,
                               AllLanes, "add four products");
        });
    }

    HWY_NOINLINE Vector correct(const Vector& sum, const Vector& share, const Vector& factor,
                                const Site& site = Site::current())
    {
        return stepped([&] {
            return derived("take away the zero points' share",
                           Fast::correct(raw(sum), raw(share), raw(factor)), sum, site);
        });
    }

    HWY_NOINLINE Vector narrow(const Vector& value, DType type, const Site& site = Site::current())
    {
        if (bitsOf(type) >= 8 * int(sizeof(T)))
            return value;
        return stepped([&] {
            return derived(isFloat(type) ? "round to the 16-bit accumulator"
                                         : "wrap to the 16-bit accumulator, whose limit is 32,767",
                           Fast::narrow(raw(value), type), value, site);
        });
    }

    HWY_NOINLINE Vector activate(const Vector& value, Activation activation,
                                 const Site& site = Site::current())
    {
        if (activation == Activation::None)
            return value;
        return stepped([&] {
            return derived("activate", Fast::activate(raw(value), activation), value, site);
        });
    }

    HWY_NOINLINE Vector requantize(const Vector& sum, const Vector& multiplier,
                                   const Vector& exponent, const OutputRange& range,
                                   const Site& site = Site::current())
    {
        return stepped([&] {
            return derived(range.rounding == Rounding::Single ? "requantise, rounding once"
                                                              : "requantise, rounding twice",
                           Fast::requantize(raw(sum), raw(multiplier), raw(exponent), range), sum,
                           site);
        });
    }

private:
    static constexpr std::uint64_t AllLanes = firstLanes(Width);

    Vector passedOver() { return m_recorder.vectors().passOver(); }

    /// `take` makes one step and exactly one vector, unless the step is passed over.
    template <class Take>
    HWY_INLINE Vector stepped(Take take)
    {
        return m_recorder.takesStep() ? take() : passedOver();
    }

    static Raw raw(const Vector& value)
    {
        std::array<T, Width> values;
        for (Index lane = 0; lane < Width; ++lane)
            values[lane] = T(value[lane].value);
        return Fast::load(values.data());
    }

    static Raw rawQuads(const Vector& quads)
    {
        std::array<std::uint32_t, Width> words{};
        for (size_t byte = 0; byte < 4; ++byte) {
            for (size_t lane = 0; lane < Width; ++lane)
                words[lane] |= std::uint32_t(int(quads.lanes().parts[byte][lane].value) & 0xff)
                               << 8 * byte;
        }
        return Fast::load(std::bit_cast<std::array<T, Width>>(words).data());
    }

    static std::array<T, Width> valuesOf(Raw value)
    {
        std::array<T, Width> values;
        Fast::store(value, values.data());
        return values;
    }

    Vector made(Raw value)
    {
        const std::array<T, Width> values = valuesOf(value);
        const Vector result = m_recorder.vectors().make(Width, 1);
        for (Index lane = 0; lane < Width; ++lane)
            result[lane] = {double(values[lane]), PlainTag};
        return result;
    }

    Vector madeOfQuads(Raw quads, DType type)
    {
        const std::array<T, Width> words = valuesOf(quads);
        const Vector result = m_recorder.vectors().make(Width, 4);
        const int sign = type == DType::I8 ? 0x80 : 0;
        for (size_t byte = 0; byte < 4; ++byte) {
            for (size_t lane = 0; lane < Width; ++lane)
                result.lanes().parts[byte][lane] = {
                    double(((int(words[lane]) >> 8 * byte & 0xff) ^ sign) - sign), PlainTag};
        }
        return result;
    }

    Vector loaded(const Vector& value, Pointer from, const Spread& spread, const Site& site)
    {
        m_recorder.load(from, spread, value.lanes(), site);
        return value;
    }

    Vector computed(std::string_view name, Raw value, const Site& site,
                    const Recorder::TagOf& tagOf, int multiplies = 0)
    {
        const Vector result = made(value);
        m_recorder.compute(name, multiplies, result.lanes(), site, tagOf);
        return result;
    }

    Vector accumulated(Raw value, const Vector& a, const Vector& b, const Vector& sum,
                       const Site& site, std::uint64_t mask = AllLanes,
                       std::string_view name = "multiply and add")
    {
        const Vector result = made(value);
        m_recorder.multiplyAdd(name, a.lanes(), b.lanes(), sum.lanes(), mask, result.lanes(), site);
        return result;
    }

    Vector derived(std::string_view name, Raw value, const Vector& from, const Site& site)
    {
        return computed(name, value, site, [&](Lineage& lineage, int lane) {
            const Tag tag = from[lane].tag;
            return tag == PlainTag ? tag : lineage.add(NodeKind::Function, tag, PlainTag, lane);
        });
    }

    Recorder& m_recorder;
};

/// Tracing gains nothing from a count that the compiler knows, so one build serves them all.
template <Index... Counts, class T, size_t Most, class Work>
void withFixed(const TracedOps<T, Most>& /*ops*/, Index count, Work work)
{
    work(count);
}

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
