// How each value in one traced unit came to be.
//
// Every value that derives from a tensor carries a tag, which names a node here. A load makes a
// leaf; arithmetic, and a store to LDS or scratch, make a node over their operands' tags. Walking
// back from an output therefore gives the products that really went into it, with the step and the
// lane of each. Index arithmetic carries no tag and costs nothing. A node takes 16 bytes, and a
// multiply-add takes two.
#pragma once

#include "tensor/Shape.h"

#include <bit>
#include <memory>
#include <span>

namespace convscope {

using Tag = std::uint32_t;

/// A value that owes nothing to a tensor or to memory.
inline constexpr Tag PlainTag = 0;
/// A plain value that was zero where it met data.
inline constexpr Tag ZeroTag = 1;
/// Memory that nothing has written.
inline constexpr Tag UnwrittenTag = 2;

/// The buffer of a leaf that was read from a local variable.
inline constexpr int LocalVariables = 255;

enum class NodeKind : std::uint8_t {
    Zero,
    Unwritten, // holds the address, in `buffer`, that it was loaded from
    Constant,  // holds its value
    Pointer,   // holds the address, in `buffer`, that it points to
    Element,   // holds the address, in `buffer`, that it was loaded from
    Copy,      // `first`, stored at address `second` of `buffer`
    Masked,    // a plain value `second`, selected in place of `first`
    Packed,    // bits that hold `first` in the field `buffer`, and other fields as `second` does
    Product,
    Sum,
    Function, // of `first` alone: an activation, a rescale, a rounding
    Opaque,   // anything else, of `first` and `second`
};

struct Node {
    Tag first = PlainTag;
    Tag second = PlainTag;
    std::uint32_t step = 0;
    std::uint16_t lane = 0;
    NodeKind kind = NodeKind::Zero;
    std::uint8_t buffer = 0;

    Index address() const { return kind == NodeKind::Copy ? Index(second) : Index(payload()); }
    double constant() const { return std::bit_cast<double>(payload()); }
    std::uint64_t payload() const { return std::uint64_t(second) << 32 | first; }
    /// For a Packed node. Fields are whole bytes.
    static int field(int offset, int width) { return offset * 2 + width / 8 - 1; }
    int fieldOffset() const { return buffer / 16 * 8; }
    int fieldWidth() const { return (buffer % 16 + 1) * 8; }
    bool hasFirst() const { return kind > NodeKind::Element; }
    bool hasSecond() const { return kind > NodeKind::Copy && kind != NodeKind::Function; }
};

/// A value with its tag: the contents of a register or of one element of LDS or scratch.
struct Cell {
    double value = 0;
    Tag tag = UnwrittenTag;

    bool operator==(const Cell&) const = default;
};

class Lineage {
public:
    /// How far a run has come. A run resumed from here makes the same nodes again.
    struct Cursor {
        Tag next = UnwrittenTag + 1;
        std::uint32_t step = 0;
    };

    /// Memory for nodes. Fresh memory costs more than the nodes do, so one run hands it to the
    /// next.
    using Storage = std::vector<std::shared_ptr<Node>>;

    explicit Lineage(Storage spare = {});
    Lineage(const Lineage&) = delete;
    Lineage& operator=(const Lineage&) = delete;

    const Node& operator[](Tag tag) const
    {
        return m_chunks[tag >> ChunkBits].get()[tag & ChunkMask];
    }
    /// Some of the nodes just before `end`, at least one, which lie together in memory.
    std::span<const Node> runBefore(Tag end) const
    {
        return {m_chunks[(end - 1) >> ChunkBits].get(), ((end - 1) & ChunkMask) + 1};
    }
    Storage release() && { return std::move(m_chunks); }
    const Cursor& cursor() const { return m_cursor; }
    void rewind(const Cursor& cursor) { m_cursor = cursor; }
    void endStep() { ++m_cursor.step; }
    /// A run should stop here, before it takes all of the machine's memory.
    bool isFull() const { return m_cursor.next > MostNodes || m_cursor.step > MostSteps; }

    Tag add(NodeKind kind, Tag first, Tag second, int lane, int buffer = 0)
    {
        const Tag tag = m_cursor.next++;
        if (tag >> ChunkBits == m_chunks.size())
            grow();
        m_chunks[tag >> ChunkBits].get()[tag & ChunkMask] = {
            first, second, m_cursor.step, std::uint16_t(lane), kind, std::uint8_t(buffer)};
        return tag;
    }

    /// A node like `model`, with its step and lane, over another first operand.
    Tag like(Tag model, Tag first)
    {
        const Node& node = (*this)[model];
        const Tag tag = add(node.kind, first, node.second, node.lane, node.buffer);
        m_chunks[tag >> ChunkBits].get()[tag & ChunkMask].step = node.step;
        return tag;
    }

    Tag leaf(NodeKind kind, std::uint64_t payload, int lane, int buffer = 0)
    {
        return add(kind, Tag(payload), Tag(payload >> 32), lane, buffer);
    }

    /// A cell's tag or, for a plain one, a node that holds its value.
    Tag recorded(const Cell& cell, int lane)
    {
        if (cell.tag != PlainTag)
            return cell.tag;
        if (cell.value == 0)
            return ZeroTag;
        return leaf(NodeKind::Constant, std::bit_cast<std::uint64_t>(cell.value), lane);
    }

    /// A node over two operands, of which a plain one is recorded by its value.
    Tag combine(NodeKind kind, const Cell& first, const Cell& second, int lane)
    {
        const Tag firstTag = recorded(first, lane);
        return add(kind, firstTag, recorded(second, lane), lane);
    }

    Tag sum(const Cell& first, const Cell& second, int lane)
    {
        if (first == Cell{0, PlainTag})
            return second.tag;
        return second == Cell{0, PlainTag} ? first.tag
                                           : combine(NodeKind::Sum, first, second, lane);
    }

    Tag multiplyAdd(const Cell& first, const Cell& second, const Cell& addend, int lane)
    {
        const Tag product = combine(NodeKind::Product, first, second, lane);
        return addend.tag == PlainTag ? sum(addend, {0, product}, lane)
                                      : add(NodeKind::Sum, addend.tag, product, lane);
    }

    /// The same for each lane i of a mask, as lane `firstLane` + i. No operand is plain.
    void multiplyAdd(std::uint64_t lanes, int firstLane, const Tag* first, const Tag* second,
                     const Tag* addends, Tag* results);

    /// The tag of what a load finds in a cell of LDS or scratch.
    Tag loaded(Tag held, int buffer, Index address, int lane)
    {
        return held == UnwrittenTag
                   ? leaf(NodeKind::Unwritten, std::uint64_t(address), lane, buffer)
                   : held;
    }

    Tag copy(const Cell& value, int buffer, Index address, int lane)
    {
        return add(NodeKind::Copy, recorded(value, lane), Tag(address), lane, buffer);
    }

private:
    static constexpr Tag MostNodes = 1 << 27;
    static constexpr std::uint32_t MostSteps = 1 << 24;
    static constexpr int ChunkBits = 18;
    static constexpr Tag ChunkMask = (1 << ChunkBits) - 1;

    void grow();

    Storage m_chunks;
    Cursor m_cursor;
};

/// What is under any functions of one value.
Tag rootOf(const Lineage& lineage, Tag tag);

} // namespace convscope
