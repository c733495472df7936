// The lines that ggml's test-backend-ops prints. Its lists start with the width, and so does the
// numbering of its strides, pads and dilations.
#include "io/pasted/Statement.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

/// Each value is taken once, so that what is left over can be refused.
class GgmlValues {
public:
    explicit GgmlValues(std::string_view call)
    {
        for (const auto& [name, value] : argumentsOf(call))
            m_values[name] = value;
    }

    std::string text(const std::string& name, const char* usual = nullptr)
    {
        auto node = m_values.extract(name);
        if (!node && !usual)
            refuse("{} is missing", name);
        return node ? node.mapped() : usual;
    }

    /// Several numbers, in the order of their names.
    Shape numbers(const Pieces& names)
    {
        Shape values;
        for (const std::string& name : names)
            values.push_back(wholeNumber(name, text(name)));
        return values;
    }

    /// Outermost first.
    Shape shape(const std::string& name, size_t rank)
    {
        const Shape sizes = wholeNumbers(name, text(name));
        if (sizes.size() != 4 || (rank == 1 && sizes[3] != 1))
            refuse("{} is {}, but must have 4 sizes{}", name, listText(sizes),
                   rank == 1 ? ", the last of them 1" : "");
        return {sizes.rend() - Index(rank + 2), sizes.rend()};
    }

    void requireAllTaken() const
    {
        for (const auto& [name, value] : m_values)
            refuse("{}={} may change the numbers, and convscope does not model it", name, value);
    }

private:
    std::map<std::string, std::string> m_values;
};

void takeGgmlShapes(GgmlValues& values, Statement& statement, bool depthwise = false)
{
    Problem& problem = statement.problem;
    const Shape w = values.shape("ne_kernel", problem.rank);
    const bool plain = problem.op == Op::Conv;
    problem.groups = depthwise ? w[0] : 1;
    problem.channels = w[plain ? 1 : 0] * problem.groups;
    problem.filters = w[plain ? 0 : 1];
    statement.setAxes("ne_kernel", &Axis::kernel, {w.begin() + 2, w.end()});
    statement.setInputShape("ne_input, reversed,", values.shape("ne_input", problem.rank));
}

void takeGgmlWindow(GgmlValues& values, Statement& statement, const Pieces& strides,
                    const Pieces& pads, const Pieces& dilations)
{
    statement.setAxes("stride", &Axis::stride, values.numbers(strides));
    statement.setEvenPads("padding", values.numbers(pads));
    statement.setAxes("dilation", &Axis::dilation, values.numbers(dilations));
}

void readGgmlConv2d(GgmlValues& values, Statement& statement)
{
    takeGgmlShapes(values, statement);
    takeGgmlWindow(values, statement, {"stride1", "stride0"}, {"padding1", "padding0"},
                   {"dilation1", "dilation0"});
    if (values.text("cwhn", "0") != "0")
        statement.layouts = {"NHWC", "HWIO", ""};
}

void readGgmlDepthwise(GgmlValues& values, Statement& statement)
{
    takeGgmlShapes(values, statement, true);
    takeGgmlWindow(values, statement, {"stride"}, {"padding"}, {"dilation"});
    if (values.text("cwhn", "0") != "0")
        statement.layouts = {"NHWC", "HWIO", "NHWC"};
}

void readGgmlConv3d(GgmlValues& values, Statement& statement)
{
    statement.problem.rank = 3;
    const Shape x = values.numbers({"N", "IC", "ID", "IH", "IW"});
    statement.problem.channels = x[1];
    statement.problem.filters = values.numbers({"OC"})[0];
    statement.setInputShape("the input", x);
    statement.setAxes("the kernel", &Axis::kernel, values.numbers({"KD", "KH", "KW"}));
    takeGgmlWindow(values, statement, {"s2", "s1", "s0"}, {"p2", "p1", "p0"}, {"d2", "d1", "d0"});
}

void readGgmlTranspose1d(GgmlValues& values, Statement& statement)
{
    statement.problem = {.op = Op::ConvTranspose, .rank = 1};
    takeGgmlShapes(values, statement);
    takeGgmlWindow(values, statement, {"s0"}, {"p0"}, {"d0"});
}

void readGgmlTranspose2d(GgmlValues& values, Statement& statement)
{
    statement.problem.op = Op::ConvTranspose;
    takeGgmlShapes(values, statement);
    statement.setAxes("stride", &Axis::stride, values.numbers({"stride"}));
}

struct GgmlTest {
    std::string_view name;
    void (*read)(GgmlValues&, Statement&);
    /// The kernel's type, in versions that do not print it.
    const char* kernelType = "f32";
};

constexpr auto GgmlTests =
    std::to_array<GgmlTest>({{"CONV_2D", readGgmlConv2d},
                             {"CONV_2D_DW", readGgmlDepthwise},
                             {"CONV_3D", readGgmlConv3d},
                             {"CONV_TRANSPOSE_1D", readGgmlTranspose1d},
                             {"CONV_TRANSPOSE_2D", readGgmlTranspose2d, "f16"}});

} // namespace

Pieces findGgml(const std::string& text)
{
    Pieces found;
    const std::string packed = withoutSpaces(text);
    for (const GgmlTest& test : GgmlTests) {
        const std::string opening = std::string(test.name) + '(';
        for (size_t at = packed.find(opening); at != packed.npos;
             at = packed.find(opening, at + 1)) {
            const size_t end = std::min(packed.find(')', at), packed.size());
            if (std::string call = packed.substr(at, end + 1 - at); holds(call, "="))
                found.push_back(std::move(call));
        }
    }
    return found;
}

Statement readGgml(const std::string& part)
{
    const size_t bracket = part.find('(');
    const GgmlTest& test = rowNamed(GgmlTests, "test", part.substr(0, bracket));
    GgmlValues values(part.substr(bracket));
    Statement statement;
    test.read(values, statement);
    const std::string type =
        values.text("type_kernel", values.text("kernel_type", test.kernelType).c_str());
    statement.problem.types.weights = concerning("the kernel", [&] { return parseDType(type); });
    values.requireAllTaken();
    return statement;
}

} // namespace convscope
