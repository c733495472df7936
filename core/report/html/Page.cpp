// The summary and the terms are plain HTML, and so read without scripts. The maps and the steps are
// JSON, which the scripts beside this file display.
#include "debugger/Report.h"
#include "debugger/Session.h"
#include "report/Summary.h"
#include "report/Text.h"
#include "report/Writers.h"
#include "report/html/PageData.h"
#include "resources/Resources.h"

#include <fmt/core.h>

namespace convscope {
namespace {

constexpr size_t MostTermRows = 1200;
/// By Tone.
constexpr std::array<std::string_view, 3> ToneClasses{"good", "doubtful", "bad"};

std::string htmlText(std::string text)
{
    constexpr auto Entities = std::to_array<Named<std::string_view>>(
        {{"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}});
    for (const auto& [entity, letter] : Entities)
        text = withEachReplaced(std::move(text), letter, entity);
    return text;
}

std::string htmlCells(std::string_view tag, const std::vector<std::string>& cells)
{
    std::string html;
    for (const std::string& cell : cells)
        html += fmt::format("<{0}>{1}</{0}>", tag, htmlText(cell));
    return html;
}

std::string htmlOf(const Section& section)
{
    std::string html = fmt::format("<section class=\"card\"><h2>{}</h2>\n", section.title);
    for (const auto& [lead, text, code] : section.passages) {
        html += fmt::format("<p><b>{}:</b> {}</p>\n", htmlText(lead), htmlText(text));
        if (!code.empty())
            html += fmt::format("<pre>{}</pre>\n", htmlText(code));
    }
    std::string rows;
    for (const std::vector<std::string>& row : section.table)
        rows += fmt::format("<tr>{}</tr>\n", htmlCells(rows.empty() ? "th" : "td", row));
    if (!rows.empty())
        html += fmt::format("<table class=\"numbers\">{}</table>\n", rows);
    return html + "</section>\n";
}

/// A long list is cut, and its wrong terms are the last to go.
std::vector<const TermRow*> termsToShow(const TermReport& terms)
{
    std::vector<const TermRow*> rows;
    for (const TermRow& row : terms.rows)
        rows.push_back(&row);
    std::ranges::stable_partition(rows, &TermRow::isWrong);
    rows.resize(std::min(rows.size(), MostTermRows));
    std::ranges::sort(rows);
    return rows;
}

std::string termsHtml(const ReportRequest& request, Index focus, const StepRange& recorded)
{
    Session session(request.run);
    session.selectOutput(focus);
    const Frame frame = session.frame();
    const Wording& wording = *frame.wording;
    const TermReport& terms = *frame.terms;
    const Position& here = request.selection.position;
    const Position& there = frame.selection.position;
    const bool hasRoutes = terms.isCompared && frame.unit;

    std::vector<std::string> headings{"weight", "should multiply", "did multiply",
                                      "status", "route",           "loaded at"};
    headings.resize(hasRoutes ? 6 : terms.isCompared ? 4 : 2);
    const std::vector<const TermRow*> shown = termsToShow(terms);
    std::string rows;
    for (const TermRow* const row : shown) {
        std::vector<std::string> cells{wording.origin(row->factor), wording.should(*row),
                                       wording.did(*row), std::string(statusText(row->status)),
                                       hasRoutes ? shareableLine(wording.route(*row)) : ""};
        cells.resize(std::min(cells.size(), headings.size()));
        const Index step = row->loaded().step;
        std::string loaded = row->loaded() ? fmt::format("step {}", step) : "";
        if (here.stage == there.stage && here.unit == there.unit && recorded.contains(step))
            loaded = fmt::format("<button data-step=\"{}\">{}</button>", step, loaded);
        rows += fmt::format("<tr class=\"{}\">{}{}</tr>\n", row->isWrong() ? "wrong" : "right",
                            htmlCells("td", cells), hasRoutes ? "<td>" + loaded + "</td>" : "");
    }
    const std::string name = wording.element(Role::Output, frame.selection.element);
    return fmt::format(
        "<h2>Terms of <code>{0}</code></h2>\n<p>{0} is {1}. {2}{3}</p>\n"
        "<div class=\"scroll\" tabindex=\"0\" role=\"region\" aria-label=\"Terms\"><table>"
        "<thead><tr>{4}</tr></thead><tbody>\n{5}</tbody></table></div>",
        name, htmlText(outputSummary(frame)), htmlText(termsSummary(frame)),
        shown.size() == terms.rows.size()
            ? ""
            : fmt::format(" Of its {} terms, {} are here, the wrong ones before any other.",
                          countText(std::ssize(terms.rows)), countText(std::ssize(shown))),
        htmlCells("th", headings), rows);
}

std::string_view pageFile(std::string_view name)
{
    return resource(fmt::format("core/report/html/{}", name));
}

/// In one pass, so that a value with braces in it stays as it is.
std::string filledPage(const std::map<std::string_view, std::string>& values)
{
    std::string_view page = pageFile("page.html");
    std::string html;
    for (size_t open = 0; (open = page.find("{{")) != page.npos;) {
        const size_t close = page.find("}}", open);
        html.append(page.substr(0, open))
            .append(values.at(page.substr(open + 2, close - open - 2)));
        page.remove_prefix(close + 2);
    }
    return html.append(page);
}

} // namespace

std::string htmlReport(const ReportRequest& request)
{
    const Run& run = *request.run;
    const Summary summary = summarise(request, WholePage);
    std::string sections;
    for (const Section& section : summary.sections)
        sections += htmlOf(section);

    const Index focus = focusOf(run, request.selection.element);
    Palette palette;
    const Json maps = run.heldBack ? Json() : mapsJson(request, focus, palette);
    const RecordedSteps steps = run.program ? recordSteps(request, palette) : RecordedSteps();
    const Json data =
        Json::object({{"maps", maps}, {"steps", steps.json}, {"palette", palette.json()}});
    std::string scripts;
    for (const char* const name : {"grid.js", "maps.js", "steps.js"})
        scripts += pageFile(name);
    return filledPage({{"headline", htmlText(summary.headline)},
                       {"tone", std::string(ToneClasses[size_t(summary.tone)])},
                       {"style", std::string(pageFile("page.css"))},
                       {"summary", sections},
                       {"terms", termsHtml(request, focus, steps.range)},
                       // With no < in it, nothing in the data can end its element.
                       {"data", withEachReplaced(data.dump(), "<", "\\u003c")},
                       {"scripts", scripts}});
}

} // namespace convscope
