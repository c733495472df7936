#include "analysis/Wording.h"

#include "problem/Backward.h"

#include <fmt/ranges.h>

#include <cctype>
#include <cmath>

namespace convscope {
namespace {

constexpr std::array<std::string_view, 5> StatusNames{"ok", "missing", "extra", "replaced",
                                                      "unknown"};

/// The comment just above a scope, or above the function of that name, as one line.
std::string commentOn(const Step& step, std::string_view source)
{
    std::vector<std::string_view> lines;
    for (size_t start = 0; start < source.size(); start += lines.back().size() + 1)
        lines.push_back(source.substr(start, source.find('\n', start) - start));
    const std::string called = fmt::format(" {}(", step.name);
    const auto defines = [&](std::string_view line) {
        return line.find(called) != line.npos && std::isalpha(line[0] & 0x7f) != 0;
    };
    const auto own = lines.begin() + std::clamp<Index>(step.line.number - 1, 0, std::ssize(lines));
    const bool named =
        own != lines.end() && own->find(fmt::format("\"{}\"", step.name)) != source.npos;

    std::string comment;
    auto line = named ? own : std::ranges::find_if(lines, defines);
    for (; line != lines.end() && line != lines.begin(); --line) {
        const std::string_view above =
            line[-1].substr(std::min(line[-1].find_first_not_of(" \t"), line[-1].size()));
        if (!above.starts_with("// "))
            break;
        comment.insert(0, above.substr(2, above.find('\r') - 2));
    }
    return comment;
}

} // namespace

std::string capitalised(std::string text)
{
    text[0] = char(std::toupper(text[0]));
    return text;
}

std::string valueText(double value)
{
    if (std::isnan(value))
        return "NaN";
    const bool whole = value == std::trunc(value) && std::abs(value) < 1e12;
    return whole ? fmt::format("{:.0f}", value) : fmt::format("{:.7g}", value);
}

std::string variableText(const Variable& variable)
{
    constexpr size_t Most = 16;
    std::vector<std::string> texts;
    for (const double value :
         std::span(variable.values).first(std::min(Most, variable.values.size())))
        texts.push_back(variable.isInteger ? valueText(value) : fmt::format("{:.4g}", value));
    if (variable.values.size() == 1)
        return texts[0];
    return fmt::format("({}{})", fmt::join(texts, ", "),
                       variable.values.size() > Most ? ", ..." : "");
}

std::string_view statusText(TermStatus status)
{
    return StatusNames[size_t(status)];
}

Wording::Wording(Problem problem, ProgramInfo info, std::vector<Buffer> buffers)
    : m_problem(std::move(problem))
    , m_info(std::move(info))
    , m_buffers(std::move(buffers))
{
}

std::string Wording::element(Role role, Index index) const
{
    if (index < 0)
        return "outside " + tensorText(role);
    return elementText(m_problem, role, index);
}

std::string Wording::tensorText(Role role) const
{
    return m_problem.gradient == Gradient::None
               ? fmt::format("the {}", nameIn(TensorRoleNames, role))
               : std::string(tensorName(m_problem, role));
}

std::string Wording::cell(int buffer, Index address) const
{
    const Buffer& declared = m_buffers[size_t(buffer)];
    const Index index = declared.isTensor() ? declared.layout.elementAtAddress(address) : -1;
    return index >= 0 ? element(declared.role, index)
                      : fmt::format("{}[{}]", declared.name, address);
}

std::string Wording::origin(const Origin& origin) const
{
    switch (origin.kind) {
    case Origin::Element:
        return element(origin.role, origin.element);
    case Origin::Padding:
        return origin.buffer >= 0 && origin.element < 0 ? "a block's filler" : "padding";
    case Origin::Constant:
        return "the constant " + valueText(origin.value);
    case Origin::Pointer:
        return "a pointer to "
               + (m_buffers[size_t(origin.buffer)].isTensor()
                      ? element(origin.role, origin.element)
                      : cell(origin.buffer, origin.element));
    case Origin::Computed:
        return "a computed value";
    case Origin::Unwritten:
        break;
    }
    return "unwritten memory";
}

std::string Wording::line(const SourceLine& line) const
{
    if (line.file == 0 && m_info.stages.size() == 1)
        return fmt::format("line {}", line.number);
    return fmt::format("{}:{}", m_info.sources[size_t(line.file)].name, line.number);
}

std::string Wording::lane(int lane) const
{
    return fmt::format("{} {}", m_info.laneNoun, lane);
}

std::string Wording::event(const Event& event) const
{
    return fmt::format("{} at {}", lane(event.lane), line(event.line));
}

std::string Wording::should(const TermRow& row) const
{
    if (!row.required)
        return "nothing";
    if (row.isAddend)
        return "added";
    return row.required == NoInput ? "padding" : element(Role::Input, *row.required);
}

std::string Wording::did(const TermRow& row) const
{
    if (!row.input)
        return row.status == TermStatus::Unknown ? "?" : "skipped";
    if (row.isAddend)
        return row.status == TermStatus::Replaced ? "added " + origin(*row.input) : "added";
    return origin(*row.input);
}

std::string Wording::route(const TermRow& row) const
{
    if (!row.input)
        return row.status == TermStatus::Unknown ? "" : "it is not used for this output";
    const Origin& input = *row.input;
    std::vector<std::string> hops;
    if (input.handedBuffer >= 0)
        hops.push_back("an earlier pass left it in "
                       + cell(input.handedBuffer, input.handedAddress));
    if (input.kind == Origin::Padding && input.element >= 0)
        hops.push_back(fmt::format("{} loaded {}, masked to 0", event(input.entered),
                                   element(input.role, input.element)));
    else if (input.entered && (input.kind == Origin::Element || input.kind == Origin::Unwritten))
        hops.push_back("loaded by " + event(input.entered));
    if (input.staged)
        hops.push_back(fmt::format("stored in {} at {}",
                                   cell(input.stagedBuffer, input.stagedAddress),
                                   line(input.staged.line)));
    if (row.multiplied)
        hops.push_back("multiplied by " + event(row.multiplied));
    return fmt::format("{}", fmt::join(hops, "; "));
}

std::string Wording::contents(const Origin& origin) const
{
    if (origin.kind == Origin::Unwritten && !origin.staged)
        return "Nothing has written it yet.";
    std::string text = capitalised(this->origin(origin));
    if (origin.kind == Origin::Element)
        text = "A copy of " + this->origin(origin);
    if (origin.kind == Origin::Padding && origin.element >= 0)
        text += fmt::format(": {} was loaded, then masked", element(origin.role, origin.element));
    if (origin.packed > 1)
        text += fmt::format(", packed with {} more", origin.packed - 1);
    if (origin.staged)
        text += fmt::format(". Written by {}", event(origin.staged));
    return text + '.';
}

std::string Wording::lanes(const Step& step) const
{
    const int active = std::popcount(step.mask);
    if (active == 1)
        return capitalised(
            fmt::format("{} {}", m_info.laneNoun, step.firstLane + std::countr_zero(step.mask)));
    const std::string range = fmt::format("{}s {}–{}", m_info.laneNoun, step.firstLane,
                                          step.firstLane + step.laneCount - 1);
    return active == step.laneCount ? capitalised(range) : fmt::format("{} of {}", active, range);
}

std::string Wording::summary(std::span<const Origin> origins, Role role) const
{
    std::vector<Index> elements;
    for (const Origin& origin : origins) {
        if (origin.is(role))
            elements.push_back(origin.element);
    }
    if (elements.empty())
        return "";
    const auto [lowest, highest] = std::ranges::minmax(elements);
    if (lowest == highest)
        return element(role, lowest);
    return fmt::format("{} … {}", element(role, lowest), element(role, highest));
}

std::string Wording::scopeNarration(const Step& step, std::span<const Variable> variables) const
{
    std::string values;
    for (const Variable& variable : variables) {
        if (variable.scope == step.name)
            values += fmt::format(", {} = {}", variable.name, variableText(variable));
    }
    return fmt::format("{} begin{} \"{}\"{}.{}", lanes(step),
                       std::popcount(step.mask) == 1 ? "s" : "", step.name, values,
                       commentOn(step, m_info.sources[size_t(step.line.file)].text));
}

std::string Wording::narration(const Step& step, std::span<const Origin> touched,
                               std::span<const Variable> variables) const
{
    if (step.kind == StepKind::Barrier)
        return fmt::format(
            "Barrier: all {} {}s have arrived, and each now sees what the others wrote.",
            step.laneCount, m_info.laneNoun);
    if (step.kind == StepKind::DivergentBarrier)
        return capitalised(fmt::format("{} waits at this barrier, and {} never comes.",
                                       lane(step.accesses[0].lane), lane(step.accesses[1].lane)));
    if (step.kind == StepKind::EndlessLoop)
        return capitalised(lane(step.accesses[0].lane))
               + " is still in this loop, long after any share of the work would be done.";
    if (step.kind == StepKind::Scope)
        return scopeNarration(step, variables);

    if (step.kind == StepKind::SubgroupBarrier)
        return fmt::format("Subgroup barrier: {}s {}–{} now see what the others among them wrote.",
                           m_info.laneNoun, step.firstLane, step.firstLane + step.laneCount - 1);
    if (step.kind == StepKind::OutsideVariable)
        return capitalised(fmt::format("{} uses scalar {} of {}, which has {}.",
                                       lane(step.accesses[0].lane), step.accesses[0].address,
                                       step.name, step.accesses[0].value));
    const std::string who = lanes(step);
    const std::string_view s = std::popcount(step.mask) == 1 ? "s" : "";
    if (step.kind == StepKind::UnsetVariable)
        return fmt::format("{} read{} {}, which has not been set.", who, s, step.name);
    std::vector<std::string> parts;
    for (const auto& [name, role] : TensorRoleNames) {
        if (std::string part = summary(touched, role); !part.empty())
            parts.push_back(std::move(part));
    }
    const auto count = [&](Origin::Kind kind) {
        return std::ranges::count(touched, kind, &Origin::kind);
    };
    if (count(Origin::Padding) > 0)
        parts.emplace_back("padding");
    if (count(Origin::Unwritten) > 0)
        parts.emplace_back("unwritten memory");
    if (count(Origin::Pointer) > 0)
        parts.push_back(origin(touched.front()));
    const std::string what =
        parts.empty() ? "results" : fmt::format("{}", fmt::join(parts, " and "));
    if (step.kind == StepKind::Compute)
        return fmt::format("{}: {}{}{}.", who, step.name, parts.empty() ? "" : ", on ",
                           parts.empty() ? "" : what);

    const Buffer& buffer = m_buffers[size_t(step.buffer)];
    const bool loading = step.kind == StepKind::Load;
    if (step.accesses.empty() && step.atomic)
        return fmt::format("{} find{} that the {} has changed, and store{} nothing.", who, s,
                           buffer.name, s);
    if (step.accesses.empty())
        return fmt::format("Every {} is in the padding, so nothing is loaded.", m_info.laneNoun);
    if (buffer.role == Role::Constants)
        return fmt::format("{} load{} the {}.", who, s, buffer.name);
    const auto [lowest, highest] = std::ranges::minmax(step.accesses, {}, &Access::address);
    std::string where = buffer.isTensor() && m_problem.gradient != Gradient::None
                            ? tensorText(buffer.role)
                            : "the " + buffer.name;
    if (!buffer.isTensor()) {
        where = lowest.address == highest.address
                    ? cell(step.buffer, lowest.address)
                    : fmt::format("{}[{}…{}]", buffer.name, lowest.address, highest.address);
    }
    return fmt::format("{} {}{}{} {} {} {}.", who, step.atomic ? "atomically " : "",
                       loading ? "load" : "store", s, what, loading ? "from" : "in", where);
}

} // namespace convscope
