// A validated SPIR-V module, indexed by id. The names here are the specification's.
#pragma once

#include "spirv/Compiler.h"
#include "spirv/Scalar.h"

#include <spirv/unified1/spirv.hpp11>

namespace convscope::spirv {

using Id = std::uint32_t;

struct Instruction {
    spv::Op op = spv::Op::OpNop;
    Id type = 0;
    Id result = 0;
    std::span<const std::uint32_t> operands;
    int line = 0;
};

struct Block {
    Id label = 0;
    std::span<const Instruction> instructions; // after the label, with the terminator
};

struct Function {
    std::span<const Instruction> parameters;
    /// Each construct comes before its merge block, and a loop's body before its continue target.
    std::vector<Block> blocks;
};

/// One scalar of a composite type in memory.
struct Component {
    Index offset = 0;
    Scalar type;
};

/// Offsets count bytes, as decorated, in a buffer; and scalars elsewhere.
enum class Addressing : std::uint8_t { Scalars, Bytes };

[[noreturn]] void refuseUnsupported(std::string_view what, int line);
std::string opcodeName(spv::Op op);

class Module {
public:
    explicit Module(SpirvWords words);
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;

    /// Everything before the first function.
    std::span<const Instruction> globals() const { return {m_instructions.data(), m_globalCount}; }
    const Instruction& definition(Id id) const { return m_instructions[m_definitions.at(id)]; }
    const Function& function(Id id) const { return m_functions.at(id); }
    Id entryPoint(std::string_view name) const;
    std::array<Index, 3> localSize(Id entryPoint) const;

    /// With `member` -1, these are about the id itself.
    std::string name(Id id, int member = -1) const;
    std::optional<std::uint32_t> decoration(Id id, spv::Decoration which, int member = -1) const;

    Bits constantBits(Id id) const;
    Id pointee(Id pointerType) const { return definition(pointerType).operands[1]; }
    /// The type of the first scalar in a type.
    Scalar scalarOf(Id type) const;
    Index scalarCount(Id type) const;
    /// How many members or elements a composite has.
    Index length(Id type) const;
    Id memberType(Id type, Index member) const;
    Index memberOffset(Id type, Index member, Addressing addressing) const;
    std::vector<Component> components(Id type, Addressing addressing) const;

private:
    void split();
    void index(const Instruction& instruction);
    Function readFunction(size_t& next) const;

    SpirvWords m_words;
    std::vector<Instruction> m_instructions;
    size_t m_globalCount = 0;
    std::map<Id, size_t> m_definitions;
    std::map<Id, Function> m_functions;
    std::map<Id, Index> m_scalarCounts;
    std::map<std::pair<Id, int>, std::string> m_names;
    std::map<std::tuple<Id, int, spv::Decoration>, std::uint32_t> m_decorations;
};

std::string_view literalString(std::span<const std::uint32_t> words);
/// The labels that a block's terminator can go to.
std::vector<Id> successors(const Module& module, const Instruction& terminator);

} // namespace convscope::spirv
