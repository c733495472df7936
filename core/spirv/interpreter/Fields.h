// Origins inside a word that holds several values, such as two halves or four bytes.
//
// Such a word's tag is a list of Packed nodes, one for each field. Shifts and masks make a new
// list, and a list that is down to one field at the bottom is that field's own tag again. A word
// may have gone through LDS or a select first; those nodes are repeated for each field that is
// taken out, so a byte's route shows the cell that its word was staged in.
#pragma once

#include "spirv/interpreter/Code.h"

namespace convscope::spirv {

class Fields {
public:
    struct Word {
        Bits bits = 0;
        Tag tag = PlainTag;
    };

    /// For words of `width` bits in one lane.
    Fields(Lineage& lineage, const std::vector<Buffer>& buffers, int width, int lane);

    /// What is inside any copies and masks.
    Tag coreOf(Tag tag) const;
    /// A word of equal parts, lowest first.
    Tag joined(std::span<const Tag> parts);
    /// The bits of `mask`, moved up by `shift` or else down, which gave the value `result`.
    Tag moved(Tag tag, Bits mask, int shift, double result);
    /// Two words or-ed together.
    Tag merged(const Word& first, const Word& second);

private:
    struct Field {
        int offset = 0;
        int width = 0;
        Tag tag = PlainTag;
        Bits others = 0; // when merging, the bits of the other word

        Bits mask() const { return firstLanes(width) << offset; }
    };

    struct List {
        std::array<Field, 16> fields;
        size_t count = 0;

        std::span<Field> all() { return std::span(fields).first(count); }
    };

    /// `core` inside the copies and masks that `tag` has.
    Tag rewrapped(Tag tag, Tag core);
    List fieldsOf(Tag core) const;
    Tag tagOf(std::span<const Field> fields);

    Lineage& m_lineage;
    const std::vector<Buffer>& m_buffers;
    int m_width;
    int m_lane;
};

} // namespace convscope::spirv
