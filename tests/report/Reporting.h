#pragma once

#include "app/Printed.h"
#include "process/Watch.h"
#include "report/Reports.h"
#include "support/Folder.h"
#include "support/Runs.h"

namespace convscope {

/// It would be markup, a formula, code or a terminal's command in one format or another.
inline const std::string AwkwardText =
    "</script><img src=x onerror=alert(1)> ``` `a` | *b* @all #1 [c](http://d) \"\"\" {{data}}"
    "\n# e\r\n=1+1\x1b[2J\xff";

/// At its first fault, as the command line has it.
inline ReportRequest requestFor(const Run& run)
{
    ReportRequest request{std::make_shared<const Run>(run)};
    Session session(request.run);
    session.selectOpening();
    session.selectFirstWrong();
    request.selection = session.selection();
    return request;
}

inline std::string reportAs(std::string_view format, const ReportRequest& request)
{
    return makeReport(request, reportFormatNamed(format));
}

inline Run rowTileRun()
{
    return runOn(caseOf("mb1ic3ih20oc4kh3ph1", {}, Fill::Random, true), "gallery/row-tile");
}

/// Requires that it ends with `status`, and returns the last of what it printed.
inline std::string pythonPrints(std::vector<std::string> words, int status = 0,
                                const char* python = "/usr/bin/python3")
{
    words.insert(words.begin(), {python, "-B"});
    const Watched watched = watchProgram(words, [](double seconds) { return seconds < 600; });
    INFO(watched.output << '\n' << watched.errors);
    REQUIRE(watched.ending);
    REQUIRE(watched.ending->signal == 0);
    REQUIRE(watched.ending->status == status);
    return watched.output + watched.errors;
}

} // namespace convscope
