// Pointers, loads and stores. Every access is checked against its variable or buffer: outside it a
// load gives zero and a store does nothing, as under robust buffer access.
#include "spirv/Decoder.h"
#include "spirv/Workgroup.h"

#include <algorithm>
#include <cstring>

namespace convscope::spirv {
namespace {

using spv::Op;

/// Calls `work(lane, row, component, offset)` for each scalar that each active lane moves.
template <class Work>
inline void forAccesses(Subgroup& subgroup, const Operation& operation, Work work)
{
    const Address& address = operation.address;
    const Bits* const variable =
        address.variableOffset == NoRow ? nullptr : subgroup.bits(address.variableOffset);
    for (size_t i = 0; i < operation.components.size(); ++i) {
        const Component component = operation.components[i];
        const Bits fixed = Bits(address.offset) + Bits(component.offset);
        const Row row = operation.result[i];
        forLanes(subgroup.active(), [&](int lane) {
            work(lane, row, component.type, fixed + (variable ? variable[lane] : 0));
        });
    }
}

Bits readBits(std::span<const std::byte> memory, Bits offset, Scalar type)
{
    const auto read = [&]<class Word>(Word word) {
        if (offset < memory.size() && offset + sizeof(word) <= memory.size())
            std::memcpy(&word, &memory[offset], sizeof(word));
        return Bits(word);
    };
    if (type.width >= 32)
        return type.width == 32 ? read(std::uint32_t{}) : read(std::uint64_t{});
    return type.width == 16 ? read(std::uint16_t{}) : read(std::uint8_t{});
}

Step& beginAccess(StepKind kind, Subgroup& subgroup, const Operation& operation)
{
    const Region& region = operation.address.region;
    Step& step = subgroup.group->beginStep(kind, subgroup, operation);
    const Bindings& bindings = subgroup.group->bindings();
    step.buffer = region.kind == Region::Shared ? int(region.first + std::ssize(bindings.globals))
                                                : bindings.globalOf[size_t(region.first)];
    step.bits = std::max<int>(operation.components[0].type.width, 8);
    return step;
}

void runIndex(Subgroup& subgroup, const Operation& operation)
{
    Bits* __restrict const result = subgroup.bits(operation.result[0]);
    const Bits* const index = subgroup.bits(operation.operands[0][0]);
    const Bits* const base = subgroup.bits(operation.operands[1][0]);
    const Scalar type = operation.operandType;
    const auto stride = Bits(operation.stride);
    forLanes(subgroup.active(), [=](int lane) {
        result[lane] = base[lane] + Bits(type.signExtended(index[lane])) * stride;
    });
}

template <bool Storing>
void runLocal(Subgroup& subgroup, const Operation& operation)
{
    const Region& region = operation.address.region;
    // A loop's counter is the same in every lane, so whole rows move.
    const Bits* const offsets = subgroup.bits(operation.address.variableOffset);
    const Bits shared = offsets[std::countr_zero(subgroup.active())];
    Bits differences = 0;
    forLanes(subgroup.active(), [&](int lane) { differences |= offsets[lane] ^ shared; });
    const Bits first = shared + Bits(operation.address.offset);
    if (differences == 0 && first < Bits(region.size)
        && first + operation.result.size() <= Bits(region.size)) {
        for (size_t i = 0; i < operation.result.size(); ++i) {
            const Row cell = Row(Bits(region.first) + first + i);
            subgroup.copyRow(Storing ? cell : operation.result[i],
                             Storing ? operation.result[i] : cell);
        }
        return;
    }

    forAccesses(subgroup, operation, [&](int lane, Row row, Scalar /*type*/, Bits offset) {
        const Row cell = Row(region.first) + Row(offset);
        if (offset < Bits(region.size))
            subgroup.copyLane(Storing ? cell : row, Storing ? row : cell, lane);
        else if (!Storing)
            subgroup.copyLane(row, operation.operands[0][0], lane);
    });
}

void runUniformLoad(Subgroup& subgroup, const Operation& operation)
{
    const Address& address = operation.address;
    const auto& bytes = subgroup.group->bindings().uniforms[size_t(address.region.first)];
    for (size_t i = 0; i < operation.result.size(); ++i) {
        const auto& [offset, type] = operation.components[i];
        const Bits fixed = Bits(address.offset) + Bits(offset);
        Bits* const result = subgroup.bits(operation.result[i]);
        if (address.variableOffset == NoRow) {
            forLanes(subgroup.active(), [result, value = readBits(bytes, fixed, type)](int lane) {
                result[lane] = value;
            });
        } else {
            const Bits* const variable = subgroup.bits(address.variableOffset);
            forLanes(subgroup.active(), [&, scalar = type](int lane) {
                result[lane] = readBits(bytes, fixed + variable[lane], scalar);
            });
        }
        if (subgroup.isTracing())
            subgroup.markWritten(operation.result[i]);
    }
}

void runSharedLoad(Subgroup& subgroup, const Operation& operation)
{
    const SharedMemory& memory = subgroup.group->shared(operation.address.region.first);
    const std::span<const Bits> bits = memory.bits;
    forAccesses(subgroup, operation, [&](int lane, Row row, Scalar /*type*/, Bits offset) {
        subgroup.bits(row)[lane] = offset < bits.size() ? bits[offset] : 0;
    });
    if (!subgroup.isTracing())
        return;
    Step& step = beginAccess(StepKind::Load, subgroup, operation);
    const bool detailed = subgroup.group->wantsAccesses();
    forAccesses(subgroup, operation, [&](int lane, Row row, Scalar /*type*/, Bits offset) {
        const int invocation = subgroup.firstLane() + lane;
        Cell cell = offset < bits.size() ? memory.cells[offset] : Cell();
        if (subgroup.hasLineage())
            cell.tag =
                subgroup.group->lineage().loaded(cell.tag, step.buffer, Index(offset), invocation);
        subgroup.setTag(row, lane, cell.tag);
        if (detailed)
            step.accesses.push_back({invocation, cell.tag, Index(offset), cell.value});
    });
}

void runSharedStore(Subgroup& subgroup, const Operation& operation)
{
    SharedMemory& memory = subgroup.group->shared(operation.address.region.first);
    forAccesses(subgroup, operation, [&](int lane, Row row, Scalar /*type*/, Bits offset) {
        if (offset < memory.bits.size())
            memory.bits[offset] = subgroup.bits(row)[lane];
    });
    if (!subgroup.isTracing())
        return;
    Step& step = beginAccess(StepKind::Store, subgroup, operation);
    forAccesses(subgroup, operation, [&](int lane, Row row, Scalar type, Bits offset) {
        const int invocation = subgroup.firstLane() + lane;
        Cell cell{valueOf(subgroup.bits(row)[lane], type), subgroup.tag(row, lane)};
        if (offset < memory.cells.size()) {
            cell.tag =
                subgroup.hasLineage()
                    ? subgroup.group->lineage().copy(cell, step.buffer, Index(offset), invocation)
                    : ZeroTag;
            memory.cells[offset] = cell;
        }
        step.accesses.push_back({invocation, cell.tag, Index(offset), cell.value});
    });
}

/// Rounds down, so that any offset before the buffer is an address before it.
Index addressOf(Bits offset, Scalar type)
{
    return Index(offset) >> std::countr_zero(unsigned(type.width / 8));
}

void awaitEarlierPass(Subgroup& subgroup, const Operation& operation, int buffer)
{
    std::vector<Index> addresses;
    forAccesses(subgroup, operation, [&](int /*lane*/, Row /*row*/, Scalar type, Bits offset) {
        addresses.push_back(addressOf(offset, type));
    });
    subgroup.group->bindings().await(buffer, addresses);
}

void runStorageLoad(Subgroup& subgroup, const Operation& operation)
{
    Workgroup& group = *subgroup.group;
    const int index = group.bindings().globalOf[size_t(operation.address.region.first)];
    const Buffer& buffer = group.buffers()[size_t(index)];
    const bool handedOn = buffer.role == Role::Temporary && !buffer.written;
    if (handedOn && group.bindings().await)
        awaitEarlierPass(subgroup, operation, index);
    const std::span<const std::byte> bytes = group.bindings().globals[size_t(index)].bytes();
    // What a traced group reads of a buffer that it writes, it finds among its own stores.
    const bool own = subgroup.isTracing() && (buffer.written || buffer.role == Role::Output);
    forAccesses(subgroup, operation, [&](int lane, Row row, Scalar type, Bits offset) {
        subgroup.bits(row)[lane] = !own                    ? readBits(bytes, offset, type)
                                   : offset < bytes.size() ? type.mask()
                                                           : 0;
    });
    if (!subgroup.isTracing())
        return;

    Step& step = beginAccess(StepKind::Load, subgroup, operation);
    forAccesses(subgroup, operation, [&](int lane, Row row, Scalar type, Bits offset) {
        const int invocation = subgroup.firstLane() + lane;
        const Index address = addressOf(offset, type);
        Bits& bits = subgroup.bits(row)[lane];
        Tag tag = own || (handedOn && bits == type.mask()) ? UnwrittenTag : ZeroTag;
        if (const auto found = own ? group.stored().find({index, address}) : group.stored().end();
            found != group.stored().end())
            std::tie(bits, tag) = found->second;
        else if (subgroup.hasLineage())
            tag = group.lineage().leaf(tag == ZeroTag ? NodeKind::Element : NodeKind::Unwritten,
                                       Bits(address), invocation, index);
        subgroup.setTag(row, lane, tag);
        step.accesses.push_back({invocation, tag, address, valueOf(bits, type)});
    });
}

void runStorageStore(Subgroup& subgroup, const Operation& operation)
{
    Workgroup& group = *subgroup.group;
    const auto index = size_t(group.bindings().globalOf[size_t(operation.address.region.first)]);
    const std::span<std::byte> bytes = group.bindings().globals[index].bytes();
    if (!subgroup.isTracing()) {
        forAccesses(subgroup, operation, [&](int lane, Row row, Scalar type, Bits offset) {
            if (offset < bytes.size() && offset + type.width / 8 <= bytes.size())
                std::memcpy(&bytes[offset], &subgroup.bits(row)[lane], type.width / 8);
        });
        return;
    }

    Step& step = beginAccess(StepKind::Store, subgroup, operation);
    forAccesses(subgroup, operation, [&](int lane, Row row, Scalar type, Bits offset) {
        const Index address = addressOf(offset, type);
        const Bits bits = subgroup.bits(row)[lane];
        const Tag tag = subgroup.tag(row, lane);
        if (offset < bytes.size())
            group.stored()[{step.buffer, address}] = {bits, tag};
        step.accesses.push_back({subgroup.firstLane() + lane, tag, address, valueOf(bits, type)});
    });
}

struct Accessors {
    Handler load;
    Handler store;
};

/// By Region::Kind.
constexpr std::array<Accessors, 4> AccessorsByRegion{{{runLocal<false>, runLocal<true>},
                                                      {runSharedLoad, runSharedStore},
                                                      {runStorageLoad, runStorageStore},
                                                      {runUniformLoad, nullptr}}};

void decodeAccessChain(Decoder& decoder, const Instruction& instruction)
{
    const Module& module = decoder.module();
    Address address = decoder.address(instruction.operands[0]);
    const Addressing addressing = address.region.addressing();
    Id type = module.pointee(decoder.typeOf(instruction.operands[0]));
    for (const Id index : instruction.operands.subspan(1)) {
        Index member = 0;
        const bool isStruct = module.definition(type).op == Op::OpTypeStruct;
        const bool isInside = module.definition(index).op == Op::OpConstant
                              && module.constantBits(index) < Bits(module.length(type));
        if (isStruct || isInside) {
            member = Index(module.constantBits(index));
            address.offset += module.memberOffset(type, member, addressing);
        } else {
            const Row base =
                address.variableOffset == NoRow ? decoder.constant(0) : address.variableOffset;
            address.variableOffset = decoder.allocate(1)[0];
            Operation& operation = decoder.emit(runIndex);
            operation.result = {address.variableOffset};
            operation.operands = {decoder.rows(index), Rows{base}};
            operation.operandType = decoder.scalarOf(index);
            operation.stride = module.memberOffset(type, 1, addressing);
        }
        type = module.memberType(type, member);
    }
    decoder.define(instruction.result, address);
}

/// Moves `value` to or from what `pointer` points to.
void decodeAccess(Decoder& decoder, Id pointer, const Rows& value, bool storing)
{
    const Module& module = decoder.module();
    const Address& address = decoder.address(pointer);
    const Region& region = address.region;
    auto components =
        module.components(module.pointee(decoder.typeOf(pointer)), region.addressing());
    if (region.kind == Region::Local && address.variableOffset == NoRow) {
        Rows cells;
        for (const Component& component : components)
            cells.push_back(Row(region.first + address.offset + component.offset));
        return decoder.emitCopy(storing ? cells : value, storing ? value : cells);
    }

    const Accessors& accessors = AccessorsByRegion[region.kind];
    if (storing && !accessors.store)
        refuseUnsupported("a store to a uniform", decoder.line());
    if (region.kind == Region::Storage) {
        StorageBuffer& buffer = decoder.code().storage[size_t(region.first)];
        buffer.written = buffer.written || storing;
        for (const Component& component : components) {
            if (std::ranges::find(buffer.accessed, component.type) == buffer.accessed.end())
                buffer.accessed.push_back(component.type);
        }
    }
    const Row zero = decoder.constant(0);
    Operation& operation = decoder.emit(storing ? accessors.store : accessors.load);
    operation.result = value;
    operation.operands[0] = {zero};
    operation.address = address;
    operation.components = std::move(components);
}

} // namespace

bool decodeMemory(Decoder& decoder, const Instruction& instruction)
{
    const auto& operands = instruction.operands;
    switch (instruction.op) {
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
        decodeAccessChain(decoder, instruction);
        return true;
    case Op::OpLoad:
        decoder.define(instruction.result,
                       decoder.allocate(decoder.module().scalarCount(instruction.type)));
        decodeAccess(decoder, operands[0], decoder.rows(instruction.result), false);
        return true;
    case Op::OpStore:
        decodeAccess(decoder, operands[0], decoder.rows(operands[1]), true);
        return true;
    default:
        return false;
    }
}

} // namespace convscope::spirv
