#include "problem/Backward.h"

#include "app/Printed.h"
#include "io/Descriptor.h"
#include "process/Words.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Folder.h"

namespace convscope {
namespace {

/// A forward problem with x, w and dy, as a user has them.
struct Training {
    Problem forward;
    Tensor x;
    Tensor w;
    Tensor dy;

    Training(const std::string& descriptor, Fill fill, Index seed = 1)
    {
        const Case data =
            loadCase({.source = descriptor, .generator = {fill, seed}, .generateBias = false});
        forward = data.problem;
        x = data.input;
        w = data.weights;
        dy = loadCase({.source = descriptor,
                       .flags = {{"op", "conv_backward_data"}},
                       .generator = {fill, seed + 1}})
                 .input;
    }
};

/// One product x * w of the forward pass, by the coordinates of its factors and of its output.
struct ForwardTerm {
    Shape x;
    Shape w;
    Shape y;
};

/// Changes a term as a faulty kernel would, or returns false to drop it.
using GradientFault = std::function<bool(ForwardTerm&)>;

/// By the definition: each product adds dy times one of its factors to the other's gradient.
Tensor plainGradient(const Training& in, Gradient gradient, const GradientFault& fault = {})
{
    const Problem& p = in.forward;
    const Shape& shape = gradient == Gradient::Data ? in.x.shape() : in.w.shape();
    Values sums(size_t(elementCount(shape)));
    const Index each = in.w.size() / p.filters;
    for (Index i = 0; i < in.dy.size() * each; ++i) {
        ForwardTerm term{.y = coordinatesOf(i / each, in.dy.shape())};
        term.w = coordinatesOf(term.y[1] * each + i % each, in.w.shape());
        term.x = {term.y[0], term.y[1] / p.groupFilters() * p.groupChannels() + term.w[1]};
        for (size_t a = 0; a < p.rank; ++a) {
            const Axis& axis = p.usedAxes()[a];
            term.x.push_back(term.y[a + 2] * axis.stride + term.w[a + 2] * axis.dilation
                             - axis.padBefore);
        }
        if ((fault && !fault(term)) || !contains(in.x.shape(), term.x))
            continue;
        const Index x = elementAt(term.x, in.x.shape());
        const Index w = elementAt(term.w, in.w.shape());
        const double dy = in.dy.at(elementAt(term.y, in.dy.shape()));
        sums[size_t(gradient == Gradient::Data ? x : w)] +=
            dy * (gradient == Gradient::Data ? in.w.at(w) : in.x.at(x));
    }
    return Tensor::fromValues(DType::F32, shape, sums);
}

/// The arguments that give a backward pass by its files alone.
std::vector<std::string> gradientArguments(const Folder& folder, const Training& in,
                                           Gradient gradient, const std::string& command)
{
    const bool data = gradient == Gradient::Data;
    return {command,     descriptorOf(in.forward),
            "--op",      data ? "conv_backward_data" : "conv_backward_weights",
            "--input",   folder.save("a.npy", data ? in.dy : in.x),
            "--weights", folder.save("b.npy", data ? in.w : in.dy)};
}

Printed withMore(std::vector<std::string> arguments, const std::vector<std::string>& more)
{
    arguments.insert(arguments.end(), more.begin(), more.end());
    return convscope(arguments);
}

} // namespace

TEST_CASE("both backward passes equal the definition of the gradient", "[problem]")
{
    const Folder folder;
    for (Index seed = 0; seed < 60; ++seed) {
        Draw draw(seed);
        const Index groups = draw.between(1, 3);
        std::string descriptor = fmt::format("g{}mb{}", groups, draw.between(1, 3));
        for (const char* const key : {"ic", "oc"})
            descriptor += fmt::format("{}{}", key, groups * draw.between(1, 2));
        for (const char axis : std::string("dhw").substr(size_t(seed % 3))) {
            for (const auto& [key, least, most] :
                 {std::tuple('i', 5, 7), {'k', 1, 3}, {'s', 1, 3}, {'p', 0, 1}, {'d', 0, 1}})
                descriptor += fmt::format("{}{}{}", key, axis, draw.between(least, most));
        }
        const Training in(descriptor, Fill::Integers, seed);
        for (const Gradient gradient : {Gradient::Data, Gradient::Weights}) {
            CAPTURE(descriptor, gradient);
            REQUIRE((forwardOf(backwardOf(in.forward, gradient)) == in.forward));
            const Printed printed =
                withMore(gradientArguments(folder, in, gradient, "check"),
                         {"--actual", folder.save("c.npy", plainGradient(in, gradient))});
            REQUIRE_THAT(printed.out, mentions("Every one equals the reference"));
        }
    }
}

TEST_CASE("a fault in a gradient is named in the user's terms, or not at all", "[problem]")
{
    struct Planted {
        Gradient gradient;
        GradientFault fault;
        /// Empty if the catalogue does not have it.
        std::string cause;
        std::string words;
    };
    const auto flip = [](ForwardTerm& t) { return t.w[2] = 2 - t.w[2], t.w[3] = 2 - t.w[3], true; };
    const auto unitStride = [](ForwardTerm& t) { return t.x[2] -= t.y[2], t.x[3] -= t.y[3], true; };
    const auto firstGroup = [](ForwardTerm& t) { return t.x[1] %= 3, true; };
    const auto noPad = [](ForwardTerm& t) { return ++t.x[2], ++t.x[3], true; };
    const std::vector<Planted> faults{
        {Gradient::Data, flip, "kernel-flipped", "scattering into dx"},
        {Gradient::Data, unitStride, "stride", "used 1,1 and the case says 2,2"},
        {Gradient::Data, [](ForwardTerm& t) { return t.y[3] < 4; }, "dy-edge-dropped",
         "along the width"},
        {Gradient::Data, noPad, "pad-amount", "the case says 1,1,1,1"},
        {Gradient::Data, [](ForwardTerm& t) { return t.y[1] % 4 != 3; }, "channels-dropped",
         "dy channel 3 of each group"},
        {Gradient::Data, [](ForwardTerm& t) { return (t.y[2] + t.w[3]) % 3 != 0; }, "", "dx["},
        {Gradient::Weights, unitStride, "stride", "used 1,1 and the case says 2,2"},
        {Gradient::Weights, noPad, "pad-amount", "the case says 1,1,1,1"},
        {Gradient::Weights, firstGroup, "group-offset", "first group's channels of x"},
        {Gradient::Weights, [](ForwardTerm& t) { return t.y[0] == 2; }, "images-dropped",
         "leaves out images 0–1"},
        {Gradient::Weights, [](ForwardTerm& t) { return t.y[2] < 4; }, "positions-dropped",
         "dy's row 4"},
        {Gradient::Weights, [](ForwardTerm& t) { return t.w[0] != 5; }, "unwritten", "filter 5"},
        {Gradient::Weights, [](ForwardTerm& t) { return std::swap(t.w[2], t.w[3]), true; },
         "output-layout", "dw is written as OIWH, but the memory is OIHW"},
        {Gradient::Weights, [](ForwardTerm& t) { return std::swap(t.y[2], t.y[3]), true; },
         "dy-layout", "dy is read as NCWH, but the memory is NCHW"},
        {Gradient::Weights, [](ForwardTerm& t) { return (t.y[2] + t.w[3]) % 3 != 0; }, "", "dw["},
    };
    const Folder folder;
    const Training in("g2mb3ic6ih10oc8kh3sh2ph1", Fill::Random);
    for (const auto& [gradient, fault, cause, words] : faults) {
        const Printed printed =
            withMore(gradientArguments(folder, in, gradient, "check"),
                     {"--actual", folder.save("c.npy", plainGradient(in, gradient, fault))});
        CHECK_THAT(printed.out, mentions(cause.empty() ? "To see it more plainly"
                                                       : fmt::format("  cause: {}\n", cause)));
        CHECK_THAT(printed.out, mentions(words));
    }
}

TEST_CASE("the weights' gradient keeps the user's axes in terms, files and traces", "[problem]")
{
    const Folder folder;
    const Training in("g2mb3ic4iw5oc6kw2sw2", Fill::Integers);
    const Tensor dw = plainGradient(in, Gradient::Weights);
    const auto run = [&](const std::string& command, const std::vector<std::string>& more) {
        return withMore(gradientArguments(folder, in, Gradient::Weights, command), more);
    };
    const Json frame = run("step", {"--path", "direct", "--at", "4,1,1", "--json"}).json();
    CHECK(frame["output"]["at"].integers() == Shape{4, 1, 1});
    CHECK(frame["output"]["actual"].number() == dw.at(elementAt({4, 1, 1}, dw.shape())));
    CHECK(frame["terms"].items().back()["factor"].text() == "dy[2,4,1]");
    CHECK(frame["terms"].items().back()["did"].text() == "x[2,3,3]");

    const Printed first =
        run("check", {"--path", "direct", "--save-output", folder / "dw.npy", "--save-case",
                      folder / "case", "--trace", folder / "t.convtrace"});
    const std::string heading = "g2mb3ic4iw5oc6kw2sw2 (conv_backward_weights, f32): x 3x4x5, dy "
                                "3x6x2, dw 6x2x2\n";
    CHECK_THAT(first.out, mentions(heading));
    CHECK(contentsOf(folder / "dw.npy") == contentsOf(folder.save("right.npy", dw)));
    CHECK(contentsOf(folder / "case/input.npy") == contentsOf(folder / "a.npy"));
    CHECK(contentsOf(folder / "case/weights.npy") == contentsOf(folder / "b.npy"));
    for (const Printed& again :
         {convscope({"check", folder / "t.convtrace"}),
          convscope({"check", folder / "case/case.json", "--actual", folder / "dw.npy"}),
          run("check", {"--exec", fmt::format("cp {} {{output}}", folder / "dw.npy")})}) {
        CHECK_THAT(again.out, mentions(heading));
        CHECK(again.status == 0);
    }
}

TEST_CASE("a gradient's size is worked out, or asked for if a stride hides it", "[problem]")
{
    const Folder folder;
    const auto check = [&](const char* descriptor, Gradient gradient, const char* stride) {
        const Training in(descriptor, Fill::Integers);
        std::vector<std::string> arguments = gradientArguments(folder, in, gradient, "check");
        arguments[1] = folder.write("case.json", "{}");
        const Printed printed = withMore(arguments, {"--strides", stride, "--path", "direct"});
        return printed.out + printed.err;
    };
    CHECK_THAT(check("mb1ic2ih7oc3kh3", Gradient::Data, "1"), mentions("dx 1x2x7x7"));
    CHECK_THAT(check("mb1ic2ih7oc3kh3", Gradient::Weights, "1"), mentions("dw 3x2x3x3"));
    CHECK_THAT(
        check("mb1ic2ih7oc3kh3sh2", Gradient::Data, "2"),
        mentions("dx: anything from 7x7 to 8x8 gives a dy of 3x3; say which with --output-shape"));
    CHECK_THAT(check("mb1ic2ih7oc3kh3sh2", Gradient::Weights, "2"), mentions("from 2x2 to 3x3"));
}

TEST_CASE("a sweep and a shrink of a gradient go by the forward problem's sizes", "[problem]")
{
    const std::vector<std::string> faulty{
        "mb2ic3ih8oc4kh3ph1", "--op",       "conv_backward_weights", "--path", "gallery/row-tile",
        "--device",           "interpreter"};
    const std::string swept =
        withMore({"sweep", "--vary", "kh=1..5", "--vary", "ih=6..9"}, faulty).out;
    CHECK_THAT(swept, mentions("It fails when KW is"));
    CHECK_THAT(swept, mentions("check mb2ic3ih6oc4kh2ph1 --op=conv_backward_weights --path"));
    const Json shrunk = withMore({"shrink", "--json"}, faulty).json();
    CHECK_THAT(shrunk["passing"]["difference"].text(), mentions("kh is 1"));
    std::vector<std::string> again = splitWords(shrunk["command"].text());
    again.erase(again.begin());
    CHECK_THAT(convscope(again).out, mentions("The first, dw["));
}

} // namespace convscope
