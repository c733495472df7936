#include "picture/GridImage.h"

#include "picture/Envelope.h"
#include "picture/Sheet.h"
#include "support/Cases.h"
#include "support/Catch.h"

namespace convscope {

TEST_CASE("One high cell gets a pixel, and is found there, in a grid of any shape", "[picture]")
{
    constexpr Color Red = 0xffff0000;
    ShadeColors colors{};
    colors[9] = {Red};
    Draw draw(5);
    for (const GridPoint size : {GridPoint{1, 1},
                                 {7, 5},
                                 {301, 299},
                                 {1, 90'001},
                                 {3, 30'001},
                                 {20'001, 2},
                                 {1025, 513}}) {
        for (int trial = 0; trial < 6; ++trial) {
            const Index count = size.row * size.column;
            const Index high = trial == 0 ? count - 1 : draw.between(0, count - 1);
            std::vector<Shade> shades(size_t(count), 3);
            shades[size_t(high)] = 9;
            GridImage image;
            image.setGrid(Grid::ofShades(std::make_shared<ShadeMap>(size, shades), colors));
            const auto width = int(draw.between(20, 300));
            const auto height = int(draw.between(20, 100));
            const GridPlacement placement{{0, double(height), height}, {0, double(width), width}};
            CAPTURE(size.row, size.column, high, width, height);

            const std::vector<Color>& pixels = image.pixels(placement);
            const auto red = int(std::ranges::find(pixels, Red) - pixels.begin());
            REQUIRE(red < width * height);
            const GridPoint found = image.cellAt(placement, red % width, red / width);
            CHECK(found.row * size.column + found.column == high);
        }
    }
}

TEST_CASE("Zoomed out, values keep their variety, their spikes and their NaNs", "[picture]")
{
    const auto top = [](std::vector<Shade> shades) {
        const ShadeMap map({2, 3}, std::move(shades), 100);
        return std::pair<int, GridPoint>(map.at({}, map.topLevel()),
                                         map.highestIn({}, map.topLevel()));
    };
    CHECK((top({90, 120, 100, 130, 150, 110}) == std::pair(90, GridPoint{0, 0})));
    CHECK((top({2, 3, 2, 4, 2, 200}) == std::pair(200, GridPoint{1, 2})));
    CHECK((top({250, 250, 250, 250, NanShade, 250}) == std::pair(NanShade, GridPoint{1, 1})));
}

TEST_CASE("An image asks for no more cells than it has pixels, and not twice", "[picture]")
{
    Index asked = 0;
    GridImage image;
    image.setGrid({7100, 7100, [&](GridPoint) { return HeatCell{Color(++asked)}; }});
    for (const double length : {200.0, 3000.0, 400'000.0}) {
        asked = 0;
        const GridPlacement::Span span{(200 - length) / 2, length, 200};
        image.pixels({span, span});
        CHECK(asked > 0);
        CHECK(asked <= 201 * 201);
        asked = 0;
        image.pixels({span, span});
        CHECK(asked == 0);
    }
}

TEST_CASE("A mark is drawn within its cell, at the screen's scale", "[picture]")
{
    const HeatCell nan = specialCell(Special::NaN, Ground::Dark);
    GridImage image;
    image.setGrid({1, 2, [&](GridPoint cell) { return cell.column == 0 ? nan : HeatCell{1}; }});
    const std::vector<Color>& pixels = image.pixels({{0, 40, 40}, {0, 80, 80}, 2});
    Index wrong = 0;
    for (int i = 0; i < 40 * 80; ++i) {
        const bool inked = markCovers(nan.mark, i % 80 / 2, i / 80 / 2);
        const Color expected = i % 80 >= 40 ? 1 : inked ? markInk(nan) : nan.color;
        wrong += pixels[size_t(i)] == expected ? 0 : 1;
    }
    CHECK(wrong == 0);
}

TEST_CASE("An envelope has the least and the greatest finite sample of any run", "[picture]")
{
    Draw draw(2);
    Values samples(5003);
    for (double& sample : samples)
        sample = draw.between(0, 40) == 0 ? NAN : double(draw.between(-9000, 9000));
    const Envelope envelope(std::ssize(samples), [&](Index i) { return samples[size_t(i)]; });
    for (int trial = 0; trial < 200; ++trial) {
        const Index begin = trial == 0 ? 0 : draw.between(0, 5002);
        const Index end =
            trial < 9 ? 5003 : std::min<Index>(5003, begin + draw.between(0, trial * 9));
        Envelope::Range expected;
        for (Index i = begin; i < end; ++i) {
            if (!std::isnan(samples[size_t(i)]))
                expected.include({samples[size_t(i)], samples[size_t(i)]});
        }
        CHECK(envelope.over(begin, end).low == expected.low);
        CHECK(envelope.over(begin, end).high == expected.high);
    }
}

TEST_CASE("A sheet's cells and elements lead back to each other, in any layout", "[picture]")
{
    Draw draw(11);
    for (int trial = 0; trial < 40; ++trial) {
        const Case data = draw.anyCase();
        const WeightIndex index(data.problem);
        const Index weight = draw.between(0, data.weights.size() - 1);
        const Index input = draw.between(0, data.input.size() - 1);
        const Sheet filter = Sheet::ofFilter(data.problem, index.place(weight));
        for (const auto& [sheet, element] :
             {std::pair(filter, weight), {Sheet::ofInput(data.problem, input), input}}) {
            REQUIRE(sheet.cellsOfSorted({&element, 1}).size() == 1);
            CHECK(sheet.element(sheet.cell(element).value()) == element);
        }
        Index onSheet = 0;
        for (Index other = 0; other < data.weights.size(); ++other) {
            if (filter.cell(other) && index.place(other).filter == index.place(weight).filter)
                ++onSheet;
        }
        CHECK(onSheet == filter.planes * filter.inner.row * filter.inner.column);
    }
}

} // namespace convscope
