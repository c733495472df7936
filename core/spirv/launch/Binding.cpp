#include "spirv/launch/Binding.h"

#include "spirv/Rewriting.h"

#include <cmath>
#include <cstring>

namespace convscope::spirv {
namespace {

constexpr Index MostGroups = Index{1} << 31;
constexpr Index UsualColumns = 32;

/// Generous to any kernel that does its share of the work, and still reached within seconds.
Index iterationBudget(const Problem& problem, Index groups)
{
    return Index(std::min(0x1p20 + 1024 * double(problem.termCount())
                              + 8 * problem.multiplyAdds() / double(groups),
                          0x1p40));
}

Texels texelsFor(const Sizes& sizes, const Resource& resource, const Buffer& buffer, size_t bytes)
{
    const auto entry = entryFor(sizes.launch.images, resource.names);
    const Launch::Image image =
        entry == sizes.launch.images.end() ? Launch::Image() : entry->second;
    const std::string& name = resource.names[0];
    Texels texels = resource.texels;
    if (buffer.size == 0)
        return {texels.type, std::max(texels.channels, 1), texels.dimensions, texels.layered};

    // A storage image's format is part of the shader. Any other is the tensor's.
    const bool declared = texels.channels > 0
                          && (resource.kind == DescriptorKind::StorageImage
                              || resource.kind == DescriptorKind::StorageTexels);
    const bool hasFormat =
        buffer.type != DType::F64 && buffer.type != DType::BF16 && traits(buffer.type).highest > 15;
    if (!hasFormat
        || (declared ? texels.type != buffer.type : isFloat(texels.type) != isFloat(buffer.type)))
        refuse("{} has texels of {}, and the case's {} is {}", name, traits(texels.type).name,
               buffer.name, traits(buffer.type).name);
    const Index block = buffer.layout.order().back().block;
    const Index channels = image.channels        ? sizes(*image.channels)
                           : texels.channels > 0 ? texels.channels
                                                 : std::max<Index>(block, 1);
    if ((channels != 1 && channels != 2 && channels != 4)
        || (declared && channels != texels.channels))
        refuse("{} would have {} channels, but has {}; set images.{}.channels", name, channels,
               declared ? std::to_string(texels.channels) : "1, 2 or 4", name);
    texels.type = buffer.type;
    texels.channels = int(channels);

    const Index count = ceilDivide(Index(bytes), channels * traits(buffer.type).bytes);
    const size_t axes = size_t(texels.dimensions) + (texels.layered ? 1 : 0);
    texels.size = {count, 1, 1};
    if (!resource.isImage() || (axes == 1 && image.size.empty()))
        return texels;
    Shape shape;
    std::ranges::transform(image.size, std::back_inserter(shape), sizes);
    while (shape.size() > axes && shape.back() == 1)
        shape.pop_back();
    if (shape.size() != axes || axes > texels.size.size())
        refuse("the image {} has {} axes, so images.{}.size needs {} expressions", name, axes, name,
               axes);
    std::ranges::copy(shape, texels.size.begin());
    if (std::ranges::min(shape) < 1 || elementCount(shape) * channels < buffer.layout.span())
        refuse("{} is {} texels of {} channels, which cannot hold the {} cells of the {}", name,
               shapeText(shape), channels, buffer.layout.span(), buffer.name);
    return texels;
}

size_t originOffset(std::span<const Member> members, const std::string& name)
{
    for (const auto& [names, components, used, isAddress] : members) {
        const auto& [offset, type] = components.back();
        if (names[0] == name && type.width == 32 && type.kind != Scalar::Float
            && offset == components[0].offset + 8)
            return size_t(offset) - 8;
    }
    refuse("origin is \"{}\", which is not an ivec3 or uvec3 among the push constants", name);
}

class PassBinder {
public:
    PassBinder(const Sizes& sizes, const Reflected& reflected, Globals& globals, size_t pass,
               bool isLast)
        : m_sizes(sizes)
        , m_reflected(reflected)
        , m_globals(globals)
        , m_pass(pass)
        , m_isLast(isLast)
    {
    }

