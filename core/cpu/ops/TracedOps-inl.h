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
    using Vector = LaneCells;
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
        return reinterpret_cast<Entry*>(m_recorder.addScratch(shape, DType::F64, sizeof(Entry)));
    }

    static Pattern pattern(const Spread& spread) { return Fast::pattern(spread); }
    static Vector zero() { return constant(0); }
    static HWY_NOINLINE Vector constant(T value) { return cellsOf(Fast::constant(value)); }

    HWY_NOINLINE Vector load(Pointer from, const Site& site = Site::current())
    {
        return loaded(Fast::load(from), from, evenlySpaced(Width, 1), site);
    }

    HWY_NOINLINE Vector load(Pointer from, const Pattern& pattern, T padding = 0,
                             const Site& site = Site::current())
    {
        return loaded(Fast::load(from, pattern, padding), from, pattern.spread, site);
    }

    HWY_NOINLINE Vector broadcast(Pointer from, const Site& site = Site::current())
    {
        return loaded(Fast::broadcast(from), from, evenlySpaced(Width, 0), site);
    }

    HWY_NOINLINE void store(const Vector& value, Pointer to, Index lanes = Width, Index step = 1,
                            const Site& site = Site::current())
    {
        Fast::store(raw(value), to, lanes, step);
        // What is recorded is what memory now holds, which a narrower type has rounded.
        Vector held = value;
        for (Index lane = 0; lane < lanes; ++lane)
            held.cells[lane].value = readOne<T>(to + lane * step);
        m_recorder.store(to, evenlySpaced(lanes, step), {&held, 1}, site);
    }

    template <class Target>
    void point(Target* slot, std::type_identity_t<Target> target,
               const Site& site = Site::current())
    {
        m_recorder.storePointer(slot, target, site);
        Fast::point(slot, target);
    }

    HWY_NOINLINE Vector copy(const Vector& value, const Site& site = Site::current())
    {
        return computed("copy", raw(value), site,
                        [&](Lineage& /*lineage*/, int lane) { return value.cells[lane].tag; });
    }

    HWY_NOINLINE Vector add(const Vector& a, const Vector& b, const Site& site = Site::current())
    {
        return computed("add", Fast::add(raw(a), raw(b)), site, [&](Lineage& lineage, int lane) {
            return lineage.sum(a.cells[lane], b.cells[lane], lane);
        });
    }

    HWY_NOINLINE Vector subtract(const Vector& a, const Vector& constant,
                                 const Site& site = Site::current())
    {
        return computed(
            "subtract the zero point", Fast::subtract(raw(a), raw(constant)), site,
            [&](Lineage& lineage, int lane) {
                return lineage.sum(a.cells[lane], {-constant.cells[lane].value, PlainTag}, lane);
            });
    }

    HWY_NOINLINE Vector multiply(const Vector& a, const Vector& b,
                                 const Site& site = Site::current())
    {
        const auto product = [&](Lineage& lineage, int lane) {
            return lineage.combine(NodeKind::Product, a.cells[lane], b.cells[lane], lane);
        };
        return computed("multiply", Fast::multiply(raw(a), raw(b)), site, product, Width);
    }

    HWY_NOINLINE Vector multiplyAdd(const Vector& a, const Vector& b, const Vector& sum,
                                    const Site& site = Site::current())
    {
        return accumulated(Fast::multiplyAdd(raw(a), raw(b), raw(sum)), a, b, sum, AllLanes, site);
    }

    HWY_NOINLINE Vector multiplyAdd(const Vector& a, const Vector& b, const Vector& sum,
                                    const Pattern& pattern, const Site& site = Site::current())
    {
        return accumulated(Fast::multiplyAdd(raw(a), raw(b), raw(sum), pattern), a, b, sum,
                           pattern.spread.mask, site);
    }

    HWY_NOINLINE Quads loadQuads(Pointer from, Index step, const Site& site = Site::current())
    {
        Quads bytes = bytesOf(Fast::loadQuads(from, step), from.type == DType::I8);
        m_recorder.load(from, evenlySpaced(Width, step), bytes, site);
        return bytes;
    }

    HWY_NOINLINE Quads loadQuads(Pointer from, const Pattern& pattern, T padding,
                                 const Site& site = Site::current())
    {
        Quads bytes = bytesOf(Fast::loadQuads(from, pattern, padding), from.type == DType::I8);
        Spread spread = pattern.spread;
        for (Index& offset : spread.offsets)
            offset *= 4;
        m_recorder.load(from, spread, bytes, site);
        return bytes;
    }

    HWY_NOINLINE void storeQuads(const Quads& bytes, Pointer to, Index step,
                                 const Site& site = Site::current())
    {
        Fast::storeQuads(raw(bytes), to, step);
        m_recorder.store(to, evenlySpaced(Width, step), bytes, site);
    }

    static Quads onesQuads() { return bytesOf(Fast::onesQuads(), false); }

    template <class Kind>
    HWY_NOINLINE Vector dot(Kind kind, const Quads& x, const Quads& w, const Vector& sum,
                            const Site& site = Site::current())
    {
        const auto products = [&](Lineage& lineage, int lane) {
            Cell total = sum.cells[lane];
            for (size_t i = 0; i < x.size(); ++i)
                total.tag = lineage.sum(total,
                                        {0, lineage.combine(NodeKind::Product, x[i].cells[lane],
                                                            w[i].cells[lane], lane)},
                                        lane);
            return total.tag;
        };
        return computed("add four products", Fast::dot(kind, raw(x), raw(w), raw(sum)), site,
                        products, 4 * Width);
    }

    HWY_NOINLINE Vector correct(const Vector& sum, const Vector& share, const Vector& factor,
                                const Site& site = Site::current())
    {
        return derived("take away the zero points' share",
                       Fast::correct(raw(sum), raw(share), raw(factor)), sum, site);
    }

    HWY_NOINLINE Vector narrow(const Vector& value, DType type, const Site& site = Site::current())
    {
        if (bitsOf(type) >= 8 * int(sizeof(T)))
            return value;
        return derived(isFloat(type) ? "round to the 16-bit accumulator"
                                     : "wrap to the 16-bit accumulator, whose limit is 32,767",
                       Fast::narrow(raw(value), type), value, site);
    }

    HWY_NOINLINE Vector activate(const Vector& value, Activation activation,
                                 const Site& site = Site::current())
    {
        if (activation == Activation::None)
            return value;
        return derived("activate", Fast::activate(raw(value), activation), value, site);
    }

    HWY_NOINLINE Vector requantize(const Vector& sum, const Vector& multiplier,
                                   const Vector& exponent, const OutputRange& range,
                                   const Site& site = Site::current())
    {
        return derived(range.rounding == Rounding::Single ? "requantise, rounding once"
                                                          : "requantise, rounding twice",
                       Fast::requantize(raw(sum), raw(multiplier), raw(exponent), range), sum,
                       site);
    }

