#include "debugger/Edits.h"
#include "debugger/RowShader.h"
#include "io/Picture.h"
#include "process/Words.h"
#include "report/Reporting.h"
#include "report/Text.h"

#include <unistd.h>

#include <regex>

namespace convscope {
namespace {

/// Without the program's name.
std::vector<std::vector<std::string>> commandsInMarkdown(const std::string& markdown)
{
    std::vector<std::vector<std::string>> commands;
    for (const std::string_view line : sourceLines(markdown)) {
        if (constexpr std::string_view Start = "  convscope "; line.starts_with(Start))
            commands.push_back(splitWords(line.substr(Start.size())));
    }
    return commands;
}

/// What two runs of one case and path agree on.
std::string essenceOfCheck(std::vector<std::string> words)
{
    words.emplace_back("--json");
    const Printed printed = convscope(words);
    INFO(printed.err);
    REQUIRE(printed.status != BadInput);
    std::string essence;
    for (const auto& [key, value] : printed.json().members()) {
        if (key == "problem" || key == "verdict" || key == "mismatches" || key == "first_wrong")
            essence += value.dump();
    }
    return essence;
}

class InsideFolder {
public:
    explicit InsideFolder(const std::string& folder) { std::filesystem::current_path(folder); }
    InsideFolder(const InsideFolder&) = delete;
    InsideFolder& operator=(const InsideFolder&) = delete;
    ~InsideFolder() { std::filesystem::current_path(m_before); }

private:
    std::filesystem::path m_before = std::filesystem::current_path();
};

} // namespace

TEST_CASE("the Markdown is one screen, with every fact and only the source that it cites",
          "[report]")
{
    ReportRequest request = requestFor(rowTileRun());
    request.notebook = {"It began with the new driver.", {{request.selection, "here"}}};
    const Run& run = *request.run;
    const std::string text = reportAs("markdown", request);
    CHECK(sourceLines(text).size() <= 50);
    for (const std::string& fact :
         {fmt::format("Mismatch: {} of 1,600", countText(run.judgement.mismatches)),
          std::string("mb1ic3ih20oc4kh3ph1"), std::string("tile-row-crossing"),
          std::string("bank-conflict"), valueText(run.judgement.expected(run.judgement.firstWrong)),
          environmentOf(run).device, std::string("new driver"), std::string("Bookmark at")})
        CHECK_THAT(text, mentions(fact));

    std::vector<int> quoted;
    int number = 0;
    for (std::string_view line : sourceLines(run.program->info().sources[0].text)) {
        ++number;
        line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
        if (line.size() > 12 && text.find(line) != text.npos)
            quoted.push_back(number);
    }
    CHECK(quoted == std::vector{run.departure->line.number});
}

TEST_CASE("the commands in a summary reproduce its result", "[report]")
{
    const Folder folder;
    const InsideFolder inside(folder / "");
    writeRowShader(folder);
    folder.write("typed.json",
                 R"({"input": [[[1, 2]]], "weights": [[[3]]], "actual": [[[3, 7]]]})");
    const std::vector<std::string> asked = splitWords(GENERATE(
        "mb1ic3ih20oc4kh3ph1 --path gallery/row-tile --seed 7 --device interpreter",
        "example:cat --path gallery/row-tile",
        "example:cat --path gallery/row-tile --activation relu",
        "g4mb1ic4ih9oc4kh3ph1 --dtype uint8 --input-zero-point 9 --path gallery/zero-padding",
        "mb1ic2ih6oc2kh3 --op conv_backward_weights --pads 1,0,0,1 --fill integers --path direct",
        "mb1ic2ih2iw20oc1kh1kw3ph0pw1 --shader row.json -D SHORT=1",
        "--input '1 2 3; 4 5 6' --weights '1 0' --path direct", "typed.json"));
    const auto command = [&](std::vector<std::string> words) {
        words.insert(words.end(), asked.begin(), asked.end());
        return words;
    };
    const std::string expected = essenceOfCheck(command({"check"}));
    const Printed direct = convscope(command({"report", "--trace", "my bug.convtrace"}));
    const Printed fromTrace = convscope({"report", folder / "my bug.convtrace"});
    for (const Printed& printed : {direct, fromTrace}) {
        INFO(printed.out << printed.err);
        CHECK(printed.status == AllWell);
        const auto commands = commandsInMarkdown(printed.out);
        CHECK(commands.size() == (asked[0] == "typed.json" ? 1 : 2));
        for (const std::vector<std::string>& words : commands)
            CHECK(essenceOfCheck(words) == expected);
    }
    // With no trace, the command names the one that the reporter should attach.
    std::filesystem::rename("my bug.convtrace", "report.convtrace");
    CHECK(essenceOfCheck(commandsInMarkdown(convscope(command({"report"})).out).at(0)) == expected);
}

TEST_CASE("a summary's command has every option that matters, and cites no unsaved trace",
          "[report]")
{
    const std::string text =
        convscope(
            splitWords("report example:cat --path gallery/row-tile --activation relu --banks 16"))
            .out;
    CHECK_THAT(text, mentions("example:cat --activation=relu") && mentions("--banks 16")
                         && !mentions(".convtrace"));
    CHECK_THAT(
        convscope(splitWords("report ic2ih6oc2kh3 --op conv_backward_weights --path direct")).out,
        mentions("(`conv_backward_weights`,"));
}

TEST_CASE("a trace that is run again keeps its notes", "[report]")
{
    const Folder folder;
    const InsideFolder inside(folder / "");
    convscope(splitWords("check ic2ih6oc2kh3 --path direct --trace a.convtrace --note first"));
    convscope(splitWords("check a.convtrace --again --trace b.convtrace --note second"));
    CHECK_THAT(convscope({"report", "b.convtrace"}).out, mentions("first second"));
}

TEST_CASE("no report names the user, the host, a folder or a variable", "[report]")
{
    const Folder outer;
    const std::string secret = outer / "alice-merger";
    std::filesystem::create_directory(secret);
    writeFile(secret + "/row.json", {RowLaunch});
    writeFile(secret + "/row.comp",
              {edited(RowSource, "++s)\n", "++s) // see " + secret + "/notes.txt\n")});
    std::filesystem::copy(PROJECT_ROOT "/examples/conv.py", secret);
    const std::string input = outer.save("alice-merger/x.npy", caseOf(RowProblem).input);
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);

