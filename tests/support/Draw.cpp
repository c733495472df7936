#include "support/Cases.h"

namespace convscope {
namespace {

using enum DType;

} // namespace

Draw::Draw(Index seed)
    : m_seed(seed)
    , m_engine(std::uint64_t(seed))
{
}

Index Draw::between(Index low, Index high)
{
    return low + Index(m_engine() % std::uint64_t(high - low + 1));
}

void Draw::finish(Problem& problem)
{
    problem.mode = Mode(between(0, 1));
    problem.activation = Activation(between(0, 2));
    problem.hasBias = between(0, 1) == 1;
    for (Axis& axis : problem.usedAxes()) {
        axis.padBefore = between(0, between(0, 3) == 0 ? 6 : 2);
        axis.padAfter = between(-1, 3);
        const bool fits = problem.op == Op::ConvTranspose
                              ? problem.outputSize(axis) > 0
                              : axis.extent() <= axis.input + axis.padBefore + axis.padAfter;
        if (!fits)
            problem.setOutputSize(axis, between(1, 2));
    }
}

void Draw::drawTypes(Problem& problem, std::initializer_list<DType> choices)
{
    const DType type = oneOf(choices);
    const bool narrowSum = traits(type).bytes == 2 && between(0, 3) == 0;
    problem.types = {type, type, type, type, type == F64 || narrowSum ? type : F32};
    if (isFloat(type))
        return;

    const DType operand = type == U8 ? oneOf({U8, I8}) : type;
    problem.types = {type, operand, DType::I32, DType::I32,
                     between(0, 3) == 0 ? DType::I16 : DType::I32};
    const bool symmetric = between(0, 3) == 0;
    const auto zeroPointOf = [&](DType of) {
        return symmetric ? 0 : between(Index(traits(of).lowest), Index(traits(of).highest));
    };
    const auto zeroPoint = [&] { return zeroPointOf(operand); };
    const bool perFilter = between(0, 1) == 1;
    problem.inputZeroPoint = zeroPointOf(type);
    problem.weightsZeroPoints.resize(perFilter ? size_t(problem.filters) : 1);
    std::ranges::generate(problem.weightsZeroPoints, zeroPoint);
    if (problem.activation != Activation::Relu6 && between(0, 1) == 0)
        return;
    problem.types.output = between(0, 1) == 0 ? DType::U8 : DType::I8;
    Requantization scales{0.02, std::vector<double>(problem.weightsZeroPoints.size()), 0.07,
                          between(0, 100), Rounding(between(0, 1))};
    std::ranges::generate(scales.weightsScales, [&] { return double(between(1, 100)) * 1e-4; });
    problem.requantization = scales;
}

Problem Draw::anyProblem(Op op, Index mostChannels, Index mostFilters)
{
    Problem problem{
        .op = op, .rank = size_t(between(1, 3)), .batch = between(1, 2), .groups = between(1, 3)};
    problem.channels = problem.groups * between(1, mostChannels);
    problem.filters = problem.groups * between(1, mostFilters);
    for (Axis& axis : problem.usedAxes())
        axis = {between(1, problem.rank == 3 ? 4 : 7), between(1, 3), between(1, 3), between(1, 2)};
    problem.axes[2].input = between(1, problem.rank == 1 ? 220 : 20);
    finish(problem);
    return problem;
}

Problem Draw::denseProblem(Index mostChannels, Index mostFilters, Index mostDilation)
{
    Problem problem{.rank = size_t(between(0, 4) == 0 ? 1 : 2),
                    .batch = between(1, 2),
                    .channels = between(1, mostChannels),
                    .filters = between(1, mostFilters)};
    for (Axis& axis : problem.usedAxes())
        axis = {between(1, 6), between(1, 3), between(1, 2), between(1, mostDilation)};
    problem.axes[2].input = between(1, 40);
    finish(problem);
    return problem;
}

Case Draw::anyCase()
{
    Problem problem = anyProblem(Op(between(0, 2)), 4, 6);
    drawTypes(problem, {F64, F32, F16, BF16, I16, I8, U8, I4, U4});
    return generatedCase(problem, m_seed);
}

Trial Draw::depthwiseTrial()
{
    // Half are the square f32 problems that have builds of their own.
    const bool usual = between(0, 1) == 0;
    const Index channels = between(1, 40);
    Problem problem{.rank = usual || between(0, 5) > 0 ? 2U : 1U,
                    .batch = between(1, 2),
                    .channels = channels,
                    .filters = channels * (usual ? 1 : between(1, 3)),
                    .groups = channels};
    const Index kernel = 3 + 2 * between(0, 1);
    const Index stride = between(1, 2);
    for (Axis& axis : problem.usedAxes())
        axis = {between(1, 22), usual ? kernel : between(1, 6), usual ? stride : between(1, 3),
                oneOf({1, 1, 2, 3})};
    finish(problem);
    if (!usual)
        drawTypes(problem, {F32, F16, U8, U8, I8});
    return {generatedCase(problem, m_seed),
            between(0, 2) == 0 ? Defines{{"tile", textBetween(1, 4)}} : Defines()};
}

Trial Draw::matmulTrial(Index block)
{
    Problem problem = anyProblem(Op::Conv, 10, 20);
    if (block > 1 && between(0, 3) > 0) {
        problem.groups = 1;
    } else {
        problem.channels = problem.groups * block * ceilDivide(problem.groupChannels(), block);
        problem.filters = problem.groups * block * ceilDivide(problem.groupFilters(), block);
    }
    drawTypes(problem, {F64, F32, F16, BF16, I16, I8, U8, I8, U8, I4, U4});
    return {generatedCase(problem, m_seed),
            {{"transpose_a", textBetween(0, 1)}, {"transpose_b", textBetween(0, 1)}}};
}

Trial Draw::convgemmTrial()
{
    // WGD, MDIMCD, NDIMCD, MDIMAD, NDIMBD, KWID, VWMD, VWND, PADA, PADB.
    constexpr auto Tunings = std::to_array<std::array<int, 10>>({{32, 16, 8, 8, 16, 1, 1, 1, 0, 0},
                                                                 {8, 8, 8, 8, 8, 1, 1, 1, 1, 1},
                                                                 {16, 8, 8, 8, 8, 2, 2, 2, 1, 0},
                                                                 {32, 8, 8, 8, 8, 4, 4, 4, 0, 1},
                                                                 {16, 2, 2, 2, 2, 1, 8, 8, 0, 0}});
    constexpr std::array Names{"WGD",  "MDIMCD", "NDIMCD", "MDIMAD", "NDIMBD",
                               "KWID", "VWMD",   "VWND",   "PADA",   "PADB"};
    const auto& tuning = Tunings[size_t(between(0, std::ssize(Tunings) - 1))];
    Defines defines;
    for (size_t i = 0; i < Names.size(); ++i)
        defines[Names[i]] = std::to_string(tuning[i]);
    for (const char* offset : {"INPUT_OFFSET", "WEIGHTS_OFFSET", "OUTPUT_OFFSET"})
        defines[offset] = oneOf({"0", "0", "8", "10"});

    Problem problem = denseProblem(12, 40, 2);
    // Vector loads need sizes that divide.
    if (between(0, 1) == 0) {
        problem.channels = 8;
        problem.setOutputSize(problem.axes[2], 8 * between(1, 5));
    }
    drawTypes(problem, {F32, F32, F16, F64});
    return {generatedCase(problem, m_seed), defines};
}

Trial Draw::trialFor(std::string_view path)
{
    if (path == "direct")
        return {anyCase(), {}};
    if (path == "depthwise")
        return depthwiseTrial();
    if (path.starts_with("matmul"))
        return matmulTrial(path == "matmul" ? 1 : path == "matmul-mk8" ? 8 : 4);
    if (path.starts_with("convgemm"))
        return convgemmTrial();

    Problem problem;
    Defines defines;
    if (path == "im2col") {
        problem = anyProblem(Op(between(0, 1)), 20, 20);
        drawTypes(problem, {F32, F32, F16, BF16});
        problem.types.accumulator = F32;
    } else if (path == "local") {
        problem = anyProblem(Op::Local, 2, oneOf({8, 40, 130}));
        defines = {{"batch_gap", oneOf({"0", "5"})}};
        if (between(0, 1) == 0)
            defines["fused"] = "0";
    } else if (path == "lds") {
        problem = denseProblem(34, 40, 1);
        drawTypes(problem, {F32, F16});
        defines = {{"TRANSPOSED", textBetween(0, 1)},
                   {"WRITE_OUT", oneOf({"padded", "unpadded", "swizzled"})}};
    } else {
        problem = denseProblem(8, 140, 2);
        defines = {{"TILE_PIXELS", oneOf({"0", "32", "128"})},
                   {"TILE_FILTERS", oneOf({"0", "64", "128"})},
                   {"THREAD_PIXELS", oneOf({"0", "8"})},
                   {"THREAD_FILTERS", oneOf({"0", "8"})},
                   {"SLAB_ROWS", oneOf({"0", "8"})}};
    }
    return {generatedCase(problem, m_seed), defines};
}

} // namespace convscope
