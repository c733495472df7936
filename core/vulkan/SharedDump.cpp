#include "vulkan/SharedDump.h"

#include "vulkan/DumpCode.h"

namespace convscope {
namespace {

void addRuns(const spirv::Module& module, ScalarRun run, std::vector<ScalarRun>& runs)
{
    const spirv::Id type = run.type;
    const Index length = module.length(type);
    if (module.definition(type).op == spv::Op::OpTypeStruct) {
        run.levels.emplace_back();
        for (Index member = 0; member < length; ++member) {
            run.levels.back().member = member;
            run.type = module.memberType(type, member);
            addRuns(module, run, runs);
            run.firstCell += module.scalarCount(run.type);
        }
    } else if (length > 0) {
        run.type = module.memberType(type, 0);
        run.levels.push_back({.count = length, .cellsApart = module.scalarCount(run.type)});
        addRuns(module, run, runs);
    } else {
        runs.push_back(run);
    }
}

/// The lowest that neither the pass nor a variable that it leaves unbound has.
std::uint32_t freeBinding(const Dispatch::Pass& pass, const spirv::Module& module)
{
    std::set<std::uint32_t> taken;
    for (const Dispatch::Binding& binding : pass.bindings)
        taken.insert(binding.number);
    for (const spirv::Instruction& global : module.globals()) {
        if (const auto number = module.decoration(global.result, spv::Decoration::Binding))
            taken.insert(*number);
    }
    std::uint32_t number = 0;
    while (taken.contains(number))
        ++number;
    return number;
}

} // namespace

std::vector<SharedCell> dumpSharedMemory(Dispatch dispatch, const BarrierPlace& place,
                                         Devices& devices, size_t device, double timeLimit)
{
    dispatch.passes.resize(place.pass + 1);
    Dispatch::Pass& pass = dispatch.passes.back();
    ModuleEditor editor(pass.spirv, pass.entry);
    const spirv::Module& module = editor.module();
    std::vector<ScalarRun> runs;
    Index cellCount = 0;
    for (const spirv::Id variable : pass.sharedVariables) {
        const spirv::Id type = module.pointee(module.definition(variable).type);
        addRuns(module, {variable, type, cellCount}, runs);
        cellCount += module.scalarCount(type);
    }
    const std::uint32_t binding = freeBinding(pass, module);
    const SpirvWords instrumented = withDumpCode(editor, pass, binding, runs);
    concerning("the copy that reads shared memory",
               [&] { const spirv::Module valid(instrumented); });

    const auto& [x, y, z] = place.group;
    const std::array header{std::uint32_t(x), std::uint32_t(y), std::uint32_t(z),
                            std::uint32_t(place.barrier)};
    dispatch.output = Tensor(DType::I32, Shape{FirstCellWord + WordsPerCell * cellCount});
    dispatch.outputMemory = dispatch.memories.size();
    dispatch.memories.push_back(
        {dispatch.output.bytes().size(), {}, {{0, std::as_bytes(std::span(header))}}});
    pass.spirv = instrumented;
    pass.bindings.push_back({binding, DescriptorKind::StorageBuffer, dispatch.outputMemory});
    devices.run(device, dispatch, timeLimit);

    const auto* const words = dispatch.output.data<std::uint32_t>();
    if (words[ReachedWord] == 0)
        refuse("on {} the group ends before its barrier {}, so there is nothing to compare",
               devices.list()[device].name, place.barrier + 1);
    std::vector<SharedCell> cells(cellCount);
    for (const ScalarRun& run : runs) {
        const spirv::Scalar type = module.scalarOf(run.type);
        for (Index i = 0; i < run.count(); ++i) {
            const std::uint32_t* const cell = words + FirstCellWord + WordsPerCell * run.cell(i);
            const spirv::Bits bits = cell[0] | spirv::Bits(cell[1]) << 32;
            cells[size_t(run.cell(i))] = {spirv::valueOf(bits, typeAsDumped(type)), type};
        }
    }
    return cells;
}

} // namespace convscope
