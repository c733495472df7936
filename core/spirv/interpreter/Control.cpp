// Branches, calls and barriers.
#include "spirv/interpreter/Decoder.h"
#include "spirv/interpreter/Workgroup.h"

#include <algorithm>

namespace convscope::spirv {
namespace {

using spv::Op;

/// A switch. Lanes that match no case, which is all of them for a plain branch, take the default.
CONVSCOPE_WIDE_VECTORS void runBranch(Subgroup& subgroup, const Operation& operation)
{
    const std::vector<size_t>& labels = subgroup.group->code().labels;
    const Index before = subgroup.iterations();
    const int first = std::countr_zero(subgroup.active());
    const auto& cases = operation.cases;
    const Bits* const selector = cases.empty() ? nullptr : subgroup.bits(operation.operands[0][0]);
    if (!selector || subgroup.isUniform(selector)) {
        const auto taken = selector ? std::ranges::find(cases, selector[first]) : cases.end();
        subgroup.jump(
            labels[operation
                       .targets[taken == cases.end() ? 0 : size_t(taken - cases.begin()) + 1]]);
    } else {
        LaneMask rest = subgroup.active();
        for (size_t i = 0; i < cases.size(); ++i) {
            LaneMask lanes = 0;
            for (int lane = 0; lane < subgroup.size(); ++lane)
                lanes |= LaneMask(selector[lane] == cases[i]) << lane;
            subgroup.send(lanes & rest, labels[operation.targets[i + 1]]);
            rest &= ~lanes;
        }
        subgroup.send(rest, labels[operation.targets[0]]);
        subgroup.resume();
    }
    if (subgroup.iterations() > before)
        subgroup.group->noteIteration(operation, subgroup.iterations(),
                                      subgroup.firstLane() + first);
}

void runBarrier(Subgroup& subgroup, const Operation& operation)
{
    subgroup.group->endTurn(&operation);
}

/// A step that changes nothing. A subgroup's lanes run together, so a barrier among them is one.
template <StepKind Kind>
void runMark(Subgroup& subgroup, const Operation& operation)
{
    if (subgroup.isTracing())
        subgroup.group->beginStep(Kind, subgroup, operation);
}

/// The last operation, so every lane has arrived by the time it runs.
void runExit(Subgroup& subgroup, const Operation& /*operation*/)
{
    subgroup.resume();
    subgroup.group->endTurn(nullptr);
}

const Block& blockOf(Decoder& decoder, Id label)
{
    return *std::ranges::find(decoder.call().function.blocks, label, &Block::label);
}

/// Leaves this block's value for each OpPhi of `target`. A lane that goes elsewhere loses nothing:
/// whichever block it later enters `target` from overwrites it.
void feedPhis(Decoder& decoder, Id target)
{
    Decoder::Call& call = decoder.call();
    for (const Instruction& phi : blockOf(decoder, target).instructions) {
        for (size_t i = 0; phi.op == Op::OpPhi && i < phi.operands.size(); i += 2) {
            if (phi.operands[i + 1] == call.block)
                decoder.emitCopy(call.incoming[phi.result], decoder.rows(phi.operands[i]));
        }
    }
}

Rows decodeBranch(Decoder& decoder, const Instruction& instruction)
{
    const auto [labels, cases] = successors(decoder.module(), instruction);
    for (const Id label : labels)
        feedPhis(decoder, label);
    Operation& operation = decoder.emit(runBranch);
    for (const Id label : labels) {
        operation.targets.push_back(decoder.call().labels.at(label));
        // A branch back has the line of whatever came last in the loop, and takes the loop's own.
        for (const Instruction& merge : blockOf(decoder, label).instructions)
            operation.line =
                merge.op == Op::OpLoopMerge ? decoder.placed(merge.line) : operation.line;
    }
    operation.cases = cases;
    if (!cases.empty())
        operation.operands[0] = decoder.rows(instruction.operands[0]);
    return {};
}

Rows decodePhi(Decoder& decoder, const Instruction& instruction)
{
    const Rows& incoming = decoder.call().incoming[instruction.result];
    Rows result = decoder.allocate(std::ssize(incoming));
    decoder.emitCopy(result, incoming);
    return result;
}

Rows decodeCall(Decoder& decoder, const Instruction& instruction)
{
    return decoder.inlineCall(instruction.operands[0], instruction.operands.subspan(1));
}

Rows decodeReturn(Decoder& decoder, const Instruction& instruction)
{
    if (instruction.op == Op::OpReturnValue)
        decoder.emitCopy(decoder.call().returned, decoder.rows(instruction.operands[0]));
    decoder.emit(runBranch).targets = {decoder.call().returnLabel};
    return {};
}

Rows decodeBarrier(Decoder& decoder, const Instruction& instruction)
{
    const auto scope = spv::Scope(decoder.module().constantBits(instruction.operands[0]));
    if (scope == spv::Scope::Subgroup)
        decoder.emit(runMark<StepKind::SubgroupBarrier>);
    else
        decoder.emit(runBarrier).waits = true;
    return {};
}

/// A loop starts with its header block, and a selection with the branch that follows.
Rows decodeMerge(Decoder& decoder, const Instruction& instruction)
{
    Code& code = decoder.code();
    const Decoder::Call& call = decoder.call();
    code.constructs.emplace_back(instruction.op == Op::OpLoopMerge
                                     ? code.labels[call.labels.at(call.block)]
                                     : code.operations.size(),
                                 call.labels.at(instruction.operands[0]));
    return {};
}

Rows decodeNothing(Decoder& /*decoder*/, const Instruction& /*instruction*/)
{
    return {};
}

} // namespace

Operation jumpTo(size_t label)
{
    return {.run = runBranch, .targets = {label}};
}

void emitScope(Decoder& decoder)
{
    decoder.emit(runMark<StepKind::Scope>);
}

void emitExit(Decoder& decoder)
{
    decoder.emit(runExit);
}

void addControl(Opcodes& table)
{
    table.insert({
        {Op::OpBranch, decodeBranch},
        {Op::OpBranchConditional, decodeBranch},
        {Op::OpSwitch, decodeBranch},
        {Op::OpPhi, decodePhi},
        {Op::OpFunctionCall, decodeCall},
        {Op::OpReturn, decodeReturn},
        {Op::OpReturnValue, decodeReturn},
        {Op::OpUnreachable, decodeReturn},
        {Op::OpControlBarrier, decodeBarrier},
        {Op::OpLoopMerge, decodeMerge},
        {Op::OpSelectionMerge, decodeMerge},
        {Op::OpMemoryBarrier, decodeNothing},
        {Op::OpNop, decodeNothing},
    });
}

} // namespace convscope::spirv
