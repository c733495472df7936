// A reproducer: constants and operands for this case, around functions from pieces.py.
#include "debugger/Report.h"
#include "io/CaseDraft.h"
#include "problem/Backward.h"
#include "problem/Epilogue.h"
#include "report/Summary.h"
#include "report/Text.h"
#include "report/Writers.h"
#include "report/script/Python.h"
#include "resources/Resources.h"

#include <fmt/ranges.h>

namespace convscope {
namespace {

constexpr size_t KnownWrongOutputs = 5;
constexpr Index KnownSpreadOutputs = 5;

/// By DType, for the floats.
constexpr std::array<std::string_view, 4> TorchTypes{"float64", "float32", "float16", "bfloat16"};

/// In the order of the file, each without the ending of its name.
std::string pythonFunctions(const PythonPieces& names)
{
    const std::string_view file = resource("core/report/script/pieces.py");
    std::map<size_t, std::string> functions;
    for (const std::string& name : names) {
        const size_t start = file.find(fmt::format("\ndef {}(", name));
        assert(start != file.npos);
        functions[start] =
            withEachReplaced(std::string(file.substr(start, file.find("\n\n\n", start) - start)),
                             name, name.substr(0, name.find("__")));
    }
    std::string text;
    for (const auto& [start, function] : functions)
        text += '\n' + function + '\n';
    return text;
}

std::string pythonComment(std::string_view text)
{
    constexpr size_t Width = 96;
    const std::string line = shareableLine(text, 8 * Width);
    std::string comment;
    for (std::string_view rest = line; !rest.empty();) {
        const size_t space = rest.size() > Width ? rest.rfind(' ', Width) : rest.npos;
        comment += fmt::format("# {}\n", rest.substr(0, space));
        rest.remove_prefix(space == rest.npos ? rest.size() : space + 1);
    }
    return comment;
}

/// One number, or an array that lies along the output's filters.
std::string forEachFilter(const Problem& problem, const std::vector<double>& values, DType type)
{
    if (values.size() == 1)
        return pythonNumber(values[0], type);
    Shape shape(problem.rank + (problem.gradient == Gradient::Weights ? 2 : 1), 1);
    shape[0] = -1;
    return fmt::format("np.reshape({}, {})", pythonList(values, type), pythonTuple(shape));
}

/// The first bound of docs/verdicts.md. Nothing here takes a second look at an output, so the share
/// of the sum is tripled, which covers large terms that cancel late.
std::string floatConstants(const Problem& problem)
{
    const auto terms = double(problem.termCount());
    const double roundoff = unitRoundoff(problem.types.accumulator);
    const bool isNarrow = traits(problem.types.accumulator).bytes < 4;
    const double summing =
        isNarrow ? 4 * roundoff : 3 * summingBound(roundoff, terms, std::sqrt(terms), 1, 0);
    const DType operands = problem.precision == Precision::Bf16 ? DType::BF16 : DType::F16;
    const double truncating = problem.precision == Precision::Full ? 0 : 4 * unitRoundoff(operands);
    return fmt::format(
        "LOWEST, HIGHEST = {}, {}  # the activation: {}\n"
        "# Rounding may cost these shares of the terms' magnitudes and of the output.\n"
        "MAGNITUDE_SHARE, VALUE_SHARE, SMALLEST_STEP = {:.3g}, {:.3g}, {:.3g}\n",
        pythonNumber(activated(problem.activation, -HUGE_VAL)),
        pythonNumber(activated(problem.activation, HUGE_VAL)),
        nameIn(ActivationNames, problem.activation), summing + truncating,
        summingBound(roundoff, terms, 0, 0, 1) + 2 * unitRoundoff(problem.types.output),
        std::max(traits(problem.types.output).smallestStep,
                 terms * traits(problem.types.accumulator).smallestStep));
}

std::string integerConstants(const Problem& problem)
{
    const std::vector<double> zeroPoints(problem.weightsZeroPoints.begin(),
                                         problem.weightsZeroPoints.end());
    std::string text = fmt::format("ACCUMULATOR = {}\nX_ZERO = {}\nW_ZERO = {}\n",
                                   numpyType(problem.types.accumulator), problem.inputZeroPoint,
                                   forEachFilter(problem, zeroPoints, DType::I32));
    // The ends of the output's range are what the epilogue makes of sums that are far beyond them.
    Problem saturating = problem;
    saturating.types.accumulator = DType::I32;
    if (const std::optional<Requantization>& scales = problem.requantization) {
        std::vector<double> ratios(scales->weightsScales.size());
        for (size_t filter = 0; filter < ratios.size(); ++filter)
            ratios[filter] = rescaleRatio(*scales, Index(filter));
        text +=
            fmt::format("# The input's scale times the weights' over the output's, in float32.\n"
                        "RATIO = {}\nY_ZERO = {}\n",
                        forEachFilter(problem, ratios, DType::F64), scales->outputZeroPoint);
        saturating.requantization->inputScale = scales->outputScale;
        saturating.requantization->weightsScales = {1};
    }
    return text
           + fmt::format("LOWEST, HIGHEST = {}, {}  # with the activation: {}\n",
                         integerOutput(saturating, 0, INT32_MIN),
                         integerOutput(saturating, 0, INT32_MAX),
                         nameIn(ActivationNames, problem.activation));
}

std::string knownOutputs(const Run& run)
{
    const Judgement& judgement = run.judgement;
    const std::vector<Index> wrong = firstWrongOutputs(run, KnownWrongOutputs);
    std::set<Index> outputs(wrong.begin(), wrong.end());
    for (Index i = 0; i < KnownSpreadOutputs; ++i)
        outputs.insert((judgement.actual.size() - 1) * i / (KnownSpreadOutputs - 1));
    std::string text = "# Some outputs: where, what convscope expects, and what the report had.\n"
                       "KNOWN = [\n";
    for (const Index output : outputs) {
        text += fmt::format(
            "    ({}, {}, {}),{}\n",
            pythonTuple(usersCoordinates(run.data.problem, Role::Output, output)),
            pythonNumber(judgement.expected(output)),
            run.heldBack ? "np.nan"
                         : pythonNumber(judgement.actual.at(output), judgement.actual.type()),
            !run.heldBack && judgement.isWrong(output) ? "  # wrong" : "");
    }
    return text + "]\n";
}

class ScriptWriter {
public:
    explicit ScriptWriter(const ReportRequest& request)
        : m_request(request)
        , m_data(request.run->data)
        , m_problem(m_data.problem)
    {
        for (const Role role : m_data.operandRoles())
            m_names.push_back(tensorName(m_problem, role));
    }

