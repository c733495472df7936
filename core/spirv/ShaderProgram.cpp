#include "spirv/ShaderProgram.h"

#include "spirv/Binding.h"
#include "spirv/Expression.h"
#include "tensor/InputError.h"
#include "tensor/Parallel.h"
#include "tensor/Stopwatch.h"

#include <algorithm>
#include <mutex>

namespace convscope {
namespace {

void requireSupported(const Launch& launch, const Problem& problem, const Defines& defines)
{
    if (problem.op != Op::Conv)
        refuse("it runs conv, and this is {}", nameIn(OpNames, problem.op));
    for (const auto& [condition, reason] : launch.requirements) {
        const Expression expression(condition, problem, defines);
        if (expression.value() == 0)
            refuse("{}: it requires {}, and {}", reason, condition, expression.variablesText());
    }
}

class BoundShader final : public ShaderProgram {
public:
    BoundShader(Shader shader, const Case& data)
        : m_shader(std::move(shader))
        , m_launch(parseLaunch(m_shader.launch))
        , m_code(spirv::decode(spirv::Module(m_shader.spirv), m_launch.entry))
        , m_bindings(spirv::bind(m_code, m_launch, data, m_shader.defines))
        , m_output(size_t(std::ranges::find(m_bindings.buffers, Role::Output, &Buffer::role)
                          - m_bindings.buffers.begin()))
    {
        const auto& [x, y, z] = m_bindings.groupCount;
        m_info = {.unitNoun = "workgroup",
                  .laneNoun = "thread",
                  .lanes = m_code.invocations(),
                  .sourceName = m_launch.source,
                  .source = m_shader.source,
                  .stages = {x * y * z},
                  .variant = m_shader.defines};
        if (const auto& writer = m_launch.writer) {
            m_writer.emplace(fmt::format("({}) + {} * (({}) + {} * ({}))", (*writer)[0], x,
                                         (*writer)[1], y, (*writer)[2]),
                             data.problem, m_shader.defines);
        }
    }

    const ProgramInfo& info() const override { return m_info; }
    const Shader& shader() const override { return m_shader; }

    Execution run() const override
    {
        spirv::Bindings bindings = m_bindings;
        bindings.storage[m_output] = freshOutput();
        const Stopwatch stopwatch;
        parallelRanges(m_info.stages[0], 1, [&](Index begin, Index end) {
            for (Index group = begin; group < end; ++group)
                spirv::Workgroup(bindings, group, false).runUntraced();
        });
        return {bindings.storage[m_output], stopwatch.seconds(), "the interpreter"};
    }

    std::unique_ptr<Unit> startUnit(Index /*stage*/, Index unit) const override
    {
        return std::make_unique<spirv::Workgroup>(m_bindings, unit, true);
    }

    std::string unitName(Index /*stage*/, Index unit) const override
    {
        const auto& [x, y, z] = m_bindings.groupCount;
        return fmt::format("workgroup ({}, {}, {})", unit % x, unit / x % y, unit / x / y);
    }

    Index writerOf(Index output) const override
    {
        const std::scoped_lock lock(m_writerMutex);
        if (m_writer) {
            const double unit = m_writer->valueAt(output);
            return unit >= 0 && unit < double(m_info.stages[0]) ? Index(unit) : -1;
        }
        if (m_sweptWriters.empty())
            m_sweptWriters = sweep();
        return m_sweptWriters[size_t(m_bindings.buffers[m_output].layout.address(output))];
    }

    Dispatch dispatch() const override
    {
        Dispatch result{.spirv = m_shader.spirv,
                        .entry = m_launch.entry,
                        .groupCount = m_bindings.groupCount,
                        .localSize = m_code.localSize,
                        .output = freshOutput()};
        for (size_t i = 0; i < m_code.storage.size(); ++i) {
            const Tensor& tensor = i == m_output ? result.output : m_bindings.storage[i];
            result.bindings.push_back(
                {m_code.storage[i].binding, false, i == m_output, tensor.bytes()});
        }
        for (size_t i = 0; i < m_code.uniforms.size(); ++i) {
            if (const auto binding = m_code.uniforms[i].binding)
                result.bindings.push_back({*binding, true, false, m_bindings.uniforms[i]});
            else
                result.pushConstants = m_bindings.uniforms[i];
        }
        for (const spirv::SharedVariable& variable : m_code.shared)
            result.sharedBytes += variable.size * std::max(1, variable.type.width / 8);
        return result;
    }

private:
    Tensor freshOutput() const
    {
        const Buffer& output = m_bindings.buffers[m_output];
        return sentinelTensor(output.type, output.layout);
    }

    /// For each output address, the last group that stores to it, found by tracing them all.
    std::vector<Index> sweep() const
    {
        std::vector<Index> writers(size_t(m_bindings.buffers[m_output].layout.span()), -1);
        std::mutex mutex;
        parallelRanges(m_info.stages[0], 1, [&](Index begin, Index end) {
            Lineage lineage;
            for (Index group = begin; group < end; ++group) {
                spirv::Workgroup unit(m_bindings, group, true);
                lineage.rewind({});
                unit.run(
                    lineage, [](const Step&) { return true; }, INT64_MAX);
                const std::scoped_lock lock(mutex);
                for (const auto& [place, value] : unit.stored()) {
                    if (const auto address = size_t(place.second); address < writers.size())
                        writers[address] = std::max(writers[address], group);
                }
            }
        });
        return writers;
    }

    Shader m_shader;
    Launch m_launch;
    spirv::Code m_code;
    spirv::Bindings m_bindings;
    size_t m_output;
    ProgramInfo m_info;

    mutable std::mutex m_writerMutex;
    mutable std::optional<Expression> m_writer;
    mutable std::vector<Index> m_sweptWriters;
};

} // namespace

Shader buildShader(std::string_view launchText, const Problem& problem, const Defines& defines,
                   const std::function<std::string(const std::string&)>& readSource)
{
    const Launch launch = parseLaunch(launchText);
    Shader shader{std::string(launchText), readSource(launch.source), launch.defines, {}};
    for (const auto& [name, value] : defines) {
        if (!shader.defines.contains(name)) {
            std::vector<std::string_view> known;
            for (const auto& declared : launch.defines)
                known.push_back(declared.first);
            refuseUnknown("define", name, known);
        }
        shader.defines[name] = value;
    }
    requireSupported(launch, problem, shader.defines);

    Defines all = shader.defines;
    for (const auto& [name, text] : launch.computedDefines)
        all[name] = std::to_string(Expression(text, problem, shader.defines).integer());
    shader.spirv = compileShader(shader.source, launch.source, all);
    return shader;
}

std::unique_ptr<ShaderProgram> bindShader(Shader shader, const Case& data)
{
    return std::make_unique<BoundShader>(std::move(shader), data);
}

} // namespace convscope
