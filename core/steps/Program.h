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

    /// Before step `detailFrom`, loads and arithmetic need not list their accesses.
    virtual void run(Lineage& lineage, const StepObserver& observe, Index detailFrom) = 0;
    /// A copy that goes on from the step just observed, or null if the unit cannot make one here.
    virtual std::unique_ptr<Unit> checkpoint() const { return nullptr; }

    virtual const std::vector<Buffer>& buffers() const = 0;
    /// The present contents of a buffer that is not global.
    virtual std::vector<Cell> cells(int buffer) const = 0;
    virtual std::vector<Variable> variables(int lane) const = 0;
};

enum class Tracing : std::uint8_t {
    /// Enough for the checks, and quicker: every load and store lists its accesses, but a tag may
    /// tell no more than whether the memory had been written.
    Accesses,
    Lineage,
};

struct SourceFile {
    std::string name;
    std::string text;

    bool operator==(const SourceFile&) const = default;
};

struct Stage {
    std::string name;
    /// Units are numbered row-major over this.
    Shape grid;
    int lanes = 1; // in one unit

    Index units() const { return elementCount(grid); }
};

struct ProgramInfo {
    std::string unitNoun; // "workgroup", "tile"
    std::string laneNoun; // "thread", "lane"
    /// Lanes run in no order between barriers, as a shader's do and a vector's do not.
    bool lanesAreThreads = false;
    std::vector<SourceFile> sources;
    std::vector<Stage> stages;
    /// Every setting that decides the steps, including those that were chosen for this machine.
    Defines variant;

    Index lastStage() const { return std::ssize(stages) - 1; }
};

struct Execution {
    /// In the path's own layout.
    Tensor output;
    double seconds = 0;
    /// Where it ran, in words.
    std::string ranOn;
    /// The steps come from other code than the result did, so the two may differ.
    bool onDevice = false;
    /// A unit that could not finish, which stopped the run.
    std::optional<Position> halted;
};

class Program {
public:
    virtual ~Program() = default;

    virtual const ProgramInfo& info() const = 0;
    /// Runs every unit at full speed on this processor.
    virtual Execution run() const = 0;
    virtual std::unique_ptr<Unit> startUnit(Index stage, Index unit, Tracing tracing) const = 0;
    virtual std::string unitName(Index stage, Index unit) const = 0;
    /// The unit of the last stage that writes an output element, or -1 if none does.
    virtual Index writerOf(Index output) const = 0;
    /// The unit that writes a cell of a temporary buffer, if one does.
    virtual std::optional<Position> writerOfCell(int /*buffer*/, Index /*address*/) const
    {
        return std::nullopt;
    }
};

} // namespace convscope
