// Gives a shader's code its tensors, uniform values and grid, as the launch file says.
#pragma once

#include "spirv/Launch.h"
#include "spirv/Workgroup.h"

namespace convscope::spirv {

class Binder {
public:
    /// `defines` are the expanded ones. All three must outlive the binder.
    Binder(const Launch& launch, const Case& data, const Defines& defines);

    /// One for each pass. The output is uninitialised, and scratch holds the sentinel. Refuses a
    /// name that one side has and the other lacks.
    std::vector<Bindings> bind(std::span<const Launch::Pass> passes, std::span<const Code> codes);

private:
    Index evaluate(const std::string& expression) const;
    int globalFor(const StorageBuffer& storage);
    Tensor tensorFor(Role role) const;
    std::vector<Fold> foldsOf(const SharedVariable& variable, const Launch::Pass& pass) const;
    std::vector<std::byte> uniformBytes(const UniformBlock& block, const Launch::Pass& pass) const;
    void bindPass(Bindings& bindings, const Launch::Pass& pass) const;

    const Launch& m_launch;
    const Case& m_data;
    const Defines& m_defines;
    std::vector<Buffer> m_buffers;
    std::vector<Tensor> m_globals;
};

} // namespace convscope::spirv