    BoundPass bind()
    {
        const Launch::Pass& pass = m_reflected.pass;
        const Interface& interface = m_reflected.interface;
        Dispatch::Pass& launch = m_bound.launch;
        launch.entry = interface.entry.name;
        launch.localSize = m_reflected.module->localSize(interface.entry.function);
        launch.groupCount = concerning("dispatch", [&] { return extentsOf(pass.dispatch); });
        if (const Shape groups(launch.groupCount.begin(), launch.groupCount.end());
            std::ranges::min(groups) < 1 || elementCount(groups) > MostGroups)
            refuse("its dispatch is {} workgroups, but must be 1 to 2^31", shapeText(groups));
        launch.groupsPerLaunch =
            pass.groupsPerLaunch ? extentsOf(*pass.groupsPerLaunch) : launch.groupCount;
        for (Index& most : launch.groupsPerLaunch)
            most = std::max<Index>(most, 1);
        for (const SharedVariable& variable : interface.shared) {
            launch.sharedBytes += variable.size * std::max(1, variable.type.width / 8);
            launch.sharedVariables.push_back(variable.id);
        }

        m_bound.placements.resize(interface.resources.size() + 1);
        for (size_t i = 0; i < interface.resources.size(); ++i) {
            if (interface.resources[i].used)
                bindResource(i);
        }
        m_bound.values.push_back(std::move(m_pushConstants));
        m_bound.placements.back() = placementOver(m_addressed, true);
        if (!pass.origin.empty() && !launch.originOffset)
            originOffset({}, pass.origin);
        m_bound.spirv = rebound(*m_reflected.module, m_variables);
        return std::move(m_bound);
    }

private:
    Extents extentsOf(const Launch::Triple& texts) const
    {
        return {m_sizes(texts[0]), m_sizes(texts[1]), m_sizes(texts[2])};
    }

    std::vector<int> buffersFor(const std::vector<std::string>& roles)
    {
        std::vector<int> buffers;
        buffers.reserve(roles.size());
        for (const std::string& role : roles)
            buffers.push_back(m_globals.indexOf(role, m_pass));
        return buffers;
    }

    /// Where a store may land in several buffers, it is meant for those that are this pass's to
    /// fill.
    Placement placementOver(const std::vector<int>& buffers, bool apart) const
    {
        std::vector<int> writable;
        std::ranges::copy_if(buffers, std::back_inserter(writable), [&](int buffer) {
            const Role role = m_globals.buffers()[size_t(buffer)].role;
            if (buffers.size() == 1)
                return role == Role::Output || role == Role::Temporary
                       || m_globals.buffers()[size_t(buffer)].size == 0;
            return role == Role::Output
                       ? m_isLast
                       : role == Role::Temporary && m_globals.firstPass(buffer) == m_pass;
        });
        return {m_globals.windowsOnto(buffers, apart), m_globals.windowsOnto(writable, apart)};
    }

    void bindResource(size_t index)
    {
        const Resource& resource = m_reflected.interface.resources[index];
        Placement& placement = m_bound.placements[index];
        Dispatch::Binding binding{std::uint32_t(m_variables.size()),
                                  resource.kind.value_or(DescriptorKind::UniformBuffer)};
        std::vector<std::byte> values;
        if (m_reflected.holdsValues(index)) {
            values = bindValues(index);
        } else if (const std::vector<int> buffers = buffersFor(m_reflected.roles[index]);
                   !buffers.empty()) {
            placement = placementOver(buffers, false);
            binding.memory = m_globals.memoryOf(buffers[0]);
            placement.bytes = Index(m_globals.memories()[binding.memory].bytes);
            if (!resource.isBlock()) {
                binding.texels = placement.texels =
                    texelsFor(m_sizes, resource, m_globals.buffers()[size_t(buffers[0])],
                              size_t(placement.bytes));
                m_globals.widen(buffers[0], volume(binding.texels.size) * binding.texels.channels);
                const auto image = entryFor(m_sizes.launch.images, resource.names);
                if (resource.isImage() && image != m_sizes.launch.images.end()
                    && image->second.zeroOutside)
                    placement.startAt(0);
            }
        }
        if (!resource.kind) {
            m_pushConstants = std::move(values);
            return;
        }
        m_variables.push_back(resource.variable);
        m_bound.launch.bindings.push_back(binding);
        m_bound.values.push_back(std::move(values));
    }

