#include "spirv/launch/Globals.h"

#include "spirv/launch/Layouts.h"
#include "tensor/Memory.h"

namespace convscope::spirv {
namespace {

Tensor zeroTensor(DType type, const Layout& layout)
{
    Tensor tensor(type, layout);
    std::ranges::fill(tensor.bytes(), std::byte{0});
    return tensor;
}

Tensor filled(Tensor table, const std::string& text, const Sizes& sizes)
{
    Expression expression(text, sizes.data.problem, sizes.defines, {"i"});
    for (Index i = 0; i < table.size(); ++i) {
        expression.setFilter(sizes.data.problem, std::min(i, sizes.data.problem.filters - 1));
        const double value = expression.valueAt({&i, 1});
        table.set(i, value);
        if (!isFloat(table.type()) && table.at(i) != value)
            refuse("cell {} is {}, which {} does not hold", i, value, traits(table.type()).name);
    }
    return table;
}

Index firstByte(const Buffer& buffer)
{
    return buffer.layout.offset() * traits(buffer.type).bytes;
}

Index endByte(const Buffer& buffer)
{
    return buffer.size * traits(buffer.type).bytes;
}

} // namespace

Tensor freshTensor(const Buffer& buffer)
{
    return (buffer.zeroed ? zeroTensor : sentinelTensor)(buffer.type, buffer.layout);
}

Globals::Globals(const Sizes& sizes)
    : m_sizes(sizes)
{
}

int Globals::indexOf(const std::string& name, size_t pass)
{
    if (std::ranges::count(m_buffers, name, &Buffer::name) == 0)
        addTogether(name);
    const int index = int(std::ranges::find(m_buffers, name, &Buffer::name) - m_buffers.begin());
    m_firstPass.emplace(index, pass);
    return index;
}

void Globals::widen(int buffer, Index cells)
{
    Buffer& declared = m_buffers[size_t(buffer)];
    requireMemory(32 * double(cells), "an image");
    if (declared.size > 0)
        declared.size = std::max(declared.size, cells);
    size_t& bytes = m_memories[memoryOf(buffer)].bytes;
    bytes = std::max(bytes, size_t(endByte(declared)));
}

void Globals::addTogether(const std::string& name)
{
    std::vector<std::string> together{name};
    for (size_t i = 0; i < together.size(); ++i) {
        for (const auto& [key, roles] : m_sizes.launch.buffers) {
            if (std::ranges::count(roles, together[i]) > 0)
                std::ranges::copy_if(roles, std::back_inserter(together),
                                     [&](const std::string& role) {
                                         return std::ranges::count(together, role) == 0;
                                     });
        }
    }
    m_memories.emplace_back();
    for (const std::string& each : together)
        add(each, m_memories.size() - 1);
}

Tensor Globals::tensorFor(const std::string& name, Role role) const
{
    const Case& data = m_sizes.data;
    const Types& types = data.problem.types;
    if (name == Launch::Unused)
        return {DType::F32, Shape{0}};
    const Index offset =
        m_sizes.launch.offsets.contains(name) ? m_sizes(m_sizes.launch.offsets.at(name)) : 0;
    if (offset < 0)
        refuse("the {}'s offset is {}, but must not be negative", name, offset);
    requireMemory(32 * double(offset), "the gaps in a buffer");
    if (role > Role::Output) {
        const auto& [size, asked, value] = m_sizes.launch.scratch.at(name);
        const DType type = asked.value_or(types.input);
        const Index count = std::max<Index>(m_sizes(size), 1);
        requireMemory(4 * double(count) * traits(type).bytes, fmt::format("the buffer {}", name));
        const Tensor tensor(type, Layout({count}).movedBy(offset));
        return value ? concerning("tables." + name, [&] { return filled(tensor, *value, m_sizes); })
                     : tensor;
    }
    const Layout layout = layoutFor(m_sizes, role).movedBy(offset);
    requireMemory(32 * double(layout.span() - elementCount(layout.shape())),
                  "the gaps in a buffer");
    if (role == Role::Output)
        return {types.output, layout};
    if (role == Role::Bias && !data.bias)
        return zeroTensor(types.bias, layout);
    return data.operand(role).converted(data.operand(role).type(), layout);
}

void Globals::add(const std::string& name, size_t memory)
{
    const auto scratch = m_sizes.launch.scratch.find(name);
    const Role role = scratch != m_sizes.launch.scratch.end()
                          ? (scratch->second.value ? Role::Constants : Role::Temporary)
                      : name == Launch::Unused ? Role::Constants
                                               : rowNamed(TensorRoleNames, "role", name).value;
    Tensor tensor = tensorFor(name, role);
    // A buffer is whole words, so a shader may load the word that holds its last half or byte.
    const Index perWord = std::max(4 / traits(tensor.type()).bytes, 1);
    Buffer buffer{.name = name,
                  .role = role,
                  .type = tensor.type(),
                  .layout = tensor.layout(),
                  .size = ceilDivide(tensor.layout().span(), perWord) * perWord,
                  .zeroed = role == Role::Output && m_sizes.launch.zeroOutput};
    if (role == Role::Temporary || buffer.zeroed)
        tensor = freshTensor(buffer);
    // Without a bias, its buffer holds no element, and reads as padding does.
    if (role == Role::Bias && !m_sizes.data.bias)
        buffer.layout = Layout({0}).movedBy(buffer.layout.offset());

    for (size_t other = 0; other < m_buffers.size(); ++other) {
        const Buffer& earlier = m_buffers[other];
        if (m_memoryOf[other] == memory && firstByte(buffer) < endByte(earlier)
            && firstByte(earlier) < endByte(buffer))
            refuse("the {} is at elements {} to {} of its buffer, which overlaps the {} at {} to "
                   "{}; \"offsets\" places them",
                   name, buffer.layout.offset(), buffer.size - 1, earlier.name,
                   earlier.layout.offset(), earlier.size - 1);
    }
    Dispatch::Memory& held = m_memories[memory];
    held.bytes =
        std::max<size_t>({held.bytes, size_t(endByte(buffer)), buffer.size == 0 ? 16U : 0U});
    const auto start = size_t(firstByte(buffer));
    const bool needsSentinel = (role == Role::Output || role == Role::Temporary) && !buffer.zeroed;
    if (!needsSentinel && buffer.size > 0)
        held.pieces.push_back({start, tensor.bytes().subspan(start)});
    // The gaps are zero, unless something there has to show that it was never written.
    const bool isFirst = std::ranges::count(m_memoryOf, memory) == 0;
    held.fill = needsSentinel ? Sentinel : isFirst ? std::byte{0} : held.fill;

    m_buffers.push_back(std::move(buffer));
    m_tensors.push_back(std::move(tensor));
    m_memoryOf.push_back(memory);
}

std::vector<Window> Globals::windowsOnto(std::vector<int> buffers, bool apart) const
{
    const auto base = [&](int buffer) { return apart ? addressOf(memoryOf(buffer)) : 0; };
    const auto start = [&](int buffer) {
        return base(buffer) + firstByte(m_buffers[size_t(buffer)]);
    };
    std::ranges::sort(buffers, {}, start);
    buffers.erase(std::ranges::unique(buffers).begin(), buffers.end());
    std::vector<Window> windows;
    for (const int buffer : buffers) {
        Window window{buffer, base(buffer)};
        if (!windows.empty()) {
            const Index end =
                windows.back().base + endByte(m_buffers[size_t(windows.back().buffer)]);
            window.begin = windows.back().end = end + (start(buffer) - end) / 2;
        }
        windows.push_back(window);
    }
    return windows;
}

} // namespace convscope::spirv
