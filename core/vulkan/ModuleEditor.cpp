#include "vulkan/ModuleEditor.h"

#include "vulkan/Declarations.h"

namespace convscope {
namespace {

constexpr size_t BoundWord = 3;

void appendInstruction(SpirvWords& words, spv::Op op, std::span<const std::uint32_t> operands)
{
    words.push_back(std::uint32_t(operands.size() + 1) << spv::WordCountShift | std::uint32_t(op));
    words.insert(words.end(), operands.begin(), operands.end());
}

} // namespace

ModuleEditor::ModuleEditor(std::span<const std::uint32_t> spirv, std::string_view entry)
    : m_words(spirv)
    , m_module(SpirvWords(spirv.begin(), spirv.end()))
    , m_nextId(spirv[BoundWord])
{

    for (const spirv::Instruction& instruction : m_module.globals()) {
        const auto& operands = instruction.operands;
        if (instruction.op >= spv::Op::OpTypeVoid && instruction.op <= spv::Op::OpTypeFunction)
            m_types[{instruction.op, {operands.begin(), operands.end()}}] = instruction.result;
        if (instruction.op == spv::Op::OpEntryPoint
            && spv::ExecutionModel(operands[0]) == spv::ExecutionModel::GLCompute
            && spirv::literalString(operands.subspan(2)) == entry) {
            const auto variables = operands.begin() + 2 + std::ssize(entry) / 4 + 1;
            m_entry.assign(operands.begin(), variables);
            m_interface.insert(variables, operands.end());
        }
    }
    assert(!m_entry.empty());
}

spirv::Id ModuleEditor::type(spv::Op op, const SpirvWords& operands)
{
    Id& known = m_types[{op, operands}];
    if (known == 0)
        known = newType(op, operands);
    return known;
}

spirv::Id ModuleEditor::newType(spv::Op op, const SpirvWords& operands)
{
    SpirvWords words{newId()};
    words.insert(words.end(), operands.begin(), operands.end());
    appendInstruction(m_globals, op, words);
    return words[0];
}

spirv::Id ModuleEditor::pointerType(spv::StorageClass storage, Id pointee)
{
    return type(spv::Op::OpTypePointer, {std::uint32_t(storage), pointee});
}

spirv::Id ModuleEditor::constant(Index value)
{
    Id& known = m_constants[value];
    if (known == 0) {
        known = newId();
        appendInstruction(m_globals, spv::Op::OpConstant,
                          SpirvWords{uintType(), known, std::uint32_t(value)});
    }
    return known;
}

spirv::Id ModuleEditor::addVariable(spv::StorageClass storage, Id pointee,
                                    std::optional<Id> initialiser)
{
    SpirvWords words{pointerType(storage, pointee), newId(), std::uint32_t(storage)};
    if (initialiser)
        words.push_back(*initialiser);
    appendInstruction(m_globals, spv::Op::OpVariable, words);
    use(words[1], storage);
    return words[1];
}

void ModuleEditor::use(Id variable, spv::StorageClass storage)
{
    if (storage == spv::StorageClass::Input || minorVersion() >= 4)
        m_interface.insert(variable);
}

void ModuleEditor::annotate(spv::Op op, const SpirvWords& operands)
{
    appendInstruction(m_annotations, op, operands);
}

void ModuleEditor::emit(spv::Op op, const SpirvWords& operands)
{
    appendInstruction(m_code, op, operands);
}

spirv::Id ModuleEditor::compute(spv::Op op, Id resultType, SpirvWords operands)
{
    operands.insert(operands.begin(), {resultType, newId()});
    emit(op, operands);
    return operands[1];
}

SpirvWords
ModuleEditor::finish(Id function,
                     const std::function<bool(spv::Op, std::span<const std::uint32_t>)>& isChosen)
{
    const Id voidType = type(spv::Op::OpTypeVoid);
    SpirvWords entry = m_entry;
    entry.insert(entry.end(), m_interface.begin(), m_interface.end());
    SpirvWords entryPoint;
    appendInstruction(entryPoint, spv::Op::OpEntryPoint, entry);
    // Each goes before the first instruction of its kind.
    std::map<spv::Op, SpirvWords> additions{{spv::Op::OpEntryPoint, entryPoint},
                                            {spv::Op::OpDecorate, m_annotations},
                                            {spv::Op::OpFunction, m_globals}};

    SpirvWords result(m_words.begin(), m_words.begin() + SpirvHeaderWords);
    for (const std::span<const std::uint32_t> words : instructionWords(m_words)) {
        const auto op = spv::Op(words[0] & spv::OpCodeMask);
        if (const auto added = additions.extract(op))
            result.insert(result.end(), added.mapped().begin(), added.mapped().end());
        const bool isMode = op == spv::Op::OpExecutionMode || op == spv::Op::OpExecutionModeId;
        if (op == spv::Op::OpEntryPoint || (isMode && words[1] != m_entry[1]))
            continue;
        result.insert(result.end(), words.begin(), words.end());
        if (isChosen(op, words.subspan(1)))
            appendInstruction(result, spv::Op::OpFunctionCall,
                              SpirvWords{voidType, newId(), function});
    }
    result.insert(result.end(), m_code.begin(), m_code.end());
    result[BoundWord] = m_nextId;
    return result;
}

} // namespace convscope
