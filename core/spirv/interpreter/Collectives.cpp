// Subgroup operations: shuffles, votes, ballots, and arithmetic across lanes. Sums run from the
// lowest lane up; a device may take any order.
#include "spirv/interpreter/Combiner.h"
#include "spirv/interpreter/Decoder.h"
#include "spirv/interpreter/Workgroup.h"

#include <cmath>

namespace convscope::spirv {
namespace {

using spv::GroupOperation;
using spv::Op;

/// The lane that `lane` reads, given its operand.
using Source = Bits (*)(Bits lane, Bits operand, LaneMask active);

// clang-format off
constexpr auto Shuffles = std::to_array<std::pair<Op, Source>>({
    {Op::OpGroupNonUniformBroadcast, [](Bits, Bits id, LaneMask) { return id; }},
    {Op::OpGroupNonUniformBroadcastFirst, [](Bits, Bits, LaneMask active) { return Bits(std::countr_zero(active)); }},
    {Op::OpGroupNonUniformShuffle, [](Bits, Bits id, LaneMask) { return id; }},
    {Op::OpGroupNonUniformShuffleXor, [](Bits lane, Bits mask, LaneMask) { return lane ^ mask; }},
    {Op::OpGroupNonUniformShuffleUp, [](Bits lane, Bits delta, LaneMask) { return lane - delta; }},
    {Op::OpGroupNonUniformShuffleDown, [](Bits lane, Bits delta, LaneMask) { return lane + delta; }},
    {Op::OpGroupNonUniformQuadBroadcast, [](Bits lane, Bits index, LaneMask) { return lane / 4 * 4 + index; }},
    {Op::OpGroupNonUniformQuadSwap, [](Bits lane, Bits direction, LaneMask) { return lane ^ (direction + 1); }},
});
// clang-format on

void runShuffle(Subgroup& subgroup, const Operation& operation)
{
    const Source source = Shuffles[size_t(operation.parameter)].second;
    const Bits* const operand = subgroup.bits(operation.operands[1][0]);
    LaneMask undefined = 0;
    forLanes(subgroup.active(), [&](int lane) {
        const Bits from = source(Bits(lane), operand[lane], subgroup.active());
        const bool present = from < Bits(LargestSubgroup) && (subgroup.active() >> from & 1) != 0;
        undefined |= LaneMask(!present) << lane;
        for (size_t i = 0; i < operation.result.size(); ++i)
            subgroup.set(operation.result[i], lane,
                         present ? subgroup.word(operation.operands[0][i], int(from))
                                 : Fields::Word());
    });
    if (!subgroup.isTracing())
        return;
    for (const Row row : operation.result)
        traceUnset(subgroup, operation, row, undefined);
    if (undefined == 0)
        traceResults(subgroup, operation);
}

/// The lanes whose values go into that of `lane`. A cluster's size is the operation's one case.
LaneMask reach(const Subgroup& subgroup, const Operation& operation, int lane)
{
    switch (GroupOperation(operation.parameter)) {
    case GroupOperation::InclusiveScan:
        return firstLanes(lane + 1);
    case GroupOperation::ExclusiveScan:
        return firstLanes(lane);
    case GroupOperation::ClusteredReduce:
        return firstLanes(int(operation.cases[0]))
               << (Bits(lane) / operation.cases[0] * operation.cases[0]);
    default:
        return firstLanes(subgroup.size());
    }
}

void runFold(Subgroup& subgroup, const Operation& operation)
{
    const Combiner& combiner = *operation.combiner;
    const Scalar type{combiner.kind, operation.resultType.width};
    const Fields::Word identity{std::isnan(combiner.identity) ? type.mask()
                                                              : bitsOf(combiner.identity, type)};
    for (size_t i = 0; i < operation.result.size(); ++i) {
        // Each lane goes on from the last one's result, if that is a part of its own.
        LaneMask done = 0;
        Fields::Word sum = identity;
        forLanes(subgroup.active(), [&](int lane) {
            const LaneMask wanted = reach(subgroup, operation, lane) & subgroup.active();
            done = (done & ~wanted) == 0 ? done : 0;
            forLanes(wanted & ~done, [&](int other) {
                const Fields::Word word = subgroup.word(operation.operands[0][i], other);
                sum = done == 0 ? word : combiner.combine(subgroup, lane, type, sum, word);
                done |= LaneMask{1} << other;
            });
            subgroup.set(operation.result[i], lane, sum);
        });
    }
    if (subgroup.isTracing())
        traceResults(subgroup, operation);
}

/// What a vote or a ballot gives one lane. A ballot is four words, of which two can hold lanes.
struct Vote {
    Subgroup& subgroup;
    const Operation& operation;
    int lane;

    Bits operand(size_t which, size_t element = 0) const
    {
        return subgroup.bits(operation.operands[which][element])[lane];
    }
    LaneMask ballot() const
    {
        return (operand(0) | operand(0, 1) << 32) & firstLanes(subgroup.size());
    }

    template <class Test>
    LaneMask lanesWhere(Test test) const
    {
        LaneMask lanes = 0;
        forLanes(subgroup.active(), [&](int other) { lanes |= LaneMask(test(other)) << other; });
        return lanes;
    }