private:
    static constexpr std::uint64_t AllLanes = firstLanes(Width);

    static Raw raw(const Vector& value)
    {
        std::array<T, Width> values;
        for (size_t lane = 0; lane < Width; ++lane)
            values[lane] = T(value.cells[lane].value);
        return Fast::load(values.data());
    }

    static Raw raw(const Quads& bytes)
    {
        std::array<std::uint8_t, 4 * Width> values;
        for (size_t i = 0; i < values.size(); ++i)
            values[i] = std::uint8_t(int(bytes[i % 4].cells[i / 4].value));
        return Fast::load(std::bit_cast<std::array<T, Width>>(values).data());
    }

    static Vector cellsOf(Raw value)
    {
        std::array<T, Width> values;
        Fast::store(value, values.data());
        Vector result{.count = Width};
        for (size_t lane = 0; lane < Width; ++lane)
            result.cells[lane] = {double(values[lane]), PlainTag};
        return result;
    }

    static Quads bytesOf(Raw quads, bool isSigned)
    {
        const Vector words = cellsOf(quads);
        Quads bytes{words, words, words, words};
        for (size_t i = 0; i < 4 * Width; ++i) {
            const auto byte = std::uint8_t(Index(words.cells[i / 4].value) >> i % 4 * 8);
            bytes[i % 4].cells[i / 4].value = isSigned ? double(std::int8_t(byte)) : double(byte);
        }
        return bytes;
    }

    Vector loaded(Raw value, Pointer from, const Spread& spread, const Site& site)
    {
        Vector result = cellsOf(value);
        m_recorder.load(from, spread, {&result, 1}, site);
        return result;
    }

    Vector computed(std::string_view name, Raw value, const Site& site,
                    const Recorder::TagOf& tagOf, int multiplies = 0, std::uint64_t mask = AllLanes)
    {
        Vector result = cellsOf(value);
        m_recorder.compute(name, mask, multiplies, result, site, tagOf);
        return result;
    }

    Vector accumulated(Raw value, const Vector& a, const Vector& b, const Vector& sum,
                       std::uint64_t mask, const Site& site)
    {
        const auto tagOf = [&](Lineage& lineage, int lane) {
            if ((mask >> lane & 1) == 0)
                return sum.cells[lane].tag;
            const Tag product =
                lineage.combine(NodeKind::Product, a.cells[lane], b.cells[lane], lane);
            return lineage.sum(sum.cells[lane], {0, product}, lane);
        };
        return computed("multiply and add", value, site, std::cref(tagOf), Width, mask);
    }

    Vector derived(std::string_view name, Raw value, const Vector& from, const Site& site)
    {
        return computed(name, value, site, [&](Lineage& lineage, int lane) {
            const Tag tag = from.cells[lane].tag;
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
