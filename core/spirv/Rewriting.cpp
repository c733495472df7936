#include "spirv/Rewriting.h"

#include "spirv/Validation.h"

#include <spirv-tools/optimizer.hpp>

namespace convscope::spirv {
namespace {

using spv::Op;

/// `words` themselves if a pass fails: whatever is wrong is then reported against the original.
SpirvWords transformed(const spvtools::Optimizer& optimizer, const SpirvWords& words)
{
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    SpirvWords result;
    return optimizer.Run(words.data(), words.size(), &result, options) ? result : words;
}

size_t placeOf(const Module& module, const Instruction& instruction)
{
    return size_t(instruction.operands.data() - module.words().data());
}

} // namespace

SpirvWords legalised(const SpirvWords& words)
{
    if (complaintAbout(words).empty() && !Module(words).keepsImagesInVariables())
        return words;
    spvtools::Optimizer optimizer(Environment);
    optimizer.RegisterLegalizationPasses();
    return transformed(optimizer, words);
}

SpirvWords specialised(const Module& module, const std::map<Id, Bits>& values)
{
    SpirvWords words = module.words();
    for (const auto& [id, bits] : values) {
        const Instruction& constant = module.definition(id);
        const size_t at = placeOf(module, constant);
        if (constant.op != Op::OpSpecConstant) {
            // The opcode, the type and the result come before the operands.
            words[at - 3] =
                3 << spv::WordCountShift
                | std::uint32_t(bits != 0 ? Op::OpSpecConstantTrue : Op::OpSpecConstantFalse);
            continue;
        }
        const Scalar type = module.scalarOf(constant.type);
        const Bits extended = type.kind == Scalar::Signed ? Bits(type.signExtended(bits)) : bits;
        for (size_t i = 0; i < std::min<size_t>(constant.operands.size(), 2); ++i)
            words[at + i] = std::uint32_t(extended >> (32 * i));
    }
    if (!module.novelty().empty())
        return words;
    spvtools::Optimizer optimizer(Environment);
    optimizer.RegisterPass(spvtools::CreateFreezeSpecConstantValuePass())
        .RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
    return transformed(optimizer, words);
}

SpirvWords rebound(const Module& module, std::span<const Id> variables)
{
    SpirvWords words = module.words();
    auto spare = std::uint32_t(variables.size());
    for (const Instruction& instruction : module.globals()) {
        if (instruction.op != Op::OpDecorate || instruction.operands.size() != 3)
            continue;
        const auto decoration = spv::Decoration(instruction.operands[1]);
        const auto found = std::ranges::find(variables, instruction.operands[0]);
        std::uint32_t& number = words[placeOf(module, instruction) + 2];
        if (decoration == spv::Decoration::DescriptorSet)
            number = 0;
        else if (decoration == spv::Decoration::Binding)
            number = found == variables.end() ? spare++ : std::uint32_t(found - variables.begin());
    }
    return words;
}

} // namespace convscope::spirv
