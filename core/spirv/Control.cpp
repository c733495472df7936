// Branches, calls and barriers.
#include "spirv/Decoder.h"
#include "spirv/Workgroup.h"

#include <algorithm>

namespace convscope::spirv {
namespace {

using spv::Op;

/// A switch. Lanes that match no case, which is all of them for a plain branch, take the default.
void runBranch(Subgroup& subgroup, const Operation& operation)
{
    const std::vector<size_t>& labels = subgroup.group->code().labels;
    const Index before = subgroup.iterations();
    LaneMask rest = subgroup.active();
    for (size_t i = 0; i < operation.cases.size(); ++i) {
        const Bits* const selector = subgroup.bits(operation.operands[0][0]);
        LaneMask lanes = 0;
        for (int lane = 0; lane < SubgroupSize; ++lane)
            lanes |= LaneMask(selector[lane] == operation.cases[i]) << lane;
        subgroup.send(lanes & rest, labels[operation.targets[i + 1]]);
        rest &= ~lanes;
    }
    subgroup.send(rest, labels[operation.targets[0]]);
    const int lane = subgroup.firstLane() + std::countr_zero(subgroup.active());
    subgroup.resume();
    if (subgroup.iterations() > before)
        subgroup.group->noteIteration(operation, subgroup.iterations(), lane);
}

void runBarrier(Subgroup& subgroup, const Operation& operation)
{
    subgroup.group->endTurn(&operation);
}

void runScope(Subgroup& subgroup, const Operation& operation)
{
    if (subgroup.isTracing())
        subgroup.group->beginStep(StepKind::Scope, subgroup, operation);
}

/// The last operation, so every lane has arrived by the time it runs.
void runExit(Subgroup& subgroup, const Operation& /*operation*/)
{
    subgroup.resume();
    subgroup.group->endTurn(nullptr);
}

const Block& blockOf(Decoder& decoder, Id label)
{
    return *std::ranges::find(decoder.call().function->blocks, label, &Block::label);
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

void decodeBranch(Decoder& decoder, const Instruction& instruction)
{
    const std::vector<Id> labels = successors(decoder.module(), instruction);
    for (const Id label : labels)
        feedPhis(decoder, label);
    Operation& operation = decoder.emit(runBranch);
    for (const Id label : labels) {
        operation.targets.push_back(decoder.call().labels.at(label));
        // A branch back has the line of whatever came last in the loop, and takes the loop's own.
        for (const Instruction& merge : blockOf(decoder, label).instructions)
            operation.line = merge.op == Op::OpLoopMerge ? merge.line : operation.line;
    }
    if (instruction.op == Op::OpBranch)
        return;
    const Id selector = instruction.operands[0];
    operation.operands[0] = decoder.rows(selector);
    if (instruction.op == Op::OpBranchConditional) {
        operation.cases = {0};
        return;
    }
    for (size_t i = 2; i < instruction.operands.size(); i += 2)
        operation.cases.push_back(instruction.operands[i] & decoder.scalarOf(selector).mask());
}

} // namespace

void emitScope(Decoder& decoder)
{
    decoder.emit(runScope);
}

void emitExit(Decoder& decoder)
{
    decoder.emit(runExit);
}

bool decodeControl(Decoder& decoder, const Instruction& instruction)
{
    const auto& operands = instruction.operands;
    switch (instruction.op) {
    case Op::OpBranch:
    case Op::OpBranchConditional:
    case Op::OpSwitch:
        decodeBranch(decoder, instruction);
        return true;
    case Op::OpPhi: {
        const Rows& incoming = decoder.call().incoming[instruction.result];
        decoder.define(instruction.result, decoder.allocate(std::ssize(incoming)));
        decoder.emitCopy(decoder.rows(instruction.result), incoming);
        return true;
    }
    case Op::OpFunctionCall:
        decoder.define(instruction.result, decoder.inlineCall(operands[0], operands.subspan(1)));
        return true;
    case Op::OpReturnValue:
        decoder.emitCopy(decoder.call().returned, decoder.rows(operands[0]));
        [[fallthrough]];
    case Op::OpReturn:
    case Op::OpUnreachable:
        decoder.emit(runBranch).targets = {decoder.call().returnLabel};
        return true;
    case Op::OpControlBarrier:
        // A subgroup's lanes run in lockstep, so a barrier among them alone changes nothing.
        if (spv::Scope(decoder.module().constantBits(operands[0])) != spv::Scope::Subgroup)
            decoder.emit(runBarrier);
        return true;
    case Op::OpLoopMerge:
    case Op::OpSelectionMerge:
    case Op::OpMemoryBarrier:
    case Op::OpNop:
        return true;
    default:
        return false;
    }
}

} // namespace convscope::spirv
