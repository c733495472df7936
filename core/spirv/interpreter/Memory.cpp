// Pointers, and loads and stores of shared variables, buffers and the launch file's values.
#include "spirv/interpreter/Memory.h"

#include "spirv/interpreter/Cells.h"

namespace convscope::spirv {
namespace {

using spv::Op;

template <class Cells>
void runLoad(Subgroup& subgroup, const Operation& operation)
{
    const Cells cells(subgroup, operation);
    Step* step =
        subgroup.isTracing() && cells.lanes() != 0 ? &cells.beginStep(StepKind::Load) : nullptr;
    step = step && cells.mayBeBrief() ? nullptr : step;

    for (size_t i = 0; i < operation.result.size(); ++i) {
        const Row row = operation.result[i];
        const Scalar type = operation.components[i].type;
        if (subgroup.isTracing()) {
            forLanes(cells.lanes(), [&](int lane) {
                subgroup.set(row, lane,
                             cells.load(offsetOf(subgroup, operation, i, lane), type, lane, step));
            });
        } else {
            forLanes(cells.lanes(), [&, bits = subgroup.bits(row)](int lane) {
                bits[lane] = cells.read(offsetOf(subgroup, operation, i, lane), type);
            });
        }
    }
}

void runSharedLoad(Subgroup& subgroup, const Operation& operation)
{
    if (!subgroup.hasLineage() || subgroup.group->wantsAccesses())
        return runLoad<SharedCells>(subgroup, operation);
    const SharedCells cells(subgroup, operation);
    cells.beginStep(StepKind::Load);
    for (size_t i = 0; i < operation.result.size(); ++i)
        cells.loadRow(i);
}

template <class Cells>
void runStore(Subgroup& subgroup, const Operation& operation)
{
    const Cells cells(subgroup, operation);
    Step* const step =
        subgroup.isTracing() && cells.lanes() != 0 ? &cells.beginStep(StepKind::Store) : nullptr;
    for (size_t i = 0; i < operation.result.size(); ++i) {
        const Row row = operation.result[i];
        const Scalar type = operation.components[i].type;
        forLanes(cells.lanes(), [&](int lane) {
            const Index offset = offsetOf(subgroup, operation, i, lane);
            if (step)
                cells.store(offset, type, subgroup.word(row, lane), lane, *step);
            else
                cells.write(offset, type, subgroup.bits(row)[lane]);
        });
    }
}

void runValuesLoad(Subgroup& subgroup, const Operation& operation)
{
    const auto& bytes =
        subgroup.group->code().setting.placements[size_t(operation.region.first)].values;
    for (size_t i = 0; i < operation.result.size(); ++i) {
        forLanes(subgroup.active(), [&](int lane) {
            subgroup.set(operation.result[i], lane,
                         {readBits(bytes, offsetOf(subgroup, operation, i, lane),
                                   operation.components[i].type.width)});
        });
    }
}

CONVSCOPE_WIDE_VECTORS void runIndex(Subgroup& subgroup, const Operation& operation)
{
    Bits* __restrict const result = subgroup.bits(operation.result[0]);
    const Bits* const index = subgroup.bits(operation.operands[0][0]);
    const Bits* const base = subgroup.bits(operation.operands[1][0]);
    const Scalar type = operation.operandType;
    const auto stride = Bits(operation.parameter);
    forLanes(subgroup.active(), [=](int lane) {
        result[lane] = base[lane] + Bits(type.signExtended(index[lane])) * stride;
    });
}

void addIndex(Decoder& decoder, Address& address, Id index, Index stride)
{
    const Rows base =
        address.variableOffset == NoRow ? decoder.constant(0) : Rows{address.variableOffset};
    Operation& operation = emitElementwise(decoder, runIndex, {decoder.rows(index), base});
    operation.operandType = decoder.scalarOf(index);
    operation.parameter = stride;
    address.variableOffset = operation.result[0];
}

Rows decodeAccessChain(Decoder& decoder, const Instruction& instruction)
{
    const Module& module = decoder.module();
    Address address = decoder.address(instruction.operands[0]);
    const Addressing addressing = address.region.addressing();
    std::span<const Id> indices = instruction.operands.subspan(1);
    if (instruction.op == Op::OpPtrAccessChain) {
        const auto stride = module.decoration(decoder.typeOf(instruction.operands[0]),
                                              spv::Decoration::ArrayStride);
        addIndex(decoder, address, indices[0],
                 addressing == Addressing::Bytes ? stride.value_or(0)
                                                 : module.scalarCount(address.part.type));
        indices = indices.subspan(1);
    }
    for (const Id index : indices) {
        const Part whole = address.part;
        const bool isFixed = module.definition(whole.type).op == Op::OpTypeStruct
                             || (module.definition(index).op == Op::OpConstant
                                 && module.constantBits(index) < Bits(module.length(whole.type)));
        address.part =
            module.member(whole, isFixed ? Index(module.constantBits(index)) : 0, addressing);
        if (!isFixed)
            addIndex(decoder, address, index,
                     module.member(whole, 1, addressing).offset - whole.offset);
    }
    decoder.define(instruction.result, address);
    if (!module.isAddress(instruction.type))
        return {};
    return Elementwise{decoder, Word64}(Op::OpIAdd, {address.variableOffset},
                                        decoder.constant(Bits(address.part.offset)));
}

const Placement& placementOf(Decoder& decoder, const Address& address)
{
    return decoder.code().setting.placements[size_t(address.region.first)];
}

Rows decodeLoad(Decoder& decoder, const Instruction& instruction)
{
    const Address address = decoder.address(instruction.operands[0]);
    if (decoder.module().isCounted(instruction.type) || address.region.kind != Region::Placed)
        return emitLoad(decoder, address, componentsAt(decoder, address));
    // An image or a sampler stands for its variable.
    decoder.define(instruction.result, address);
    return {};
}

Rows decodeStore(Decoder& decoder, const Instruction& instruction)
{
    emitStore(decoder, decoder.address(instruction.operands[0]),
              decoder.rows(instruction.operands[1]));
    return {};
}

Rows decodeCopy(Decoder& decoder, const Instruction& instruction)
{
    const Address source = decoder.address(instruction.operands[1]);
    emitStore(decoder, decoder.address(instruction.operands[0]),
              emitLoad(decoder, source, componentsAt(decoder, source)));
    return {};
}

Rows decodeArrayLength(Decoder& decoder, const Instruction& instruction)
{
    const Module& module = decoder.module();
    const Address block = decoder.address(instruction.operands[0]);
    const Part array = module.member(block.part, instruction.operands[1], Addressing::Bytes);
    const Index stride =
        std::max<Index>(module.member(array, 1, Addressing::Bytes).offset - array.offset, 1);
    return decoder.constant(
        Bits(std::max<Index>(placementOf(decoder, block).bytes - array.offset, 0) / stride));
}

} // namespace

std::vector<Component> componentsAt(const Decoder& decoder, const Address& address)
{
    return decoder.module().components(address.part, address.region.addressing());
}

void emitAccess(Decoder& decoder, const Address& address, const Accessors& accessors,
                const Operation& model, bool storing)
{
    const auto emit = [&](Handler handler, const Window& window) {
        Operation& operation = decoder.emit(handler);
        const auto place = std::pair(operation.line, operation.frame);
        operation = model;
        std::tie(operation.line, operation.frame) = place;
        operation.run = handler;
        operation.region = address.region;
        operation.variableOffset = address.variableOffset;
        operation.window = window;
        operation.stores = storing;
    };
    if (address.region.kind == Region::Shared)
        return emit(accessors.shared, {});
    if (address.region.kind == Region::Local)
        decoder.refuseHere("an atomic on a local variable");

    Code& code = decoder.code();
    const Placement& placement = placementOf(decoder, address);
    if (placement.loads.empty() && address.region.name.empty())
        refuse("the shader uses a device address, and the launch file's buffers give a role to "
               "none of its values");
    if (placement.loads.empty())
        refuse("the shader stores to {}, which holds values", address.region.name);
    if (storing && placement.stores.empty())
        refuse("the shader stores to its {}",
               code.setting.globals[size_t(placement.loads[0].buffer)].name);
    const std::vector<Window>& windows = storing ? placement.stores : placement.loads;
    // Where a pointer may reach several buffers, which one it does shows only as it runs.
    if (windows.size() == 1)
        requireTypes(code.setting.globals[size_t(windows[0].buffer)], model.components);
    for (const Window& window : windows) {
        if (!storing || model.atomic)
            code.read.insert(window.buffer);
        if (storing)
            code.written.insert(window.buffer);
        emit(accessors.global, window);
    }
}

Rows emitLoad(Decoder& decoder, const Address& address, std::vector<Component> components,
              bool atomic)
{
    const bool ofValues =
        address.region.kind == Region::Placed && !placementOf(decoder, address).values.empty();
    Rows value;
    if (ofValues && address.variableOffset == NoRow) {
        for (const auto& [offset, type] : components)
            value.push_back(decoder.constant(
                readBits(placementOf(decoder, address).values, offset, type.width))[0]);
        return value;
    }
    value = decoder.allocate(std::ssize(components));
    if (address.region.kind == Region::Local) {
        emitLocalAccess(decoder, address, std::move(components), value, false);
    } else if (ofValues) {
        Operation& operation = decoder.emit(runValuesLoad);
        operation.result = value;
        operation.region = address.region;
        operation.variableOffset = address.variableOffset;
        operation.components = std::move(components);
    } else {
        if (address.region.kind == Region::Placed && !placementOf(decoder, address).loads.empty()
            && placementOf(decoder, address).loads[0].begin != INT64_MIN)
            decoder.emitCopy(value, Rows(value.size(), decoder.constant(0)[0]));
        emitAccess(decoder, address, {runSharedLoad, runLoad<GlobalCells>},
                   {.result = value, .components = std::move(components), .atomic = atomic}, false);
    }
    return value;
}

void emitStore(Decoder& decoder, const Address& address, std::vector<Component> components,
               const Rows& value, bool atomic)
{
    if (address.region.kind == Region::Local)
        return emitLocalAccess(decoder, address, std::move(components), value, true);
    emitAccess(decoder, address, {runStore<SharedCells>, runStore<GlobalCells>},
               {.result = value, .components = std::move(components), .atomic = atomic}, true);
}

void emitStore(Decoder& decoder, const Address& address, const Rows& value)
{
    emitStore(decoder, address, componentsAt(decoder, address), value);
}

void addMemory(Opcodes& table)
{
    table.insert({{Op::OpAccessChain, decodeAccessChain},
                  {Op::OpInBoundsAccessChain, decodeAccessChain},
                  {Op::OpPtrAccessChain, decodeAccessChain},
                  {Op::OpLoad, decodeLoad},
                  {Op::OpStore, decodeStore},
                  {Op::OpCopyMemory, decodeCopy},
                  {Op::OpArrayLength, decodeArrayLength}});
}

} // namespace convscope::spirv
