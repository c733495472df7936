// Turns a Module into Code. Each family of opcodes has a file that both decodes and executes it.
#pragma once

#include "spirv/interpreter/Code.h"

namespace convscope::spirv {

class Decoder {
public:
    /// One call that is being inlined.
    struct Call {
        Function function;
        size_t frame = 0;
        Id block = 0;
        std::map<Id, size_t> labels;
        /// For each OpPhi, the rows in which its predecessors leave their values.
        std::map<Id, Rows> incoming;
        Rows returned;
        size_t returnLabel = 0;
    };

    Decoder(const Module& module, const Interface& interface, Setting setting);
    Code decode();

    const Module& module() const { return m_module; }
    const Interface& interface() const { return m_interface; }
    Code& code() { return m_code; }
    Call& call() { return *m_call; }
    SourceLine placed(const SourceLine& line) const;
    /// With the file and the line of the instruction in hand.
    [[noreturn]] void refuseHere(std::string_view what) const;

    Id typeOf(Id value) const { return m_module.definition(value).type; }
    Scalar scalarOf(Id value) const { return m_module.scalarOf(typeOf(value)); }

    Rows allocate(Index count);
    Rows constant(Bits bits);
    Rows constant(double value, Scalar type) { return constant(bitsOf(value, type)); }
    const Rows& rows(Id value);
    /// Of a pointer, or of an image.
    Address address(Id pointer);
    bool isPointer(Id id) const { return m_pointers.contains(id); }
    void define(Id value, Rows rows) { m_values[value] = std::move(rows); }
    void define(Id pointer, const Address& address) { m_pointers[pointer] = address; }
    /// Any use of the value is refused as `what`.
    void forbid(Id value, std::string what) { m_forbidden[value] = std::move(what); }

    /// What the source or the disassembly calls an id, or empty.
    std::string_view nameOf(Id id);
    /// Shows `rows` under the name of `id`, if it has one, while the present call runs.
    NamedRows* nameVariable(Id id, Id type, const Rows& rows);

    /// The reference holds until the next emit.
    Operation& emit(Handler handler);
    void emitCopy(const Rows& to, const Rows& from);
    size_t newLabel();

    /// Decodes a function in place, and returns the rows of its result.
    Rows inlineCall(Id function, std::span<const Id> arguments);

private:
    void decodeInstruction(Instruction instruction);
    void bindParameter(const Instruction& parameter, Id argument);

    const Module& m_module;
    const Interface& m_interface;
    Code m_code;
    std::map<Id, Rows> m_values;
    std::map<Id, Address> m_pointers;
    std::map<Id, std::string> m_forbidden;
    /// The frame of each value that is shown, and its place there.
    std::map<Id, std::pair<size_t, size_t>> m_shown;
    std::vector<Id> m_justUsed;
    std::map<Bits, Row> m_constants;
    Call* m_call = nullptr;
    SourceLine m_line;
    int m_depth = 0;
    Index m_decoded = 0;
};

/// Returns the rows of the instruction's value, or none if it has none or has defined it itself.
using Decoding = std::function<Rows(Decoder&, const Instruction&)>;
using Opcodes = std::map<spv::Op, Decoding>;

void addArithmetic(Opcodes& table);
void addAtomics(Opcodes& table);
void addCollectives(Opcodes& table);
void addComposites(Opcodes& table);
void addControl(Opcodes& table);
void addImages(Opcodes& table);
void addLinearAlgebra(Opcodes& table);
void addMathematics(Opcodes& table);
void addMemory(Opcodes& table);
void addPacking(Opcodes& table);
void addVariables(Opcodes& table);

/// Builds an opcode out of element-wise ones on one type.
struct Elementwise {
    Decoder& decoder;
    Scalar type;

    /// A lone scalar goes with every element of the other operands.
    Rows operator()(spv::Op op, const Rows& a, const Rows& b = {}, const Rows& c = {}) const
    {
        return into(type, op, a, b, c);
    }
    Rows into(Scalar result, spv::Op op, const Rows& a, const Rows& b = {},
              const Rows& c = {}) const;
    /// Folds the elements into one, from the first to the last.
    Rows reduce(spv::Op op, const Rows& elements) const;
    Rows number(double value) const { return decoder.constant(value, type); }
};

/// Allocates the result.
Operation& emitElementwise(Decoder& decoder, Handler handler, std::array<Rows, 3> operands);

/// Each word as several narrower values, lowest bits first.
Rows emitSplit(Decoder& decoder, const Rows& words, Scalar word, int width,
               bool extendSign = false);

Rows joined(Rows first, const Rows& second);
void emitScope(Decoder& decoder);
void emitExit(Decoder& decoder);

} // namespace convscope::spirv
