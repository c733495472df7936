#include "reference/Patches.h"

#include "reference/Definition.h"

#include <algorithm>
#include <cmath>

namespace convscope {

Patches::Patches(const Problem& problem)
    : m_problem(problem)
    , m_outputs(problem.outputExtents())
    , m_columnStep(problem.op == Op::ConvTranspose ? problem.width().stride : 1)
    , m_pixelStep(problem.op == Op::ConvTranspose ? 1 : problem.width().stride)
    , m_runs(size_t(volume(problem.kernelExtents())))
{
}

void Patches::moveTo(Index firstPixel, Index count)
{
    for (auto& runs : m_runs)
        runs.clear();
    for (Index column = 0; column < count;) {
        const Index x = (firstPixel + column) % m_outputs[2];
        const Index length = std::min(count - column, m_outputs[2] - x);
        addRow(column, (firstPixel + column) / m_outputs[2], x, length);
        column += length;
    }
    m_termCounts.assign(size_t(count), m_problem.hasBias ? 1 : 0);
    const auto channels = double(m_problem.groupChannels());
    for (const auto& runs : m_runs) {
        for (const Run& run : runs) {
            for (Index i = 0; i < run.length; ++i)
                m_termCounts[size_t(run.column + i * m_columnStep)] += channels;
        }
    }
    m_termRoots.resize(size_t(count));
    std::ranges::transform(m_termCounts, m_termRoots.begin(),
                           [](double n) { return std::sqrt(n); });
}

void Patches::addRow(Index column, Index row, Index firstX, Index count)
{
    const auto& [depth, height, width] = m_problem.axes;
    for (Index tapX = 0; tapX < width.kernel; ++tapX) {
        const auto inputX = [&](Index i) {
            return inputCoordinate(m_problem, m_problem.width(), firstX + i, tapX);
        };
        Index first = 0;
        Index last = count - 1;
        while (first <= last && inputX(first) == NoInput)
            ++first;
        if (first > last)
            continue;
        while (inputX(last) == NoInput)
            --last;

        for (Index tapRow = 0; tapRow < depth.kernel * height.kernel; ++tapRow) {
            const Index z =
                inputCoordinate(m_problem, depth, row / m_outputs[1], tapRow / height.kernel);
            const Index y =
                inputCoordinate(m_problem, height, row % m_outputs[1], tapRow % height.kernel);
            if (z == NoInput || y == NoInput)
                continue;
            m_runs[size_t(tapRow * width.kernel + tapX)].push_back(
                {column + first, (z * height.input + y) * width.input + inputX(first),
                 (last - first) / m_columnStep + 1});
        }
    }
}

} // namespace convscope
