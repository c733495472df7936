#include "debugger/Highlight.h"

#include "debugger/RowShader.h"
#include "debugger/Session.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Gpu.h"

namespace convscope {
namespace {

Session sessionToPointAt(const Case& data, const PathRequest& path)
{
    return Session(std::make_shared<const Run>(runPath(data, path, validatedDevices())));
}

Shape windowOf(const Problem& problem, Index output)
{
    Shape inputs;
    for (const RequiredTerm& term : requiredTerms(problem, output)) {
        if (term.input != NoInput)
            inputs.push_back(term.input);
    }
    std::ranges::sort(inputs);
    return inputs;
}

} // namespace

TEST_CASE("an output lights its window, and an input its readers, in any unit of any path",
          "[debugger]")
{
    const std::string path = GENERATE("direct", "im2col", "local", "depthwise", "matmul-mk4", "lds",
                                      "convgemm-im2col", "actual");
    CAPTURE(path);
    Case data = caseOf("mb1ic4ih9oc4kh3ph1", {{"op", path == "local" ? "local" : "conv"},
                                              {"group", path == "depthwise" ? "4" : "1"}});
    if (path == "actual")
        data.actual = computeReference(data).expected.rowMajor(DType::F32);
    Session session = sessionToPointAt(data, {path});
    session.selectOutput(40);
    const Frame frame = session.frame();
    Highlighter highlighter;
    for (const Index output : {40, 3 * 81 + 70}) {
        const Highlight lit = highlighter.relatedTo({Pointee::Output, output}, frame);
        CHECK(lit.outputs == Shape{output});
        CHECK(lit.inputs == windowOf(data.problem, output));
        CHECK(std::ssize(lit.weights) == data.problem.termCount());
        CHECK(std::ssize(lit.terms) == data.problem.termCount());
        CHECK(lit.lines.empty() == (path == "actual"));
    }

    // Of the selected channel, those round x[0,0,4,4]. Nothing that does not use it is lit.
    const Highlight lit = highlighter.relatedTo({Pointee::Input, 40}, frame);
    CHECK(lit.inputs == Shape{40});
    CHECK(std::ranges::count(lit.outputs, 40) == 1);
    CHECK(std::ranges::count_if(lit.outputs, [](Index output) { return output < 81; }) >= 4);
    for (const Index output : lit.outputs)
        CHECK(std::ranges::binary_search(windowOf(data.problem, output), 40));
}

TEST_CASE("a faulty kernel lights what it really read", "[debugger]")
{
    const Case data = caseOf("mb1ic1ih12oc2kh3ph1");
    Session session = sessionToPointAt(data, {"gallery/row-tile"});
    session.selectOutput(12);
    const Frame frame = session.frame();
    Shape used;
    for (const TermRow& row : frame.terms->rows) {
        if (row.input && row.input->is(Role::Input))
            used.push_back(row.input->element);
    }
    const Highlight lit = Highlighter().relatedTo({Pointee::Output, 12}, frame);
    CHECK(lit.inputs == used);
    CHECK(lit.inputs != windowOf(data.problem, 12));
}

TEST_CASE("cells, lanes, terms and lines lead to each other", "[debugger]")
{
    const Folder folder;
    Session session = sessionToPointAt(caseOf(RowProblem), {.shader = writeRowShader(folder)});
    session.toBarrier(1);
    const Frame frame = session.frame();
    const auto& buffers = frame.unit->outline.buffers;
    const auto tile =
        int(std::ranges::find(buffers, Role::Shared, &Buffer::role) - buffers.begin());
    Highlighter highlighter;
    const auto related = [&](const Pointee& pointee) {
        return highlighter.relatedTo(pointee, frame);
    };
    const auto cells = [&](const Shape& addresses) {
        std::vector<CellPlace> places;
        for (const Index address : addresses)
            places.push_back({tile, address});
        return places;
    };

    // The tile holds the first channel now, with x[4] in cell 5.
    const Highlight output = related({Pointee::Output, 5});
    CHECK((output.cells == cells({5, 6, 7})));
    CHECK(output.lanes == std::vector{5});
    for (const int line : {RowStagingLine, RowMultiplyLine, RowStoreLine})
        CHECK(std::ranges::count(output.lines, line, &SourceLine::number) == 1);

    const Highlight cell = related({.kind = Pointee::Cell, .cell = {tile, 5}});
    CHECK(cell.inputs == Shape{4});
    CHECK(cell.outputs == Shape{3, 4, 5});
    CHECK(cell.weights == Shape{0, 1, 2});
    CHECK(cell.lanes == std::vector{3, 4, 5});
    CHECK((cell.terms == std::vector<TermPlace>{{3, 2}, {4, 1}, {5, 0}}));
    CHECK((related({Pointee::Input, 4}).cells == cells({5})));
    CHECK(related({Pointee::Input, 44}).cells.empty());

    const Highlight term = related({.kind = Pointee::Term, .term = {5, 2}});
    CHECK(term.inputs == Shape{6});
    CHECK(term.outputs == Shape{5});
    CHECK((term.cells == cells({7})));
    CHECK(related({Pointee::Lane, 7}).outputs == Shape{7});
    CHECK(related({Pointee::Weight, 1}).inputs.size() == 16);
    CHECK(related({.kind = Pointee::Line, .line = {RowStoreLine}}).outputs.size() == 16);
    CHECK(related({.kind = Pointee::Line, .line = {2}}).outputs.empty());
}

} // namespace convscope
