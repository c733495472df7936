#include "vulkan/DumpCode.h"

namespace convscope {
namespace {

using spirv::Id;
using spirv::Scalar;
using spv::Decoration;
using spv::StorageClass;

class DumpWriter {
public:
    DumpWriter(ModuleEditor& editor, const Dispatch::Pass& pass, std::uint32_t binding)
        : m_pass(pass)
        , m_editor(editor)
        , m_uint(m_editor.uintType())
        , m_bool(m_editor.type(spv::Op::OpTypeBool))
        , m_bufferClass(m_editor.minorVersion() >= 3 ? StorageClass::StorageBuffer
                                                     : StorageClass::Uniform)
    {
        const Id words = m_editor.newType(spv::Op::OpTypeRuntimeArray, {m_uint});
        const Id block = m_editor.newType(spv::Op::OpTypeStruct, {words});
        m_buffer = m_editor.addVariable(m_bufferClass, block);
        const Decoration kind =
            m_bufferClass == StorageClass::Uniform ? Decoration::BufferBlock : Decoration::Block;
        m_editor.annotate(spv::Op::OpDecorate, {words, Id(Decoration::ArrayStride), 4});
        m_editor.annotate(spv::Op::OpDecorate, {block, Id(kind)});
        m_editor.annotate(spv::Op::OpMemberDecorate, {block, 0, Id(Decoration::Offset), 0});
        m_editor.annotate(spv::Op::OpDecorate, {m_buffer, Id(Decoration::DescriptorSet), 0});
        m_editor.annotate(spv::Op::OpDecorate, {m_buffer, Id(Decoration::Binding), binding});
    }

    SpirvWords write(const std::vector<ScalarRun>& runs)
    {
        const Id voidType = m_editor.type(spv::Op::OpTypeVoid);
        const Id function = m_editor.compute(
            spv::Op::OpFunction, voidType, {0, m_editor.type(spv::Op::OpTypeFunction, {voidType})});
        m_editor.emit(spv::Op::OpLabel, {m_editor.newId()});
        const Id isChosen = countAndCompare();
        const Id dump = m_editor.newId();
        const Id end = m_editor.newId();
        m_editor.emit(spv::Op::OpSelectionMerge, {end, 0});
        m_editor.emit(spv::Op::OpBranchConditional, {isChosen, dump, end});
        startBlock(dump);
        m_editor.emit(spv::Op::OpStore, {wordAt(constant(ReachedWord)), constant(1)});
        const Id thread = builtIn(spv::BuiltIn::LocalInvocationIndex, {});
        for (const ScalarRun& run : runs)
            forEachShare(thread, run.count(), [&](Id i) { copy(run, i); });
        const Id group = constant(Index(spv::Scope::Workgroup));
        const auto ordered =
            spv::MemorySemanticsMask::AcquireRelease | spv::MemorySemanticsMask::WorkgroupMemory;
        m_editor.emit(spv::Op::OpControlBarrier, {group, group, constant(Index(ordered))});
        m_editor.emit(spv::Op::OpBranch, {end});
        startBlock(end);
        m_editor.emit(spv::Op::OpReturn);
        m_editor.emit(spv::Op::OpFunctionEnd);
        return m_editor.finish(function, [&](spv::Op op, std::span<const std::uint32_t> operands) {
            return op == spv::Op::OpControlBarrier
                   && spv::Scope(module().constantBits(operands[0])) != spv::Scope::Subgroup;
        });
    }

private:
    const spirv::Module& module() const { return m_editor.module(); }
    Id typeHeldBy(Id variable) const
    {
        return module().pointee(module().definition(variable).type);
    }
    Id constant(Index value) { return m_editor.constant(value); }
    Id integer(spv::Op op, Id first, Id second)
    {
        return m_editor.compute(op, m_uint, {first, second});
    }

    void startBlock(Id label)
    {
        m_editor.emit(spv::Op::OpLabel, {label});
        m_block = label;
    }

    Id wordAt(Id index)
    {
        return m_editor.compute(spv::Op::OpAccessChain, m_editor.pointerType(m_bufferClass, m_uint),
                                {m_buffer, constant(0), index});
    }