    const bool isShader = GENERATE(true, false);
    std::vector<std::string> words{"report", RowProblem, "--input",
                                   input,    "--note",   "Logs are in " + secret + "/log.txt"};
    if (isShader)
        words.insert(words.end(), {"--shader", secret + "/row.json", "-D", "SHORT=1"});
    else
        words.insert(words.end(), {"--exec", "env TOKEN=hunter2 /usr/bin/python3 " + secret
                                                 + "/conv.py {case} {output}"});
    words.insert(words.end(), {"--trace", secret + "/bug.convtrace"});
    REQUIRE(convscope(words).status == AllWell);

    for (const ReportFormat& format : reportFormats()) {
        for (std::vector<std::string> asked : {words, {"report", secret + "/bug.convtrace"}}) {
            const std::string file = secret + "/out" + std::string(format.extension);
            asked.insert(asked.end(), {"--format", std::string(format.name), "-o", file});
            const Printed printed = convscope(asked);
            INFO(format.name << ": " << printed.err);
            if (!isShader && (format.name == "csv" || format.name == "perfetto")) {
                CHECK_THAT(printed.err, mentions("no steps"));
                continue;
            }
            REQUIRE(printed.status == AllWell);
            const std::string bytes = edited(contentsOf(file) + "/usr/bin/env", "/usr/bin/env", "");
            for (const char* const word :
                 {"alice", "merger", "hunter2", "TOKEN", "/tmp", "/usr/bin/p"})
                CHECK(bytes.find(word) == bytes.npos);
            // A short name may be a word of any sentence.
            CHECK((std::strlen(host.data()) < 8 || bytes.find(host.data()) == bytes.npos));
        }
    }
}

