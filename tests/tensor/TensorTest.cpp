#include "support/Cases.h"
#include "support/Catch.h"

namespace convscope {

TEST_CASE("a blocked layout puts channels where its formula says", "[tensor]")
{
    const Shape shape{2, 6, 3, 5};
    const Layout layout(shape, parseAxisOrder("NCHW4c", "NCHW"));
    CHECK(layout.storedShape() == Shape{2, 2, 3, 5, 4});
    for (Index element = 0; element < elementCount(shape); ++element) {
        const Shape at = coordinatesOf(element, shape);
        const Index address = (((at[0] * 2 + at[1] / 4) * 3 + at[2]) * 5 + at[3]) * 4 + at[1] % 4;
        REQUIRE(layout.address(element) == address);
        REQUIRE(layout.elementAtAddress(address) == element);
    }
    CHECK(layout.elementAtAddress(62) == -1); // filler for channel 6
    CHECK(layout.elementAtAddress(layout.span()) == -1);
}

TEST_CASE("layout names are read at any rank, and bad ones refused", "[tensor]")
{
    CHECK(parseAxisOrder("NHWC", "NCHW") == AxisOrder{{0}, {2}, {3}, {1}});
    CHECK(parseAxisOrder("nhwc", "NCDHW") == AxisOrder{{0}, {2}, {3}, {4}, {1}});
    CHECK(parseAxisOrder("NLC", "NCW") == AxisOrder{{0}, {2}, {1}});
    CHECK(parseAxisOrder("OIHW4i8o", "OIHW") == AxisOrder{{0}, {1}, {2}, {3}, {1, 4}, {0, 8}});
    for (const char* name :
         {"", "NCH", "NCHWW", "NCHX", "NCHW4", "NCHW0c", "4cNCHW", "NCHW4c4c", "NCHW-4c"})
        CHECK_THAT(refusalOf([&] { parseAxisOrder(name, "NCHW"); }), mentions("letters NCHW"));
}

TEST_CASE("converting keeps values across layouts, and rounds to nearest even", "[tensor]")
{
    const Tensor tensor = caseOf("mb2ic5ih70oc1kh1").input;
    const Tensor blocked =
        tensor.converted(DType::F64, Layout(tensor.shape(), parseAxisOrder("NHWC2c", "NCHW")));
    CHECK(valuesOf(blocked) == valuesOf(tensor));
    CHECK(roundedTo(DType::F16, 2049) == 2048);
    CHECK(roundedTo(DType::F16, 2051) == 2052);
    CHECK(roundedTo(DType::BF16, 259) == 260);
    CHECK(roundedTo(DType::I16, 3 * 127 * 127) == -17149);
}

TEST_CASE("sizes past 32 bits are addressed, and absurd ones refused", "[tensor]")
{
    const Layout layout({3, 70000, 70000});
    CHECK(layout.address(14'699'999'999) == 14'699'999'999);
    CHECK_THAT(refusalOf([] { elementCount({1LL << 40, 1LL << 40}); }), mentions("too large"));
    CHECK(countText(1'004'020) == "1,004,020");
}

} // namespace convscope