    /// `chain` is a global variable and the indices of a scalar in it.
    Id load(StorageClass storage, Id type, const SpirvWords& chain)
    {
        m_editor.use(chain[0], storage);
        SpirvWords operands{chain.size() == 1
                                ? chain[0]
                                : m_editor.compute(spv::Op::OpAccessChain,
                                                   m_editor.pointerType(storage, type), chain)};
        // In Vulkan's memory model a plain load need not see what other threads have stored.
        const auto isVulkanModel = [](const spirv::Instruction& instruction) {
            return instruction.op == spv::Op::OpMemoryModel
                   && spv::MemoryModel(instruction.operands[1]) == spv::MemoryModel::Vulkan;
        };
        if (storage == StorageClass::Workgroup
            && std::ranges::any_of(module().globals(), isVulkanModel))
            operands.insert(operands.end(), {Id(spv::MemoryAccessMask::MakePointerVisible
                                                | spv::MemoryAccessMask::NonPrivatePointer),
                                             constant(Index(spv::Scope::Workgroup))});
        return m_editor.compute(spv::Op::OpLoad, type, operands);
    }

    Id asUint(Id value, Id type)
    {
        return type == m_uint ? value : m_editor.compute(spv::Op::OpBitcast, m_uint, {value});
    }

    /// An entry point may have only one variable for each built-in.
    Id builtIn(spv::BuiltIn which, std::optional<Index> axis)
    {
        auto& [variable, scalar] = m_builtIns[which];
        for (const spirv::Instruction& global : module().globals()) {
            if (variable == 0 && m_editor.isInInterface(global.result)
                && module().decoration(global.result, Decoration::BuiltIn) == Id(which)) {
                variable = global.result;
                const Id type = typeHeldBy(variable);
                scalar = axis ? module().memberType(type, 0) : type;
            }
        }
        if (variable == 0) {
            scalar = m_uint;
            variable = m_editor.addVariable(StorageClass::Input,
                                            axis ? m_editor.type(spv::Op::OpTypeVector, {m_uint, 3})
                                                 : m_uint);
            m_editor.annotate(spv::Op::OpDecorate, {variable, Id(Decoration::BuiltIn), Id(which)});
        }
        const SpirvWords chain =
            axis ? SpirvWords{variable, constant(*axis)} : SpirvWords{variable};
        return asUint(load(StorageClass::Input, scalar, chain), scalar);
    }

    /// The integer that is `offset` bytes into the push constants.
    Id pushConstant(Index offset)
    {
        SpirvWords chain{0};
        for (const spirv::Instruction& global : module().globals()) {
            if (global.op == spv::Op::OpVariable
                && StorageClass(global.operands[0]) == StorageClass::PushConstant
                && (chain[0] == 0 || m_editor.isInInterface(global.result)))
                chain[0] = global.result;
        }
        Id type = typeHeldBy(chain[0]);
        while (module().length(type) > 0) {
            const auto startOf = [&](Index member) {
                if (module().definition(type).op == spv::Op::OpTypeStruct)
                    return Index(
                        module().decoration(type, Decoration::Offset, int(member)).value_or(0));
                return member * module().decoration(type, Decoration::ArrayStride).value_or(4);
            };
            Index holder = 0;
            for (Index member = 0; member < module().length(type); ++member) {
                if (startOf(member) <= offset
                    && (startOf(member) > startOf(holder) || startOf(holder) > offset))
                    holder = member;
            }
            offset -= startOf(holder);
            chain.push_back(constant(holder));
            type = module().memberType(type, holder);
        }
        return asUint(load(StorageClass::PushConstant, type, chain), type);
    }

    /// Whether this is the chosen barrier of the chosen group.
    Id countAndCompare()
    {
        const auto isWord = [&](Id value, Index word) {
            const Id wanted = m_editor.compute(spv::Op::OpLoad, m_uint, {wordAt(constant(word))});
            return m_editor.compute(spv::Op::OpIEqual, m_bool, {value, wanted});
        };
        const Id counter = m_editor.addVariable(StorageClass::Private, m_uint, constant(0));
        const Id taken = load(StorageClass::Private, m_uint, {counter});
        m_editor.emit(spv::Op::OpStore, {counter, integer(spv::Op::OpIAdd, taken, constant(1))});
        Id isChosen = isWord(taken, BarrierWord);
        for (Index axis = 0; axis < 3; ++axis) {
            Id group = builtIn(spv::BuiltIn::WorkgroupId, axis);
            if (m_pass.originOffset)
                group = integer(spv::Op::OpIAdd, group,
                                pushConstant(Index(*m_pass.originOffset) + 4 * axis));
            isChosen =
                m_editor.compute(spv::Op::OpLogicalAnd, m_bool, {isChosen, isWord(group, axis)});
        }
        return isChosen;
    }

