// The 2-D slices of tensors that are drawn, and the scales that colour them.
#pragma once

#include "analysis/Verdict.h"
#include "picture/Colors.h"

namespace convscope {

struct GridPoint {
    Index row = 0;
    Index column = 0;

    auto operator<=>(const GridPoint&) const = default;
};

/// One image, channel and depth of an input or an output: a run of consecutive elements.
struct Plane {
    Index first = 0;
    Index rows = 0;
    Index columns = 0;
    Index image = 0;
    Index channel = 0;
    Index depth = 0;

    /// The plane that holds `element` of a tensor whose axes are N, C and 1 to 3 of space.
    static Plane around(Index element, const Shape& shape);

    Index size() const { return rows * columns; }
    bool contains(Index element) const { return element >= first && element < first + size(); }
    Index element(const GridPoint& cell) const { return first + cell.row * columns + cell.column; }
    GridPoint cell(Index element) const
    {
        return {(element - first) / columns, (element - first) % columns};
    }
    bool operator==(const Plane&) const = default;
};

/// This and ErrorScale's constructor read the whole plane.
ValueScale scaleOf(const Tensor& tensor, const Plane& plane);

/// The colours of one plane's errors: cool within the bound and hot beyond it, by decades.
class ErrorScale {
public:
    ErrorScale(const Judgement& judgement, const Plane& plane, Metric metric);

    HeatCell cell(const Judgement& judgement, Index output, Ground ground) const;
    /// Along the cool ramp for a right output, and along the hot one for a wrong one.
    double position(const Judgement& judgement, Index output) const;
    /// Wrong outputs come before all right ones.
    static double rank(const Judgement& judgement, Index output);

    struct Range {
        double low = 0;
        double high = 0;
    };
    const Range& right() const { return m_right; }
    const Range& wrong() const { return m_wrong; }

private:
    Metric m_metric;
    Range m_right;
    Range m_wrong;
};

} // namespace convscope
