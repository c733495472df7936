// A path bound to a case: the one thing that a CPU kernel or a shader implements.
#pragma once

#include "steps/Step.h"

#include <functional>
#include <map>

namespace convscope {

/// A shader's defines or a kernel's variant, as `-D NAME=VALUE` gives them.
using Defines = std::map<std::string, std::string>;

/// Sees each step after it has happened. Returns false to stop there.
using StepObserver = std::function<bool(const Step&)>;

/// One traced run of one unit. The same unit always makes the same steps and the same lineage.
class Unit {
public:
    virtual ~Unit() = default;

    /// Before step `detailFrom`, only stores need list their accesses.
    virtual void run(Lineage& lineage, const StepObserver& observe, Index detailFrom) = 0;
    /// A copy that goes on from the step just observed, or null if this kind of unit cannot.
    virtual std::unique_ptr<Unit> checkpoint() const { return nullptr; }

    virtual const std::vector<Buffer>& buffers() const = 0;
    /// The present contents of a buffer that is not a tensor.
    virtual std::vector<Cell> cells(int buffer) const = 0;
    virtual std::vector<Variable> variables(int lane) const = 0;
};

struct ProgramInfo {
    std::string unitNoun; // "workgroup", "tile"
    std::string laneNoun; // "thread", "lane"
    int lanes = 1;        // in one unit
    std::string sourceName;
    std::string source;
    /// The number of units in each stage.
    std::vector<Index> stages;
    /// Every setting that decides the steps, including those that were chosen for this machine.
    Defines variant;
};

struct Execution {
    /// In the path's own layout.
    Tensor output;
    double seconds = 0;
    /// Where it ran, in words.
    std::string ranOn;
    /// The steps come from other code than the result did, so the two may differ.
    bool onDevice = false;
};

class Program {
public:
    virtual ~Program() = default;

    virtual const ProgramInfo& info() const = 0;
    /// Runs every unit at full speed on this processor.
    virtual Execution run() const = 0;
    virtual std::unique_ptr<Unit> startUnit(Index stage, Index unit) const = 0;
    virtual std::string unitName(Index stage, Index unit) const = 0;
    /// The unit of the last stage that writes an output element, or -1 if none does.
    virtual Index writerOf(Index output) const = 0;
};

} // namespace convscope