TEST_CASE("notes stay text in Markdown", "[report]")
{
    ReportRequest request = requestFor(rowTileRun());
    const size_t plainLines = sourceLines(reportAs("markdown", request)).size();
    request.notebook.notes = AwkwardText;
    const std::string text = reportAs("markdown", request);
    CHECK(sourceLines(text).size() == plainLines + 3);
    const size_t start = text.find("- **Reporter");
    const std::string line = text.substr(start, text.find('\n', start) - start);
    const std::string outsideCode = std::regex_replace(line, std::regex("(`+) ?.+? ?\\1"), "");
    CHECK(outsideCode.substr(std::strlen("- **Reporter:**")).find_first_of("<>`|*@#[]\x1b\xff")
          == outsideCode.npos);
    CHECK_THAT(line, mentions("`</script><img`") && mentions("\\x1b[2J\ufffd"));

    request.notebook.notes = std::string(100'000, 'a');
    request.notebook.bookmarks.assign(500, {request.selection, "one of many"});
    CHECK(reportAs("markdown", request).size() < 4000);
    CHECK_THAT(reportAs("markdown", request), mentions("497 more"));
}

TEST_CASE("a line is valid UTF-8, whatever it was made from", "[report]")
{
    CHECK(plainLine("é\u202e\xc0\x80\xed\xa0\x80\xe2\x82") == "é\\u202e\ufffd\ufffd\ufffd\ufffd");
    CHECK(plainLine("a\r\nb\tc\u0085") == "a b c\\x85");
    CHECK(plainLine("ééé", 2) == "éé…");
}

TEST_CASE("the PNG shows the verdict's colour, and changes with its words", "[report]")
{
    const auto cornerOf = [](const std::string& bytes) {
        const Picture picture(Bytes::copyOf(bytes));
        const Tensor pixels =
            picture.toTensor(DType::U8, {1, 3, picture.height(), picture.width()});
        return std::pair(pixels.at(0), pixels.at(picture.height() * picture.width()));
    };
    ReportRequest request = requestFor(rowTileRun());
    const std::string wrong = reportAs("png", request);
    const auto [red, green] = cornerOf(wrong);
    CHECK(red > 2 * green);
    const auto right =
        cornerOf(reportAs("png", requestFor(runOn(caseOf("mb1ic1iw9oc1kw3"), "direct"))));
    CHECK(right.second > 2 * right.first);
    request.notebook.notes = AwkwardText + std::string(500, 'm');
    CHECK(Picture(Bytes::copyOf(reportAs("png", request))).height()
          > Picture(Bytes::copyOf(wrong)).height());
}

TEST_CASE("a shader that was held back has every format", "[report]")
{
    const Run run = runOn(caseOf("mb1ic3ih8oc4kh3ph1"), "gallery/early-return");
    REQUIRE(run.heldBack);
    for (const ReportFormat& format : reportFormats())
        CHECK(!makeReport(requestFor(run), format).empty());
    const std::string text = reportAs("markdown", requestFor(run));
    CHECK_THAT(text, mentions("Not run") && mentions("divergent-barrier") && mentions("barrier();")
                         && !mentions("First wrong outputs"));
}

TEST_CASE("a report overwrites no input, and a refused one writes nothing", "[report]")
{
    const Folder folder;
    const std::string launch = writeRowShader(folder);
    const std::string typed = folder.write("case.json", R"({"input": "x.csv", "weights": [[1]]})");
    const std::string input = folder.write("x.csv", "1,2\n3,4\n");
    const std::string program =
        folder.write("conv.py", contentsOf(PROJECT_ROOT "/examples/conv.py"));
    const auto refusalFor = [](const std::string& file, std::vector<std::string> words) {
        const std::string before = contentsOf(file);
        words.insert(words.begin(), {"report", "-o", file});
        const Printed printed = convscope(words);
        CHECK(printed.status == BadInput);
        CHECK(contentsOf(file) == before);
        return printed.err;
    };
    const auto keeps = mentions("not overwritten");
    CHECK_THAT(refusalFor(launch, {RowProblem, "--shader", launch}), keeps);
    CHECK_THAT(refusalFor(typed, {typed}), keeps);
    CHECK_THAT(refusalFor(input, {typed}), keeps);
    CHECK_THAT(refusalFor(program, {typed, "--exec",
                                    shellText({"/usr/bin/python3", program}) + " {case} {output}"}),
               keeps);
    CHECK_THAT(refusalFor(folder.write("a.txt", "old"), {typed}), mentions("must end in .md"));
    CHECK_THAT(refusalFor(folder.write("a.md", "old"), {typed, "--format", "csv"}),
               mentions("must end in .csv"));
    CHECK_THAT(refusalFor(folder.write("a.py", "old"),
                          {RowProblem, "--dtype", "int8", "--format", "pytorch"}),
               mentions("NumPy script"));
    CHECK_THAT(convscope({"report", typed, "--format", "png"}).err, mentions("-o"));
    CHECK_THAT(convscope({"report", typed, "--path", "all"}).err, mentions("one path"));
}

TEST_CASE("a report can be cancelled part of the way", "[report]")
{
    ReportRequest request = requestFor(rowTileRun());
    request.progress = [](std::string_view activity, double) {
        return activity != "recording steps";
    };
    for (const char* const format : {"html", "csv", "perfetto"})
        CHECK(refusalOf([&] { reportAs(format, request); }) == "the report was cancelled");
}

} // namespace convscope
