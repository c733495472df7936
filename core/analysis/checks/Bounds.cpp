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

std::string outsideText(const Buffer& buffer, Index address)
{
    if (buffer.size == 0)
        return "a buffer that the launch file calls unused";
    if (address >= Buffer::OutsideImage && address < Buffer::OutsideImage + 4)
        return fmt::format("a texel outside the {}'s image. If the shader counts on that being "
                           "zero, as Direct3D has it, set \"zero_outside\" for the image",
                           buffer.name);
    return fmt::format("{}[{}], but that buffer's addresses are {} to {}", buffer.name, address,
                       buffer.layout.offset(), buffer.size - 1);
}

Finding unwrittenLoad(Scene& scene, UnitTrace& trace, const Node& node, Finding finding)
{
    const std::string actor = scene.actor(node.lane, scene.position.unit);
    const char* const effect =
        finding.isError ? "The value goes into a result." : "No result was seen to use the value.";
    if (node.buffer == LocalVariables) {
        finding.text = fmt::format("{} reads {}, which has not been set. {}", actor,
                                   trace.seek(node.step, node.lane).step.name, effect);
    } else {
        const bool addsToOutput = finding.isError && scene.buffers[node.buffer].role == Role::Output
                                  && scene.program.info().lanesAreThreads;
        finding.text = fmt::format(
            "{} loads {}, which nothing has written. {}{}", actor,
            scene.wording().cell(node.buffer, node.address()), effect,
            addsToOutput
                ? " If the host clears the output first, set \"zero_output\" in the launch file."
                : "");
        finding.address = node.address();
    }
    finding.text = capitalised(finding.text);
    return finding;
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
                         return fmt::format("{} {} {}.",
                                            scene.actor(access.lane, scene.position.unit),
                                            step.kind == StepKind::Load ? "loads" : "stores to",
                                            outsideText(buffer, access.address));
                     });
    }
}

bool loadsUnwritten(const Scene& scene, const Step& step, const Lineage& lineage)
{
    const Buffer& buffer = scene.buffers[size_t(step.buffer)];
    return (step.kind == StepKind::Load || step.atomic) && buffer.role >= Role::Output
           && std::ranges::any_of(step.accesses, [&](const Access& access) {
                  return lineage[access.tag].kind == NodeKind::Unwritten
                         && buffer.holds(access.address);
              });
}

void reportUnwrittenLoads(Scene& scene, std::span<const SourceLine> racingLines)
{
    UnitTrace trace(scene.program, scene.position.stage, scene.position.unit);
    const std::vector<bool> reaches = reachesResult(trace);
    for (Tag tag = UnwrittenTag + 1; tag < reaches.size(); ++tag) {
        const Node node = trace.lineage()[tag];
        if (node.kind != NodeKind::Unwritten)
            continue;
        // Copying a vector that is only partly set is common, and harmless.
        const bool isLocal = node.buffer == LocalVariables;
        if (isLocal ? !reaches[tag] : !scene.buffers[node.buffer].holds(node.address()))
            continue;
        const SourceLine line = trace.outline().steps[node.step].line;
        const std::string name = isLocal ? "" : scene.buffers[node.buffer].name;
        if ((!isLocal && std::ranges::count(racingLines, line) > 0)
            || scene.findings.countAgain(FindingKind::UninitializedRead, reaches[tag], line, name))
            continue;
        scene.findings.add(unwrittenLoad(
            scene, trace, node,
            {.kind = FindingKind::UninitializedRead,
             .isError = reaches[tag],
             .line = line,
             .position = Position{scene.position.stage, scene.position.unit, node.step},
             .lanes = {node.lane},
             .buffer = name}));
    }
}

} // namespace convscope
