#include "debugger/Stops.h"

namespace convscope {

Watchpoint Watchpoint::onOutput(const Problem& problem, Index element)
{
    return {.output = coordinatesOf(element, problem.outputShape())};
}

Watchpoint Watchpoint::onCell(const Buffer& buffer, Index address)
{
    return {buffer.name, address, buffer.role == Role::Registers ? buffer.size : 0};
}

bool Watchpoint::isIn(const Buffer& other) const
{
    return output.empty() && !other.isGlobal() && *this == onCell(other, address)
           && other.holds(address);
}

Index Watchpoint::elementOf(const Problem& problem) const
{
    const Shape shape = problem.outputShape();
    return output.size() == shape.size() && contains(shape, output) ? elementAt(output, shape) : -1;
}

std::string Watchpoint::name() const
{
    return output.empty() ? buffer + listText({address}) : 'y' + listText(output);
}

const SourceFile* sourceNamed(const Run& run, std::string_view name)
{
    if (!run.program)
        return nullptr;
    const std::vector<SourceFile>& sources = run.program->info().sources;
    const auto found = std::ranges::find(sources, name, &SourceFile::name);
    return found == sources.end() ? nullptr : &*found;
}

} // namespace convscope
