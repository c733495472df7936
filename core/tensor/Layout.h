// Where a tensor's elements lie in its buffer.
//
// The rest of the program names elements by logical coordinates in one fixed axis order (NCHW,
// OIHW). A layout maps those to addresses, counted in elements: an offset, plus a stride for each
// stored axis. A blocked axis is stored as two, as the channels are in NCHW4c. A layout that no
// strides describe is a table instead.
#pragma once

#include "tensor/Shape.h"

#include <memory>
#include <string_view>

namespace convscope {

struct StoredAxis {
    int logicalAxis = 0;
    Index block = 0; // the size of an inner block, or 0 for a whole axis or its outer part

    bool operator==(const StoredAxis&) const = default;
};

/// Outermost first.
using AxisOrder = std::vector<StoredAxis>;

AxisOrder plainOrder(size_t rank);

/// Reads a name such as NHWC or OIHW4i4o against the logical axes' letters, such as NCHW.
AxisOrder parseAxisOrder(std::string_view name, std::string_view logicalLetters);

/// The reverse of parseAxisOrder.
std::string axisOrderName(const AxisOrder& order, std::string_view logicalLetters);

class Layout {
public:
    Layout() = default;
    /// Row-major.
    explicit Layout(const Shape& shape);
    /// Without gaps, except to fill the last block of a blocked axis.
    Layout(const Shape& shape, const AxisOrder& order);
    Layout(const Shape& shape, const Shape& strides, Index offset);

    /// Element i is at `addresses[i]`, in a buffer of `span` cells. Refuses two at one address.
    /// Such a layout has no order or strides to ask about.
    static Layout tabulated(const Shape& shape, std::vector<Index> addresses, Index span);
    bool isTabulated() const { return m_table != nullptr; }

    /// The same addresses, where this layout's axes are the stored axes of `order`.
    Layout readAs(const AxisOrder& order) const;
    /// The same layout, `offset` elements further into its buffer.
    Layout movedBy(Index offset) const;
    /// Drops the filler at the end of a blocked axis, if `size` ends within its last block.
    Layout withoutFiller(int axis, Index size) const;

    const Shape& shape() const { return m_shape; }
    AxisOrder order() const;
    Shape storedShape() const;
    /// For each stored axis.
    Shape strides() const;
    Layout withStrides(const Shape& strides, Index offset) const;
    /// It has gaps, an offset, or strides that are not those of its order.
    bool isStrided() const { return *this != Layout(m_shape, order()); }
    Index offset() const { return m_offset; }
    /// One past the highest address.
    Index span() const;
    bool isRowMajor() const;

    Index address(Index element) const;
    /// What a coordinate along one axis adds to an address.
    Index distance(size_t axis, Index coordinate) const;
    /// The element at an address, or -1 if there is none. The strides must descend.
    Index elementAtAddress(Index address) const;
    /// The same addresses, with the stored axes sorted so that they do.
    Layout descending() const;

    bool operator==(const Layout&) const = default;

private:
    struct Part {
        size_t axis;
        Index extent;
        Index unit; // how many coordinates one step of this part covers
        Index stride;

        bool operator==(const Part&) const = default;
    };

    struct Table {
        std::vector<Index> addresses;
        std::vector<Index> elements;
    };

    Shape m_shape;
    std::vector<Part> m_parts;
    Index m_offset = 0;
    std::shared_ptr<const Table> m_table;
};

} // namespace convscope
