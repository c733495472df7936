// The traces in tests/io/traces are as released versions wrote them. They are never made again:
// each later version must open them.
#include "debugger/ResultJson.h"
#include "debugger/Session.h"
#include "debugger/traces/Outcome.h"
#include "support/Catch.h"

#include <filesystem>

namespace convscope {
namespace {

struct KeptTrace {
    std::string name;
    OutcomeWords outcome;
    /// Part of what the saved step does. Empty if it has no steps.
    std::string narration;
};

const std::vector<KeptTrace> KeptTraces{
    {"shader",
     {"mismatch, 288 wrong", "tile-row-crossing", "none"},
     "load x[0,0,0,0] … x[0,0,2,1]"},
    {"own-shader", {"match", "none", "race at line 15"}, "tile[0…17]"},
    {"two-passes", {"match", "none", "none"}, "w[0,0,1,1]"},
    {"held-back", {"not run", "none", "divergent-barrier at line 160"}, "thread 8 never comes"},
    {"kernel", {"mismatch, 55 wrong", "pad-value", "none"}, "store padding in pad row[0…1]"},
    {"gradient", {"match", "none", "none"}, "x[0,0,3,0] and dy[0,0,3,0]"},
    {"dump", {"mismatch, 144 wrong", "kernel-flipped", "none"}, ""},
    {"program", {"match", "none", "none"}, ""},

};

} // namespace

TEST_CASE("traces of each kind from version 1 open with their verdict, notes and step", "[io]")
{
    const std::string folder = PROJECT_ROOT "/tests/io/traces/";
    CHECK(std::distance(std::filesystem::directory_iterator(folder), {}) == std::ssize(KeptTraces));
    for (const auto& [name, outcome, narration] : KeptTraces) {
        CAPTURE(name);
        OpenedTrace opened = openTrace(folder + name + ".convtrace");
        const Selection saved = opened.selection;
        Session session(std::move(opened));
        const OutcomeWords words = outcomeWords(resultJson(session.run()));
        CHECK(words.verdict == outcome.verdict);
        CHECK_THAT(words.causes, mentions(outcome.causes));
        CHECK(words.errors == outcome.errors);
        CHECK(session.run().saved->notebook.notes == name);
        CHECK(environmentOf(session.run()).convscope == "0.1.0");
        CHECK(session.selection().element == saved.element);
        CHECK((session.run().program == nullptr) == narration.empty());
        CHECK_THAT(session.frame().narration, mentions(narration));
    }
}

} // namespace convscope
