// Turns a Module into Code. Each family of opcodes has a file that both decodes and executes it.
#pragma once

#include "spirv/Code.h"

namespace convscope::spirv {

class Decoder {
public:
    /// One call that is being inlined.
    struct Call {
        const Function* function = nullptr;
        size_t frame = 0;
        Id block = 0;
        std::map<Id, size_t> labels;
        /// For each OpPhi, the rows in which its predecessors leave their values.
        std::map<Id, Rows> incoming;
        Rows returned;
        size_t returnLabel = 0;
    };

    explicit Decoder(const Module& module);

    Code decode(std::string_view entryPoint);

    const Module& module() const { return m_module; }
    Code& code() { return m_code; }
    Call& call() { return *m_call; }
    int line() const { return m_line; }

    Id typeOf(Id value) const { return m_module.definition(value).type; }
    Scalar scalarOf(Id value) const { return m_module.scalarOf(typeOf(value)); }

    Rows allocate(Index count);
    Row constant(Bits bits);
    const Rows& rows(Id value) const;
    const Address& address(Id pointer) const;
    void define(Id value, Rows rows) { m_values[value] = std::move(rows); }
    void define(Id pointer, const Address& address) { m_pointers[pointer] = address; }
    /// Shows `rows` under the name of `id`, if it has one, while the present call runs.
    void nameVariable(Id id, Id type, const Rows& rows);

    /// The reference holds until the next emit.
    Operation& emit(Handler handler);
    void emitCopy(const Rows& to, const Rows& from);
    size_t newLabel();

    /// Decodes a function in place, and returns the rows of its result.
    Rows inlineCall(Id function, std::span<const Id> arguments);

private:
    void decodeInstruction(const Instruction& instruction);
    void bindParameter(const Instruction& parameter, Id argument);

    const Module& m_module;
    Code m_code;
    std::map<Id, Rows> m_values;
    std::map<Id, Address> m_pointers;
    std::map<Bits, Row> m_constants;
    Call* m_call = nullptr;
    int m_line = 0;
    int m_depth = 0;
    Index m_decoded = 0;
};

/// Each returns false for an opcode of another family.
bool decodeArithmetic(Decoder& decoder, const Instruction& instruction);
bool decodeComposite(Decoder& decoder, const Instruction& instruction);
bool decodeControl(Decoder& decoder, const Instruction& instruction);
bool decodeLinearAlgebra(Decoder& decoder, const Instruction& instruction);
bool decodeMemory(Decoder& decoder, const Instruction& instruction);
bool decodeVariable(Decoder& decoder, const Instruction& instruction);

/// One element-wise core opcode over rows of one type, for families that are built from others.
Rows emitElementwise(Decoder& decoder, spv::Op op, Scalar type,
                     const std::array<Rows, 3>& operands);
void emitScope(Decoder& decoder);
void emitExit(Decoder& decoder);

} // namespace convscope::spirv
