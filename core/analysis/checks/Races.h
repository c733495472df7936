// Races within one unit: two threads use one cell between two barriers, and one of them stores.
//
// Threads of one subgroup race too, since nothing promises that they run in step. Threads that
// store the same value, and then load only what they stored, get the same result in any order.
#pragma once

#include "analysis/checks/Scene.h"

#include <set>
#include <unordered_map>

namespace convscope {

class Races {
public:
    void observe(Scene& scene, const Step& step);

    /// Both sides of every race that was an error.
    const std::vector<SourceLine>& racingLines() const { return m_racingLines; }

private:
    struct Use {
        int lane = -1;
        SourceLine line;
    };

    /// What has happened to a cell since the last barrier.
    struct Shadow {
        Index epoch = -1;
        Use writer;
        /// Two different threads, so that one of them is not whoever stores next.
        std::array<Use, 2> readers;
        double value = 0;
        bool severalWriters = false;
        bool severalValues = false;
    };

    Shadow& shadowOf(const Buffer& buffer, int index, Index address);
    void load(Scene& scene, const Step& step, const Access& access, Shadow& shadow);
    void store(Scene& scene, const Step& step, const Access& access, Shadow& shadow);
    void report(Scene& scene, const Step& step, const Access& access, const Use& other,
                std::string_view otherVerb, bool sameValue);

    Index m_epoch = 0;
    /// By buffer: LDS is small, and a unit uses little of a global buffer.
    std::vector<std::vector<Shadow>> m_dense;
    std::map<int, std::unordered_map<Index, Shadow>> m_sparse;
    std::set<std::pair<const Shadow*, int>> m_laterWriters;
    std::vector<SourceLine> m_racingLines;
};

bool sameBits(double a, double b);

} // namespace convscope
