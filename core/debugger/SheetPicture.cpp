#include "debugger/SheetPicture.h"

#include "tensor/Parallel.h"

#include <numeric>

namespace convscope {
namespace {

constexpr Index MostLoneCells = 24;
/// Two fifths of the shades of values.
constexpr int ValueLead = 100;

constexpr Index CellsToAThread = 1 << 17;

Plane planeOfSheet(const Sheet& sheet)
{
    return {sheet.first, sheet.inner.row, sheet.inner.column};
}

/// Calls `shade` with each element, from several threads.
template <class ShadeOf>
std::vector<Shade> shadesOf(const Sheet& sheet, const ShadeOf& shade)
{
    const GridPoint size = sheet.size();
    std::vector<Shade> shades(size_t(size.row * size.column));
    parallelRanges(std::ssize(shades), CellsToAThread, [&](Index begin, Index end) {
        GridPoint cell{begin / size.column, begin % size.column};
        for (Index i = begin; i < end; ++i) {
            const Index element = sheet.element(cell);
            shades[size_t(i)] = element >= 0       ? shade(element)
                                : sheet.planes > 1 ? GapShade
                                                   : PaddingShade;
            if (++cell.column == size.column)
                cell = {cell.row + 1, 0};
        }
    });
    return shades;
}

/// Notes which cells are wrong or special, and builds the pyramid.
template <class IsWrong>
void finishPicture(SheetPicture& picture, const GridPoint& size, std::vector<Shade> shades,
                   const IsWrong& isWrong)
{
    std::array<Index, 256> counts{};
    std::vector<GridPoint> wrongCells;
    std::vector<GridPoint> oddCells;
    const auto note = [&](std::vector<GridPoint>& cells, Index i) {
        if (std::ssize(cells) <= MostLoneCells)
            cells.push_back({i / size.column, i % size.column});
    };
    for (Index i = 0; i < std::ssize(shades); ++i) {
        const Shade shade = shades[size_t(i)];
        counts[shade] = 1;
        if (shade >= UnwrittenShade)
            note(oddCells, i);
        if (isWrong(i, shade)) {
            ++picture.wrong;
            note(wrongCells, i);
        }
    }
    for (const auto& [shade, special] : SpecialShades) {
        if (counts[size_t(shade)] > 0)
            picture.specials.insert(special);
    }
    for (const std::vector<GridPoint>* cells : {&wrongCells, &oddCells}) {
        if (std::ssize(*cells) <= MostLoneCells)
            picture.loneCells.insert(picture.loneCells.end(), cells->begin(), cells->end());
    }
    const int lead =
        picture.errors || picture.request.subject == Subject::Variation ? 0 : ValueLead;
    picture.shades = std::make_shared<const ShadeMap>(size, std::move(shades), lead);
}

void countAlongAxes(SheetPicture& picture, const Judgement& judgement, const Plane& plane)
{
    picture.wrongByRow.resize(size_t(plane.rows) + 1);
    picture.wrongByColumn.resize(size_t(plane.columns) + 1);
    for (Index row = 0; row < plane.rows; ++row) {
        for (Index column = 0; column < plane.columns; ++column) {
            const Index wrong = judgement.isWrong(plane.element({row, column})) ? 1 : 0;
            picture.wrongByRow[size_t(row) + 1] += wrong;
            picture.wrongByColumn[size_t(column) + 1] += wrong;
        }
    }
    for (RunningCounts* counts : {&picture.wrongByRow, &picture.wrongByColumn})
        std::partial_sum(counts->begin(), counts->end(), counts->begin());
}

const Tensor& tensorOf(const Run& run, Subject subject)
{
    switch (subject) {
    case Subject::Expected:
        return run.judgement.reference.expected;
    case Subject::Replayed:
        return run.diagnosis.explanations.at(0).replayed;
    case Subject::Variation:
        return run.variation.value();
    case Subject::Input:
        return run.data.input;
    case Subject::Weights:
        return run.data.weights;
    default:
        return run.judgement.actual;
    }
}

void drawValues(SheetPicture& picture, const Run& run)
{
    const Subject subject = picture.request.subject;
    const Sheet& sheet = picture.request.sheet;
    const Tensor& scaled =
        tensorOf(run, subject <= Subject::Replayed ? Subject::Expected : subject);
    picture.scale = ValueScale(subject == Subject::Weights);
    for (Index plane = 0; plane < sheet.planes; ++plane) {
        for (Index i = 0; i < sheet.inner.row * sheet.inner.column; ++i)
            picture.scale.include(
                scaled.at(sheet.first + plane * sheet.planeStride + i * sheet.stride));
    }
    const Tensor& values = tensorOf(run, subject);
    const bool judged = subject == Subject::Actual && !run.heldBack;
    const auto shade = [&](Index element) -> Shade {
        const double value = values.at(element);
        return std::isnan(value) && subject == Subject::Actual
                       && (run.heldBack || isUnwritten(run.judgement, element))
                   ? UnwrittenShade
                   : valueShade(value, picture.scale);
    };
    finishPicture(picture, sheet.size(), shadesOf(sheet, shade),
                  [&](Index i, Shade) { return judged && run.judgement.isWrong(sheet.first + i); });
}

void drawErrors(SheetPicture& picture, const Judgement& judgement)
{
    const Sheet& sheet = picture.request.sheet;
    const Plane plane = planeOfSheet(sheet);
    const ErrorScale& scale = picture.errors.emplace(judgement, plane, picture.request.metric);
    finishPicture(picture, sheet.size(),
                  shadesOf(sheet, [&](Index at) { return errorShade(judgement, scale, at); }),
                  [](Index, Shade shade) { return shade >= FirstHotShade; });
    if (picture.wrong > 0 && plane.rows > 1)
        countAlongAxes(picture, judgement, plane);
}

void drawOverview(SheetPicture& picture, const Run& run)
{
    const Problem& problem = run.data.problem;
    const Judgement& judgement = run.judgement;
    const GridPoint size = overviewSize(problem);
    const ErrorScale& scale = picture.errors.emplace(judgement, Plane(), Metric::OverBound);
    const auto rank = [&](Index output) { return ErrorScale::rank(judgement, output); };
    std::vector<Shade> shades(size_t(size.row * size.column));
    std::vector<Index>& worst = picture.worstOfChannel;
    worst.resize(size_t(size.column));
    const Index grain = CellsToAThread / (judgement.actual.size() / size.column);
    parallelRanges(size.column, grain, [&](Index begin, Index end) {
        for (Index channel = begin; channel < end; ++channel) {
            for (Index row = 0; row < size.row; ++row) {
                const Index output = worstOutputAt(run, {row, channel});
                shades[size_t(row * size.column + channel)] = errorShade(judgement, scale, output);
                if (row == 0 || rank(output) > rank(worst[size_t(channel)]))
                    worst[size_t(channel)] = output;
            }
        }
    });
    finishPicture(picture, size, std::move(shades),
                  [](Index, Shade shade) { return shade >= FirstHotShade; });
    picture.channelsByError.resize(worst.size());
    std::iota(picture.channelsByError.begin(), picture.channelsByError.end(), 0);
    std::ranges::stable_sort(picture.channelsByError, std::greater(), [&](Index channel) {
        return std::pair(judgement.mismatchesByFilter[size_t(channel)],
                         rank(worst[size_t(channel)]));
    });
}

void sampleWriters(SheetPicture& picture, const Program& program)
{
    const Plane plane = planeOfSheet(picture.request.sheet);
    GridPoint& stride = picture.writerStride;
    while (ceilDivide(plane.rows, stride.row) * ceilDivide(plane.columns, stride.column)
           > MostExactWriters)
        stride = {2 * stride.row, 2 * stride.column};
    for (Index row = 0; row < plane.rows; row += stride.row) {
        for (Index column = 0; column < plane.columns; column += stride.column)
            picture.writers.push_back(program.writerOf(plane.element({row, column})));
    }
}

void traceLines(SheetPicture& picture, const Run& run)
{
    const auto add = [&](Subject subject) {
        const SheetRequest request{subject, picture.request.sheet, picture.request.metric};
        const auto sample = [&run, request](Index column) {
            const Index element = request.sheet.element({0, column});
            return element < 0 ? NAN : numberAt(run, request, element);
        };
        picture.lines.push_back({subject, Envelope(request.sheet.size().column, sample)});
    };
    const Subject subject = picture.request.subject;
    add(subject);
    if (subject <= Subject::Replayed)
        add(subject == Subject::Actual ? Subject::Expected : Subject::Actual);
}

} // namespace

ShadeColors SheetPicture::colors(Ground ground) const
{
    ShadeColors table{};
    for (size_t step = 0; step <= RampSteps; ++step) {
        const double position = double(step) / RampSteps;
        const double size = position * position * (scale.highest() > 0 ? scale.highest() : 1);
        if (!lines.empty()) {
            const Color plain = rampColor(Ramp::Cool, 0, ground);
            table[FirstShade + step] = {plain};
            table[FirstHotShade + step] = {
                errors ? blended(plain, rampColor(Ramp::Hot, 0, ground), 0.3) : plain};
        } else if (request.subject == Subject::Variation) {
            table[FirstShade + 2 * step] = {
                rampColor(step == 0 ? Ramp::Cool : Ramp::Hot, position * position, ground)};
        } else if (errors) {
            table[FirstShade + step] = {rampColor(Ramp::Cool, position, ground)};
            table[FirstHotShade + step] = {rampColor(Ramp::Hot, position, ground)};
        } else {
            table[FirstShade + 2 * step] = scale.cell(size, ground);
            table[FirstShade + 2 * step + 1] = scale.cell(-size, ground);
        }
    }
    for (const auto& [shade, special] : SpecialShades)
        table[size_t(shade)] = specialCell(special, ground);
    return table;
}

bool SheetPicture::isWrong(const GridPoint& cell) const
{
    return shades->at(cell) >= FirstHotShade;
}

Index SheetPicture::writerNear(const GridPoint& cell) const
{
    const Index across = ceilDivide(request.sheet.inner.column, writerStride.column);
    return writers[size_t(cell.row / writerStride.row * across
                          + cell.column / writerStride.column)];
}

SheetPicture pictureOf(const Run& run, const SheetRequest& request)
{
    SheetPicture picture{request};
    const bool isSignal = run.data.problem.rank == 1 && request.subject <= Subject::Input;
    if (request.subject == Subject::Writers)
        sampleWriters(picture, *run.program);
    else if (request.subject == Subject::Overview)
        drawOverview(picture, run);
    else if (request.subject == Subject::Error
             || (isSignal && request.subject < Subject::Error && !run.heldBack))
        drawErrors(picture, run.judgement);
    else
        drawValues(picture, run);
    if (isSignal)
        traceLines(picture, run);
    return picture;
}

Index costOf(const Run& run, const SheetRequest& request)
{
    const Index cells = request.sheet.size().row * request.sheet.size().column;
    const Index outputs = run.judgement.actual.size();
    // The first question about a writer may have to run every unit.
    constexpr Index WriterCost = 8;
    if (request.subject == Subject::Writers)
        return WriterCost * (outputs > MostExactWriters ? outputs : cells);
    return request.subject == Subject::Overview ? outputs : cells;
}

double numberAt(const Run& run, const SheetRequest& request, Index element)
{
    return request.subject == Subject::Error ? run.judgement.error(element, request.metric)
                                             : tensorOf(run, request.subject).at(element);
}

GridPoint overviewSize(const Problem& problem)
{
    return {problem.batch * problem.outputExtents()[0], problem.filters};
}

Index firstOutputAt(const Problem& problem, const GridPoint& overviewCell)
{
    const auto [depths, rows, columns] = problem.outputExtents();
    const Index channel = overviewCell.row / depths * problem.filters + overviewCell.column;
    return (channel * depths + overviewCell.row % depths) * rows * columns;
}

Index worstOutputAt(const Run& run, const GridPoint& overviewCell)
{
    const auto [depths, rows, columns] = run.data.problem.outputExtents();
    const Index first = firstOutputAt(run.data.problem, overviewCell);
    Index worst = first;
    double highest = 0;
    for (Index output = first; output < first + rows * columns; ++output) {
        if (const double rank = ErrorScale::rank(run.judgement, output); rank > highest) {
            highest = rank;
            worst = output;
        }
    }
    return worst;
}

GridPoint overviewCellOf(const Problem& problem, Index output)
{
    const Plane plane = Plane::around(output, problem.outputShape());
    return {plane.image * problem.outputExtents()[0] + plane.depth, plane.channel};
}

} // namespace convscope
