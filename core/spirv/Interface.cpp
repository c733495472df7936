#include "spirv/Interface.h"

#include <set>

namespace convscope::spirv {
namespace {

using spv::Decoration;
using spv::ImageFormat;
using spv::Op;
using spv::StorageClass;

constexpr size_t MostVariables = 64; // resources, and shared ones
constexpr size_t DeepestStructure = 32;

struct Format {
    ImageFormat format;
    DType type;
    int channels;
};

// clang-format off
constexpr auto Formats = std::to_array<Format>({
    {ImageFormat::Unknown, DType::F32, 0},
    {ImageFormat::R32f, DType::F32, 1}, {ImageFormat::Rg32f, DType::F32, 2}, {ImageFormat::Rgba32f, DType::F32, 4},
    {ImageFormat::R16f, DType::F16, 1}, {ImageFormat::Rg16f, DType::F16, 2}, {ImageFormat::Rgba16f, DType::F16, 4},
    {ImageFormat::R32i, DType::I32, 1}, {ImageFormat::Rg32i, DType::I32, 2}, {ImageFormat::Rgba32i, DType::I32, 4},
    {ImageFormat::R16i, DType::I16, 1}, {ImageFormat::Rg16i, DType::I16, 2}, {ImageFormat::Rgba16i, DType::I16, 4},
    {ImageFormat::R8i, DType::I8, 1}, {ImageFormat::Rg8i, DType::I8, 2}, {ImageFormat::Rgba8i, DType::I8, 4},
    {ImageFormat::R8ui, DType::U8, 1}, {ImageFormat::Rg8ui, DType::U8, 2}, {ImageFormat::Rgba8ui, DType::U8, 4},
});
// clang-format on

/// What the functions that an entry point reaches do with the module's variables.
struct Uses {
    std::map<Id, std::vector<Shape>> reads;
    std::set<Id> stored;
    bool subgroups = false;
};

bool isSubgroupOperation(Op op)
{
    return (op >= Op::OpGroupNonUniformElect && op <= Op::OpGroupNonUniformQuadSwap)
           || (op >= Op::OpSubgroupBallotKHR && op <= Op::OpSubgroupReadInvocationKHR);
}

bool isAtomicStore(Op op)
{
    return (op >= Op::OpAtomicStore && op <= Op::OpAtomicXor) || op == Op::OpAtomicFAddEXT
           || op == Op::OpAtomicFMinEXT || op == Op::OpAtomicFMaxEXT;
}

/// The leading indices of an access chain that choose members of structures.
Shape memberPath(const Module& module, Id variable, std::span<const Id> indices)
{
    Shape path;
    Id type = module.pointee(module.definition(variable).type);
    for (const Id index : indices) {
        if (module.definition(type).op != Op::OpTypeStruct
            || module.constantBits(index) >= Bits(module.length(type)))
            break;
        type = module.memberType(type, path.emplace_back(Index(module.constantBits(index))));
    }
    return path;
}

/// The operands that may name a variable, which leaves out literals that only look like one.
std::span<const Id> pointerOperands(const Instruction& instruction)
{
    const bool several = instruction.op == Op::OpFunctionCall || instruction.op == Op::OpSelect
                         || instruction.op == Op::OpPhi || instruction.op == Op::OpExtInst;
    const size_t count =
        instruction.op == Op::OpStore || instruction.op == Op::OpCopyMemory ? 2 : 1;
    if (instruction.op == Op::OpVariable || instruction.op == Op::OpExtInst)
        return instruction.operands.subspan(
            std::min<size_t>(instruction.operands.size(), several ? 2 : 1));
    return several ? instruction.operands
                   : instruction.operands.first(std::min(count, instruction.operands.size()));
}

Uses usesFrom(const Module& module, Id entry)
{
    // From each pointer or image that comes straight from a global variable, to that variable.
    std::map<Id, Id> roots;
    for (const Instruction& global : module.globals()) {
        if (global.op == Op::OpVariable)
            roots[global.result] = global.result;
    }
    Uses uses;
    std::vector<Id> functions{entry};
    for (size_t next = 0; next < functions.size(); ++next) {
        for (const Instruction& each : module.body(functions[next])) {
            if (each.op == Op::OpFunctionCall
                && std::ranges::count(functions, each.operands[0]) == 0)
                functions.push_back(each.operands[0]);
            uses.subgroups =
                uses.subgroups || isSubgroupOperation(each.op)
                || (each.op == Op::OpControlBarrier && !each.operands.empty()
                    && spv::Scope(module.constantBits(each.operands[0])) == spv::Scope::Subgroup);
            const bool chains =
                each.op == Op::OpAccessChain || each.op == Op::OpInBoundsAccessChain;
            for (const Id& operand : pointerOperands(each)) {
                const auto root = roots.find(operand);
                if (root == roots.end())
                    continue;
                if (root->second == operand)
                    uses.reads[operand].push_back(
                        chains ? memberPath(module, operand, each.operands.subspan(1)) : Shape());
                const bool stores =
                    each.op == Op::OpStore || each.op == Op::OpImageWrite || isAtomicStore(each.op);
                if (stores && &operand == each.operands.data())
                    uses.stored.insert(root->second);
                if (chains || (each.op == Op::OpLoad && !module.isCounted(each.type)))
                    roots.emplace(each.result, root->second);
            }
        }
    }
    return uses;
}

void describeImage(const Module& module, const Instruction& image, Resource& resource)
{
    const auto dimension = spv::Dim(image.operands[1]);
    const bool isStorage = image.operands[5] == 2;
    const auto* const format =
        std::ranges::find(Formats, ImageFormat(image.operands[6]), &Format::format);
    if (resource.used && format == Formats.end())
        refuse("{} has a normalised, packed or wide unsigned format, which no tensor has",
               resource.names[0]);
    if (resource.used
        && ((dimension > spv::Dim::Dim3D && dimension != spv::Dim::Buffer)
            || image.operands[4] != 0))
        refuse("{} is a cube, a rectangle or multisampled, and only plain images can hold a tensor",
               resource.names[0]);
    if (dimension == spv::Dim::Buffer)
        resource.kind = isStorage ? DescriptorKind::StorageTexels : DescriptorKind::UniformTexels;
    else if (!resource.kind)
        resource.kind = isStorage ? DescriptorKind::StorageImage : DescriptorKind::SampledImage;
    resource.texels = {
        .type = module.scalarOf(image.operands[0]).kind == Scalar::Float ? DType::F32 : DType::I32,
        .channels = 0,
        .dimensions = dimension == spv::Dim::Buffer ? 1 : int(dimension) + 1,
        .layered = image.operands[3] != 0};
    if (format != Formats.end() && format->channels > 0) {
        resource.texels.type = format->type;
        resource.texels.channels = format->channels;
    }
}

void describe(const Module& module, StorageClass storage, Resource& resource)
{
    const Instruction& type = module.definition(resource.type);
    if (type.op == Op::OpTypeStruct) {
        const bool isUniform = storage == StorageClass::Uniform
                               && !module.decoration(resource.type, Decoration::BufferBlock);
        if (storage != StorageClass::PushConstant)
            resource.kind =
                isUniform ? DescriptorKind::UniformBuffer : DescriptorKind::StorageBuffer;
    } else if (type.op == Op::OpTypeSampledImage
               && module.definition(type.operands[0]).op == Op::OpTypeImage) {
        resource.kind = DescriptorKind::CombinedImage;
        describeImage(module, module.definition(type.operands[0]), resource);
    } else if (type.op == Op::OpTypeImage) {
        describeImage(module, type, resource);
    } else if (type.op == Op::OpTypeSampler || !resource.used) {
        resource.kind = DescriptorKind::Sampler;
    } else {
        refuse("{} is an {}, and only single buffers, images and samplers can be bound",
               resource.names[0], opcodeName(type.op));
    }
}

Resource resourceOf(const Module& module, const Instruction& variable, const Uses& uses)
{
    const Id id = variable.result;
    const auto storage = StorageClass(variable.operands[0]);
    const std::uint32_t set = module.decoration(id, Decoration::DescriptorSet).value_or(0);
    const std::uint32_t binding = module.decoration(id, Decoration::Binding).value_or(0);
    const std::string full = fmt::format("{}.{}", set, binding);
    Resource resource{.variable = id,
                      .type = module.pointee(variable.type),
                      .slot = storage == StorageClass::PushConstant ? "push"
                              : set == 0                            ? std::to_string(binding)
                                                                    : full,
                      .used = uses.reads.contains(id),
                      .stored = uses.stored.contains(id)};
    if (resource.used)
        resource.reads = uses.reads.at(id);
    // HLSL's buffers of one type share a block, which has the name of the first.
    const auto sharesType = [&](const Instruction& other) {
        return other.op == Op::OpVariable && other.type == variable.type;
    };
    const bool ownsBlock = std::ranges::count_if(module.globals(), sharesType) == 1;
    const bool lone =
        module.definition(resource.type).op == Op::OpTypeStruct && module.length(resource.type) == 1
        && module.definition(module.memberType(resource.type, 0)).op == Op::OpTypeRuntimeArray;
    resource.names = {module.name(id), ownsBlock ? module.name(resource.type) : "",
                      ownsBlock && lone ? module.name(resource.type, 0) : "", resource.slot, full};
    std::erase(resource.names, "");
    describe(module, storage, resource);
    return resource;
}

SharedVariable sharedOf(const Module& module, const Instruction& variable)
{
    const Id type = module.pointee(variable.type);
    const auto isArray = [&](Id id) { return module.definition(id).op == Op::OpTypeArray; };
    Id innermost = type;
    // A third axis is drawn along the rows, if the picture would otherwise be a thin column.
    for (Id inner = type; isArray(inner) && isArray(module.memberType(inner, 0));) {
        inner = module.memberType(inner, 0);
        const Index columns = module.scalarCount(inner);
        if (innermost == type || columns * columns >= module.scalarCount(type))
            innermost = inner;
    }
    const std::string name = module.name(variable.result);
    return {variable.result,
            name.empty() ? fmt::format("%{}", variable.result) : name,
            module.scalarOf(type),
            module.scalarCount(type),
            innermost == type ? 0 : module.scalarCount(innermost),
            variable.operands.size() > 1};
}

bool isSubgroupBuiltIn(std::uint32_t number)
{
    const auto builtIn = spv::BuiltIn(number);
    return (builtIn >= spv::BuiltIn::SubgroupSize
            && builtIn <= spv::BuiltIn::SubgroupLocalInvocationId)
           || (builtIn >= spv::BuiltIn::SubgroupEqMask && builtIn <= spv::BuiltIn::SubgroupLtMask);
}

} // namespace

Interface reflect(const Module& module, std::string_view entryPoint)
{
    Interface result{module.entryPoint(entryPoint)};
    const Uses uses = usesFrom(module, result.entry.function);

    for (const Instruction& variable : module.globals()) {
        if (variable.op != Op::OpVariable)
            continue;
        const bool used = uses.reads.contains(variable.result);
        switch (StorageClass(variable.operands[0])) {
        case StorageClass::UniformConstant:
        case StorageClass::Uniform:
        case StorageClass::PushConstant:
        case StorageClass::StorageBuffer:
            result.resources.push_back(resourceOf(module, variable, uses));
            break;
        case StorageClass::Workgroup:
            if (used && module.isCounted(module.pointee(variable.type)))
                result.shared.push_back(sharedOf(module, variable));
            break;
        default:
            break;
        }
    }
    if (std::max(result.resources.size(), result.shared.size()) > MostVariables)
        refuse("the shader has over {} buffers or shared variables", MostVariables);
    return result;
}

bool usesSubgroups(const Module& module, Id entryPoint)
{
    const Uses uses = usesFrom(module, entryPoint);
    return uses.subgroups || !module.novelty().empty()
           || std::ranges::any_of(uses.reads, [&](const auto& entry) {
                  return isSubgroupBuiltIn(
                      module.decoration(entry.first, Decoration::BuiltIn).value_or(0));
              });
}

Names addressNames(const Member& member)
{
    const Scalar type = member.components[0].type;
    if (type.kind == Scalar::Float || type.width * member.components.size() != 64)
        return {};
    // A bare number is a binding.
    return {member.names.begin(), member.names.end() - 1};
}

std::vector<SpecConstant> specConstantsOf(const Module& module, Id entryPoint)
{
    const std::array<Id, 3> sizes = module.localSizeIds(entryPoint);
    std::vector<SpecConstant> result;
    for (const Instruction& constant : module.globals()) {
        const auto number = module.decoration(constant.result, Decoration::SpecId);
        if (!number || constant.op < Op::OpSpecConstantTrue || constant.op > Op::OpSpecConstant)
            continue;
        const auto axis = size_t(std::ranges::find(sizes, constant.result) - sizes.begin());
        Names names{module.name(constant.result),
                    axis < 3 ? fmt::format("local_size_{}", "xyz"[axis]) : "",
                    fmt::format("id:{}", *number), std::to_string(*number)};
        std::erase(names, "");
        const Scalar type = module.scalarOf(constant.type);
        const Bits usual = constant.op == Op::OpSpecConstant
                               ? module.constantBits(constant.result)
                               : Bits(constant.op == Op::OpSpecConstantTrue);
        result.push_back({{names, {{0, type}}}, constant.result, valueOf(usual, type)});
    }
    return result;
}

std::vector<Member> membersOf(const Module& module, const Resource& block)
{
    struct Pending {
        Part part;
        Shape path;
        /// "a.b.c", "b.c" and "c".
        Names names;
    };
    std::vector<Member> members;
    std::vector<Pending> stack{{{block.type}, {}, {}}};
    while (!stack.empty()) {
        const Pending next = std::move(stack.back());
        stack.pop_back();
        const Id type = next.part.type;
        if (module.definition(type).op == Op::OpTypeStruct && next.path.size() < DeepestStructure) {
            for (Index i = module.length(type); i-- > 0;) {
                Pending& inner = stack.emplace_back(
                    Pending{module.member(next.part, i, Addressing::Bytes), next.path, next.names});
                inner.path.push_back(i);
                const std::string name = module.name(type, int(i));
                if (name.empty())
                    continue;
                for (std::string& outer : inner.names)
                    outer += '.' + name;
                inner.names.push_back(name);
            }
        } else if (module.scalarCount(type) > 0) {
            Member& member = members.emplace_back(
                Member{next.names, module.components(next.part, Addressing::Bytes)});
            member.names.push_back(fmt::format("{}:{}", block.slot, next.part.offset));
            member.names.push_back(std::to_string(next.part.offset));
            member.isAddress = module.isAddress(type);
            member.used = std::ranges::any_of(block.reads, [&](const Shape& read) {
                return std::equal(read.begin(),
                                  read.begin() + Index(std::min(read.size(), next.path.size())),
                                  next.path.begin());
            });
        }
    }
    return members;
}

} // namespace convscope::spirv
