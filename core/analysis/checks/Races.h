// Races within one unit: two threads use one cell between two barriers, and one of them stores.
//
// Threads of one subgroup race too, since nothing promises that they run in step, unless a subgroup
// barrier comes between. Atomics do not race with each other. Threads that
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
        /// How many subgroup barriers had been passed.
        int turn = 0;
    };

    /// Two different threads, so that one of them is not whoever comes next.
    using Uses = std::array<Use, 2>;

    /// What has happened to a cell since the last barrier.
    struct Shadow {
        Index epoch = -1;
        Use writer;
        Uses readers;
        Uses atomics;
        double value = 0;
        bool severalWriters = false;
        bool severalValues = false;
    };

    /// Whether there is no such use, or a subgroup barrier orders it before the step.
    bool isSettled(const Use& use, const Step& step) const;
    void note(Uses& uses, const Step& step, const Access& access) const;
    void checkAgainst(const Uses& uses, std::string_view verb, Scene& scene, const Step& step,
                      const Access& access);
    Shadow& shadowOf(const Buffer& buffer, int index, Index address);
    void load(Scene& scene, const Step& step, const Access& access, Shadow& shadow);
    void store(Scene& scene, const Step& step, const Access& access, Shadow& shadow);
    void report(Scene& scene, const Step& step, const Access& access, const Use& other,
                std::string_view otherVerb, bool sameValue);

    Index m_epoch = 0;
    int m_turn = 0;
    /// By buffer: LDS is small, and a unit uses little of a global buffer.
    std::vector<std::vector<Shadow>> m_dense;
    std::map<int, std::unordered_map<Index, Shadow>> m_sparse;
    std::set<std::pair<const Shadow*, int>> m_laterWriters;
    std::vector<SourceLine> m_racingLines;
};

bool sameBits(double a, double b);

} // namespace convscope
