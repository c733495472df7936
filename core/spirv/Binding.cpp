#include "spirv/Binding.h"

#include "spirv/Expression.h"
#include "tensor/InputError.h"
#include "tensor/Memory.h"

#include <algorithm>
#include <cstring>

namespace convscope::spirv {
namespace {

constexpr Index MostUniformBytes = 1 << 16;
constexpr Index MostGroups = Index{1} << 31;

void requireMatchingType(const StorageBuffer& storage, const Buffer& buffer)
{
    if (storage.written && buffer.role < Role::Output)
        refuse("the shader stores to its {}", buffer.name);
    for (const Scalar accessed : storage.accessed) {
        const bool floats = accessed.kind == Scalar::Float;
        if (floats != isFloat(buffer.type) || accessed.width != 8 * traits(buffer.type).bytes
            || buffer.type == DType::BF16) {
            refuse("it takes its {} as {}{}, and the case has {}", buffer.name,
                   floats ? "f" : "int", accessed.width, traits(buffer.type).name);
        }
    }
}

/// Stepping recomputes a cell from the one unit that wrote it, so each buffer has one writer.
void requireOneWriter(std::span<const Bindings> passes, size_t global)
{
    const Buffer& buffer = passes[0].buffers[global];
    const auto writes = [global](const Bindings& pass) { return pass.buffers[global].written; };
    const auto writer = std::ranges::find_if(passes, writes);
    const auto uses = [global](const Bindings& pass) {
        return std::ranges::count(pass.globalOf, int(global)) > 0;
    };
    if (writer == passes.end())
        return;
    if (std::ranges::count_if(passes, writes) > 1
        || (buffer.role == Role::Output && !writes(passes.back())))
        refuse("the output must be written by the last pass alone, and a scratch buffer by one "
               "pass; {} is not",
               buffer.name);
    if (std::any_of(passes.begin(), writer, uses))
        refuse("a pass uses {} before the pass that writes it", buffer.name);
}

/// Generous to any kernel that does its share of the work, and still reached within seconds.
Index iterationBudget(const Problem& problem, Index groups)
{
    const auto terms = double(problem.termCount());
    return Index(
        std::min(0x1p20 + 1024 * terms + 8 * problem.multiplyAdds() / double(groups), 0x1p40));
}

} // namespace

Binder::Binder(const Launch& launch, const Case& data, const Defines& defines)
    : m_launch(launch)
    , m_data(data)
    , m_defines(defines)
{
}

Index Binder::evaluate(const std::string& expression) const
{
    return Expression(expression, m_data.problem, m_defines).integer();
}

Tensor Binder::tensorFor(Role role) const
{
    const Problem& problem = m_data.problem;
    if (role == Role::Bias && !m_data.bias)
        refuse("it takes a bias, and the case has none");
    const Shape shape = role == Role::Output ? problem.outputShape() : m_data.operand(role).shape();
    AxisOrder order = plainOrder(shape.size());
    if (const auto rules = m_launch.layouts.find(role);
        rules != m_launch.layouts.end() && role != Role::Bias) {
        const auto rule = std::ranges::find_if(rules->second, [&](const Launch::LayoutRule& each) {
            return evaluate(each.condition) != 0;
        });
        if (rule != rules->second.end())
            order = parseAxisOrder(rule->name,
                                   axisLetters(role == Role::Weights ? "OI" : "NC", problem.rank));
    }
    const Index offset = m_launch.offsets.contains(role) ? evaluate(m_launch.offsets.at(role)) : 0;
    if (offset < 0)
        refuse("the {}'s offset is {}, but must not be negative", nameIn(TensorRoleNames, role),
               offset);
    const Layout layout = Layout(shape, order).movedBy(offset);
    requireMemory(32 * double(layout.span() - elementCount(shape)), "the gaps in a buffer");
    if (role == Role::Output)
        return {problem.types.output, layout};
    return m_data.operand(role).converted(m_data.operand(role).type(), layout);
}

int Binder::globalFor(const StorageBuffer& storage)
{
    const auto known = std::ranges::find_if(
        storage.names, [&](const std::string& name) { return m_launch.buffers.contains(name); });
    if (known == storage.names.end())
        refuse("the launch file gives no role to the buffer {} at binding {}", storage.names[0],
               storage.binding);
    const std::string& name = m_launch.buffers.at(*known);

    const auto index =
        size_t(std::ranges::find(m_buffers, name, &Buffer::name) - m_buffers.begin());
    if (index == m_buffers.size()) {
        Role role = Role::Temporary;
        if (const auto scratch = m_launch.scratch.find(name); scratch != m_launch.scratch.end()) {
            const DType type = m_data.problem.types.input;
            const Index size = std::max<Index>(evaluate(scratch->second), 1);
            requireMemory(4 * double(size) * traits(type).bytes,
                          fmt::format("the scratch buffer {}", name));
            m_globals.push_back(sentinelTensor(type, Layout({size})));
        } else {
            role = rowNamed(TensorRoleNames, "role", name).value;
            m_globals.push_back(tensorFor(role));
        }
        const Tensor& tensor = m_globals.back();
        m_buffers.push_back(
            {name, role, tensor.type(), tensor.layout(), {}, tensor.layout().span()});
    }
    requireMatchingType(storage, m_buffers[index]);
    return int(index);
}

std::vector<Fold> Binder::foldsOf(const SharedVariable& variable, const Launch::Pass& pass) const
{
    const auto declared = pass.shared.find(variable.name);
    if (declared == pass.shared.end()) {
        const Index columns =
            variable.columns > 0 ? variable.columns : std::min<Index>(variable.size, SubgroupSize);
        return {{variable.name, 0, ceilDivide(variable.size, columns), columns, {}}};
    }
    std::vector<Fold> folds;
    for (const Launch::FoldRule& rule : declared->second) {
        const Fold& fold =
            folds.emplace_back(Fold{rule.name, evaluate(rule.offset), evaluate(rule.rows),
                                    evaluate(rule.columns), rule.phases});
        const Index cells = elementCount({fold.rows, fold.columns});
        if (cells == 0 || fold.offset < 0 || fold.offset + cells > variable.size)
            refuse("shared: {}x{} cells from {} do not fit in {}, which has {}", fold.rows,
                   fold.columns, fold.offset, variable.name, variable.size);
    }
    return folds;
}

std::vector<std::byte> Binder::uniformBytes(const UniformBlock& block,
                                            const Launch::Pass& pass) const
{
    std::vector<std::byte> bytes;
    for (const auto& [name, components] : block.members) {
        const auto given = pass.values.find(name);
        const std::vector<std::string> texts =
            name == pass.origin && !block.binding ? std::vector<std::string>(3, "0")
            : given == pass.values.end()          ? std::vector<std::string>()
                                                  : given->second;
        if (texts.size() != components.size())
            refuse("the launch file's values need {} for \"{}\"", components.size(), name);
        for (size_t i = 0; i < components.size(); ++i) {
            const auto& [offset, type] = components[i];
            const Expression expression(texts[i], m_data.problem, m_defines);
            const bool floats = type.kind == Scalar::Float;
            const double value = floats ? expression.value() : double(expression.integer());
            const Bits bits = bitsOf(value, type);
            if (!floats && valueOf(bits, type) != value)
                refuse("\"{}\" is {}, which does not fit in its {} bits", name, value, type.width);
            if (offset >= MostUniformBytes)
                refuseUnsupported("a uniform block of over 64 KiB", 0);
            bytes.resize(
                std::max(bytes.size(), size_t(ceilDivide(offset + type.width / 8, 4) * 4)));
            std::memcpy(&bytes[size_t(offset)], &bits, type.width / 8);
        }
    }
    return bytes;
}

void Binder::bindPass(Bindings& bindings, const Launch::Pass& pass) const
{
    const Code& code = *bindings.code;
    bindings.buffers = m_buffers;
    bindings.globals = m_globals;
    for (size_t i = 0; i < code.storage.size(); ++i)
        bindings.buffers[size_t(bindings.globalOf[i])].written |= code.storage[i].written;
    for (const SharedVariable& variable : code.shared) {
        const int width = variable.type.width;
        const DType type = width == 64 ? DType::F64 : width == 16 ? DType::F16 : DType::F32;
        bindings.buffers.push_back(
            {variable.name, Role::Shared, type, {}, foldsOf(variable, pass), variable.size, true});
    }
    for (const UniformBlock& block : code.uniforms)
        bindings.uniforms.push_back(uniformBytes(block, pass));

    Shape groups;
    for (const std::string& text : pass.dispatch)
        groups.push_back(evaluate(text));
    if (std::ranges::min(groups) < 1 || elementCount(groups) > MostGroups)
        refuse("its dispatch is {} workgroups, but must be 1 to 2^31", shapeText(groups));
    std::ranges::copy(groups, bindings.groupCount.begin());
    bindings.mostIterations = iterationBudget(m_data.problem, elementCount(groups));
}

std::vector<Bindings> Binder::bind(std::span<const Launch::Pass> passes,
                                   std::span<const Code> codes)
{
    std::vector<Bindings> result;
    for (const Code& code : codes) {
        Bindings& bindings = result.emplace_back(Bindings{.code = &code});
        for (const StorageBuffer& storage : code.storage)
            bindings.globalOf.push_back(globalFor(storage));
    }
    if (std::ranges::count(m_buffers, Role::Output, &Buffer::role) == 0)
        refuse("the launch file must give the role \"output\" to one of the shader's buffers");
    if (m_data.bias && std::ranges::count(m_buffers, Role::Bias, &Buffer::role) == 0)
        refuse("it takes no bias, and the case has one");

    for (size_t i = 0; i < result.size(); ++i)
        bindPass(result[i], passes[i]);
    for (size_t global = 0; global < m_globals.size(); ++global)
        requireOneWriter(result, global);
    return result;
}

} // namespace convscope::spirv