    /// A loop in which the threads take turns at the numbers below `count`. `body` adds no block.
    void forEachShare(Id thread, Index count, const std::function<void(Id)>& body)
    {
        const Id before = m_block;
        const Id header = m_editor.newId();
        const Id inside = m_editor.newId();
        const Id onward = m_editor.newId();
        const Id after = m_editor.newId();
        const Id next = m_editor.newId();
        m_editor.emit(spv::Op::OpBranch, {header});
        startBlock(header);
        const Id i = m_editor.compute(spv::Op::OpPhi, m_uint, {thread, before, next, onward});
        const Id goesOn = m_editor.compute(spv::Op::OpULessThan, m_bool, {i, constant(count)});
        m_editor.emit(spv::Op::OpLoopMerge, {after, onward, 0});
        m_editor.emit(spv::Op::OpBranchConditional, {goesOn, inside, after});
        startBlock(inside);
        body(i);
        m_editor.emit(spv::Op::OpBranch, {onward});
        startBlock(onward);
        m_editor.emit(spv::Op::OpIAdd, {m_uint, next, i, constant(volume(m_pass.localSize))});
        m_editor.emit(spv::Op::OpBranch, {header});
        startBlock(after);
    }

    /// The scalar that ScalarRun::cell gives for `i`.
    void copy(const ScalarRun& run, Id i)
    {
        SpirvWords chain{run.variable};
        Id word = constant(FirstCellWord + WordsPerCell * run.firstCell);
        for (const auto& [member, count, cellsApart] : run.levels) {
            chain.push_back(member ? constant(*member)
                                   : integer(spv::Op::OpUMod, i, constant(count)));
            i = integer(spv::Op::OpUDiv, i, constant(count));
            word = integer(
                spv::Op::OpIAdd, word,
                integer(spv::Op::OpIMul, chain.back(), constant(WordsPerCell * cellsApart)));
        }
        for (const Id bits : wordsOf(load(StorageClass::Workgroup, run.type, chain), run.type)) {
            m_editor.emit(spv::Op::OpStore, {wordAt(word), bits});
            word = integer(spv::Op::OpIAdd, word, constant(1));
        }
    }

    /// Low word first.
    SpirvWords wordsOf(Id value, Id type)
    {
        const Scalar scalar = module().scalarOf(type);
        if (scalar.kind == Scalar::Bool)
            return {m_editor.compute(spv::Op::OpSelect, m_uint, {value, constant(1), constant(0)})};
        if (scalar.width == 64) {
            const Id pair = m_editor.compute(
                spv::Op::OpBitcast, m_editor.type(spv::Op::OpTypeVector, {m_uint, 2}), {value});
            return {integer(spv::Op::OpCompositeExtract, pair, 0),
                    integer(spv::Op::OpCompositeExtract, pair, 1)};
        }
        if (typeAsDumped(scalar) != scalar) {
            type = m_editor.type(spv::Op::OpTypeFloat, {32});
            value = m_editor.compute(spv::Op::OpFConvert, type, {value});
        } else if (scalar.width < 32) {
            return {m_editor.compute(spv::Op::OpUConvert, m_uint, {value})};
        }
        return {asUint(value, type)};
    }

    struct BuiltInVariable {
        Id variable = 0;
        Id scalar = 0;
    };

    const Dispatch::Pass& m_pass;
    ModuleEditor& m_editor;
    Id m_uint;
    Id m_bool;
    StorageClass m_bufferClass;
    Id m_buffer = 0;
    Id m_block = 0;
    std::map<spv::BuiltIn, BuiltInVariable> m_builtIns;
};

} // namespace

SpirvWords withDumpCode(ModuleEditor& editor, const Dispatch::Pass& pass, std::uint32_t binding,
                        const std::vector<ScalarRun>& runs)
{
    return DumpWriter(editor, pass, binding).write(runs);
}

} // namespace convscope
