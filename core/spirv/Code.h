// A module decoded for the interpreter.
//
// Calls are inlined and composites flattened, so every value and every local variable is a few rows
// of one flat register file, where a row is one scalar for each lane of a subgroup. Extracting,
// shuffling and constructing only rename rows, and cost nothing when the code runs.
#pragma once

#include "spirv/Module.h"

namespace convscope::spirv {

inline constexpr int SubgroupSize = 32;

using Row = std::uint32_t;
using Rows = std::vector<Row>;
inline constexpr Row NoRow = ~Row{0};

class Subgroup;
struct Operation;
using Handler = void (*)(Subgroup&, const Operation&);

/// How a result's lineage follows from its operands'.
enum class Derivation : std::uint8_t {
    Same, // the same value in another type
    Product,
    Sum,
    Difference,
    MultiplyAdd,
    Select,
    Function, // an activation or a rounding of one operand
    Opaque,
};

/// Somewhere that a pointer can point into.
struct Region {
    enum Kind : std::uint8_t { Local, Shared, Storage, Uniform };

    Kind kind = Local;
    Index first = 0; // the first row, or an index into Code::shared, storage or uniforms
    Index size = 0;  // in rows, if local

    Addressing addressing() const
    {
        return kind >= Storage ? Addressing::Bytes : Addressing::Scalars;
    }
};

struct Address {
    Region region;
    Index offset = 0;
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

    Address address;
    std::vector<Component> components;
    Index stride = 0;

    /// Indices into Code::labels. A switch's default comes first, then one for each case.
    std::vector<size_t> targets;
    std::vector<Bits> cases;

    std::string_view name;
    int line = 0;
    size_t frame = 0;
};

struct NamedRows {
    std::string name;
    Rows rows;
    std::vector<Component> components;
};

/// The entry point, or one inlined call.
struct Frame {
    std::string name;
    size_t parent = 0;
    size_t outermostCall = 0;
    std::vector<NamedRows> variables;
};

struct SharedVariable {
    std::string name;
    Scalar type;
    Index size = 0;
    Index columns = 0; // of the innermost array, if there are several
    Id id = 0;
};

struct StorageBuffer {
    /// The block's name, the variable's, and the binding number.
    std::vector<std::string> names;
    std::uint32_t binding = 0;
    /// Every type that the code loads or stores.
    std::vector<Scalar> accessed;
    bool written = false;
};

struct UniformBlock {
    struct Member {
        std::string name;
        std::vector<Component> components;
    };

    std::optional<std::uint32_t> binding; // none for push constants
    std::vector<Member> members;
};

struct Code {
    std::vector<Operation> operations;
    /// Where each block starts. A block comes after all that must finish before lanes meet there.
    std::vector<size_t> labels;
    std::vector<Frame> frames;
    Row rowCount = 0;
    std::vector<std::pair<Row, Bits>> constants;
    std::vector<std::pair<Rows, spv::BuiltIn>> builtIns;

    std::array<Index, 3> localSize{};
    std::vector<SharedVariable> shared;
    std::vector<StorageBuffer> storage;
    std::vector<UniformBlock> uniforms;
    /// Which of the program's sources its lines are in.
    int file = 0;

    int invocations() const { return int(localSize[0] * localSize[1] * localSize[2]); }
};

/// Refuses, by name, anything that the interpreter does not support.
Code decode(const Module& module, std::string_view entryPoint);

} // namespace convscope::spirv
