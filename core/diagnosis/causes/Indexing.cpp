// A sum that is made for another pixel, group or image than the one that it is stored for.
#include "diagnosis/Causes.h"
#include "diagnosis/Nouns.h"
#include "diagnosis/Phrases.h"

#include <fmt/ranges.h>

namespace convscope {
namespace {

template <class Entry>
Replay::Table<Index> mapOf(Index count, Entry entry)
{
    Shape values;
    for (Index i = 0; i < count; ++i)
        values.push_back(entry(i));
    return shared(std::move(values));
}

} // namespace

void proposeRowTiles(const Evidence& evidence, Mistakes& mistakes)
{
    constexpr Index LargestTile = 256;
    const Extents outputs = evidence.problem.outputExtents();
    // Tiles that are longer than the image all look alike.
    const Index largest = std::min(LargestTile, Index(std::bit_ceil(size_t(volume(outputs)))));
    for (const bool usual : {true, false}) {
        for (Index tile = 2; tile <= largest && outputs[0] * outputs[1] > 1; ++tile) {
            if (outputs[2] % tile != 0
                && usual == (std::has_single_bit(size_t(tile)) && tile > 2)) {
                mistakes.push_back({fmt::format("Tiles of {} pixels keep their first pixel's row, "
                                                "and run past its end instead of wrapping.",
                                                tile),
                                    [tile](Replay& replay) { replay.rowTile = tile; }, !usual});
            }
        }
    }
}

void proposeRepeats(const Evidence& evidence, Mistakes& mistakes)
{
    constexpr Index LongestRun = 256;
    const Extents outputs = evidence.problem.outputExtents();
    const Index pixels = volume(outputs);
    const bool ofWeights = evidence.problem.gradient == Gradient::Weights;
    const auto ways = std::to_array<Named<Replay::Repeat>>({
        {"along a row", {1, 1, outputs[2]}},
        {"through a plane", {1, 1, pixels}},
        {"down a column", {1, outputs[2], outputs[1]}},
        {"through the depth", {1, outputs[1] * outputs[2], outputs[0]}},
        {ofWeights ? "across filters" : "across channels", {1, pixels, evidence.problem.filters}},
        {ofWeights ? "through dw taken as IOHW" : "through the whole tensor",
         {1, 1, evidence.actual.size()}},
    });
    for (auto [name, repeat] : ways) {
        for (repeat.length = 2; repeat.length <= std::min(repeat.size, LongestRun);
             ++repeat.length) {
            // The actual output alone says whether it repeats. A region may be unwritten as well.
            Index equal = 0;
            Index unequal = 0;
            for (size_t i = 0; i < evidence.samples().size() && unequal <= equal + 2; ++i) {
                const Index output = evidence.samples()[i];
                const Index first =
                    output - output / repeat.stride % repeat.size % repeat.length * repeat.stride;
                if (first != output && (evidence.isFree(first) == evidence.isFree(output)))
                    ++(evidence.actualAt(first) == evidence.actualAt(output) ? equal : unequal);
            }
            if (equal > 0 && 8 * unequal <= equal) {
                mistakes.push_back(
                    {fmt::format("Each run of {} outputs {} repeats its first.", repeat.length,
                                 name),
                     [chosen = repeat](Replay& replay) { replay.repeat = chosen; },
                     repeat.length > 8 && !std::has_single_bit(size_t(repeat.length))});
            }
        }
    }
}

void proposeGroupOffsets(const Evidence& evidence, Mistakes& mistakes)
{
    constexpr Index MostShifts = 16;
    const Problem& problem = evidence.problem;
    const Index groups = problem.groups;
    const Index channels = problem.groupChannels();
    const Index filters = problem.groupFilters();
    const Nouns& nouns = nounsOf(problem);
    if (groups == 1)
        return;
    const auto offer = [&](const std::string& whose, auto groupFor, bool isRare) {
        const auto inputs = mapOf(problem.channels, [&](Index c) {
            return groupFor(c / channels) * channels + c % channels;
        });
        const auto weights = mapOf(problem.filters, [&](Index k) {
            return groupFor(k / filters) * filters + k % filters;
        });
        mistakes.push_back({fmt::format("Every group reads {} {}.", whose, nouns.groupInputs),
                            [=](Replay& replay) { replay.channelFor = inputs; }, isRare});
        mistakes.push_back({fmt::format("Every group uses {} {}.", whose, nouns.groupWeights),
                            [=](Replay& replay) { replay.filterFor = weights; }, isRare});
        mistakes.push_back({fmt::format("Every group uses {} {} and {}.", whose, nouns.groupInputs,
                                        nouns.groupWeights),
                            [=](Replay& replay) {
                                replay.channelFor = inputs;
                                replay.filterFor = weights;
                            },
                            isRare});
    };
    offer(
        "the first group's", [](Index) { return Index{0}; }, false);
    offer(
        "the last group's", [&](Index) { return groups - 1; }, false);
    offer(
        "the previous group's", [&](Index g) { return (g + groups - 1) % groups; }, false);
    for (Index shift = 1; shift < std::min(groups - 1, MostShifts); ++shift)
        offer(
            shift == 1 ? "the next group's" : fmt::format("group g + {}'s", shift),
            [&](Index g) { return (g + shift) % groups; }, shift > 1);

    const auto offerChannels = [&](const std::string& text, auto channelFor) {
        mistakes.push_back({text, [table = mapOf(problem.channels, channelFor)](Replay& replay) {
                                replay.channelFor = table;
                            }});
    };
    if (channels > 1 && problem.gradient != Gradient::Weights) {
        offerChannels(fmt::format("Groups take every G-th {}, and should take consecutive ones.",
                                  nouns.summed),
                      [&](Index c) { return c % channels * groups + c / channels; });
        offerChannels(
            fmt::format("Each group starts one {} after the last, and not a whole group after.",
                        nouns.summed),
            [&](Index c) { return c / channels + c % channels; });
    }
    if (filters > 1)
        mistakes.push_back(
            {fmt::format("{} of group k mod G, and should read its own group's.",
                         problem.gradient == Gradient::Data ? "Channel k of dx reads the dy"
                                                            : "Filter k reads the inputs"),
             [](Replay& replay) { replay.interleavesFilters = true; }});
}

void proposeBatchOffsets(const Evidence& evidence, Mistakes& mistakes)
{
    const Index batch = evidence.problem.batch;
    const Nouns& nouns = nounsOf(evidence.problem);
    const auto offer = [&](std::string_view text, auto imageFor) {
        mistakes.push_back(
            {fmt::format(fmt::runtime(text), nouns.image, nouns.input),
             [table = mapOf(batch, imageFor)](Replay& replay) { replay.imageFor = table; }});
    };
    if (batch == 1)
        return;
    offer("Every {0} is made from the first {0}'s {1}.", [](Index) { return Index{0}; });
    offer("Every {0} is made from the last {0}'s {1}.", [&](Index) { return batch - 1; });
    offer("Each {0} is made from the next {0}'s {1}.", [&](Index n) { return (n + 1) % batch; });
    if (batch > 2) {
        offer("Each {0} is made from the previous {0}'s {1}.",
              [&](Index n) { return (n + batch - 1) % batch; });
        offer("The {0}s are in reverse order.", [&](Index n) { return batch - 1 - n; });
    }
    for (const Index channels :
         {evidence.problem.groupChannels(), evidence.problem.filters, Index{1}}) {
        if (channels < evidence.problem.channels
            && evidence.problem.gradient != Gradient::Weights) {
            mistakes.push_back(
                {fmt::format("Images are taken to lie {} apart, and they lie {} channels apart.",
                             channels == 1 ? "one channel" : fmt::format("{} channels", channels),
                             evidence.problem.channels),
                 [channels](Replay& replay) { replay.imageChannels = channels; }});
        }
    }
}

void fitImages(const Evidence& evidence, const Replay& base, Mistakes& mistakes)
{
    constexpr Index MostImages = 256;
    constexpr Index Probes = 6;
    const Index batch = evidence.problem.batch;
    const Index each = evidence.actual.size() / batch;
    if (batch < 3 || batch > MostImages || base.outputLayouts)
        return;
    Sampler sampler;
    const Ending ending(base);
    Shape images;
    Shape moved;
    for (Index n = 0; n < batch; ++n) {
        Shape probes;
        for (Index i = 0; i < std::min<Index>(each, 64) && std::ssize(probes) < Probes; ++i) {
            if (evidence.isFree(n * each + scattered(i, each)))
                probes.push_back(scattered(i, each));
        }
        const auto isMadeFrom = [&](Index source) {
            return std::ranges::all_of(probes, [&](Index at) {
                return ending.admits(sampler.value(base, source * each + at),
                                     evidence.actualAt(n * each + at), 4);
            });
        };
        Index shift = 0;
        while (shift < batch && !isMadeFrom((n + shift) % batch))
            ++shift;
        if (shift == batch)
            return;
        images.push_back((n + shift) % batch);
        if (shift > 0)
            moved.push_back(n);
    }
    if (moved.empty())
        return;
    const Nouns& nouns = nounsOf(evidence.problem);
    mistakes.push_back(
        {fmt::format("Another {0}'s {1} is used for {2}: {0} {3} is made from {0} {4}.",
                     nouns.image, nouns.input, setText(nouns.image, moved), moved[0],
                     images[size_t(moved[0])]),
         [table = shared(images)](Replay& replay) { replay.imageFor = table; }, false,
         double(moved.size()) * std::log2(batch)});
}

} // namespace convscope