    std::string numpy()
    {
        const bool ofWeights = m_problem.gradient == Gradient::Weights;
        m_pieces = {"split", "taps",
                    ofWeights                           ? "products__weights"
                    : m_problem.op == Op::ConvTranspose ? "products__transposed"
                    : m_problem.op == Op::Local         ? "products__local"
                                                        : "products__conv"};
        return script(
            "", kernel("Call your own kernel here, in place of the reference.",
                       fmt::format("    return reference({})[0]\n", fmt::join(m_names, ", "))));
    }

    std::string pytorch()
    {
        m_pieces = {"products__torch"};
        std::string body = fmt::format(
            "    device = \"cuda\" if torch.cuda.is_available() else \"cpu\"\n"
            "    torch.backends.cudnn.allow_tf32 = {}\n"
            "    y = operation(*(torch.tensor(a).to(device, torch.{}) for a in ({})))\n",
            m_problem.precision == Precision::Tf32 ? "True" : "False",
            TorchTypes[size_t(m_problem.types.input)], fmt::join(m_names, ", "));
        body +=
            fmt::format("    return np.asarray(y{}.double().cpu())\n",
                        m_problem.activation == Activation::None ? "" : ".clamp(LOWEST, HIGHEST)");
        return script("import torch\nimport torch.nn.functional as F\n",
                      kernel("This tests PyTorch. Call your own kernel here to test that.", body)
                          + "\n\n" + torchOperation(m_problem));
    }

private:
    std::string kernel(std::string_view purpose, std::string_view body) const
    {
        return fmt::format("def kernel({}: Array) -> Array:\n    \"\"\"{}\"\"\"\n{}",
                           fmt::join(m_names, ": Array, "), purpose, body);
    }

