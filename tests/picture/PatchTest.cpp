#include "picture/Patch.h"

#include "support/Catch.h"

#include <numeric>

namespace convscope {

TEST_CASE("a patch keeps narrow gaps, closes wide ones, and finds every element", "[picture]")
{
    // Rows 1 and 3, and columns 0, 2 and 99, of two planes.
    const std::vector<Index> elements{100, 102, 399, 5100, 5102, 5399};
    Patch patch = Patch::around(elements, {10, 100}, 0, 100);
    patch.arrange(300, 100);
    CHECK(patch.rows() == 3);
    CHECK(patch.columns() == 4 + 1 + 4);
    for (const Index element : elements)
        CHECK(patch.elementAt(patch.pointOf(element).value()) == element);
    CHECK(patch.elementAt({1, 1}) == 201);
    CHECK(patch.elementAt({0, 4}) < 0);
    CHECK_FALSE(patch.pointOf(150));
    CHECK_FALSE(patch.pointOf(-1));
}

TEST_CASE("a patch of too many elements is the page that has the focus", "[picture]")
{
    std::vector<Index> elements(9000);
    std::iota(elements.begin(), elements.end(), 0);
    const Patch patch = Patch::around(elements, Patch::planeOf({10, 100, 3, 3}), 4321, 100);
    CHECK(patch.page().size() == 99);
    CHECK(patch.page().front() % 9 == 0);
    CHECK(patch.pointOf(4321));
    CHECK(Patch::planeOf({8, 16, 1, 1}) == GridPoint{8, 16});
    CHECK(Patch::around({}, {3, 3}, 0, 100).rows() == 0);
}

} // namespace convscope
