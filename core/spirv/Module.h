// A validated SPIR-V module, indexed by id. The names here are the specification's.
#pragma once

#include "spirv/Compiler.h"
#include "spirv/Scalar.h"
#include "tensor/InputError.h"

#include <spirv/unified1/spirv.hpp11>

namespace convscope::spirv {

using Id = std::uint32_t;

struct Instruction {
    spv::Op op = spv::Op::OpNop;
    Id type = 0;
    Id result = 0;
    std::span<const std::uint32_t> operands;
    /// In Module::sources.
    SourceLine line;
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

struct EntryPoint {
    std::string name;
    Id function = 0;
};

/// One scalar of a composite type in memory.
struct Component {
    Index offset = 0;
    Scalar type;
};

/// Offsets count bytes, as decorated, in a buffer; and scalars elsewhere.
enum class Addressing : std::uint8_t { Scalars, Bytes };

/// A type somewhere in a variable. A matrix is laid out as the structure around it says.
struct Part {
    Id type = 0;
    Index offset = 0;
    Index matrixStride = 0;
    bool rowMajor = false;
};

/// The shader may be right, and a device may run it, but the interpreter cannot.
class Unsupported : public InputError {
public:
    Unsupported(std::string subject, std::string_view where);
    const std::string& subject() const { return m_subject; }

private:
    std::string m_subject;
};

/// `where` is a file and a line, if the thing has one.
[[noreturn]] void refuseUnsupported(std::string_view what, std::string_view where = {});

class Module {
public:
    explicit Module(SpirvWords words);
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;

    const SpirvWords& words() const { return m_words; }
    /// What it uses that the validator does not know, or empty. Such a module can be reflected and
    /// dispatched, and has no sources.
    const std::string& novelty() const { return m_novelty; }

    /// The files that it carries or, if it carries none, one with no name that is its disassembly.
    const std::vector<SourceFile>& sources() const { return m_sources; }
    bool isDisassembled() const { return m_sources.size() == 1 && m_sources[0].name.empty(); }

    std::span<const Instruction> instructions() const { return m_instructions; }
    /// Everything before the first function.
    std::span<const Instruction> globals() const { return {m_instructions.data(), m_globalCount}; }
    const Instruction& definition(Id id) const;
    /// From its parameters to its end, in the module's order.
    std::span<const Instruction> body(Id function) const;
    Function function(Id id) const;

    /// With no name: the only one, or else `main`.
    EntryPoint entryPoint(std::string_view name) const;
    std::array<Index, 3> localSize(Id entryPoint) const;
    /// The constants that give it, or zeros if it is literal.
    std::array<Id, 3> localSizeIds(Id entryPoint) const;

    /// With `member` -1, these are about the id itself.
    std::string name(Id id, int member = -1) const;
    std::optional<std::uint32_t> decoration(Id id, spv::Decoration which, int member = -1) const;

    Bits constantBits(Id id) const;
    bool keepsImagesInVariables() const;

    Id pointee(Id pointerType) const;
    /// Whether the type is a device address, which is a value as a 64-bit integer is.
    bool isAddress(Id type) const;
    /// Whether the type is made of scalars, and so many that the module alone tells.
    bool isCounted(Id type) const { return m_scalarCounts.contains(type); }
    /// The type of the first scalar in a type.
    Scalar scalarOf(Id type) const;
    Index scalarCount(Id type) const;
    /// How many members or elements a composite has.
    Index length(Id type) const;
    Id memberType(Id type, Index member) const;
    Part member(const Part& whole, Index index, Addressing addressing) const;
    std::vector<Component> components(const Part& part, Addressing addressing) const;
    std::vector<Component> components(Id type, Addressing addressing) const
    {
        return components(Part{type}, addressing);
    }

private:
    void split();
    /// Gives each instruction its line, and drops those that only describe the source.
    void locate();
    void index(const Instruction& instruction);
    void count(const Instruction& type);

    SpirvWords m_words;
    std::string m_novelty;
    std::vector<SourceFile> m_sources;
    std::vector<Instruction> m_instructions;
    size_t m_globalCount = 0;
    std::map<Id, size_t> m_definitions;
    std::map<Id, Index> m_scalarCounts;
    std::map<std::pair<Id, int>, std::string> m_names;
    std::map<std::tuple<Id, int, spv::Decoration>, std::uint32_t> m_decorations;
};

std::string opcodeName(spv::Op op);
std::string_view literalString(std::span<const std::uint32_t> words);

/// A terminator's labels. A switch has its default first, and then a label for each of `cases`.
struct Successors {
    std::vector<Id> labels;
    std::vector<Bits> cases;
};

Successors successors(const Module& module, const Instruction& terminator);

} // namespace convscope::spirv
