// The operations of FastOps-inl.h, recorded. Each calls the fast one for its result, so a traced
// run gives the same bits as a fast run, and then tells the recorder what it did and on which line.

#if defined(CONVSCOPE_TRACED_OPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CONVSCOPE_TRACED_OPS_INL_H
#undef CONVSCOPE_TRACED_OPS_INL_H
#else
#define CONVSCOPE_TRACED_OPS_INL_H
#endif

#include "cpu/FastOps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {

template <class T, size_t Most = MostLanes>
class TracedOps {
    using Fast = FastOps<T, Most>;
    using Raw = typename Fast::Vector;

public:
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

    Register named(std::string_view name) { return namedArray<1>(name)[0]; }

    template <size_t Count>
    std::array<Register, Count> namedArray(std::string_view name)
    {
        std::array<Register, Count> result;
        const int buffer = m_recorder.registers(name, Count);
        for (size_t i = 0; i < Count; ++i) {
            static_cast<Vector&>(result[i]) = zero();
            result[i].recorder = &m_recorder;
            result[i].buffer = buffer;
            result[i].index = int(i);
        }
        return result;
    }

    TracedOps<T, 1> single() { return TracedOps<T, 1>(m_recorder); }

    template <class Element = T>
    Element* scratch(const ScratchShape& shape)
    {
        return static_cast<Element*>(m_recorder.addScratch(shape, DType::F32, sizeof(Element)));
    }

    static Pattern pattern(const Spread& spread) { return Fast::pattern(spread); }
    static Vector zero() { return cellsOf(Fast::zero()); }

    HWY_NOINLINE Vector load(const T* from, const Site& site = Site::current())
    {
        return loaded(Fast::load(from), from, evenlySpaced(Width, 1), site);
    }

    HWY_NOINLINE Vector load(const T* from, const Pattern& pattern,
                             const Site& site = Site::current())
    {
        return loaded(Fast::load(from, pattern), from, pattern.spread, site);
    }

    HWY_NOINLINE Vector broadcast(const T* from, const Site& site = Site::current())
    {
        return loaded(Fast::broadcast(from), from, evenlySpaced(Width, 0), site);
    }

    HWY_NOINLINE void store(const Vector& value, T* to, const Site& site = Site::current())
    {
        m_recorder.store(to, evenlySpaced(Width, 1), value, site);
        Fast::store(raw(value), to);
    }

    HWY_NOINLINE void store(const Vector& value, T* to, Index lanes,
                            const Site& site = Site::current())
    {
        m_recorder.store(to, evenlySpaced(lanes, 1), value, site);
        Fast::store(raw(value), to, lanes);
    }

    template <class Target>
    void point(Target** slot, std::type_identity_t<Target>* target,
               const Site& site = Site::current())
    {
        m_recorder.storePointer(slot, target, site);
        Fast::point(slot, target);
    }

    HWY_NOINLINE Vector copy(const Vector& value, const Site& site = Site::current())
    {
        return computed("copy", raw(value), AllLanes, site,
                        [&](Lineage& /*lineage*/, int lane) { return value.cells[lane].tag; });
    }

    HWY_NOINLINE Vector add(const Vector& a, const Vector& b, const Site& site = Site::current())
    {
        return computed("add", Fast::add(raw(a), raw(b)), AllLanes, site,
                        [&](Lineage& lineage, int lane) {
                            return lineage.sum(a.cells[lane], b.cells[lane], lane);
                        });
    }

    HWY_NOINLINE Vector subtract(const Vector& a, T constant, const Site& site = Site::current())
    {
        return computed("subtract", Fast::subtract(raw(a), constant), AllLanes, site,
                        [&](Lineage& lineage, int lane) {
                            return lineage.sum(a.cells[lane], {-double(constant), PlainTag}, lane);
                        });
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

    HWY_NOINLINE Vector activate(const Vector& value, Activation activation,
                                 const Site& site = Site::current())
    {
        if (activation == Activation::None)
            return value;
        return derived("activate", Fast::activate(raw(value), activation), value, site);
    }

    template <class Function>
    Vector map(std::string_view name, const Vector& value, Function function,
               const Site& site = Site::current())
    {
        return derived(name, Fast::map(name, raw(value), function), value, site);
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

    static Vector cellsOf(Raw value)
    {
        std::array<T, Width> values;
        Fast::store(value, values.data());
        Vector result{.count = Width};
        for (size_t lane = 0; lane < Width; ++lane)
            result.cells[lane] = {double(values[lane]), PlainTag};
        return result;
    }

    Vector loaded(Raw value, const T* from, const Spread& spread, const Site& site)
    {
        Vector result = cellsOf(value);
        m_recorder.load(from, spread, result, site);
        return result;
    }

    Vector computed(std::string_view name, Raw value, std::uint64_t mask, const Site& site,
                    const std::function<Tag(Lineage&, int)>& tagOf)
    {
        Vector result = cellsOf(value);
        m_recorder.compute(name, mask, result, site, tagOf);
        return result;
    }

    Vector accumulated(Raw value, const Vector& a, const Vector& b, const Vector& sum,
                       std::uint64_t mask, const Site& site)
    {
        return computed("multiply and add", value, mask, site, [&](Lineage& lineage, int lane) {
            if ((mask >> lane & 1) == 0)
                return sum.cells[lane].tag;
            const Tag product =
                lineage.combine(NodeKind::Product, a.cells[lane], b.cells[lane], lane);
            return lineage.sum(sum.cells[lane], {0, product}, lane);
        });
    }

    Vector derived(std::string_view name, Raw value, const Vector& from, const Site& site)
    {
        return computed(name, value, AllLanes, site, [&](Lineage& lineage, int lane) {
            const Tag tag = from.cells[lane].tag;
            return tag == PlainTag ? tag : lineage.add(NodeKind::Function, tag, PlainTag, lane);
        });
    }

    Recorder& m_recorder;
};

template <size_t Count, class T, size_t Most>
auto registers(TracedOps<T, Most>& ops, std::string_view name)
{
    return ops.template namedArray<Count>(name);
}

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
