#include "spirv/ShaderProgram.h"

#include "spirv/Binding.h"
#include "spirv/Writers.h"
#include "tensor/InputError.h"
#include "tensor/Parallel.h"
#include "tensor/Stopwatch.h"

#include <atomic>
#include <deque>

namespace convscope {
namespace {

size_t originOffset(const spirv::Code& code, const std::string& name)
{
    for (const spirv::UniformBlock& block : code.uniforms) {
        const auto member =
            std::ranges::find(block.members, name, &spirv::UniformBlock::Member::name);
        if (block.binding || member == block.members.end())
            continue;
        const auto& [offset, type] = member->components.back();
        if (type.width == 32 && type.kind != spirv::Scalar::Float
            && offset == member->components[0].offset + 8)
            return size_t(offset) - 8;
    }
    refuse("origin is \"{}\", which is not an ivec3 or uvec3 among the push constants", name);
}

class BoundShader final : public ShaderProgram {
public:
    BoundShader(Shader shader, const Case& data)
        : m_shader(std::move(shader))
        , m_info{.unitNoun = "workgroup",
                 .laneNoun = "thread",
                 .lanesAreThreads = true,
                 .variant = m_shader.defines}
    {
        const Launch launch = parseLaunch(m_shader.launch);
        const Defines defines = launch.expand(launch.settings(m_shader.defines), data.problem);
        const std::vector<Launch::Pass> passes = launch.passesFor(defines, data.problem);
        if (passes.size() != m_shader.passes.size())
            refuse("the launch file runs {} passes, and there is code for {}", passes.size(),
                   m_shader.passes.size());
        for (size_t i = 0; i < passes.size(); ++i) {
            m_codes.push_back(
                spirv::decode(spirv::Module(m_shader.passes[i].spirv), passes[i].entry));
            m_codes.back().file = int(i);
        }
        m_bindings = spirv::Binder(launch, data, defines).bind(passes, m_codes);
        m_output = size_t(std::ranges::find(m_bindings[0].buffers, Role::Output, &Buffer::role)
                          - m_bindings[0].buffers.begin());

        for (size_t i = 0; i < passes.size(); ++i) {
            const auto& [x, y, z] = m_bindings[i].groupCount;
            m_info.sources.push_back({passes[i].source, m_shader.passes[i].source});
            m_info.stages.push_back(
                {passes.size() > 1 ? passes[i].name : "", {z, y, x}, m_codes[i].invocations()});
            m_writers.emplace_back(m_bindings[i], passes[i], data.problem, defines);
            m_launches.push_back(launchOf(i, passes[i], data.problem, defines));
            m_bindings[i].await = [this](int buffer, std::span<const Index> addresses) {
                fillScratch(buffer, addresses);
            };
        }
        m_filling = std::vector<std::mutex>(m_bindings[0].globals.size());
    }

    const ProgramInfo& info() const override { return m_info; }
    const Shader& shader() const override { return m_shader; }

    Execution run() const override
    {
        std::vector<Tensor> globals = m_bindings[0].globals;
        for (size_t i = 0; i < globals.size(); ++i) {
            if (m_bindings[0].buffers[i].role >= Role::Output)
                globals[i] = sentinelTensor(globals[i].type(), globals[i].layout());
        }
        Execution execution{.output = globals[m_output], .ranOn = "the interpreter"};
        const Stopwatch stopwatch;
        for (size_t stage = 0; stage < m_bindings.size() && !execution.halted; ++stage) {
            spirv::Bindings bindings = m_bindings[stage];
            bindings.globals = globals;
            bindings.await = nullptr;
            std::atomic<Index> halted = -1;
            parallelRanges(m_info.stages[stage].units(), 1, [&](Index begin, Index end) {
                for (Index group = begin; group < end && halted < 0; ++group) {
                    if (!spirv::Workgroup(bindings, group, std::nullopt).runUntraced())
                        halted = group;
                }
            });
            if (halted >= 0)
                execution.halted = {Index(stage), halted};
        }
        execution.seconds = stopwatch.seconds();
        return execution;
    }

    std::unique_ptr<Unit> startUnit(Index stage, Index unit, Tracing tracing) const override
    {
        return std::make_unique<spirv::Workgroup>(m_bindings[size_t(stage)], unit, tracing);
    }

    std::string unitName(Index stage, Index unit) const override
    {
        const auto& [name, grid, lanes] = m_info.stages[size_t(stage)];
        const Shape at = coordinatesOf(unit, grid);
        return fmt::format("{}{}workgroup ({}, {}, {})", name, name.empty() ? "" : " ", at[2],
                           at[1], at[0]);
    }

    Index writerOf(Index output) const override
    {
        return m_writers.back().of(int(m_output),
                                   m_bindings[0].buffers[m_output].layout.address(output), output);
    }

