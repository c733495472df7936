#include "cpu/ops/Block.h"
#include "support/Runs.h"

namespace convscope {

TEST_CASE("each format keeps its blocks as published", "[families]")
{
    // Filter 5 of 16, channel 10 of 16, and tap 1 of 2.
    const Case data = caseOf("mb1ic16iw2oc16kw2");
    const auto address = [&](const char* path, const char* transposed) {
        const auto program = findPath(path).make(data, {{"transpose_a", transposed}});
        const UnitTrace trace(*program, 0, 0);
        return trace.outline().buffers[1].layout.address(elementAt({5, 10, 1}, {16, 16, 2}));
    };
    CHECK(address("matmul", "0") == 5 * 32 + 21);
    CHECK(address("matmul", "1") == 21 * 16 + 5);
    CHECK(address("matmul-mk4", "0") == 1 * 128 + 5 * 16 + 4 * 2 + 1);
    CHECK(address("matmul-mk4", "1") == 5 * 64 + 1 * 16 + 4 * 2 + 1);
    CHECK(address("matmul-mk4-dot", "0") == 1 * 128 + 5 * 16 + 4 * 1 + 2);
    CHECK(address("matmul-mk8", "0") == 3 * 64 + 8 * 2 + 5);
}

TEST_CASE("the format does not change the rounding of a pointwise sum", "[families]")
{
    const Case data = caseOf("mb1ic21ih3oc10kh1");
    for (const char* path : {"matmul-mk4", "matmul-mk4-dot", "matmul-mk8"})
        CHECK(outputOf(data, path, {{"transpose_b", "1"}}) == outputOf(data, "matmul"));
}

TEST_CASE("spare channels and filters show as a block's filler", "[families]")
{
    Session session(std::make_shared<const Run>(runOn(caseOf("mb1ic3ih1oc2kh1"), "matmul-mk4")));
    session.selectOutput(0);
    const Frame frame = session.frame();
    const auto buffer = std::ranges::find(frame.unit->outline.buffers, "B", &Buffer::name)
                        - frame.unit->outline.buffers.begin();
    CHECK(frame.memories[size_t(buffer)][2].origin.is(Role::Input));
    CHECK(frame.memories[size_t(buffer)][3].origin.kind == Origin::Padding);
    CHECK(session.run().inspection.traffic.multiplyAdds == 16);
}

TEST_CASE("4-bit values are packed low nibble first, across rows", "[families]")
{
    const Block block(Tensor::fromValues(DType::I4, {3, 1}, Values{-8, 7, -1}), 0);
    CHECK(block.size() == 2);
    CHECK(block.data()[0] == std::byte{0x78});
    CHECK(block.data()[1] == std::byte{0x0f});

    // Every byte, as two signed and as two unsigned nibbles.
    for (const auto& [type, lowest] : {std::pair("int4", -8), {"uint4", 0}}) {
        Values all;
        for (int i = 0; i < 256; ++i)
            all.insert(all.end(), {double(i % 16 + lowest), double((i >> 4) + lowest)});
        CHECK(outputOf(caseWith("mb1ic1iw512oc1kw1", all, {1}, {{"dtype", type}}), "matmul")
              == all);
        CHECK(outputOf(caseWith("mb1ic1iw1oc512kw1", {1}, all, {{"dtype", type}}), "matmul")
              == all);
    }
    CHECK(runOn(caseOf("mb1ic1iw1oc1kw1", {{"dtype", "int4"}}), "matmul").isGood());
}

TEST_CASE("sums overflow at the published lengths", "[families]")
{
    struct Row {
        const char* type;
        const char* accumulator;
        double x, w;
        Index length;
        double stored;
    };
    for (const Row& row :
         {Row{"int8", "int16", -128, -128, 2, -32768}, Row{"int8", "int16", 127, 127, 3, -17149},
          Row{"int4", "int16", -8, -8, 512, -32768}, Row{"int4", "int16", -8, 7, 586, 32720},
          Row{"int4", "int16", 7, 7, 669, -32755},
          Row{"int16", "int32", -32768, -32768, 2, -0x1p31},
          Row{"uint8", "int32", 255, 255, 33026, -2147451646},
          Row{"int8", "int32", -128, -128, 131072, -0x1p31},
          Row{"uint4", "int32", 15, 15, 9544372, -2147483596}}) {
        const auto sumOf = [&](Index length, const char* path, const char* accumulator) {
            return outputOf(caseWith(fmt::format("mb1ic{}iw1oc1kw1", length), {row.x}, {row.w},
                                     {{"dtype", row.type}, {"accumulator", accumulator}}),
                            path)[0];
        };
        CAPTURE(row.type, row.length);
        CHECK(sumOf(row.length, "matmul", row.accumulator) == row.stored);
        if (row.length > 1'000'000)
            continue;
        CHECK(sumOf(row.length, "matmul-mk4-dot", row.accumulator) == row.stored);
        CHECK(sumOf(row.length - 1, "matmul", row.accumulator)
              == row.x * row.w * double(row.length - 1));
        if (row.accumulator == std::string("int16"))
            CHECK(sumOf(row.length, "gallery/narrow-accumulator", "int32") == row.stored);
    }
    CHECK(outputOf(
              caseWith("mb1ic2050iw1oc1kw1", {1}, {1}, {{"dtype", "f16"}, {"accumulator", "f16"}}),
              "matmul-mk8")
          == Values{2048});
}

TEST_CASE("gallery/mk4-as-dot transposes every block", "[families]")
{
    // Packed for MK4, these weights are the block 0, 1 ... 15.
    const Values weights{0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    for (const char* type : {"f32", "int8"}) {
        const Case data = caseWith("mb1ic4iw1oc4kw1", {1, 0, 0, 0}, weights, {{"dtype", type}});
        CHECK(outputOf(data, "matmul-mk4") == Values{0, 1, 2, 3});
        CHECK(outputOf(data, "gallery/mk4-as-dot") == Values{0, 4, 8, 12});
    }
}

} // namespace convscope
