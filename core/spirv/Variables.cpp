// OpVariable: gives each variable its region, and collects the shader's interface on the way.
#include "spirv/Decoder.h"
#include "spirv/Subgroup.h"

#include <fmt/core.h>

namespace convscope::spirv {
namespace {

using spv::Decoration;
using spv::Op;
using spv::StorageClass;

constexpr Index MostSharedScalars = 1 << 18;
constexpr size_t MostBuffers = 64; // of each kind

std::uint32_t bindingOf(const Module& module, Id variable, Id type)
{
    if (module.definition(type).op != Op::OpTypeStruct)
        refuseUnsupported("an array of buffers", 0);
    if (module.decoration(variable, Decoration::DescriptorSet).value_or(0) != 0)
        refuseUnsupported("a descriptor set other than 0", 0);
    return module.decoration(variable, Decoration::Binding).value_or(0);
}

/// Keeps a variable's value from an earlier call out of the debugger's view.
void runDeclaration(Subgroup& subgroup, const Operation& operation)
{
    for (size_t i = 0; subgroup.isTracing() && i < operation.result.size(); ++i)
        subgroup.markUnwritten(operation.result[i]);
}

Region local(Decoder& decoder, const Instruction& variable, Id type)
{
    const Module& module = decoder.module();
    const Index first = decoder.code().rowCount;
    const Rows rows = decoder.allocate(module.scalarCount(type));
    if (const auto builtIn = module.decoration(variable.result, Decoration::BuiltIn))
        decoder.code().builtIns.emplace_back(rows, spv::BuiltIn(*builtIn));
    else
        decoder.nameVariable(variable.result, type, rows);
    if (variable.operands.size() > 1)
        decoder.emitCopy(rows, decoder.rows(variable.operands[1]));
    else if (decoder.code().frames[decoder.call().frame].parent != 0)
        decoder.emit(runDeclaration).result = rows;
    return {Region::Local, first, std::ssize(rows)};
}

Region shared(Decoder& decoder, Id variable, Id type)
{
    const Module& module = decoder.module();
    const Index size = module.scalarCount(type);
    if (size < 1 || size > MostSharedScalars)
        refuseUnsupported(fmt::format("a shared variable of {} scalars", countText(size)), 0);
    const auto isArray = [&](Id id) { return module.definition(id).op == Op::OpTypeArray; };
    Id innermost = type;
    while (isArray(innermost) && isArray(module.memberType(innermost, 0)))
        innermost = module.memberType(innermost, 0);
    decoder.code().shared.push_back({module.name(variable), module.scalarOf(type), size,
                                     innermost == type ? 0 : module.scalarCount(innermost),
                                     variable});
    return {Region::Shared, std::ssize(decoder.code().shared) - 1};
}

Region storage(Decoder& decoder, Id variable, Id type)
{
    const Module& module = decoder.module();
    const std::uint32_t binding = bindingOf(module, variable, type);
    decoder.code().storage.push_back(
        {.names = {module.name(type), module.name(variable), std::to_string(binding)},
         .binding = binding});
    return {Region::Storage, std::ssize(decoder.code().storage) - 1};
}

Region uniform(Decoder& decoder, Id type, std::optional<std::uint32_t> binding)
{
    const Module& module = decoder.module();
    UniformBlock block{binding, {}};
    for (Index member = 0; member < module.length(type); ++member) {
        auto components = module.components(module.memberType(type, member), Addressing::Bytes);
        for (Component& component : components)
            component.offset += module.memberOffset(type, member, Addressing::Bytes);
        block.members.push_back({module.name(type, int(member)), std::move(components)});
    }
    decoder.code().uniforms.push_back(std::move(block));
    return {Region::Uniform, std::ssize(decoder.code().uniforms) - 1};
}

Region regionOf(Decoder& decoder, const Instruction& variable)
{
    const Module& module = decoder.module();
    const Id type = module.pointee(variable.type);
    switch (StorageClass(variable.operands[0])) {
    case StorageClass::Function:
    case StorageClass::Private:
    case StorageClass::Input:
        return local(decoder, variable, type);
    case StorageClass::Workgroup:
        return shared(decoder, variable.result, type);
    case StorageClass::StorageBuffer:
        return storage(decoder, variable.result, type);
    case StorageClass::PushConstant:
        return uniform(decoder, type, std::nullopt);
    case StorageClass::Uniform:
        if (module.decoration(type, Decoration::BufferBlock))
            return storage(decoder, variable.result, type);
        return uniform(decoder, type, bindingOf(module, variable.result, type));
    default:
        refuseUnsupported(fmt::format("the variable \"{}\", which is an {}",
                                      module.name(variable.result),
                                      opcodeName(module.definition(type).op)),
                          0);
    }
}

} // namespace

bool decodeVariable(Decoder& decoder, const Instruction& instruction)
{
    if (instruction.op != Op::OpVariable)
        return false;
    decoder.define(instruction.result, Address{regionOf(decoder, instruction)});
    const Code& code = decoder.code();
    if (std::max({code.shared.size(), code.storage.size(), code.uniforms.size()}) > MostBuffers)
        refuseUnsupported(fmt::format("over {} buffers or shared variables", MostBuffers), 0);
    return true;
}

} // namespace convscope::spirv