    std::optional<Position> writerOfCell(int buffer, Index address) const override
    {
        for (size_t stage = 0; stage < m_bindings.size(); ++stage) {
            const Buffer& declared = m_bindings[stage].buffers[size_t(buffer)];
            if (const Index unit = declared.written && declared.holds(address)
                                       ? m_writers[stage].of(buffer, address)
                                       : -1;
                unit >= 0)
                return Position{Index(stage), unit};
        }
        return std::nullopt;
    }

    Dispatch dispatch() const override
    {
        const spirv::Bindings& first = m_bindings[0];
        const Tensor& output = first.globals[m_output];
        Dispatch result{.passes = m_launches,
                        .outputMemory = m_output,
                        .output = Tensor(output.type(), output.layout())};
        for (size_t i = 0; i < first.globals.size(); ++i) {
            const std::span<const std::byte> bytes = first.globals[i].bytes();
            result.memories.push_back({bytes.size()});
            if (first.buffers[i].role < Role::Output)
                result.memories.back().pieces.push_back({0, bytes});
        }
        for (size_t stage = 0; stage < m_codes.size(); ++stage) {
            for (size_t i = 0; i < m_codes[stage].uniforms.size(); ++i) {
                const std::vector<std::byte>& bytes = m_bindings[stage].uniforms[i];
                if (const auto binding = m_codes[stage].uniforms[i].binding) {
                    result.passes[stage].bindings.push_back(
                        {*binding, DescriptorKind::UniformBuffer, result.memories.size()});
                    result.memories.push_back({bytes.size(), {}, {{0, bytes}}});
                } else {
                    result.passes[stage].pushConstants = bytes;
                }
            }
        }
        return result;
    }

private:
    Dispatch::Pass launchOf(size_t stage, const Launch::Pass& pass, const Problem& problem,
                            const Defines& defines) const
    {
        const spirv::Code& code = m_codes[stage];
        Dispatch::Pass result{.spirv = m_shader.passes[stage].spirv,
                              .entry = pass.entry,
                              .groupCount = m_bindings[stage].groupCount,
                              .localSize = code.localSize,
                              .groupsPerLaunch = m_bindings[stage].groupCount};
        // Several variables may share a binding, to see one buffer as scalars and as vectors.
        for (size_t i = 0; i < code.storage.size(); ++i) {
            const Dispatch::Binding binding{code.storage[i].binding, DescriptorKind::StorageBuffer,
                                            size_t(m_bindings[stage].globalOf[i])};
            const auto same =
                std::ranges::find(result.bindings, binding.number, &Dispatch::Binding::number);
            if (same == result.bindings.end())
                result.bindings.push_back(binding);
            else if (same->memory != binding.memory)
                refuse("binding {} is given two roles", binding.number);
        }
        for (const spirv::SharedVariable& variable : code.shared) {
            result.sharedBytes += variable.size * std::max(1, variable.type.width / 8);
            result.sharedVariables.push_back(variable.id);
        }
        if (!pass.origin.empty())
            result.originOffset = originOffset(code, pass.origin);
        for (size_t axis = 0; pass.groupsPerLaunch && axis < 3; ++axis)
            result.groupsPerLaunch[axis] = std::max<Index>(
                Expression((*pass.groupsPerLaunch)[axis], problem, defines).integer(), 1);
        return result;
    }

    /// Runs just those groups of an earlier pass whose cells a traced group is about to read.
    void fillScratch(int buffer, std::span<const Index> addresses)
    {
        const Tensor& scratch = m_bindings[0].globals[size_t(buffer)];
        const std::scoped_lock lock(m_filling[size_t(buffer)]);
        for (const Index address : addresses) {
            if (!m_bindings[0].buffers[size_t(buffer)].holds(address)
                || !holdsSentinel(scratch, address))
                continue;
            if (const std::optional<Position> writer = writerOfCell(buffer, address))
                spirv::Workgroup(m_bindings[size_t(writer->stage)], writer->unit, std::nullopt)
                    .runUntraced();
        }
    }

    Shader m_shader;
    ProgramInfo m_info;
    std::vector<spirv::Code> m_codes;
    std::vector<spirv::Bindings> m_bindings;
    std::vector<Dispatch::Pass> m_launches;
    size_t m_output = 0;
    mutable std::deque<spirv::Writers> m_writers;
    std::vector<std::mutex> m_filling;
};

} // namespace

Shader buildShader(std::string_view launchText, const Problem& problem, const Defines& defines,
                   const std::function<std::string(const std::string&)>& readSource)
{
    const Launch launch = parseLaunch(launchText);
    Shader shader{std::string(launchText), launch.settings(defines), {}};
    const Defines expanded = launch.expand(shader.defines, problem);
    for (const Launch::Pass& pass : launch.passesFor(expanded, problem)) {
        const std::string source = readSource(pass.source);
        shader.passes.push_back({source, compileShader(source, pass.source, expanded)});
    }
    return shader;
}

std::unique_ptr<ShaderProgram> bindShader(Shader shader, const Case& data)
{
    return std::make_unique<BoundShader>(std::move(shader), data);
}

} // namespace convscope
