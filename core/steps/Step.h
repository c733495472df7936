// The vocabulary that CPU kernels and shaders share. Views and analyses know nothing else of them.
#pragma once

#include "problem/Case.h"
#include "steps/Lineage.h"

#include <compare>

namespace convscope {

struct Position {
    Index stage = 0;
    Index unit = 0;
    Index step = 0;

    auto operator<=>(const Position&) const = default;
};

/// A rectangle of consecutive cells, as a kernel means part of a flat buffer.
struct Fold {
    std::string name;
    Index offset = 0;
    Index rows = 1;
    Index columns = 1;
    /// The phases in which the buffer has this shape; empty for all.
    std::vector<std::string> phases;
};

struct Buffer {
    std::string name;
    Role role = Role::Scratch;
    DType type = DType::F32;
    /// For a tensor: where this path keeps its logical elements.
    Layout layout;
    /// For memory that belongs to the unit.
    std::vector<Fold> folds;
    /// In elements.
    Index size = 0;
    /// Whether this stage may store to it.
    bool written = false;
    /// It starts as zeros, so a load need not wait for a store.
    bool zeroed = false;

    /// The address of a texel whose coordinates are outside its image.
    static constexpr Index OutsideImage = -(Index{1} << 40);

    bool isTensor() const { return role <= Role::Output; }
    /// It outlives the unit, and other units see it.
    bool isGlobal() const { return role <= Role::Constants; }
    bool holds(Index address) const { return address >= layout.offset() && address < size; }
};

/// A place in ProgramInfo::sources.
struct SourceLine {
    int number = 0;
    int file = 0;

    auto operator<=>(const SourceLine&) const = default;
};

enum class StepKind : std::uint8_t {
    Load,
    Store,
    Compute,
    Barrier,
    Scope,
    /// Orders the lanes of one subgroup, and no others.
    SubgroupBarrier,
    /// These two are about the local variable that the step names. Each access is a lane that reads
    /// it before anything is stored there, or that uses an address outside it.
    UnsetVariable,
    OutsideVariable,
    /// These two end a unit. The first access is a lane that is stuck at the line; for a barrier,
    /// the second is one that never comes.
    DivergentBarrier,
    EndlessLoop,
};

/// One lane's part in a step. A lane has several if it works on a short vector.
struct Access {
    int lane = 0;
    Tag tag = PlainTag;
    Index address = 0; // in elements, for a load or a store
    double value = 0;

    bool operator==(const Access&) const = default;
};

/// One operation by one SIMD vector or one subgroup.
struct Step {
    StepKind kind = StepKind::Scope;
    /// What a compute step does, or the scope that is entered. Lives as long as the Program.
    std::string_view name;
    /// The outermost named scope, or empty.
    std::string_view phase;
    SourceLine line;
    int buffer = -1;
    int firstLane = 0;
    int laneCount = 0;
    /// Bit i is set if lane firstLane + i takes part.
    std::uint64_t mask = 0;
    std::vector<Access> accesses;
    /// How many bits each access moves.
    int bits = 0;
    /// How many multiplications of data the hardware does for it, masked lanes included.
    int multiplies = 0;
    /// At full speed this many units have the step done once between them.
    int sharedBy = 1;
    /// It does not race with others that are. A store reads its cell too.
    bool atomic = false;

    bool isAccess() const { return kind <= StepKind::Store; }
    bool halts() const { return kind >= StepKind::DivergentBarrier; }

    bool operator==(const Step&) const = default;
};

constexpr std::uint64_t firstLanes(int count)
{
    return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

struct Variable {
    std::string scope;
    std::string name;
    /// Empty until something is stored in it.
    std::vector<double> values;
    bool isInteger = false;

    bool operator==(const Variable&) const = default;
};

} // namespace convscope
