// The vectors that a traced kernel holds in its variables.
//
// They live here and not on the kernel's stack, so that a checkpoint can list them. Each has a
// serial number, which is the same in every run of the unit. A run that resumes passes over the
// vectors that were made before its checkpoint, and is handed those that were still held then.
#pragma once

#include "cpu/ops/Block.h"
#include "steps/Lineage.h"

#include <deque>
#include <utility>

namespace convscope {

using LaneCells = std::array<Cell, MostLanes>;

/// One vector's values and tags. With four bytes to a lane, it has a part for each byte.
struct VectorCells {
    int count = 0;
    int partCount = 1;
    std::array<LaneCells, 4> parts;
};

class VectorPool {
    struct Slot {
        Index serial = 0;
        int holders = 0;
        Slot* nextFree = nullptr;
        VectorPool* pool = nullptr;
        VectorCells lanes;
    };

public:
    /// Copies share the lanes, so only the operation that makes a vector may change it.
    class Vector {
    public:
        Vector() = default;
        Vector(const Vector& other)
            : Vector(other.m_slot)
        {
        }
        Vector& operator=(Vector other)
        {
            std::swap(m_slot, other.m_slot);
            return *this;
        }
        ~Vector()
        {
            if (m_slot && --m_slot->holders == 0)
                m_slot->nextFree = std::exchange(m_slot->pool->m_free, m_slot);
        }

        VectorCells& lanes() const { return m_slot->lanes; }
        Cell& operator[](Index lane) const { return lanes().parts[0][size_t(lane)]; }

    private:
        friend VectorPool;

        explicit Vector(Slot* slot)
            : m_slot(slot)
        {
            if (slot)
                ++slot->holders;
        }

        Slot* m_slot = nullptr;
    };

    struct Held {
        Index serial = 0;
        VectorCells lanes;
    };

    VectorPool() = default;
    VectorPool(const VectorPool&) = delete;
    VectorPool& operator=(const VectorPool&) = delete;

    /// Its cells are for the caller to set.
    Vector make(int count, int partCount);
    /// In place of `make`. The vector has no lanes, unless it is one of those to resume with.
    Vector passOver()
    {
        if (!m_resumed.empty() && m_resumed.front().serial == m_made)
            return remake();
        ++m_made;
        return {};
    }

    /// In order of serial number.
    std::vector<Held> held() const;
    void resumeWith(std::span<const Held> held) { m_resumed = held; }

private:
    Vector remake();

    std::deque<Slot> m_slots;
    Slot* m_free = nullptr;
    Index m_made = 0;
    std::span<const Held> m_resumed;
};

} // namespace convscope
