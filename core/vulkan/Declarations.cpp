#include "vulkan/Declarations.h"

#include "spirv/Module.h"
#include "tensor/InputError.h"

namespace convscope {

std::vector<std::span<const std::uint32_t>> instructionWords(std::span<const std::uint32_t> spirv)
{
    if (spirv.size() < SpirvHeaderWords || spirv[0] != spv::MagicNumber)
        refuse("the shader is not SPIR-V");
    std::vector<std::span<const std::uint32_t>> instructions;
    for (spirv = spirv.subspan(SpirvHeaderWords); !spirv.empty();) {
        const size_t count = spirv[0] >> spv::WordCountShift;
        if (count == 0 || count > spirv.size())
            refuse("the shader is not valid SPIR-V: an instruction is cut short");
        instructions.push_back(spirv.first(count));
        spirv = spirv.subspan(count);
    }
    return instructions;
}

Declarations::Declarations(std::span<const std::uint32_t> spirv)
{
    using spv::Decoration;
    using spv::Op;
    std::map<spirv::Id, std::uint32_t> bindings;
    // A block is read-only if all its members are. Both facts pass from a type to its pointer.
    std::map<spirv::Id, size_t> readOnlyMembers;
    std::set<spirv::Id> readOnly;
    std::map<spirv::Id, bool> signs;
    const auto inherit = [&](spirv::Id heir, spirv::Id from) {
        if (readOnly.contains(from))
            readOnly.insert(heir);
        if (signs.contains(from))
            signs[heir] = signs[from];
    };

    for (const std::span<const std::uint32_t> words : instructionWords(spirv)) {
        const auto word = [&](size_t i) { return i < words.size() ? words[i] : 0; };
        switch (Op(words[0] & spv::OpCodeMask)) {
        case Op::OpCapability:
            capabilities.push_back(word(1));
            break;
        case Op::OpExtension:
            extensions.emplace_back(spirv::literalString(words.subspan(1)));
            break;
        case Op::OpDecorate:
            if (Decoration(word(2)) == Decoration::Binding)
                bindings[word(1)] = word(3);
            if (Decoration(word(2)) == Decoration::NonWritable)
                readOnly.insert(word(1));
            break;
        case Op::OpMemberDecorate:
            if (Decoration(word(3)) == Decoration::NonWritable)
                ++readOnlyMembers[word(1)];
            break;
        case Op::OpTypeInt:
            signs[word(1)] = word(3) != 0;
            break;
        case Op::OpTypeStruct:
            if (readOnlyMembers[word(1)] + 2 == words.size())
                readOnly.insert(word(1));
            break;
        case Op::OpTypeImage:
        case Op::OpTypeSampledImage:
            inherit(word(1), word(2));
            break;
        case Op::OpTypePointer:
            inherit(word(1), word(3));
            break;
        case Op::OpVariable:
            inherit(word(2), word(1));
            break;
        default:
            break;
        }
    }
    minorVersion = spirv[1] >> 8 & 0xff;
    for (const auto& [variable, binding] : bindings) {
        if (!readOnly.contains(variable))
            writable.insert(binding);
        if (signs.contains(variable))
            isSigned[binding] = signs[variable];
    }
}

} // namespace convscope