    LaneMask ayes() const
    {
        return lanesWhere(
            [&](int other) { return subgroup.bits(operation.operands[0][0])[other] != 0; });
    }

    Bits allEqual() const
    {
        const Scalar type = operation.operandType;
        const auto differs = [&](int other) {
            return std::ranges::any_of(operation.operands[0], [&](Row row) {
                const Bits* const bits = subgroup.bits(row);
                return type.kind == Scalar::Float
                           ? valueOf(bits[other], type) != valueOf(bits[lane], type)
                           : bits[other] != bits[lane];
            });
        };
        return lanesWhere(differs) == 0 ? 1 : 0;
    }
};

template <auto Function>
void runVote(Subgroup& subgroup, const Operation& operation)
{
    forLanes(subgroup.active(), [&](int lane) {
        const auto value = Bits(Function(Vote{subgroup, operation, lane}));
        for (size_t i = 0; i < operation.result.size(); ++i)
            subgroup.set(operation.result[i], lane,
                         {i < 2 ? value >> (32 * i) & operation.resultType.mask() : 0});
    });
}

// clang-format off
constexpr auto Votes = std::to_array<std::pair<Op, Handler>>({
    {Op::OpGroupNonUniformElect, runVote<[](const Vote& v) { return v.lane == std::countr_zero(v.subgroup.active()); }>},
    {Op::OpGroupNonUniformAll, runVote<[](const Vote& v) { return v.ayes() == v.subgroup.active(); }>},
    {Op::OpGroupNonUniformAny, runVote<[](const Vote& v) { return v.ayes() != 0; }>},
    {Op::OpGroupNonUniformAllEqual, runVote<[](const Vote& v) { return v.allEqual(); }>},
    {Op::OpGroupNonUniformBallot, runVote<[](const Vote& v) { return v.ayes(); }>},
    {Op::OpGroupNonUniformInverseBallot, runVote<[](const Vote& v) { return (v.ballot() >> v.lane); }>},
    {Op::OpGroupNonUniformBallotBitExtract, runVote<[](const Vote& v) { return (v.ballot() >> (v.operand(1) & 63)); }>},
    {Op::OpGroupNonUniformBallotBitCount, runVote<[](const Vote& v) { return std::popcount(v.ballot() & reach(v.subgroup, v.operation, v.lane)); }>},
    {Op::OpGroupNonUniformBallotFindLSB, runVote<[](const Vote& v) { return std::countr_zero(v.ballot()); }>},
    {Op::OpGroupNonUniformBallotFindMSB, runVote<[](const Vote& v) { return 63 - std::countl_zero(v.ballot()); }>},
});
// clang-format on

/// Every one of these instructions starts with its scope, and some go on with a GroupOperation.
Operation& emitCollective(Decoder& decoder, const Instruction& instruction, Handler handler,
                          bool grouped)
{
    const std::span<const Id> values = instruction.operands.subspan(grouped ? 2 : 1);
    const Rows zero = decoder.constant(0);
    const Rows result = decoder.allocate(decoder.module().scalarCount(instruction.type));
    Operation& operation = decoder.emit(handler);
    operation.result = result;
    operation.resultType = decoder.module().scalarOf(instruction.type);
    operation.operandType = values.empty() ? Scalar() : decoder.scalarOf(values[0]);
    for (size_t i = 0; i < 2; ++i)
        operation.operands[i] = i < values.size() ? decoder.rows(values[i]) : zero;
    operation.parameter = grouped ? instruction.operands[1] : 0;
    if (GroupOperation(operation.parameter) > GroupOperation::ClusteredReduce)
        decoder.refuseHere("a partitioned subgroup operation");
    if (GroupOperation(operation.parameter) == GroupOperation::ClusteredReduce) {
        const Bits cluster = values.size() > 1 ? decoder.module().constantBits(values[1]) : 0;
        if (!std::has_single_bit(cluster) || cluster > Bits(decoder.code().setting.subgroupSize))
            refuse("the shader has clusters of {} lanes, in subgroups of {}", cluster,
                   decoder.code().setting.subgroupSize);
        operation.cases = {cluster};
    }
    return operation;
}

} // namespace

void addCollectives(Opcodes& table)
{
    for (size_t i = 0; i < Shuffles.size(); ++i) {
        table[Shuffles[i].first] = [i](Decoder& decoder, const Instruction& instruction) {
            Operation& operation = emitCollective(decoder, instruction, runShuffle, false);
            operation.parameter = Index(i);
            operation.name = "exchange values";
            return operation.result;
        };
    }
    for (const auto& [op, vote] : Votes) {
        table[op] = [handler = vote](Decoder& decoder, const Instruction& instruction) {
            return emitCollective(decoder, instruction, handler,
                                  instruction.op == Op::OpGroupNonUniformBallotBitCount)
                .result;
        };
    }
    for (const Combiner& combiner : combiners()) {
        if (combiner.collective == Op::OpNop)
            continue;
        table[combiner.collective] = [&combiner](Decoder& decoder, const Instruction& instruction) {
            Operation& operation = emitCollective(decoder, instruction, runFold, true);
            operation.combiner = &combiner;
            operation.name =
                *decoder.code()
                     .names.insert(fmt::format("{} across the subgroup", combiner.name))
                     .first;
            return operation.result;
        };
    }
}

} // namespace convscope::spirv
