// The part of Recorder that keeps checkpoints, and resumes from them.
//
// A kernel's place is on its stack, which cannot be copied. But no kernel branches on its data, so
// a run that only counts its steps comes to the same place, in a small part of the time. There it
// is given the checkpoint's memory, and goes on in earnest.
#include "cpu/ops/Recorder.h"

#include <algorithm>

namespace convscope {
namespace {

/// A checkpoint that would copy more cells than this, for each step since the last, is not kept.
constexpr Index MostSavedCellsPerStep = 64;

} // namespace

std::unique_ptr<Unit> Recorder::checkpoint() const
{
    const std::shared_ptr<const Saved> saved = m_lineage ? save() : m_resumed;
    if (m_lineage && !saved)
        return nullptr;
    auto copy = std::make_unique<Recorder>(m_info, m_kernel);
    for (size_t i = 0; i < m_buffers.size() && m_buffers[i].isGlobal(); ++i)
        copy->addBuffer(m_buffers[i], m_memory[i].block);
    if (saved) {
        copy->m_resumed = saved;
        copy->m_stepsToPass = saved->steps;
        copy->m_vectors.resumeWith(saved->vectors);
    }
    return copy;
}

std::shared_ptr<const Recorder::Saved> Recorder::save() const
{
    const Index steps = m_lineage->cursor().step;
    Index changed = 0;
    for (const Memory& memory : m_memory)
        changed += memory.saved ? 0 : std::ssize(memory.cells);
    if (changed > MostSavedCellsPerStep * (steps - m_savedAt))
        return nullptr;
    m_savedAt = steps;

    Saved saved{steps, m_scopes, m_watches, m_vectors.held(), {}};
    for (const Memory& memory : m_memory) {
        const size_t bytes = memory.cells.empty() || memory.holdsPointers ? 0 : memory.block.size();
        if (!memory.saved)
            memory.saved = std::make_shared<const Contents>(
                Contents{{memory.block.data(), memory.block.data() + bytes}, memory.cells});
        saved.contents.push_back(memory.saved);
    }
    return std::make_shared<const Saved>(std::move(saved));
}

void Recorder::resume()
{
    m_scopes = m_resumed->scopes;
    m_watches = m_resumed->watches;
    for (size_t i = 0; i < m_memory.size(); ++i) {
        const Contents& contents = *m_resumed->contents[i];
        std::ranges::copy(contents.bytes, m_memory[i].block.data());
        m_memory[i].cells = contents.cells;
    }
}

} // namespace convscope
