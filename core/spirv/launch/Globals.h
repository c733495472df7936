// The tensors and scratch buffers that a shader's passes share, and the memories that hold them.
#pragma once

#include "spirv/interpreter/Code.h"
#include "spirv/launch/Sizes.h"

namespace convscope::spirv {

class Globals {
public:
    explicit Globals(const Sizes& sizes);

    /// The buffer for a role or a scratch name, which is made when a pass first asks for it.
    int indexOf(const std::string& name, size_t pass);
    size_t firstPass(int buffer) const { return m_firstPass.at(buffer); }

    const std::vector<Buffer>& buffers() const { return m_buffers; }
    /// The memories' pieces refer to these. Scratch is as a pass first finds it.
    const std::vector<Tensor>& tensors() const { return m_tensors; }
    /// Buffers that the launch file lists together are in one memory, at their offsets.
    size_t memoryOf(int buffer) const { return m_memoryOf[size_t(buffer)]; }
    const std::vector<Dispatch::Memory>& memories() const { return m_memories; }

    /// Makes room for `cells`, as an image does that is larger than its tensor.
    void widen(int buffer, Index cells);

    /// Shares out all addresses, each to the nearest of `buffers`. With `apart`, each memory is at
    /// an address of its own, as `addressOf` gives it.
    std::vector<Window> windowsOnto(std::vector<int> buffers, bool apart) const;
    /// The interpreter's stand-in for a device address.
    static Index addressOf(size_t memory) { return Index(memory + 1) << 44; }

private:
    void addTogether(const std::string& name);
    void add(const std::string& name, size_t memory);
    Tensor tensorFor(const std::string& name, Role role) const;

    Sizes m_sizes;
    std::vector<Buffer> m_buffers;
    std::vector<Tensor> m_tensors;
    std::vector<size_t> m_memoryOf;
    std::map<int, size_t> m_firstPass;
    std::vector<Dispatch::Memory> m_memories;
};

/// A written buffer as a run first finds it.
Tensor freshTensor(const Buffer& buffer);

} // namespace convscope::spirv