    std::string comments() const
    {
        const Run& run = *m_request.run;
        std::string text = pythonComment(problemSummary(m_problem))
                           + pythonComment(fmt::format("Reported for {}. {}.", pathSummary(run),
                                                       verdictHeadline(run)));
        for (const auto& [key, name] : layoutFields(m_data))
            text += pythonComment(fmt::format(
                "The report's {} was {}. The arrays here are in the order above.", key, name));
        return text;
    }

    std::string constants()
    {
        const Problem forward = forwardOf(m_problem);
        std::string text = fmt::format(
            "STRIDES, DILATIONS, GROUPS, FLIPPED = {}, {}, {}, {}\n"
            "PADS = {}  # at the start of each axis; at its end they are {}\n"
            "OUTPUT_SHAPE, LARGEST = {}, {}\n",
            pythonTuple(alongAxes(forward, &Axis::stride)),
            pythonTuple(alongAxes(forward, &Axis::dilation)), forward.groups,
            forward.mode == Mode::Convolution ? "True" : "False",
            pythonTuple(alongAxes(forward, &Axis::padBefore)),
            pythonTuple(alongAxes(forward, &Axis::padAfter)),
            pythonTuple(usersShape(m_problem, Role::Output)),
            pythonNumber(traits(m_problem.types.output).highest, m_problem.types.output));
        if (scriptNeedsTrace(m_data))
            text += fmt::format("TRACE = {}\n", Json(m_request.traceName()).dump());
        if (!m_problem.isInteger()) {
            m_pieces.insert("reference__floats");
            return text + floatConstants(m_problem);
        }
        m_pieces.insert("exact_sums");
        if (const std::optional<Requantization>& scales = m_problem.requantization)
            m_pieces.insert({"reference__requantised",
                             fmt::format("rescaled__{}", nameIn(RoundingNames, scales->rounding))});
        else
            m_pieces.insert("reference__integers");
        return text + integerConstants(m_problem);
    }

    std::string script(std::string_view imports, const std::string& ownFunctions)
    {
        const std::string values = constants();
        std::string operands;
        for (const Role role : m_data.operandRoles())
            operands += fmt::format("{} = {}\n", tensorName(m_problem, role),
                                    operandExpression(m_data, role, m_pieces));
        m_pieces.insert("compare");
        // Python looks for an encoding in comments on the first two lines, so those are ours alone.
        return fmt::format(
            R"(#!/usr/bin/env python3
"""A reproducer from convscope. Its exit status is 0 if kernel() is right, and 1 if it is not."""
{0}import sys
from collections.abc import {1}Sequence
{2}from typing import Any

import numpy as np
{3}
Array = np.ndarray[Any, Any]
{4}{5}

{6}{7}

{8}
if __name__ == "__main__":
    sys.exit(compare(np.asarray(kernel({9}), np.float64), *reference({9})))
)",
            comments(), m_pieces.contains("taps") ? "Iterator, " : "",
            m_pieces.contains("from_trace") ? "from pathlib import Path\n" : "", imports, values,
            knownOutputs(*m_request.run), ownFunctions, pythonFunctions(m_pieces), operands,
            fmt::join(m_names, ", "));
    }

    const ReportRequest& m_request;
    const Case& m_data;
    const Problem& m_problem;
    std::vector<std::string_view> m_names;
    PythonPieces m_pieces;
};

} // namespace

std::string numpyScript(const ReportRequest& request)
{
    return ScriptWriter(request).numpy();
}

std::string pytorchScript(const ReportRequest& request)
{
    return ScriptWriter(request).pytorch();
}

} // namespace convscope
