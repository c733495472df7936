// The code round a PyTorch module: the snippet that comes with a cuDNN error, or one that we wrote.
#include "io/pasted/Statement.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

void takeRandomInput(std::string_view call, Statement& statement)
{
    Shape shape;
    for (const auto& [name, value] : argumentsOf(call)) {
        if (name.empty() || name == "size")
            std::ranges::copy(wholeNumbers("a size in torch.randn", value),
                              std::back_inserter(shape));
        else if (name == "dtype")
            statement.setTypes(torchType(value));
    }
    statement.setInputShape("the shape in torch.randn", shape);
    const std::string_view line = call.substr(0, call.find_first_of("\n;"));
    for (const char* const type : {"half", "bfloat16", "double", "float16", "float64"}) {
        if (holds(line, fmt::format(".{}(", type)) || holds(line, fmt::format("torch.{})", type)))
            statement.setTypes(torchType(type));
    }
    if (holds(line, "channels_last")) {
        const std::string sizes = axisLetters("", statement.problem.rank);
        statement.layouts[0] = statement.layouts[2] = 'N' + sizes + 'C';
    }
}

/// Its list starts with the last axis.
void takeExplicitPad(std::string_view call, Problem& problem)
{
    const std::vector<CallArgument> arguments = argumentsOf(call);
    const Shape pads = arguments.size() == 2 ? wholeNumbers("pad", arguments[1].value) : Shape();
    if (pads.empty() || pads.size() % 2 != 0 || pads.size() > 2 * problem.rank
        || problem.op != Op::Conv)
        refuse("pad changes the numbers, and convscope models it only with zeros, on the spatial "
               "axes of a plain convolution");
    for (size_t i = 0; i < pads.size(); ++i) {
        Axis& axis = problem.axes[SpatialAxes - 1 - i / 2];
        (i % 2 == 0 ? axis.padBefore : axis.padAfter) += pads[i];
    }
}

} // namespace

void readTorchCode(std::string_view code, size_t module, Statement& statement)
{
    constexpr std::string_view Random = "torch.randn(";
    Problem& problem = statement.problem;
    const size_t before = code.rfind(Random, module);
    const size_t input = before != code.npos ? before : code.find(Random, module);
    if (input == code.npos) {
        statement.notes.emplace_back("A module's text has no input size or layout, and no type; "
                                     "those come from the flags and the files.");
        return;
    }
    takeRandomInput(code.substr(input + Random.size() - 1), statement);
    if (holds(code, "cudnn.allow_tf32=True") && problem.types.input == DType::F32) {
        problem.precision = Precision::Tf32;
        statement.notes.emplace_back("It allows TF32, so operands rounded to that also match.");
    }
    if (const size_t pad = code.find(".pad(x,"); pad != code.npos)
        takeExplicitPad(code.substr(pad + 4), problem);
    for (const auto& [name, activation] : ActivationNames) {
        if (holds(code, fmt::format(".{}(conv(", name)))
            problem.activation = activation;
    }
    statement.gradient = holds(code, "autograd.grad(y,x,")             ? Gradient::Data
                         : holds(code, "autograd.grad(y,conv.weight,") ? Gradient::Weights
                                                                       : Gradient::None;
    if (holds(code, ".backward("))
        statement.notes.emplace_back(
            "The snippet runs all three passes, and this is the first; --op chooses another.");
}

} // namespace convscope
