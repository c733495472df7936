// Four 8-bit products added to each 32-bit lane, which Highway 1.0 does not offer.
//
// The instructions are written as assembly and chosen at run time, so that they need no build of
// their own: a processor with AVX2 or NEON may or may not have them.
#if defined(CONVSCOPE_DOT_PRODUCT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CONVSCOPE_DOT_PRODUCT_INL_H
#undef CONVSCOPE_DOT_PRODUCT_INL_H
#else
#define CONVSCOPE_DOT_PRODUCT_INL_H
#endif

#include <hwy/highway.h>

#if HWY_ARCH_X86
#include <cpuid.h>
#elif HWY_ARCH_ARM_A64 && HWY_OS_LINUX
#include <sys/auxv.h>
#endif

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Arm multiplies bytes of one signedness. x86 multiplies unsigned bytes by signed ones.
inline constexpr bool DotMixesSigns = HWY_TARGET != HWY_NEON;

inline constexpr bool MayHaveDotInstruction =
    HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_NEON;

/// AVX512-VNNI, AVX-VNNI or Arm's DotProd, whichever goes with this instruction set.
inline bool hasDotInstruction()
{
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
    unsigned a = 0, b = 0, c = 0, d = 0;
    __get_cpuid_count(7, HWY_TARGET == HWY_AVX3 ? 0 : 1, &a, &b, &c, &d);
    return (HWY_TARGET == HWY_AVX3 ? c >> 11 & 1 : a >> 4 & 1) != 0;
#elif HWY_TARGET == HWY_NEON && HWY_ARCH_ARM_A64 && HWY_OS_LINUX
    return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
    return false;
#endif
}

template <bool Native, bool SignedInput>
struct DotKind {
    static constexpr bool InputSigned = SignedInput;
    static constexpr bool WeightsSigned = SignedInput != DotMixesSigns;

    template <class V>
    static HWY_INLINE V apply(V x, V w, V sum)
    {
#if HWY_TARGET == HWY_AVX3
        if constexpr (Native) {
            asm("vpdpbusd %2, %1, %0"
                : "+v"(sum.raw)
                : "v"(InputSigned ? w.raw : x.raw), "v"(InputSigned ? x.raw : w.raw));
            return sum;
        }
#elif HWY_TARGET == HWY_AVX2
        if constexpr (Native) {
            asm("%{vex%} vpdpbusd %2, %1, %0"
                : "+x"(sum.raw)
                : "x"(InputSigned ? w.raw : x.raw), "x"(InputSigned ? x.raw : w.raw));
            return sum;
        }
#elif HWY_TARGET == HWY_NEON && HWY_ARCH_ARM_A64
        if constexpr (Native && InputSigned) {
            asm(".arch armv8.2-a+crypto+dotprod\nsdot %0.4s, %1.16b, %2.16b"
                : "+w"(sum.raw)
                : "w"(x.raw), "w"(w.raw));
            return sum;
        } else if constexpr (Native) {
            asm(".arch armv8.2-a+crypto+dotprod\nudot %0.4s, %1.16b, %2.16b"
                : "+w"(sum.raw)
                : "w"(x.raw), "w"(w.raw));
            return sum;
        }
#endif
        return hn::Add(hn::Add(sum, hn::Add(product<0>(x, w), product<1>(x, w))),
                       hn::Add(product<2>(x, w), product<3>(x, w)));
    }

private:
    template <int Byte, bool Signed, class V>
    static HWY_INLINE V byteOf(V quads)
    {
        if constexpr (Signed)
            return hn::ShiftRight<24>(hn::ShiftLeft<24 - 8 * Byte>(quads));
        else
            return hn::And(hn::ShiftRight<8 * Byte>(quads), hn::Set(hn::DFromV<V>(), 0xff));
    }

    template <int Byte, class V>
    static HWY_INLINE V product(V x, V w)
    {
        return hn::Mul(byteOf<Byte, InputSigned>(x), byteOf<Byte, WeightsSigned>(w));
    }
};

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
