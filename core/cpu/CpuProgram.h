#pragma once

#include "cpu/Recorder.h"

namespace convscope {

/// What every CPU path shares: its operands in the kernel's own type and layout, timing, and
/// setting up a recorder. A subclass calls one kernel template from both `runAll` and `trace`.
class CpuProgram : public Program {
public:
    const ProgramInfo& info() const final { return m_info; }
    Execution run() const final;
    std::unique_ptr<Unit> startUnit(Index stage, Index unit) const final;

protected:
    struct Setup {
        std::string_view kernelFile;
        std::string_view unitNoun;
        std::int64_t highwayTarget;
        int lanes;
        Index units;
        DType type;
        AxisOrder activationOrder;
    };

    CpuProgram(const Case& data, const Setup& setup);

    /// The tensors as a kernel sees them. `bias` is null if there is none.
    template <class T>
    struct Pointers {
        const T* input;
        const T* weights;
        const T* bias;
        T* output;
    };

    template <class T>
    Pointers<T> pointers(const Tensor& output) const
    {
        return {m_input.data<T>(), m_weights.data<T>(), m_bias.data<T>(), output.data<T>()};
    }

    const Problem& problem() const { return m_problem; }

    virtual void runAll(const Tensor& output) const = 0;
    virtual void trace(Recorder& recorder, Index unit, const Tensor& output) const = 0;

private:
    Problem m_problem;
    ProgramInfo m_info;
    Tensor m_input;
    Tensor m_weights;
    Tensor m_bias;
    Layout m_outputLayout;
};

} // namespace convscope
