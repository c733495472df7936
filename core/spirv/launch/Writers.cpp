#include "spirv/launch/Writers.h"

#include "spirv/interpreter/Slice.h"
#include "tensor/Parallel.h"

#include <fmt/core.h>

namespace convscope::spirv {

Writers::Writers(const Bindings& bindings, const Launch::Pass& pass, const Problem& problem,
                 const Defines& defines)
    : m_bindings(bindings)
    , m_outputs{problem.batch, problem.filters, problem.outputExtents()[0],
                problem.outputExtents()[1], problem.outputExtents()[2]}
{
    if (const auto& writer = pass.writer) {
        m_rule.emplace(
            fmt::format("({}) + {} * (({}) + {} * ({}))", (*writer)[0], bindings.groupCount[0],
                        (*writer)[1], bindings.groupCount[1], (*writer)[2]),
            problem, defines, std::vector<std::string>{"n", "k", "od", "oh", "ow", "address"});
    }
}

Index Writers::of(int buffer, Index address, std::optional<Index> element)
{
    const std::scoped_lock lock(m_mutex);
    if (m_rule) {
        std::array<Index, 6> place{};
        place.back() = address;
        Index rest = element.value_or(0);
        for (size_t axis = m_outputs.size(); axis-- > 0; rest /= m_outputs[axis])
            place[axis] = rest % m_outputs[axis];
        const double unit = m_rule->valueAt(place);
        return unit >= 0 && unit < double(volume(m_bindings.groupCount)) ? Index(unit) : -1;
    }
    if (m_swept.empty())
        sweep();
    const std::vector<Index>& writers = m_swept[size_t(buffer)];
    return address < std::ssize(writers) ? writers[size_t(address)] : -1;
}

void Writers::sweep()
{
    for (const Buffer& buffer : std::span(m_bindings.buffers).first(m_bindings.globals.size()))
        m_swept.emplace_back(buffer.written ? size_t(buffer.size) : 0, -1);
    std::mutex mutex;
    const Code slice = addressSlice(*m_bindings.code);
    Bindings sliced = m_bindings;
    sliced.code = &slice;
    parallelRanges(volume(m_bindings.groupCount), 1, [&](Index begin, Index end) {
        Lineage lineage;
        std::vector<Index*> cells;
        const auto note = [&](const Step& step) {
            if (step.kind != StepKind::Store || size_t(step.buffer) >= m_swept.size())
                return true;
            for (const Access& access : step.accesses) {
                if (m_bindings.buffers[size_t(step.buffer)].holds(access.address))
                    cells.push_back(&m_swept[size_t(step.buffer)][size_t(access.address)]);
            }
            return true;
        };
        for (Index group = begin; group < end; ++group) {
            cells.clear();
            Workgroup(sliced, group, Tracing::Accesses).run(lineage, note, INT64_MAX);
            const std::scoped_lock lock(mutex);
            for (Index* const writer : cells)
                *writer = std::max(*writer, group);
        }
    });
}

} // namespace convscope::spirv
