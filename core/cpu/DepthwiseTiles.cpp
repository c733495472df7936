#include "cpu/DepthwiseTiles.h"

#include "tensor/InputError.h"

namespace convscope::depthwiseTiles {
namespace {

constexpr Index MostTileCells = 1 << 20;

void requireDepthwise(const Problem& problem)
{
    const Types& types = problem.types;
    if (problem.op != Op::Conv || problem.rank > 2)
        refuse("it runs 1-D and 2-D conv, and this is {}-D {}", problem.rank,
               nameIn(OpNames, problem.op));
    if (problem.groups != problem.channels)
        refuse("it needs a group for each of the {} channels, and group is {}", problem.channels,
               problem.groups);
    const auto isByte = [](DType type) { return type == DType::U8 || type == DType::I8; };
    const bool floats =
        (types.input == DType::F32 || types.input == DType::F16) && types.weights == types.input
        && (!problem.hasBias || types.bias == types.input) && types.accumulator != DType::F64;
    if (!floats && !(isByte(types.input) && isByte(types.weights))) {
        refuse("it takes operands that are all f32, all f16 or 8-bit, and these are {} by {}, "
               "summed in {}",
               traits(types.input).name, traits(types.weights).name,
               traits(types.accumulator).name);
    }
}

Index usualEdge(const Problem& problem)
{
    if (problem.isInteger())
        return 2;
    return problem.types.input == DType::F32 && problem.width().stride == 1 ? 4 : 3;
}

} // namespace

#include "cpu/kernels/DepthwiseAxis.inc"

Tiles::Tiles(const Problem& problem, Variant& variant)
    : m_batch(problem.batch)
{
    requireDepthwise(problem);
    const Index edge = variant.number("tile", usualEdge(problem), 1, 8);
    const auto fault =
        Fault(variant.choice("fault", {"none", "first-tile-pad", "phase-length", "double-rounding",
                                       "zero-padding", "relu6-ceiling"}));
    m_rows = {problem.height(), problem.outputExtents()[1], problem.rank == 1 ? 1 : edge, fault};
    m_columns = {problem.width(), problem.outputExtents()[2], edge, fault};
    if (m_rows.inputEdge * m_columns.inputEdge > MostTileCells)
        refuse("its input tile would be {}x{}; try -D tile=1", m_rows.inputEdge,
               m_columns.inputEdge);

    for (Index i = 0; i < m_rows.phases(); ++i) {
        for (Index j = 0; j < m_columns.phases(); ++j)
            m_phaseStarts.push_back(count() + m_batch * m_rows.tilesOf(i) * m_columns.tilesOf(j));
    }
}

Shape Tiles::grid() const
{
    return m_phaseStarts.size() == 2 ? Shape{m_batch, m_rows.tilesOf(0), m_columns.tilesOf(0)}
                                     : Shape{count()};
}

TilePlace Tiles::place(Index index) const
{
    const auto start = std::ranges::upper_bound(m_phaseStarts, index) - 1;
    const Index i = (start - m_phaseStarts.begin()) / m_columns.phases();
    const Index j = (start - m_phaseStarts.begin()) % m_columns.phases();
    const Index row = (index - *start) / m_columns.tilesOf(j);
    return {row / m_rows.tilesOf(i), m_rows.span(i, row % m_rows.tilesOf(i)),
            m_columns.span(j, (index - *start) % m_columns.tilesOf(j))};
}

Index Tiles::indexOf(Index n, Index y, Index x) const
{
    const Index i = y % m_rows.axis.dilation;
    const Index j = x % m_columns.axis.dilation;
    const Index row = n * m_rows.tilesOf(i) + y / m_rows.axis.dilation / m_rows.outputEdge;
    return m_phaseStarts[size_t(i * m_columns.phases() + j)] + row * m_columns.tilesOf(j)
           + x / m_columns.axis.dilation / m_columns.outputEdge;
}

} // namespace convscope::depthwiseTiles
