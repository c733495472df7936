// A module decoded for the interpreter.
//
// Calls are inlined and composites flattened, so every value and every local variable is a few rows
// of one flat register file, where a row is one scalar for each lane of a subgroup. Extracting,
// shuffling and constructing only rename rows, and cost nothing when the code runs.
#pragma once

#include "spirv/Interface.h"

#include <set>

namespace convscope::spirv {

inline constexpr int LargestSubgroup = 64;

using Row = std::uint32_t;
using Rows = std::vector<Row>;
inline constexpr Row NoRow = ~Row{0};

class Subgroup;
struct Operation;
struct Combiner;
using Handler = void (*)(Subgroup&, const Operation&);

/// How a result's lineage follows from its operands'.
enum class Derivation : std::uint8_t {
    Same, // the same value in another type
    Product,
    Sum,
    Difference,
    MultiplyAdd,
    Select,
    Quotient,
    Function, // an activation or a rounding of one value
    Opaque,
    /// The rest move bits, and so follow each value that a word holds.
    Narrow,
    ShiftLeft,
    ShiftRight,
    Extract,
    Mask,
    Merge,
};

/// The addresses, in bytes, through which a pointer reaches one tensor or scratch buffer.
struct Window {
    int buffer = 0;
    /// Of the buffer's address 0.
    Index base = 0;
    Index begin = INT64_MIN;
    Index end = INT64_MAX;
};

/// What one resource is bound to: buffers, or else the launch file's values.
struct Placement {
    /// Each list shares all addresses out among its windows.
    std::vector<Window> loads;
    std::vector<Window> stores;
    Texels texels;
    Index bytes = 0;
    std::vector<std::byte> values;

    /// Leaves the addresses before `begin` to no buffer. A load there is a plain zero.
    void startAt(Index begin)
    {
        for (std::vector<Window>* windows : {&loads, &stores}) {
            if (!windows->empty())
                windows->front().begin = begin;
        }
    }
};

/// All that decoding needs besides the module.
struct Setting {
    /// One for each of Interface::resources, and then one for device addresses.
    std::vector<Placement> placements;
    std::vector<Buffer> globals;
    /// For each of Module::sources, its place among the program's, and its name there.
    std::vector<int> files;
    std::vector<std::string> fileNames;
    int subgroupSize = 32;
    Index groups = 1;
    /// If not, integer arithmetic on data works on a float's bits, and makes no terms.
    bool integerData = false;
};

/// Somewhere that a pointer can point into.
struct Region {
    enum Kind : std::uint8_t { Local, Shared, Placed };

    Kind kind = Local;
    Index first = 0; // the first row, or an index into Code::shared or Setting::placements
    Index size = 0;  // in rows, if local
    std::string_view name;

    Addressing addressing() const
    {
        return kind == Placed ? Addressing::Bytes : Addressing::Scalars;
    }
};

struct Address {
    Region region;
    Part part;
    Row variableOffset = NoRow;
};

struct Operation {
    Handler run = nullptr;
    /// Element i of each operand goes with element i of the result.
    Rows result;
    std::array<Rows, 3> operands;
    Scalar operandType;
    Scalar resultType;
    Derivation derivation = Derivation::Opaque;
    /// For a function of floats that is too rare to have a handler of its own.
    double (*function)(double, double, double) = nullptr;
    const Combiner* combiner = nullptr;

    Region region;
    Row variableOffset = NoRow;
    /// With the fixed part of the address.
    std::vector<Component> components;
    Window window;
    bool atomic = false;
    /// Unless it is an atomic that changes its cell, a store's `result` is the value that it
    /// stores.
    bool stores = false;
    /// It is a workgroup barrier.
    bool waits = false;
    /// An index's stride, or which variant of a subgroup operation it is.
    Index parameter = 0;

    /// Indices into Code::labels. A switch's default comes first, then one for each case.
    std::vector<size_t> targets;
    std::vector<Bits> cases;

    std::string_view name;
    SourceLine line;
    size_t frame = 0;
};

struct NamedRows {
    std::string_view name;
    Rows rows;
    std::vector<Component> components;
    /// The operations after which it is shown. A value is, until its last use.
    size_t first = 0;
    size_t last = SIZE_MAX;
};

/// The entry point, or one inlined call.
struct Frame {
    std::string name;
    size_t parent = 0;
    size_t outermostCall = 0;
    std::vector<NamedRows> variables;
};

struct Code {
    std::vector<Operation> operations;
    /// Where each block starts. A block comes after all that must finish before lanes meet there.
    std::vector<size_t> labels;
    /// Each selection, loop and call: its first operation, and the label at which it ends.
    std::vector<std::pair<size_t, size_t>> constructs;
    std::vector<Frame> frames;
    /// What the views of names refer to. A copy's views still refer to the original's.
    std::set<std::string> names;

    Row rowCount = 0;
    std::vector<std::pair<Row, Bits>> constants;
    std::vector<std::pair<Rows, spv::BuiltIn>> builtIns;

    std::array<Index, 3> localSize{};
    std::vector<SharedVariable> shared;
    Setting setting;
    /// The globals that it reads, and those that it writes.
    std::set<int> read;
    std::set<int> written;

    int invocations() const { return int(localSize[0] * localSize[1] * localSize[2]); }
};

/// Throws Unsupported, naming it, for anything that the interpreter cannot run.
Code decode(const Module& module, const Interface& interface, Setting setting);

/// A branch that all lanes take.
Operation jumpTo(size_t label);

/// An instruction of GLSL.std.450 counts as this opcode.
constexpr spv::Op glsl(std::uint32_t number)
{
    return spv::Op(0x10000 + number);
}

/// Every opcode that gives a value or stands in a function, and that `decode` takes.
std::vector<spv::Op> supportedOpcodes();

} // namespace convscope::spirv
