// What another tool's line says, and the functions that find, read and write each kind of line.
#pragma once

#include "io/CaseDraft.h"
#include "io/pasted/Scanning.h"

namespace convscope {

struct Statement {
    /// The forward problem, whichever pass is meant. Its types are those of x, w and y, or of their
    /// gradients. The bias and the accumulator have types only where these two say so.
    Problem problem;
    std::optional<DType> biasType;
    std::optional<DType> accumulator;
    Gradient gradient = Gradient::None;
    /// Of x, w and y, in our letters; empty for the default.
    std::array<std::string, 3> layouts;
    /// A printed module has no batch and no input size.
    bool hasInputSize = true;
    /// A plain descriptor stays text, because what it means depends on --op.
    std::string descriptor;
    Pieces notes;

    void setTypes(DType type)
    {
        problem.types.input = problem.types.weights = problem.types.output = type;
    }
    /// Takes a list with one value for each axis, or one for all.
    void setAxes(std::string_view what, Index Axis::*member, const Shape& values);
    void setInputShape(std::string_view what, const Shape& shape);
    void setEvenPads(std::string_view what, const Shape& values);

    bool operator==(const Statement&) const = default;
};

CaseDraft draftOf(Statement statement);
Statement statementOf(const Problem& problem, const std::map<std::string, std::string>& layouts);

/// Each part of a tidied paste that states one problem.
using FindStatements = Pieces(const std::string& text);
using ReadStatement = Statement(const std::string& part);
/// Refuses with what the tool lacks, in words that can follow "it has no".
using WriteStatement = std::string(const Statement& statement);

FindStatements findBenchdnn, findOneDnnVerbose, findMiopen, findPyTorch, findGgml;
ReadStatement readBenchdnn, readOneDnnVerbose, readMiopen, readPyTorch, readGgml;
WriteStatement writeBenchdnn, writeMiopen, writePyTorch;

/// Adds what the code round a PyTorch module says, as the snippet in a cuDNN error does. The module
/// begins at `module` in `code`, which has no spaces.
void readTorchCode(std::string_view code, size_t module, Statement& statement);
DType torchType(std::string_view name);

} // namespace convscope
