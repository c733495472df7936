// Floats that pass through a narrower type than the case declares.
#include "diagnosis/Causes.h"

#include "diagnosis/Nouns.h"

#include <fmt/core.h>

namespace convscope {
namespace {

/// By OperandRounding::Rule.
constexpr std::array RuleTexts{"rounded to {}", "rounded to {}, with ties away from zero",
                               "truncated to {}"};

void proposeOperands(const Evidence& evidence, Mistakes& mistakes, Precision precision, DType like)
{
    const Problem& problem = evidence.problem;
    const std::string_view name = nameIn(PrecisionNames, precision);
    const int digits = traits(like).precision;
    const bool narrowsOperands =
        std::max(traits(problem.types.input).precision, traits(problem.types.weights).precision)
        > digits;
    const bool narrowsOutput =
        precision != Precision::Tf32 && traits(problem.types.output).precision > digits;
    for (const OperandRounding::Rule rule : RoundingRules) {
        if (!narrowsOperands || problem.precision == precision)
            break;
        const std::string how = fmt::format(fmt::runtime(RuleTexts[rule]),
                                            precision == Precision::Tf32 ? "TF32" : name);
        const OperandRounding rounding{precision, rule};
        mistakes.push_back({.text = fmt::format("The operands are {}.", how),
                            .apply = [=](Replay& replay) { replay.operandRounding = rounding; },
                            .remedy = fmt::format("--precision {}", name)});
        for (const bool stores : {false, true}) {
            if (rule != OperandRounding::TiesToEven || precision == Precision::Tf32
                || (stores ? !narrowsOutput : !problem.hasBias))
                continue;
            for (const bool roundsBias :
                 stores&& problem.hasBias ? std::vector{true, false} : std::vector{true}) {
                mistakes.push_back(
                    {.text = fmt::format("The operands and the {} are {}.",
                                         stores ? "output" : "bias", how),
                     .apply =
                         [=](Replay& replay) {
                             replay.operandRounding = rounding;
                             replay.roundsBias = roundsBias;
                             replay.storedAs = stores ? like : replay.storedAs;
                         },
                     .remedy = fmt::format("--precision {}{}", name,
                                           stores ? fmt::format(" --output-dtype {}", name) : "")});
            }
        }
    }
    if (narrowsOutput)
        mistakes.push_back({.text = fmt::format("The output is rounded to {}.", name),
                            .apply = [like](Replay& replay) { replay.storedAs = like; },
                            .remedy = fmt::format("--output-dtype {}", name)});
    if (precision != Precision::Tf32 && problem.types.output == like)
        mistakes.push_back(
            {fmt::format("The output is truncated to {}, and not rounded to nearest.", name),
             [](Replay& replay) { replay.truncatesOutput = true; }});
}

} // namespace

void proposeTf32(const Evidence& evidence, Mistakes& mistakes)
{
    proposeOperands(evidence, mistakes, Precision::Tf32, DType::F16);
}

void proposeF16(const Evidence& evidence, Mistakes& mistakes)
{
    proposeOperands(evidence, mistakes, Precision::F16, DType::F16);
}

void proposeBf16(const Evidence& evidence, Mistakes& mistakes)
{
    proposeOperands(evidence, mistakes, Precision::Bf16, DType::BF16);
}

// Statistics.cpp confirms this cause in any order of work. These replays are for when the order is
// a plain one, and the errors too few or too alike for statistics.
void proposeHalfSums(const Evidence& evidence, Mistakes& mistakes)
{
    if (evidence.problem.isInteger() || traits(evidence.problem.types.accumulator).bytes < 4)
        return;
    for (const DType type : {DType::F16, DType::BF16}) {
        for (unsigned ways = 0; ways < (evidence.problem.hasBias ? 8U : 4U); ++ways) {
            const NarrowSum narrow{.type = type,
                                   .tapsOutermost = (ways & 1) != 0,
                                   .roundsProducts = (ways & 2) != 0,
                                   .biasFirst = (ways & 4) != 0};
            mistakes.push_back(
                {.text = fmt::format("The running sum is kept in {}, with {} outermost.",
                                     traits(type).name,
                                     sumAxisText(evidence.problem, narrow.tapsOutermost)),
                 .apply = [narrow](Replay& replay) { replay.narrowSum = narrow; },
                 .isRare = true,
                 .remedy = fmt::format("--accumulator {}", traits(type).name)});
        }
        const bool narrowsOperands =
            traits(evidence.problem.types.input).precision > traits(type).precision;
        const OperandRounding operands{type == DType::F16 ? Precision::F16 : Precision::Bf16};
        mistakes.push_back(
            {.text = fmt::format("Each product{} is rounded to {} before a wider sum takes it.",
                                 narrowsOperands ? ", like its operands," : "", traits(type).name),
             .apply =
                 [=](Replay& replay) {
                     replay.narrowSum = NarrowSum{.type = type, .part = 1};
                     if (narrowsOperands)
                         replay.operandRounding = operands;
                 },
             .isRare = true});
    }
}

} // namespace convscope
