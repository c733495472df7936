// OpVariable, and loads and stores of local variables, which are rows of the register file.
#include "spirv/interpreter/Cells.h"
#include "spirv/interpreter/Memory.h"

namespace convscope::spirv {
namespace {

using spv::StorageClass;

constexpr Index MostSharedScalars = 1 << 18;

/// A variable keeps nothing from an earlier call.
void runDeclaration(Subgroup& subgroup, const Operation& operation)
{
    for (size_t i = 0; subgroup.isTracing() && i < operation.result.size(); ++i)
        subgroup.markUnwritten(operation.result[i]);
}

void loadRow(Subgroup& subgroup, const Operation& operation, Row to, Row cell)
{
    subgroup.copyRow(to, cell);
    if (const LaneMask unset = subgroup.isTracing() ? subgroup.unwritten(cell) : 0)
        traceUnset(subgroup, operation, to, unset);
}

void runFixedLoad(Subgroup& subgroup, const Operation& operation)
{
    for (size_t i = 0; i < operation.result.size(); ++i)
        loadRow(subgroup, operation, operation.result[i], operation.operands[0][i]);
}

template <bool Storing>
void runEachLane(Subgroup& subgroup, const Operation& operation)
{
    const Region& region = operation.region;
    LaneMask outside = 0;
    for (size_t i = 0; i < operation.result.size(); ++i) {
        const Row row = operation.result[i];
        LaneMask unset = 0;
        forLanes(subgroup.active(), [&](int lane) {
            const auto offset = Bits(offsetOf(subgroup, operation, i, lane));
            const Row cell = Row(region.first) + Row(offset);
            const bool inside = offset < Bits(region.size);
            outside |= LaneMask(!inside) << lane;
            if (Storing && inside)
                subgroup.set(cell, lane, subgroup.word(row, lane));
            if (!Storing)
                subgroup.set(row, lane, inside ? subgroup.word(cell, lane) : Fields::Word());
            if (!Storing && inside && subgroup.isTracing())
                unset |= subgroup.unwritten(cell) & LaneMask{1} << lane;
        });
        traceUnset(subgroup, operation, row, unset);
    }
    if (outside == 0 || !subgroup.isTracing())
        return;
    Step& step = subgroup.group->beginStep(StepKind::OutsideVariable, subgroup, operation);
    step.mask = outside;
    forLanes(outside, [&](int lane) {
        step.accesses.push_back({subgroup.firstLane() + lane, PlainTag,
                                 offsetOf(subgroup, operation, 0, lane), double(region.size)});
    });
}

template <bool Storing>
CONVSCOPE_WIDE_VECTORS void runIndexed(Subgroup& subgroup, const Operation& operation)
{
    // A loop's counter is the same in every lane, so whole rows move.
    const Region& region = operation.region;
    const int lane = std::countr_zero(subgroup.active());
    const auto first = Bits(offsetOf(subgroup, operation, 0, lane));
    if (!subgroup.isUniform(subgroup.bits(operation.variableOffset)) || first >= Bits(region.size)
        || first + operation.result.size() > Bits(region.size))
        return runEachLane<Storing>(subgroup, operation);
    for (size_t i = 0; i < operation.result.size(); ++i) {
        const Row cell = Row(Bits(region.first) + first + i);
        if (Storing)
            subgroup.copyRow(cell, operation.result[i]);
        else
            loadRow(subgroup, operation, operation.result[i], cell);
    }
}

Region local(Decoder& decoder, const Instruction& variable, Id type)
{
    const Module& module = decoder.module();
    const Index first = decoder.code().rowCount;
    const Rows rows = decoder.allocate(module.scalarCount(type));
    if (const auto builtIn = module.decoration(variable.result, spv::Decoration::BuiltIn)) {
        if (!isKnown(spv::BuiltIn(*builtIn)))
            refuseUnsupported(fmt::format("the built-in variable {} (number {})",
                                          module.name(variable.result), *builtIn));
        decoder.code().builtIns.emplace_back(rows, spv::BuiltIn(*builtIn));
    } else {
        decoder.nameVariable(variable.result, type, rows);
    }
    if (variable.operands.size() > 1)
        decoder.emitCopy(rows, decoder.rows(variable.operands[1]));
    else if (decoder.code().frames[decoder.call().frame].parent != 0)
        decoder.emit(runDeclaration).result = rows;
    return {Region::Local, first, std::ssize(rows)};
}

Region shared(Decoder& decoder, Id variable, Id type)
{
    const Index size = decoder.module().scalarCount(type);
    if (size < 1 || size > MostSharedScalars)
        refuseUnsupported(fmt::format("a shared variable of {} scalars", countText(size)));
    if (decoder.module().decoration(variable, spv::Decoration::Aliased))
        refuseUnsupported("shared blocks that lie over one another");
    const std::vector<SharedVariable>& all = decoder.code().shared;
    return {Region::Shared, std::ranges::find(all, variable, &SharedVariable::id) - all.begin()};
}

Rows decodeVariable(Decoder& decoder, const Instruction& variable)
{
    const Id type = decoder.module().pointee(variable.type);
    const auto storage = StorageClass(variable.operands[0]);
    const std::vector<Resource>& resources = decoder.interface().resources;
    const auto resource = std::ranges::find(resources, variable.result, &Resource::variable);
    Region region = resource != resources.end()
                        ? Region{Region::Placed, resource - resources.begin()}
                    : storage == StorageClass::Workgroup ? shared(decoder, variable.result, type)
                                                         : local(decoder, variable, type);
    region.name = resource == resources.end()
                      ? decoder.nameOf(variable.result)
                      : *decoder.code().names.insert(resource->names[0]).first;
    decoder.define(variable.result, Address{region, {type}});
    return {};
}

} // namespace

void emitLocalAccess(Decoder& decoder, const Address& address, std::vector<Component> components,
                     const Rows& value, bool storing)
{
    Rows cells;
    for (const Component& component : components)
        cells.push_back(Row(address.region.first + component.offset));
    const bool fixed = address.variableOffset == NoRow;
    if (fixed && storing)
        return decoder.emitCopy(cells, value);
    Operation& operation = decoder.emit(fixed     ? runFixedLoad
                                        : storing ? runIndexed<true>
                                                  : runIndexed<false>);
    operation.result = value;
    operation.operands[0] = std::move(cells);
    operation.stores = storing;
    operation.region = address.region;
    operation.variableOffset = address.variableOffset;
    operation.components = std::move(components);
    operation.name = address.region.name.empty() ? "a temporary" : address.region.name;
}

void addVariables(Opcodes& table)
{
    table[spv::Op::OpVariable] = decodeVariable;
}

} // namespace convscope::spirv
