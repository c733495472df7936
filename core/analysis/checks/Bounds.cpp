#include "analysis/checks/Bounds.h"

#include <fmt/core.h>

namespace convscope {
namespace {

/// For each node, whether its value goes into something that the unit stores for others.
std::vector<bool> reachesResult(const UnitTrace& trace)
{
    const Lineage& lineage = trace.lineage();
    std::vector<bool> reaches(lineage.cursor().next);
    for (const OutputWrite& write : trace.outline().writes)
        reaches[write.stored.tag] = true;
    for (const TemporaryWrite& write : trace.outline().handedOn)
        reaches[write.tag] = true;
    for (Tag tag = lineage.cursor().next - 1; tag > UnwrittenTag; --tag) {
        const Node& node = lineage[tag];
        if (reaches[tag] && node.hasFirst() && node.kind != NodeKind::Masked)
            reaches[node.first] = true;
        if (reaches[tag] && node.hasSecond())
            reaches[node.second] = true;
    }
    return reaches;
}

} // namespace

void checkBounds(Scene& scene, const Step& step)
{
    const Buffer& buffer = scene.buffers[size_t(step.buffer)];
    for (const Access& access : step.accesses) {
        if (buffer.holds(access.address))
            continue;
        scene.report(FindingKind::OutOfBounds, step.line, step.buffer, access.address,
                     {access.lane}, [&](const Wording&) {
                         return fmt::format(
                             "{} {} {}[{}], but that buffer's addresses are {} to {}.",
                             scene.actor(access.lane, scene.position.unit),
                             step.kind == StepKind::Load ? "loads" : "stores to", buffer.name,
                             access.address, buffer.layout.offset(), buffer.size - 1);
                     });
    }
}

bool loadsUnwritten(const Scene& scene, const Step& step, const Lineage& lineage)
{
    const Buffer& buffer = scene.buffers[size_t(step.buffer)];
    return step.kind == StepKind::Load && buffer.role >= Role::Output
           && std::ranges::any_of(step.accesses, [&](const Access& access) {
                  return lineage[access.tag].kind == NodeKind::Unwritten
                         && buffer.holds(access.address);
              });
}

void reportUnwrittenLoads(Scene& scene, std::span<const SourceLine> racingLines)
{
    const UnitTrace trace(scene.program, scene.position.stage, scene.position.unit);
    const std::vector<bool> reaches = reachesResult(trace);
    for (Tag tag = UnwrittenTag + 1; tag < reaches.size(); ++tag) {
        const Node& node = trace.lineage()[tag];
        if (node.kind != NodeKind::Unwritten)
            continue;
        const Buffer& buffer = scene.buffers[node.buffer];
        const SourceLine line = trace.outline().steps[node.step].line;
        const bool isError = reaches[tag];
        if (!buffer.holds(node.address()) || std::ranges::count(racingLines, line) > 0
            || scene.findings.countAgain(FindingKind::UninitializedRead, isError, line,
                                         buffer.name))
            continue;
        const std::string text = fmt::format("{} loads {}, which nothing has written. {}",
                                             scene.actor(node.lane, scene.position.unit),
                                             scene.wording().cell(node.buffer, node.address()),
                                             isError ? "The value goes into a result."
                                                     : "No result was seen to use the value.");
        scene.findings.add({FindingKind::UninitializedRead,
                            isError,
                            line,
                            capitalised(text),
                            1,
                            Position{scene.position.stage, scene.position.unit, node.step},
                            {node.lane},
                            buffer.name,
                            node.address()});
    }
}

} // namespace convscope
