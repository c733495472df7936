// Marks what is needed backwards from the stores, without regard to order: a place is needed if a
// needed operation reads it, and then so is every operation that writes it. A construct is needed
// if it holds a needed operation, or can leave or restart one that is.
#include "spirv/interpreter/Slice.h"

#include <utility>

namespace convscope::spirv {
namespace {

class Slicer {
public:
    explicit Slicer(const Code& code)
        : m_code(code)
        , m_operations(code.operations.size())
        , m_places(code.rowCount + code.shared.size() + code.setting.globals.size() + 1)
    {
        nestConstructs();
        for (size_t i = 0; i < m_operations.size(); ++i)
            link(i);
    }

    Code slice()
    {
        need(m_constructs[0].need);
        Code result = m_code;
        result.operations.clear();
        std::vector<size_t> moved(m_operations.size());
        for (size_t i = 0; i < m_operations.size(); ++i) {
            moved[i] = result.operations.size();
            size_t outermost = m_constructOf[i];
            while (outermost != 0 && !m_constructs[m_constructs[outermost].parent].need.met)
                outermost = m_constructs[outermost].parent;
            if (const Nested& around = m_constructs[outermost];
                !around.need.met && around.begin == i)
                result.operations.push_back(jumpTo(around.merge));
            else if (m_operations[i].met)
                result.operations.push_back(m_code.operations[i]);
        }
        for (size_t& label : result.labels)
            label = moved[label];
        return result;
    }

private:
    /// Of an operation, a place or a construct.
    struct Need {
        bool met = false;
        std::vector<Need*> implies;
    };

    struct Nested {
        size_t begin = 0;
        size_t end = 0;
        size_t merge = 0;
        size_t parent = 0;
        Need need;
    };

    void nestConstructs()
    {
        m_constructs.push_back({0, m_operations.size()});
        for (const auto& [begin, merge] : m_code.constructs)
            m_constructs.push_back({begin, m_code.labels[merge], merge});
        std::stable_sort(m_constructs.begin() + 1, m_constructs.end(),
                         [](const Nested& a, const Nested& b) {
                             return std::pair(a.begin, b.end) < std::pair(b.begin, a.end);
                         });
        size_t open = 0;
        size_t next = 1;
        for (size_t i = 0; i < m_operations.size(); ++i) {
            while (m_constructs[open].end <= i)
                open = m_constructs[open].parent;
            for (; next < m_constructs.size() && m_constructs[next].begin == i; ++next) {
                m_constructs[next].parent = open;
                m_constructs[next].need.implies.push_back(&m_constructs[open].need);
                open = m_constructs[next].end > i ? next : open;
            }
            m_constructOf.push_back(open);
        }
    }

    /// The places that an access may touch: a variable's rows, a shared variable or a buffer.
    std::span<Need> cellsOf(const Operation& operation)
    {
        const Region& region = operation.region;
        if (region.kind == Region::Local)
            return std::span(m_places).subspan(
                size_t(region.first), operation.variableOffset == NoRow ? 0 : size_t(region.size));
        const size_t index = region.kind == Region::Shared
                                 ? size_t(region.first)
                                 : m_code.shared.size() + size_t(operation.window.buffer);
        return std::span(m_places).subspan(m_code.rowCount + index, 1);
    }

    void link(size_t index)
    {
        const Operation& operation = m_code.operations[index];
        Need& own = m_operations[index];
        Need& root = m_constructs[0].need;
        own.implies.push_back(&m_constructs[m_constructOf[index]].need);
        if (operation.variableOffset != NoRow)
            own.implies.push_back(&m_places[operation.variableOffset]);
        const bool isPlainStore = operation.stores && !operation.atomic;
        for (size_t i = 0; i < operation.operands.size() && !isPlainStore; ++i) {
            for (const Row row : operation.operands[i])
                own.implies.push_back(&m_places[row]);
        }

        // A store's `result` is its value, which matters only to whatever loads it.
        for (Need& cell : cellsOf(operation)) {
            if (operation.stores)
                cell.implies.push_back(&own);
            if (!isPlainStore)
                own.implies.push_back(&cell);
            for (size_t i = 0; operation.stores && i < operation.result.size(); ++i)
                cell.implies.push_back(&m_places[operation.result[i]]);
            if (operation.stores && operation.region.kind != Region::Local)
                cell.implies.push_back(&m_places.back());
        }
        for (size_t i = 0; !isPlainStore && i < operation.result.size(); ++i)
            m_places[operation.result[i]].implies.push_back(&own);

        // Barriers are needed if what one thread stores can matter to another.
        if (operation.waits)
            m_places.back().implies.push_back(&own);
        if ((operation.stores && operation.region.kind == Region::Placed)
            || index + 1 == m_operations.size())
            root.implies.push_back(&own);
        for (const size_t label : operation.targets)
            linkBranch(index, m_code.labels[label]);
    }

    void linkBranch(size_t from, size_t to)
    {
        size_t reached = m_constructOf[from];
        while (to < m_constructs[reached].begin || to > m_constructs[reached].end)
            reached = m_constructs[reached].parent;
        m_constructs[reached].need.implies.push_back(&m_operations[from]);
        // A branch into the middle of a construct keeps it whole.
        for (size_t entered = m_constructOf[to]; entered != 0;
             entered = m_constructs[entered].parent) {
            const Nested& construct = m_constructs[entered];
            if (construct.begin != to && (from < construct.begin || from >= construct.end))
                m_operations[from].implies.push_back(&m_constructs[entered].need);
        }
        m_constructs[m_constructOf[from]].need.implies.push_back(&m_operations[from]);
    }

    static void need(Need& first)
    {
        for (std::vector<Need*> pending{&first}; !pending.empty();) {
            Need& next = *pending.back();
            pending.pop_back();
            if (!std::exchange(next.met, true))
                pending.insert(pending.end(), next.implies.begin(), next.implies.end());
        }
    }

    const Code& m_code;
    std::vector<Need> m_operations;
    /// Rows, shared variables, buffers, and last the order between threads.
    std::vector<Need> m_places;
    /// The first is the whole code.
    std::vector<Nested> m_constructs;
    std::vector<size_t> m_constructOf;
};

} // namespace

Code addressSlice(const Code& code)
{
    return Slicer(code).slice();
}

} // namespace convscope::spirv