    /// Returns the device's bytes. The interpreter's have its own addresses in them.
    std::vector<std::byte> bindValues(size_t index)
    {
        const bool isPush = !m_reflected.interface.resources[index].kind;
        const std::vector<Member>& members = m_reflected.members[index];
        std::vector<std::byte> bytes = bytesOf(m_sizes, m_reflected.pass, members);
        Placement& placement =
            m_bound.placements[index] = {.bytes = std::ssize(bytes), .values = bytes};
        if (isPush && !m_reflected.pass.origin.empty())
            m_bound.launch.originOffset = originOffset(members, m_reflected.pass.origin);
        for (const Member& member : members) {
            const auto entry = entryFor(m_sizes.launch.buffers, addressNames(member));
            if (entry == m_sizes.launch.buffers.end())
                continue;
            const std::vector<int> buffers = buffersFor(entry->second);
            m_addressed.insert(m_addressed.end(), buffers.begin(), buffers.end());
            const auto offset = size_t(member.components[0].offset);
            const size_t memory = m_globals.memoryOf(buffers[0]);
            const Index address = Globals::addressOf(memory);
            std::memcpy(&placement.values[offset], &address, sizeof address);
            m_bound.launch.pointers.push_back(
                {memory, isPush ? std::nullopt : std::optional(m_variables.size()), offset});
        }
        return bytes;
    }

    const Sizes& m_sizes;
    const Reflected& m_reflected;
    Globals& m_globals;
    size_t m_pass;
    bool m_isLast;
    BoundPass m_bound;
    std::vector<Id> m_variables;
    std::vector<int> m_addressed;
    std::vector<std::byte> m_pushConstants;
};

std::vector<Fold> foldsOf(const Sizes& sizes, const SharedVariable& variable,
                          const Launch::Pass& pass)
{
    const auto declared = pass.shared.find(variable.name);
    if (declared == pass.shared.end()) {
        const auto side = Index(std::sqrt(variable.size));
        const Index columns = variable.columns > 0 ? variable.columns
                              : side * side == variable.size
                                  ? side
                                  : std::min(variable.size, UsualColumns);
        return {{variable.name, 0, ceilDivide(variable.size, columns), columns, {}}};
    }
    std::vector<Fold> folds;
    for (const Launch::FoldRule& rule : declared->second) {
        const Fold& fold = folds.emplace_back(Fold{rule.name, sizes(rule.offset), sizes(rule.rows),
                                                   sizes(rule.columns), rule.phases});
        const Index cells = elementCount({fold.rows, fold.columns});
        if (cells == 0 || fold.offset < 0 || fold.offset + cells > variable.size)
            refuse("shared: {}x{} cells from {} do not fit in {}, which has {}", fold.rows,
                   fold.columns, fold.offset, variable.name, variable.size);
    }
    return folds;
}

/// The nearest, by its size first. A truth value takes a word.
DType typeOf(Scalar scalar)
{
    if (scalar.width == 64)
        return DType::F64;
    if (scalar.kind == Scalar::Float)
        return scalar.width == 16 ? DType::F16 : DType::F32;
    return scalar.width == 8 ? DType::I8 : scalar.width == 16 ? DType::I16 : DType::I32;
}

} // namespace

BoundPass bindPass(const Sizes& sizes, std::span<const Reflected> passes, size_t pass,
                   Globals& globals)
{
    return PassBinder(sizes, passes[pass], globals, pass, pass + 1 == passes.size()).bind();
}

Bindings bindingsOf(const Sizes& sizes, const Launch::Pass& pass, const Code& code,
                    const Globals& globals, const Extents& groups)
{
    Bindings bindings{.code = &code,
                      .buffers = globals.buffers(),
                      .globals = globals.tensors(),
                      .groupCount = groups,
                      .mostIterations = iterationBudget(sizes.data.problem, volume(groups))};
    for (const int buffer : code.written)
        bindings.buffers[size_t(buffer)].written = true;
    for (const SharedVariable& variable : code.shared)
        bindings.buffers.push_back({variable.name,
                                    Role::Shared,
                                    typeOf(variable.type),
                                    {},
                                    foldsOf(sizes, variable, pass),
                                    variable.size,
                                    true,
                                    variable.zeroed});
    return bindings;
}

void requireOneWriter(std::span<const Bindings> passes)
{
    for (size_t global = 0; global < passes[0].globals.size(); ++global) {
        const Buffer& buffer = passes[0].buffers[global];
        const auto writes = [global](const Bindings& pass) { return pass.buffers[global].written; };
        const auto writer = std::ranges::find_if(passes, writes);
        if (writer == passes.end() || buffer.role == Role::Constants)
            continue;
        if (std::ranges::count_if(passes, writes) > 1
            || (buffer.role == Role::Output && !writes(passes.back())))
            refuse("the output must be written by the last pass alone, and a scratch buffer by one "
                   "pass; {} is not",
                   buffer.name);
        if (std::any_of(passes.begin(), writer, [global](const Bindings& pass) {
                return pass.code->read.contains(int(global));
            }))
            refuse("a pass uses {} before the pass that writes it", buffer.name);
    }
}

} // namespace convscope::spirv
