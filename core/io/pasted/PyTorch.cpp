// A PyTorch module, as print() shows it or as it is constructed.
#include "io/pasted/Statement.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

#include <cctype>

namespace convscope {
namespace {

constexpr auto TorchTypes = std::to_array<Named<DType>>({{"float32", DType::F32},
                                                         {"float64", DType::F64},
                                                         {"float16", DType::F16},
                                                         {"bfloat16", DType::BF16},
                                                         {"float", DType::F32},
                                                         {"double", DType::F64},
                                                         {"half", DType::F16}});

struct TorchModule {
    size_t start;
    /// Where its arguments' bracket is.
    size_t bracket;
    Op op;
};

/// A traceback's lines have names for arguments, and so do not count.
std::optional<TorchModule> nextModule(std::string_view text, size_t from)
{
    for (size_t at = text.find("Conv", from); at != text.npos; at = text.find("Conv", at + 1)) {
        const bool transposed = text.substr(at).starts_with("ConvTranspose");
        const size_t digit = at + (transposed ? 13 : 4);
        std::string rest = withoutSpaces(text.substr(digit, 80));
        std::erase(rest, '\n');
        if (rest.size() < 4 || rest[0] < '1' || rest[0] > '3' || rest.compare(1, 2, "d(") != 0)
            continue;
        if (std::isdigit(rest[rest.substr(3).starts_with("in_channels=") ? 15 : 3] & 0x7f) == 0)
            continue;
        while (at > 0 && std::isalpha(text[at - 1] & 0x7f) != 0)
            --at;
        return TorchModule{at, text.find('(', digit), transposed ? Op::ConvTranspose : Op::Conv};
    }
    return std::nullopt;
}

std::map<std::string, std::string> namedArguments(std::string_view call, Op op)
{
    const bool plain = op == Op::Conv;
    const std::vector<std::string_view> names{
        "in_channels",  "out_channels", "kernel_size",
        "stride",       "padding",      plain ? "dilation" : "output_padding",
        "groups",       "bias",         plain ? "padding_mode" : "dilation",
        "padding_mode", "device",       "dtype"};
    std::map<std::string, std::string> named;
    for (const auto& [name, value] : argumentsOf(call)) {
        if (holds(value, "):"))
            refuse("it has other modules inside it, which may change the numbers; paste it without "
                   "them");
        if (name.empty() ? named.size() >= names.size() : std::ranges::count(names, name) == 0)
            refuse("{} is not an argument that convscope models", name.empty() ? value : name);
        named.emplace(name.empty() ? names[named.size()] : name, value);
    }
    for (const char* const name : {"out_channels", "kernel_size"}) {
        if (!named.contains(name))
            refuse("{} is missing", name);
    }
    named.insert({{"stride", "1"},
                  {"padding", "0"},
                  {"dilation", "1"},
                  {"output_padding", "0"},
                  {"groups", "1"},
                  {"bias", "True"},
                  {"padding_mode", "zeros"}});
    return named;
}

std::string tupleOf(const Problem& problem, const std::function<Index(const Axis&)>& valueOf)
{
    Shape values;
    std::ranges::transform(problem.usedAxes(), std::back_inserter(values), valueOf);
    return fmt::format("({}{})", fmt::join(values, ", "), values.size() == 1 ? "," : "");
}

/// The module's input: x, or x padded where the module cannot say the pads.
std::string paddedInput(Problem& problem)
{
    const auto isEven = [](const Axis& axis) { return axis.padBefore == axis.padAfter; };
    if (problem.op != Op::Conv || std::ranges::all_of(problem.axes, isEven))
        return "x";
    Shape pads;
    for (Axis& axis : problem.usedAxes()) {
        pads.insert(pads.begin(), {axis.padBefore, axis.padAfter});
        axis.padBefore = axis.padAfter = 0;
    }
    return fmt::format("torch.nn.functional.pad(x, ({}))", fmt::join(pads, ", "));
}

std::string moduleText(const Problem& problem, const std::string& type)
{
    std::string text =
        fmt::format("torch.nn.Conv{}{}d({}, {}", problem.op == Op::Conv ? "" : "Transpose",
                    problem.rank, problem.channels, problem.filters);
    const auto add = [&](std::string_view name, Index usual,
                         const std::function<Index(const Axis&)>& valueOf) {
        if (std::ranges::count(problem.usedAxes(), usual, valueOf) < Index(problem.rank))
            text += fmt::format(", {}={}", name, tupleOf(problem, valueOf));
    };
    add("kernel_size", 0, &Axis::kernel);
    add("stride", 1, &Axis::stride);
    add("padding", 0, &Axis::padBefore);
    add("dilation", 1, &Axis::dilation);
    add("output_padding", 0, [](const Axis& axis) {
        const Index extra = axis.padBefore - axis.padAfter;
        if (extra < 0 || extra >= std::max(axis.stride, axis.dilation))
            refuse("output_padding that gives pads of {} and {}", axis.padBefore, axis.padAfter);
        return extra;
    });
    return fmt::format("{}{}{}{})", text,
                       problem.groups > 1 ? fmt::format(", groups={}", problem.groups) : "",
                       problem.hasBias ? "" : ", bias=False", type);
}

} // namespace

DType torchType(std::string_view name)
{
    return rowNamed(TorchTypes, "dtype", name.substr(name.rfind('.') + 1)).value;
}

Pieces findPyTorch(const std::string& text)
{
    // Each module comes with the lines since the one before, and the last with those after it too.
    Pieces found;
    size_t start = 0;
    for (auto module = nextModule(text, 0); module;) {
        const auto next = nextModule(text, module->bracket);
        size_t end = text.size();
        if (next)
            end = std::min(text.find('\n', text.find(')', module->bracket)), next->start);
        found.push_back(text.substr(start, end - start));
        start = end;
        module = next;
    }
    return found;
}

Statement readPyTorch(const std::string& part)
{
    const TorchModule module = nextModule(part, 0).value();
    const std::string name =
        withoutSpaces(part.substr(module.start, module.bracket - module.start));
    if (!name.starts_with("Conv"))
        refuse("{} is not a plain torch.nn convolution, and its text does not say all that it "
               "computes",
               name);
    const auto arguments = namedArguments(part.substr(module.bracket), module.op);
    const auto number = [&](const char* key) { return wholeNumber(key, arguments.at(key)); };
    Statement statement{.problem = {.op = module.op,
                                    .rank = size_t(name[name.size() - 2] - '0'),
                                    .channels = number("in_channels"),
                                    .filters = number("out_channels"),
                                    .groups = number("groups")},
                        .hasInputSize = false};
    Problem& problem = statement.problem;
    const auto numbers = [&](const char* key) {
        Shape values = wholeNumbers(key, arguments.at(key));
        // The snippet in a cuDNN error can fill a list up to three with zeros.
        while (values.size() > problem.rank && values.back() == 0)
            values.pop_back();
        return values;
    };
    statement.setAxes("kernel_size", &Axis::kernel, numbers("kernel_size"));
    statement.setAxes("stride", &Axis::stride, numbers("stride"));
    statement.setAxes("dilation", &Axis::dilation, numbers("dilation"));
    const std::string& padding = arguments.at("padding");
    const bool same = padding == "same";
    if (!same && padding != "valid")
        statement.setAxes("padding", &Axis::padBefore, numbers("padding"));
    statement.setAxes("output_padding", &Axis::padAfter, numbers("output_padding"));
    for (Axis& axis : problem.usedAxes()) {
        if (same && (axis.stride != 1 || module.op != Op::Conv))
            refuse("padding is same, which PyTorch has only for a plain convolution of stride 1");
        axis.padBefore = same ? (axis.extent() - 1) / 2 : axis.padBefore;
        axis.padAfter = same ? axis.extent() / 2 : axis.padBefore - axis.padAfter;
        if (arguments.at("padding_mode") != "zeros" && axis.padAfter != 0)
            refuse("padding_mode={} changes the numbers, and convscope pads only with zeros; pad "
                   "the input yourself, and take padding out",
                   arguments.at("padding_mode"));
    }
    constexpr auto Truths = std::to_array<Named<bool>>({{"True", true}, {"False", false}});
    problem.hasBias = rowNamed(Truths, "value of bias", arguments.at("bias")).value;
    if (arguments.contains("dtype") && arguments.at("dtype") != "None")
        statement.setTypes(torchType(arguments.at("dtype")));
    readTorchCode(withoutSpaces(part), withoutSpaces(part.substr(0, module.start)).size(),
                  statement);
    return statement;
}

std::string writePyTorch(const Statement& statement)
{
    Problem problem = statement.problem;
    const Types& types = problem.types;
    if (problem.isInteger())
        refuse("module for integers with these attributes");
    if (types.weights != types.input || types.output != types.input || statement.biasType)
        refuse("convolution whose tensors differ in type");
    if (statement.accumulator)
        refuse("way to choose the accumulator");
    if (problem.precision > Precision::Tf32)
        refuse("way to ask for {} precision", nameIn(PrecisionNames, problem.precision));

    const std::string type = types.input == DType::F32
                                 ? ""
                                 : fmt::format(", dtype=torch.{}", nameIn(TorchTypes, types.input));
    const bool last = statement.layouts[0] == "NHWC" || statement.layouts[0] == "NDHWC";
    const std::string format = last ? fmt::format(".to(memory_format=torch.channels_last{})",
                                                  problem.rank == 3 ? "_3d" : "")
                                    : "";
    std::string output = fmt::format("conv({})", paddedInput(problem));
    if (problem.activation != Activation::None)
        output = fmt::format("torch.nn.functional.{}({})",
                             nameIn(ActivationNames, problem.activation), output);
    constexpr std::array Gradients{
        "", "; dx, = torch.autograd.grad(y, x, torch.randn_like(y))",
        "; dw, = torch.autograd.grad(y, conv.weight, torch.randn_like(y))"};
    return fmt::format(
        "{}x = torch.randn([{}]{}{}){}; conv = {}; y = {}{}",
        problem.precision == Precision::Tf32 ? "torch.backends.cudnn.allow_tf32 = True; " : "",
        fmt::join(problem.inputShape(), ", "), type,
        statement.gradient == Gradient::Data ? ", requires_grad=True" : "", format,
        moduleText(problem, type), output, Gradients[size_t(statement.gradient)]);
}

} // namespace convscope
