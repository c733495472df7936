#include "debugger/exploring/Difference.h"

#include "debugger/Edits.h"
#include "tensor/Parallel.h"

#include <fmt/core.h>

#include <atomic>

namespace convscope {
namespace {

const std::byte* bufferOf(const std::optional<Tensor>& tensor)
{
    return tensor ? tensor->data<std::byte>() : nullptr;
}

/// What a row's weight met. A skipped tap, a loaded zero and a masked product are all padding.
auto inputMet(const TermRow* row)
{
    const bool isReal = row && row->input && row->input->kind != Origin::Padding;
    return isReal
               ? std::optional(std::tuple(row->input->kind, row->input->role, row->input->element))
               : std::nullopt;
}

Event storeOf(const Frame& frame)
{
    const std::optional<OutputWrite>& write = frame.terms->write;
    return write ? Event{write->step, write->lane,
                         frame.unit->outline.steps[size_t(write->step)].line}
                 : Event();
}

} // namespace

bool sharesData(const Case& first, const Case& second)
{
    return first.problem == second.problem && bufferOf(first.input) == bufferOf(second.input)
           && bufferOf(first.weights) == bufferOf(second.weights)
           && bufferOf(first.bias) == bufferOf(second.bias)
           && bufferOf(first.actual) == bufferOf(second.actual);
}

double differenceAt(const Run& first, const Run& second, Index output)
{
    const double one = first.judgement.actual.atAddress(output);
    const double other = second.judgement.actual.atAddress(output);
    return one == other || (std::isnan(one) && std::isnan(other)) ? 0 : one - other;
}

Disparity gapAt(const Run& first, const Run& second, Index output)
{
    const double difference = std::abs(differenceAt(first, second, output));
    if (difference == 0)
        return Disparity::None;
    const bool bothRight = !first.judgement.isWrong(output) && !second.judgement.isWrong(output);
    return bothRight || difference <= first.judgement.bound(output) + second.judgement.bound(output)
               ? Disparity::Rounding
               : Disparity::Beyond;
}

std::optional<RunDifference> differenceOf(const Run& first, const Run& second,
                                          const Progress& progress)
{
    const Tensor marks(DType::U8, first.judgement.actual.shape());
    const std::span<std::uint8_t> bytes(marks.data<std::uint8_t>(), size_t(marks.size()));
    std::atomic<Index> done = 0;
    std::atomic<bool> cancelled = false;
    parallelRanges(marks.size(), 1 << 16, [&](Index begin, Index end) {
        if (progress && !progress("Comparing the outputs", double(done) / double(bytes.size())))
            cancelled = true;
        for (Index output = begin; output < end && !cancelled; ++output)
            bytes[size_t(output)] = std::uint8_t(gapAt(first, second, output));
        done += end - begin;
    });
    if (cancelled)
        return std::nullopt;
    const Index same = std::ranges::count(bytes, std::uint8_t(Disparity::None));
    const Index beyond = std::ranges::count(bytes, std::uint8_t(Disparity::Beyond));
    const auto notable = std::uint8_t(beyond > 0 ? Disparity::Beyond : Disparity::Rounding);
    for (std::uint8_t& byte : bytes)
        byte = byte == notable ? 1 : 0;
    return RunDifference{marks.size() - same, beyond, MarkCounts(marks)};
}

std::shared_ptr<const SheetPicture> pictureOfDifference(const Run& first, const Run& second,
                                                        const Plane& plane)
{
    const auto over = [&](DType type, const auto& valueAt) {
        return Tensor::generated(type, {plane.size()}, [&](Index from, std::span<double> values) {
            for (double& value : values)
                value = valueAt(plane.first + from++);
        });
    };
    struct Drawn {
        Run run;
        SheetPicture picture;
    };
    // The differences are judged as an output that should be all zeros.
    const auto drawn = std::make_shared<Drawn>();
    const Tensor zeros = over(DType::F64, [](Index) { return 0.0; });
    drawn->run.data.problem = first.data.problem;
    drawn->run.judgement = {
        over(DType::F64, [&](Index output) { return differenceAt(first, second, output); }),
        {zeros, zeros},
        over(DType::U8,
             [&](Index output) { return gapAt(first, second, output) == Disparity::Beyond; })};
    drawn->picture = pictureOf(
        drawn->run, {Subject::Error, Sheet::of({0, plane.rows, plane.columns}), Metric::Absolute});
    return {drawn, &drawn->picture};
}

std::vector<TermPair> pairTerms(const TermReport& first, const TermReport& second)
{
    std::vector<TermPair> pairs;
    size_t required = 0;
    for (; required < first.rows.size() && first.rows[required].required; ++required)
        pairs.push_back({{&first.rows[required], &second.rows[required]}});

    const auto identity = [](const TermRow& row) {
        return std::tuple(row.factor.role, row.factor.element, inputMet(&row));
    };
    std::multimap<decltype(identity(TermRow())), size_t> unmatched;
    for (const TermRow& row : std::span(first.rows).subspan(required)) {
        unmatched.emplace(identity(row), pairs.size());
        pairs.push_back({{&row, nullptr}});
    }
    for (const TermRow& row : std::span(second.rows).subspan(required)) {
        if (const auto match = unmatched.extract(identity(row)))
            pairs[match.mapped()].sides[1] = &row;
        else
            pairs.push_back({{nullptr, &row}});
    }

    const auto isKnown = [](const TermReport& report, const TermRow* row) {
        return row ? row->status != TermStatus::Unknown : report.isCompared && report.complete;
    };
    for (TermPair& pair : pairs) {
        const auto [one, other] = pair.sides;
        pair.isKnown = isKnown(first, one) && isKnown(second, other);
        pair.differs = pair.isKnown && inputMet(one) != inputMet(other);
    }
    return pairs;
}

std::string pairedTermsText(std::span<const TermPair> pairs)
{
    if (const Index count = std::ranges::count_if(pairs, &TermPair::differs); count > 0)
        return fmt::format("{} of its terms differ{}.", countText(count), count == 1 ? "s" : "");
    return std::ranges::all_of(pairs, &TermPair::isKnown)
               ? "Both add up the same terms."
               : "Its terms are not known on both sides.";
}

std::string writerText(const Frame& frame)
{
    const Program* const program = frame.run->program.get();
    if (!program)
        return "It has no steps.";
    const Index unit = program->writerOf(frame.selection.element);
    if (unit < 0)
        return fmt::format("No {} writes it.", program->info().unitNoun);
    const std::string name = capitalised(program->unitName(program->info().lastStage(), unit));
    const Event store = storeOf(frame);
    return store ? fmt::format("{}, {}", name, frame.wording->event(store)) : name;
}

std::string writerSource(const Frame& frame)
{
    const Event store = storeOf(frame);
    if (!store)
        return {};
    const std::vector<std::string_view> lines =
        sourceLines(frame.run->program->info().sources[size_t(store.line.file)].text);
    const auto number = size_t(store.line.number - 1);
    return std::string(number < lines.size() ? lines[number] : "");
}

} // namespace convscope
