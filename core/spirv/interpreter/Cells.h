// The two kinds of memory that lanes share, as one operation sees them. Every access is checked:
// outside its variable or buffer a load gives zero and a store does nothing, as under robust
// access.
#pragma once

#include "spirv/interpreter/Workgroup.h"

#include <cstring>

namespace convscope::spirv {

/// The operation's component `i` for one lane: in scalars of a shared variable, or else in bytes.
inline Index offsetOf(const Subgroup& subgroup, const Operation& operation, size_t i, int lane)
{
    const Bits variable =
        operation.variableOffset == NoRow ? 0 : subgroup.bits(operation.variableOffset)[lane];
    return Index(Bits(operation.components[i].offset) + variable - Bits(operation.window.base));
}

inline Bits readBits(std::span<const std::byte> memory, Index offset, int width)
{
    const auto read = [&]<class Word>(Word word) {
        if (Bits(offset) < memory.size() && Bits(offset) + sizeof(word) <= memory.size())
            std::memcpy(&word, &memory[size_t(offset)], sizeof(word));
        return Bits(word);
    };
    if (width >= 32)
        return width == 32 ? read(std::uint32_t{}) : read(std::uint64_t{});
    return width == 16 ? read(std::uint16_t{}) : read(std::uint8_t{});
}

/// An integer may hold the bits of any elements that fit in it. A float must be one element.
void requireTypes(const Buffer& buffer, std::span<const Component> accessed);

/// Both classes have `read` and `write` for a group that is not traced, and `load` and `store` for
/// one that is. Those two list their accesses in `step`, if it is given.
class SharedCells {
public:
    SharedCells(Subgroup& subgroup, const Operation& operation);

    LaneMask lanes() const { return m_subgroup.active(); }
    Step& beginStep(StepKind kind) const;
    /// Whether the observer can do without the accesses of a load.
    bool mayBeBrief() const { return !m_subgroup.group->wantsAccesses(); }

    Bits read(Index offset, Scalar /*type*/) const
    {
        return Bits(offset) < m_bits.size() ? m_bits[size_t(offset)] : 0;
    }
    void write(Index offset, Scalar /*type*/, Bits bits) const
    {
        if (Bits(offset) < m_bits.size())
            m_bits[size_t(offset)] = bits;
    }

    Fields::Word load(Index offset, Scalar type, int lane, Step* step) const
    {
        const int invocation = m_subgroup.firstLane() + lane;
        Cell cell = Bits(offset) < m_cells.size() ? m_cells[size_t(offset)] : Cell();
        if (m_subgroup.hasLineage())
            cell.tag = m_subgroup.group->lineage().loaded(cell.tag, m_buffer, offset, invocation);
        if (step)
            step->accesses.push_back({invocation, cell.tag, offset, cell.value});
        return {read(offset, type), cell.tag};
    }
    /// As `load` for one component in every lane, with a lineage and with no step to list them in.
    void loadRow(size_t component) const;
    void store(Index offset, Scalar type, const Fields::Word& word, int lane, Step& step) const;

private:
    Subgroup& m_subgroup;
    const Operation& m_operation;
    int m_buffer;
    std::span<Bits> m_bits;
    std::span<Cell> m_cells;
};

/// A traced group keeps its stores to itself. A scalar may hold several of the buffer's elements.
class GlobalCells {
public:
    GlobalCells(Subgroup& subgroup, const Operation& operation);

    /// The active lanes whose addresses are in the operation's window.
    LaneMask lanes() const { return m_lanes; }
    Step& beginStep(StepKind kind) const;
    static bool mayBeBrief() { return false; }

    Bits read(Index offset, Scalar type) const
    {
        const Bits bits = readBits(m_bytes, offset, type.width);
        return bits != 0 || type.width <= m_width ? bits : readElements(offset, type);
    }
    void write(Index offset, Scalar type, Bits bits) const;
    Fields::Word load(Index offset, Scalar type, int lane, Step* step) const;
    void store(Index offset, Scalar type, const Fields::Word& word, int lane, Step& step) const;

private:
    /// Rounds down, so that any offset before the buffer is an address before it.
    Index addressOf(Index offset) const
    {
        return offset >> std::countr_zero(unsigned(m_width / 8));
    }
    /// For a word that may run past the last element.
    Bits readElements(Index offset, Scalar type) const;
    Fields::Word loadElement(Index address, int invocation) const;
    bool isPutBack(Index address, const Fields::Word& element) const;
    double elementValue(Bits bits) const;
    void awaitEarlierPass() const;

    Subgroup& m_subgroup;
    const Operation& m_operation;
    const Buffer& m_buffer;
    std::span<std::byte> m_bytes;
    int m_width; // of an element
    LaneMask m_lanes;
};

} // namespace convscope::spirv
