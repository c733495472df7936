#if defined(CONVSCOPE_PIXEL_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CONVSCOPE_PIXEL_TILE_INL_H
#undef CONVSCOPE_PIXEL_TILE_INL_H
#else
#define CONVSCOPE_PIXEL_TILE_INL_H
#endif

#include "cpu/Geometry.h"
#include "cpu/Tiling.h"
#include "cpu/ops/TracedOps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace convscope::HWY_NAMESPACE {

/// A run of output pixels with one to a lane, and the pattern in which each tap loads for them.
template <class T>
struct PixelTile {
    using Ops = FastOps<T>;

    PixelRun pixels;
    Index vectors = 0;
    std::vector<typename Ops::Pattern> patterns;

    const typename Ops::Pattern& pattern(Index tap, Index vector) const
    {
        return patterns[size_t(tap * vectors + vector)];
    }

    void findPixels(const Problem& problem, const Tiling::Place& place)
    {
        if (!patterns.empty() && pixels.first() == place.firstPixel)
            return;
        pixels.moveTo(problem, place.firstPixel, place.pixels);
        vectors = ceilDivide(place.pixels, Ops::Width);
        patterns.clear();
        for (Index tap = 0; tap < volume(problem.kernelExtents()); ++tap) {
            for (Index first = 0; first < place.pixels; first += Ops::Width) {
                Spread spread;
                for (Index lane = 0; lane < std::min(Ops::Width, place.pixels - first); ++lane) {
                    if (const Index input = pixels.input(tap, first + lane); input != Outside)
                        spread.add(lane, input);
                }
                patterns.push_back(Ops::pattern(spread));
            }
        }
    }
};

} // namespace convscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
