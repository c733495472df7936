#include "app/Printed.h"
#include "process/Watch.h"
#include "process/Words.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Folder.h"

#include <csignal>
#include <fstream>
#include <thread>

namespace convscope {
namespace {

using Texts = std::vector<std::string>;

std::string programCommand(const Texts& words)
{
    return shellText(words) + " {case} {output}";
}

/// The script has the case as $1 and the output as $2.
std::string scriptCommand(const std::string& script)
{
    return programCommand({"sh", "-c", script, "sh"});
}

const std::string CppExample = shellText({PROGRAM_FOLDER "/example-conv"});

Printed checkProgram(const std::string& command, Texts more = {})
{
    more.insert(more.begin(), {"check", "mb1ic2ih4oc3kh3", "--exec", command});
    return convscope(more);
}

/// Gives up after ten seconds.
bool comesTrue(const std::function<bool()>& condition)
{
    for (int i = 0; i < 2000 && !condition(); ++i)
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return condition();
}

/// A zombie is dead too, though nothing may be there to reap it.
bool isDead(const std::string& process)
{
    std::string status;
    std::getline(std::ifstream("/proc/" + process + "/stat"), status);
    return status.empty() || status.find(") Z") != std::string::npos;
}

} // namespace

TEST_CASE("a command splits as a shell would quote it, and nothing expands", "[app]")
{
    CHECK(splitWords(R"( a  'b "c' "d \"e\" \n"f\ g $HOME * '' '|')")
          == Texts{"a", "b \"c", R"(d "e" \nf g)", "$HOME", "*", "", "|"});
    CHECK_THAT(refusalOf([] { splitWords("a 'b"); }), mentions("single quote is never closed"));
    CHECK_THAT(refusalOf([] { splitWords("a > b"); }), mentions("no shell"));

    const Texts awkward{"printf", "[%s]", "it's", "", "$(x) `y`", "~", "a\\b", "{c,d}", "#"};
    CHECK(splitWords(shellText(awkward)) == awkward);
    CHECK(watchProgram({"sh", "-c", shellText(awkward)}, [](double) { return true; }).output
          == "[it's][][$(x) `y`][~][a\\b][{c,d}][#]");
}

TEST_CASE("the example programs are right, and decline what they do not take", "[app]")
{
    const std::string python =
        programCommand({"/usr/bin/python3", PROJECT_ROOT "/examples/conv.py"});
    for (const std::string& command : {python, CppExample + " {case} {output}"}) {
        const Printed printed = convscope({"check", "g2mb2ic4ih9iw11oc6kh3kw2sh2dw1", "--pads",
                                           "1,0,2,-1", "--exec", command, "--json"});
        INFO(printed.err);
        CHECK(printed.status == 0);
        CHECK(printed.json()["elements"].integer() == 2 * 6 * 5 * 8);
        CHECK_THAT(checkProgram(command, {"--layout", "NHWC"}).err, mentions("declined this"));
    }
    CHECK(convscope({"check", "ic2id5oc2kd2sd2pd1", "--dtype", "f16", "--activation", "relu6",
                     "--no-bias", "--exec", python})
              .status
          == 0);
}

TEST_CASE("a program that gives no output gets a message with its own last words", "[app]")
{
    const Folder folder;
    const auto leaving = [&](const std::string& name, DType type, const Shape& shape) {
        return "cp " + folder.save(name, sentinelTensor(type, Layout(shape))) + " $2";
    };
    const std::string good = leaving("good.npy", DType::F32, {1, 3, 2, 2});
    const std::vector<std::pair<std::string, std::string>> scripts{
        {"seq 99999 >&2; exit 3", "sh exited with status 3. Its error output ends:\n    99988\n"},
        {"echo oh; kill -SEGV $$", "killed by SIGSEGV. It printed no errors, and its output ends"},
        {"cat", "left no file at {output}. It printed nothing."},
        {"mkfifo $2", "left no file"},
        {"echo text > $2", "left a wrong file at {output}: it is not a .npy"},
        {good + "; truncate -s -1 $2", "truncated"},
        {leaving("wide.npy", DType::F64, {1, 3, 2, 2}), "holds f64, but the case's output is f32"},
        {leaving("last.npy", DType::F32, {1, 2, 2, 3}), "would come from output_layout NHWC"},
        {leaving("flat.npy", DType::F32, {12}), "it is 12, but must be 1x3x2x2 in NCHW"},
    };
    for (const auto& [script, message] : scripts) {
        const Printed printed = checkProgram(scriptCommand(script));
        CHECK(printed.status == 2);
        CHECK_THAT(printed.err, mentions(message));
    }
    const Printed flood = checkProgram(scriptCommand("yes >&2"), {"--time-limit", "0.1"});
    CHECK_THAT(flood.err, mentions("did not finish in 0.1 s"));
    CHECK(flood.err.size() < 300);
    CHECK_THAT(checkProgram("/no/such {output}").err, mentions("cannot start /no/such"));
    CHECK_THAT(checkProgram("true").err, mentions("needs {output}"));
    CHECK_THAT(checkProgram("A=1 true {output}").err, mentions("put `env` before A=1"));
    CHECK_THAT(checkProgram("true {output}", {"-D", "TILE=8"}).err, mentions("no {TILE}"));
    for (const char* const flag : {"--path", "--shader", "--actual"})
        CHECK_THAT(checkProgram("true {output}", {flag, "x"}).err, mentions("excludes"));
}

TEST_CASE("a program's files are in the case's layouts, and its printing is not ours", "[app]")
{
    // With one weight of 1, the output is the input.
    const Folder folder;
    const Values identity{1, 0, 0, 1};
    const std::string weights =
        folder.save("w.npy", Tensor::fromValues(DType::F32, {2, 2, 1, 1}, identity));
    const auto copying = [&](const Texts& layouts) {
        Texts arguments{"check",
                        "mb1ic2ih2oc2kh1",
                        "--weights",
                        weights,
                        "--json",
                        "--exec",
                        scriptCommand("echo noise; cp ${1%/*}/input.npy $2")};
        arguments.insert(arguments.end(), layouts.begin(), layouts.end());
        return convscope(arguments).json()["verdict"].text();
    };
    CHECK(copying({"--layout", "NHWC"}) == "match");
    CHECK(copying({"--layout", "NCHW2c"}) == "match");
    CHECK(copying({"--layout", "NHWC", "--output-layout", "NCHW"}) == "mismatch");
}

TEST_CASE("a program that varies is caught, and its trace opens without running it", "[app]")
{
    const Folder folder;
    const std::string log = folder / "log";
    const std::string trace = folder / "program.convtrace";
    const std::string zeros =
        folder.save("0.npy", Tensor::fromValues(DType::F32, {1, 3, 2, 2}, Values(12)));
    const std::string command = scriptCommand(
        fmt::format("if [ -e {0} ]; then cp {1} $2; else {2} $1 $2; fi; echo run >> {0}", log,
                    zeros, CppExample));
    for (const Printed& printed :
         {checkProgram(command, {"--repeat", "3", "--trace", trace, "--json"}),
          convscope({"check", trace, "--json"})}) {
        CHECK(printed.status == 1);
        CHECK(printed.json()["verdict"].text() == "match");
        CHECK(printed.json()["findings"].items().at(0)["kind"].text() == "varies-between-runs");
        CHECK(printed.json()["notes"].dump().find("cannot be stepped") == std::string::npos);
    }
    CHECK_THAT(convscope({"step", trace}).out, mentions("should multiply"));
    CHECK(contentsOf(log) == "run\nrun\nrun\n");
}

TEST_CASE("however convscope ends, a program's processes end too", "[app]")
{
    const int signal = GENERATE(0, SIGINT, SIGKILL);
    const Folder folder;
    const std::string temporary = folder / "tmp";
    const std::string note = folder / "process";
    std::filesystem::create_directory(temporary);
    const std::string script = fmt::format("sleep 600 & echo $! > {0}.new; mv {0}.new {0}; {1}",
                                           note, signal == 0 ? "exit 1" : "wait");
    const ChildProcess program({"env", "TMPDIR=" + temporary,
                                std::string(PROGRAM_FOLDER) + "/convscope", "check", "ic1ih1oc1kh1",
                                "--exec", scriptCommand(script)});
    REQUIRE(comesTrue([&] { return std::filesystem::exists(note); }));
    kill(program.id(), signal);
    CHECK(program.wait(10).value().signal == signal);
    CHECK(comesTrue([&] { return isDead(splitWords(contentsOf(note)).at(0)); }));
    CHECK(std::filesystem::is_empty(temporary) == (signal != SIGKILL));
}

TEST_CASE("a program's crash is swept and shrunk like any failure", "[app]")
{
    const std::string command = scriptCommand(
        "grep -q \"'shape': ([0-9]*, [3-9]\" ${1%/*}/input.npy && kill -{SIGNAL} $$; exec "
        + CppExample + " $1 $2");
    const Texts common{"mb2ic8ih6oc4kh3", "--exec", command, "-D", "SIGNAL=SEGV", "--json"};
    const auto run = [&](Texts arguments) {
        arguments.insert(arguments.begin() + 1, common.begin(), common.end());
        return convscope(arguments);
    };
    const Printed swept = run({"sweep", "--vary", "ic=1..9"});
    CHECK(swept.status == 1);
    CHECK(swept.json()["points"].items().at(2)["result"].text() == "broke");
    CHECK(swept.json()["rules"].texts().at(0) == "C is 3 or more");

    const Json shrunk = run({"shrink"}).json();
    CHECK(shrunk["failure"].text() == "it was killed by SIGSEGV");
    CHECK(shrunk["problem"].text() == "mb1ic3ih1oc1kh1");
    CHECK(shrunk["passing"]["difference"].text() == "ic is 2, not 3");
    const Texts again = splitWords(shrunk["command"].text());
    CHECK_THAT(convscope({again.begin() + 1, again.end()}).err, mentions("killed by SIGSEGV"));
}

} // namespace convscope
