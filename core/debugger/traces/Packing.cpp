#include "debugger/traces/Packing.h"

#include "debugger/ResultJson.h"
#include "debugger/Session.h"
#include "io/Descriptor.h"
#include "io/Trace.h"
#include "io/trace/Scrubbing.h"
#include "problem/Backward.h"

#include <filesystem>
#include <set>

namespace convscope {
namespace {

/// By the start of an entry's name.
constexpr auto PartMeanings = std::to_array<Named<std::string_view>>({
    {"trace.json", "The problem, results, environment, notes and bookmarks"},
    {"input.", "Your input"},
    {"weights.", "Your weights"},
    {"bias.", "Your bias"},
    {"actual.", "The output"},
    {"input-memory.", "Your input's memory, with its gaps"},
    {"weights-memory.", "Your weights' memory, with its gaps"},
    {"output-memory.", "The output's memory, with its gaps"},
    {"variation.", "Which outputs varied between runs"},
    {"launch.", "The shader's launch file"},
    {"pass", "The shader's SPIR-V, with its source"},
    {"source/", "Source code"},
    {"steps/", "Recorded steps, with values from the tensors"},
});

/// Findings are saved under their files' names. Where two files have one name, they must take the
/// names that the saved shader gives them.
void tellSourcesApart(Run& run)
{
    const auto* const shader = dynamic_cast<const ShaderProgram*>(run.program.get());
    if (!shader)
        return;
    const std::vector<SourceFile>& sources = shader->info().sources;
    std::set<std::string> names;
    for (const SourceFile& file : sources)
        names.insert(fileNameOf(file.name));
    if (names.size() == sources.size())
        return;
    auto saved = bindShader(withoutPathsIn(shader->shader()), run.data);
    if (saved->info().sources.size() == sources.size())
        run.program = std::move(saved);
}

Trace traceOf(Run run)
{
    // Where a shader's files are is no business of a trace's reader.
    run.pathFiles.clear();
    run.defines = withoutPathsIn(std::move(run.defines));
    tellSourcesApart(run);
    Trace trace{.data = run.data,
                .path = run.path,
                .command = run.command,
                .ranOn = run.ranOn,
                .onDevice = run.onDevice,
                .seconds = run.runSeconds,
                .repeat = run.checks.repeat,
                .remarks = run.notes,
                .environment = environmentOf(run),
                .result = resultJson(run),
                .variation = run.variation};
    trace.data.actual = run.judgement.actual;
    const Program* const program = run.program ? run.program.get() : run.unstepped.get();
    if (program)
        trace.variant = program->info().variant;
    if (const auto* const shader = dynamic_cast<const ShaderProgram*>(program)) {
        trace.shader = shader->shader();
        // A disassembly has paths in other places than source does, and anyone can make it again.
        std::ranges::copy_if(
            program->info().sources, std::back_inserter(trace.shaderSources),
            [](const SourceFile& file) { return !file.name.ends_with(".spvasm"); });
    }
    return trace;
}

std::vector<Position> placesToRecord(const Run& run, const Trace& trace)
{
    std::vector<Position> places{trace.selection.position};
    for (const Bookmark& bookmark : trace.notebook.bookmarks)
        places.push_back(bookmark.selection.position);
    if (run.departure)
        places.push_back(run.departure->position);
    else if (run.judgement.firstWrong >= 0)
        places.push_back(
            {run.program->info().lastStage(), run.program->writerOf(run.judgement.firstWrong)});
    if (run.inspection.hasErrors() && run.inspection.findings.front().position)
        places.push_back(run.inspection.findings.front().position.value());
    return places;
}

} // namespace

Bytes traceBytes(const Run& run, const Selection& selection, const Notebook& notebook)
{
    Trace trace = run.saved ? *run.saved->trace : traceOf(run);
    trace.selection = selection;
    trace.notebook = notebook;
    // Another kernel's steps must not replace the reporter's.
    if (run.program && !trace.shader
        && (!trace.recording
            || (!run.saved->showsRecording && takesRecordedSteps(*run.program, *trace.recording))))
        trace.recording = std::make_shared<const Recording>(
            recordAround(*run.program, placesToRecord(run, trace)));
    return concerning("cannot make a trace", [&] { return packTrace(trace); });
}

Selection selectionAtFault(std::shared_ptr<const Run> run)
{
    Session session(std::move(run));
    session.selectOpening();
    session.selectFirstWrong();
    return session.selection();
}

void requireTraceTarget(const std::string& file, const Run& run)
{
    if (!isTraceFile(file))
        refuse("{}: a trace's name must end in {}", file, TraceExtension);
    if (std::error_code ignored;
        !run.saved || !std::filesystem::equivalent(file, run.saved->file, ignored))
        requireNotAnInput(file, run);
}

void saveTrace(const std::string& file, const Run& run, const Selection& selection,
               const std::optional<Notebook>& notebook)
{
    requireTraceTarget(file, run);
    writeFile(file, {traceBytes(run, selection,
                                notebook.value_or(run.saved ? run.saved->notebook : Notebook()))
                         .text()});
}

std::vector<TracePart> partsOfTrace(const Bytes& trace)
{
    std::vector<TracePart> parts;
    size_t rest = trace.size;
    for (const ZipReader::Entry& entry : ZipReader(trace).entries()) {
        const auto row = std::ranges::find_if(
            PartMeanings, [&](const auto& each) { return entry.name.starts_with(each.name); });
        assert(row != PartMeanings.end() && "an entry of a trace has no meaning");
        parts.push_back({entry.name, std::string(row->value), entry.packedSize});
        rest -= entry.packedSize;
    }
    parts.push_back({"", "The archive's list of these", rest});
    return parts;
}

std::string placeText(const Run& run, const Selection& selection)
{
    std::string output = elementText(run.data.problem, Role::Output, selection.element);
    const auto& [stage, unit, step] = selection.position;
    if (!run.program || !hasUnit(run.program->info(), selection.position))
        return output;
    return fmt::format("step {} of {}, {} {}, {}", countText(step),
                       run.program->unitName(stage, unit), run.program->info().laneNoun,
                       selection.lane, output);
}

Notebook withBookmarksAsNotes(const Notebook& notebook, const Run& run)
{
    std::string notes = notebook.notes;
    for (const auto& [selection, text] : notebook.bookmarks)
        notes += fmt::format("{}In {} on {}, at {}{}{}", notes.empty() ? "" : "\n", run.path,
                             descriptorOf(run.data.problem), placeText(run, selection),
                             text.empty() ? "" : ": ", text);
    return {notes};
}

} // namespace convscope
