#include "debugger/Stops.h"

#include "problem/Backward.h"

namespace convscope {

Watchpoint Watchpoint::onOutput(const Problem& problem, Index element)
{
    return {.output = usersCoordinates(problem, Role::Output, element),
            .tensor = tensorName(problem, Role::Output)};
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
    return outputAt(problem, output);
}

std::string Watchpoint::name() const
{
    return output.empty() ? buffer + listText({address}) : std::string(tensor) + listText(output);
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
