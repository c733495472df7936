#include "spirv/ShaderProgram.h"

#include "spirv/launch/Binding.h"
#include "spirv/launch/Writers.h"
#include "tensor/Parallel.h"
#include "tensor/Stopwatch.h"

#include <atomic>
#include <deque>
#include <filesystem>

namespace convscope {
namespace {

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
        const Defines defines =
            launch.expand(launch.settings(m_shader.defines), data.problem, m_shader.subgroupSize);
        const spirv::Sizes sizes{launch, data, defines};
        const std::vector<Launch::Pass> asked = launch.passesFor(defines, data.problem);
        if (asked.size() != m_shader.passes.size())
            refuse("the launch file runs {} passes, and there is code for {}", asked.size(),
                   m_shader.passes.size());
        std::vector<spirv::Reflected> passes;
        for (size_t i = 0; i < asked.size(); ++i)
            passes.emplace_back(sizes, asked[i], m_shader.passes[i].spirv);
        spirv::requireMatchingNames(launch, passes);

        spirv::Globals globals(sizes);
        for (size_t i = 0; i < passes.size(); ++i) {
            const Dispatch::Pass& bound =
                m_passes.emplace_back(spirv::bindPass(sizes, passes, i, globals)).launch;
            const auto& [x, y, z] = bound.groupCount;
            m_info.stages.push_back(
                {passes.size() > 1 ? asked[i].name : "", {z, y, x}, int(volume(bound.localSize))});
            m_usesSubgroups =
                m_usesSubgroups
                || spirv::usesSubgroups(*passes[i].module, passes[i].interface.entry.function);
        }
        takeMemories(globals, data);
        try {
            for (size_t i = 0; i < passes.size(); ++i)
                addSteps(sizes, passes[i], m_passes[i], globals);
            spirv::requireOneWriter(m_bindings);
        } catch (const spirv::Unsupported& error) {
            m_unsupported = error.what();
        }
    }

    std::string unsupported() const override { return m_unsupported; }
    const ProgramInfo& info() const override { return m_info; }
    const Shader& shader() const override { return m_shader; }

    Execution run() const override
    {
        requireSupported();
        std::vector<Tensor> globals = m_tensors;
        for (size_t i = 0; i < globals.size(); ++i) {
            if (const Role role = m_bindings[0].buffers[i].role;
                role == Role::Output || role == Role::Temporary)
                globals[i] = spirv::freshTensor(m_bindings[0].buffers[i]);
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
        requireSupported();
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
        const Tensor& output = m_tensors[m_output];
        Dispatch result{.memories = m_memories,
                        .subgroupSize = m_usesSubgroups ? m_shader.subgroupSize : 0,
                        .outputMemory = m_outputMemory,
                        .output = Tensor(output.type(), output.layout())};
        for (const spirv::BoundPass& bound : m_passes) {
            Dispatch::Pass& pass = result.passes.emplace_back(bound.launch);
            pass.spirv = bound.spirv;
            pass.pushConstants = bound.values.back();
            for (size_t i = 0; i < pass.bindings.size(); ++i) {
                if (const std::vector<std::byte>& bytes = bound.values[i]; !bytes.empty()) {
                    pass.bindings[i].memory = result.memories.size();
                    result.memories.push_back({bytes.size(), {}, {{0, bytes}}});
                }
            }
            for (Dispatch::Pointer& pointer : pass.pointers) {
                if (pointer.holder)
                    pointer.holder = pass.bindings[*pointer.holder].memory;
            }
        }
        return result;
    }

private:
    void requireSupported() const
    {
        if (!m_unsupported.empty())
            refuse("{}, so it needs a Vulkan device", m_unsupported);
    }

    void takeMemories(const spirv::Globals& globals, const Case& data)
    {
        const std::vector<Buffer>& buffers = globals.buffers();
        m_output =
            size_t(std::ranges::find(buffers, Role::Output, &Buffer::role) - buffers.begin());
        if (m_output == buffers.size())
            refuse(
                "the launch file must give the role \"output\" to a buffer that the shader uses");
        if (data.bias && std::ranges::count(buffers, Role::Bias, &Buffer::role) == 0)
            refuse("it takes no bias, and the case has one");
        m_outputMemory = globals.memoryOf(int(m_output));
        m_tensors = globals.tensors();
        m_memories = globals.memories();
        m_filling = std::vector<std::mutex>(buffers.size());
    }

    /// Passes may share a file.
    int fileOf(SourceFile file, const Launch::Pass& pass)
    {
        if (file.name.empty())
            file.name =
                std::filesystem::path(pass.source).filename().replace_extension(".spvasm").string();
        const auto index = std::ranges::find(m_info.sources, file) - m_info.sources.begin();
        if (index == std::ssize(m_info.sources))
            m_info.sources.push_back(std::move(file));
        return int(index);
    }

    void addSteps(const spirv::Sizes& sizes, const spirv::Reflected& reflected,
                  const spirv::BoundPass& bound, const spirv::Globals& globals)
    {
        const Problem& problem = sizes.data.problem;
        const Extents& groups = bound.launch.groupCount;
        spirv::Setting setting{.placements = bound.placements,
                               .globals = globals.buffers(),
                               .subgroupSize = m_shader.subgroupSize,
                               .groups = volume(groups),
                               .integerData = problem.isInteger()};
        for (const SourceFile& file : reflected.module->sources()) {
            setting.files.push_back(fileOf(file, reflected.pass));
            setting.fileNames.push_back(m_info.sources[size_t(setting.files.back())].name);
        }
        const spirv::Code& code = m_codes.emplace_back(
            spirv::decode(*reflected.module, reflected.interface, std::move(setting)));
        m_bindings.reserve(m_passes.size());
        spirv::Bindings& bindings = m_bindings.emplace_back(
            spirv::bindingsOf(sizes, reflected.pass, code, globals, groups));
        bindings.await = [this](int buffer, std::span<const Index> addresses) {
            fillScratch(buffer, addresses);
        };
        m_writers.emplace_back(bindings, reflected.pass, problem, sizes.defines);
    }

    /// Runs just those groups of an earlier pass whose cells a traced group is about to read.
    void fillScratch(int buffer, std::span<const Index> addresses)
    {
        const Tensor& scratch = m_tensors[size_t(buffer)];
        const std::scoped_lock lock(m_filling[size_t(buffer)]);
        for (const Index address : addresses) {
            if (address < 0 || address >= scratch.layout().span()
                || !holdsSentinel(scratch, address))
                continue;
            if (const std::optional<Position> writer = writerOfCell(buffer, address))
                spirv::Workgroup(m_bindings[size_t(writer->stage)], writer->unit, std::nullopt)
                    .runUntraced();
        }
    }

    Shader m_shader;
    ProgramInfo m_info;
    std::vector<spirv::BoundPass> m_passes;
    std::vector<Tensor> m_tensors;
    std::vector<Dispatch::Memory> m_memories;
    size_t m_output = 0;
    size_t m_outputMemory = 0;
    bool m_usesSubgroups = false;
    std::string m_unsupported;

    std::deque<spirv::Code> m_codes;
    /// Its room is reserved, since the writers refer into it.
    std::vector<spirv::Bindings> m_bindings;
    mutable std::deque<spirv::Writers> m_writers;
    std::vector<std::mutex> m_filling;
};

} // namespace

std::unique_ptr<ShaderProgram> bindShader(Shader shader, const Case& data)
{
    return std::make_unique<BoundShader>(std::move(shader), data);
}

} // namespace convscope
