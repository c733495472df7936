// What a run moves and multiplies, counted from its steps. No cache is modelled.
#pragma once

#include "analysis/checks/Scene.h"

namespace convscope {

struct Traffic {
    /// Scratch is a CPU kernel's own: packed panels, partial sums and the like.
    enum Memory : std::uint8_t { Global, Lds, Scratch };
    static constexpr std::array<std::string_view, 3> MemoryNames{"global", "lds", "scratch"};

    struct Bytes {
        double loaded = 0;
        double stored = 0;
    };

    std::array<Bytes, 3> bytes{};
    double globalValuesLoaded = 0;
    double multiplyAdds = 0;

    /// Each thread's access counts. A vector's broadcast counts once.
    void observe(const Scene& scene, const Step& step);
    void add(const Traffic& other, double times);
};

/// The problem's products of a real input and a real weight: no padding, and no spare lane.
double usefulMultiplyAdds(const Problem& problem);

} // namespace convscope
