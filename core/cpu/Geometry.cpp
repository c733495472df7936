#include "cpu/Geometry.h"

namespace convscope {

void PixelRun::moveTo(const Problem& problem, Index firstPixel, Index count)
{
    const auto& [depth, height, width] = problem.axes;
    const Extents sizes = problem.outputExtents();
    m_first = firstPixel;
    m_count = count;
    m_outputs.resize(size_t(count));
    m_rows.resize(size_t(count));
    m_inputs.resize(size_t(count * volume(problem.kernelExtents())));

    Extents at{firstPixel / sizes[2] / sizes[1], firstPixel / sizes[2] % sizes[1],
               firstPixel % sizes[2]};
    for (Extents& output : m_outputs) {
        output = at;
        for (size_t axis = 2; ++at[axis] == sizes[axis] && axis > 0; --axis)
            at[axis] = 0;
    }

    Index* next = m_inputs.data();
    for (Index row = 0; row < depth.kernel * height.kernel; ++row) {
        for (size_t i = 0; i < m_rows.size(); ++i) {
            if (i > 0 && m_outputs[i][2] > 0) {
                m_rows[i] = m_rows[i - 1];
                continue;
            }
            const Index z = inputAt(problem, depth, m_outputs[i][0], row / height.kernel);
            const Index y = inputAt(problem, height, m_outputs[i][1], row % height.kernel);
            m_rows[i] =
                z == Outside || y == Outside ? Outside : (z * height.input + y) * width.input;
        }
        for (Index column = 0; column < width.kernel; ++column) {
            for (size_t i = 0; i < m_rows.size(); ++i) {
                const Index x = inputAt(problem, width, m_outputs[i][2], column);
                *next++ = x == Outside || m_rows[i] == Outside ? Outside : m_rows[i] + x;
            }
        }
    }
}

} // namespace convscope
