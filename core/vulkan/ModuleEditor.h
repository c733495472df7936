#pragma once

#include "spirv/Module.h"

#include <set>

namespace convscope {

/// Adds declarations and functions to a copy of a module, which keeps just one of its entry points.
class ModuleEditor {
public:
    using Id = spirv::Id;

    /// The words must outlast the editor.
    ModuleEditor(std::span<const std::uint32_t> spirv, std::string_view entry);

    /// As it was before any change.
    const spirv::Module& module() const { return m_module; }
    std::uint32_t minorVersion() const { return m_words[1] >> 8 & 0xff; }
    /// Whether the entry point lists a variable, as it must every input that it uses.
    bool isInInterface(Id variable) const { return m_interface.contains(variable); }

    Id newId() { return m_nextId++; }
    /// The module's own, if it has one, since SPIR-V allows most types only once.
    Id type(spv::Op op, const SpirvWords& operands = {});
    /// One that can be decorated without changing any other.
    Id newType(spv::Op op, const SpirvWords& operands);
    Id uintType() { return type(spv::Op::OpTypeInt, {32, 0}); }
    Id pointerType(spv::StorageClass storage, Id pointee);
    Id constant(Index value);
    Id addVariable(spv::StorageClass storage, Id pointee, std::optional<Id> initialiser = {});
    /// Says that the added code uses a global variable.
    void use(Id variable, spv::StorageClass storage);
    void annotate(spv::Op op, const SpirvWords& operands);

    /// These add to the code after the module's last function.
    void emit(spv::Op op, const SpirvWords& operands = {});
    Id compute(spv::Op op, Id resultType, SpirvWords operands);

    /// The new module. `function` takes and returns nothing, and is called after each instruction
    /// of the old code that `isChosen`, which sees the opcode and the words after it.
    SpirvWords finish(Id function,
                      const std::function<bool(spv::Op, std::span<const std::uint32_t>)>& isChosen);

private:
    std::span<const std::uint32_t> m_words;
    spirv::Module m_module;
    /// Its OpEntryPoint's, up to the end of its name.
    SpirvWords m_entry;
    std::set<Id> m_interface;
    Id m_nextId;
    std::map<std::pair<spv::Op, SpirvWords>, Id> m_types;
    std::map<Index, Id> m_constants;
    SpirvWords m_annotations;
    SpirvWords m_globals;
    SpirvWords m_code;
};

} // namespace convscope
