#include "spirv/Binding.h"

#include "spirv/Expression.h"
#include "tensor/InputError.h"

#include <algorithm>
#include <cstring>

namespace convscope::spirv {
namespace {

constexpr Index MostUniformBytes = 1 << 16;
constexpr Index MostGroups = Index{1} << 31;

Role roleOf(const StorageBuffer& buffer, const Launch& launch)
{
    for (const std::string& name : buffer.names) {
        if (const auto found = launch.buffers.find(name); found != launch.buffers.end())
            return found->second;
    }
    refuse("the launch file gives no role to the buffer {} at binding {}", buffer.names[0],
           buffer.binding);
}

Tensor tensorFor(Role role, const Launch& launch, const Case& data)
{
    const Problem& problem = data.problem;
    if (role == Role::Bias && !data.bias)
        refuse("it takes a bias, and the case has none");
    const Shape shape = role == Role::Output ? problem.outputShape() : data.operand(role).shape();
    AxisOrder order = plainOrder(shape.size());
    if (const auto named = launch.layouts.find(role);
        named != launch.layouts.end() && role != Role::Bias)
        order = parseAxisOrder(named->second,
                               axisLetters(role == Role::Weights ? "OI" : "NC", problem.rank));
    if (role == Role::Output)
        return {problem.types.output, Layout(shape, order)};
    return data.operand(role).converted(data.operand(role).type(), Layout(shape, order));
}

void requireMatchingType(const StorageBuffer& buffer, Role role, DType type)
{
    const std::string_view roleName = nameIn(TensorRoleNames, role);
    if (buffer.written && role != Role::Output)
        refuse("the shader stores to its {}", roleName);
    for (const Scalar accessed : buffer.accessed) {
        const bool floats = accessed.kind == Scalar::Float;
        if (floats != isFloat(type) || accessed.width != 8 * traits(type).bytes
            || type == DType::BF16) {
            refuse("it takes its {} as {}{}, and the case has {}", roleName, floats ? "f" : "int",
                   accessed.width, traits(type).name);
        }
    }
}

std::vector<Fold> foldsOf(const SharedVariable& variable, const Launch& launch)
{
    const auto declared = launch.shared.find(variable.name);
    if (declared == launch.shared.end()) {
        const Index columns =
            variable.columns > 0 ? variable.columns : std::min<Index>(variable.size, SubgroupSize);
        return {{variable.name, 0, ceilDivide(variable.size, columns), columns, {}}};
    }
    for (const Fold& fold : declared->second) {
        const Index cells = elementCount({fold.rows, fold.columns});
        if (cells == 0 || fold.offset < 0 || fold.offset + cells > variable.size) {
            refuse("shared: {}x{} cells from {} do not fit in {}, which has {}", fold.rows,
                   fold.columns, fold.offset, variable.name, variable.size);
        }
    }
    return declared->second;
}

std::vector<std::byte> uniformBytes(const UniformBlock& block, const Launch& launch,
                                    const Problem& problem, const Defines& defines)
{
    std::vector<std::byte> bytes;
    for (const auto& [name, components] : block.members) {
        const auto given = launch.values.find(name);
        if (given == launch.values.end() || given->second.size() != components.size())
            refuse("the launch file's values need {} for \"{}\"", components.size(), name);
        for (size_t i = 0; i < components.size(); ++i) {
            const auto& [offset, type] = components[i];
            const Expression expression(given->second[i], problem, defines);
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

} // namespace

Bindings bind(const Code& code, const Launch& launch, const Case& data, const Defines& defines)
{
    Bindings bindings{.code = &code};
    for (const StorageBuffer& buffer : code.storage) {
        const Role role = roleOf(buffer, launch);
        const Tensor& tensor = bindings.storage.emplace_back(tensorFor(role, launch, data));
        requireMatchingType(buffer, role, tensor.type());
        bindings.buffers.push_back(
            {std::string(nameIn(TensorRoleNames, role)), role, tensor.type(), tensor.layout(), {}});
    }
    if (std::ranges::count(bindings.buffers, Role::Output, &Buffer::role) != 1)
        refuse("the launch file must give the role \"output\" to one of the shader's buffers");
    if (data.bias && std::ranges::count(bindings.buffers, Role::Bias, &Buffer::role) == 0)
        refuse("it takes no bias, and the case has one");

    for (const SharedVariable& variable : code.shared) {
        const int width = variable.type.width;
        const DType type = width == 64 ? DType::F64 : width == 16 ? DType::F16 : DType::F32;
        bindings.buffers.push_back(
            {variable.name, Role::Shared, type, {}, foldsOf(variable, launch)});
    }
    for (const UniformBlock& block : code.uniforms)
        bindings.uniforms.push_back(uniformBytes(block, launch, data.problem, defines));

    Shape groups;
    for (const std::string& text : launch.dispatch)
        groups.push_back(Expression(text, data.problem, defines).integer());
    if (std::ranges::min(groups) < 1 || elementCount(groups) > MostGroups)
        refuse("its dispatch is {} workgroups, but must be 1 to 2^31", shapeText(groups));
    std::ranges::copy(groups, bindings.groupCount.begin());
    return bindings;
}

} // namespace convscope::spirv
