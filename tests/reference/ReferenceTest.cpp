#include "reference/Reference.h"

#include "io/Descriptor.h"
#include "problem/Epilogue.h"
#include "reference/Definition.h"
#include "support/Cases.h"
#include "support/Catch.h"

#include <Eigen/Core>

namespace convscope {
namespace {

void requireReferenceAgrees(const Case& data)
{
    const Problem& problem = data.problem;
    const std::vector<double> sums = scatteredSums(data);
    const std::vector<double> expected = valuesOf(computeReference(data).expected);
    double worst = 0;
    for (size_t y = 0; y < sums.size(); ++y) {
        const double wanted =
            problem.isInteger()
                ? double(integerOutput(problem, problem.filterOf(Index(y)), Index(sums[y])))
                : activated(problem.activation, sums[y]);
        worst = std::abs(expected[y] - wanted) <= worst ? worst : std::abs(expected[y] - wanted);
    }
    REQUIRE(worst < 1e-13);
}

} // namespace

TEST_CASE("the fast reference equals a plain scatter on random problems", "[reference]")
{
    for (Index seed = 0; seed < 400; ++seed) {
        const Case data = Draw(seed).anyCase();
        CAPTURE(seed, descriptorOf(data.problem));
        requireReferenceAgrees(data);
    }
}

TEST_CASE("the fast reference is right across its panel and task edges", "[reference]")
{
    requireReferenceAgrees(caseOf("mb2ic15ih11oc5kh3ph1"));
    requireReferenceAgrees(caseOf("g2mb3ic2iw5oc522kw2"));
    requireReferenceAgrees(caseOf("mb1ic50iw99oc2kw3", {{"op", "local"}}));
    requireReferenceAgrees(caseOf("g20mb2ic20ih33oc20kh3ph1"));
}

TEST_CASE("the required terms add up to the plain scatter", "[reference]")
{
    for (Index seed = 0; seed < 100; ++seed) {
        Draw draw(seed);
        const Case data = draw.anyCase();
        const Problem& problem = data.problem;
        const std::vector<double> sums = scatteredSums(data);
        const Index output = draw.between(0, std::ssize(sums) - 1);
        const Index filter = problem.filterOf(output);
        const WeightIndex index(problem);
        double sum = data.bias ? data.bias->at(filter) : 0;
        for (const auto& [weight, input] : requiredTerms(problem, output)) {
            REQUIRE(index.place(weight).filter == filter);
            REQUIRE(index.element(index.place(weight)) == weight);
            if (input != NoInput) {
                sum += (data.input.at(input) - double(problem.inputZeroPoint))
                       * (data.weights.at(weight) - double(problem.weightsZeroPoint(filter)));
            }
        }
        REQUIRE(std::abs(sum - sums[size_t(output)]) < 1e-13);
    }
}

TEST_CASE("a pointwise layer and its bound follow Eigen's matrix product", "[reference]")
{
    using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    const Case data = caseOf("mb1ic300ih15oc7kh1");
    const Reference reference = computeReference(data);
    const Matrix w = Matrix::Map(valuesOf(data.weights).data(), 7, 300);
    const Matrix x = Matrix::Map(valuesOf(data.input).data(), 300, 225);
    const Eigen::ArrayXXd r = w.lazyProduct(x);
    const Eigen::ArrayXXd m = w.cwiseAbs().lazyProduct(x.cwiseAbs());
    const Eigen::ArrayXXd bound = 0x1p-24 * (2 * std::sqrt(300) * m + 300 * r.abs() / 2 + r.abs());
    CHECK((Matrix::Map(reference.expected.data<double>(), 7, 225).array() - r).abs().maxCoeff()
          < 1e-13);
    CHECK(
        (Matrix::Map(reference.bounds.data<double>(), 7, 225).array() / bound - 1).abs().maxCoeff()
        < 1e-5);
}

TEST_CASE("both backward passes are the forward pass's adjoints", "[reference]")
{
    const auto dot = [](const Tensor& a, const Tensor& b) {
        double sum = 0;
        for (Index i = 0; i < a.size(); ++i)
            sum += a.at(i) * b.at(i);
        return sum;
    };
    // <conv(x, w), dy> = <x, backward_data(dy, w)> = <w, backward_weights(x, dy)>
    const char* const descriptor = "g2mb3ic4ih10iw8oc6kh3kw2sh2sw1ph1pw0dh0dw2";
    const Case forward = caseOf(descriptor, {}, Fill::Integers);
    const Tensor dy = computeReference(forward).expected;
    const auto gradient = [&](const char* op, const Tensor& input, const Tensor& weights) {
        CaseDraft draft{.fields = {{"op", op}}, .descriptor = descriptor};
        draft.tensors[Role::Input].stored = input;
        draft.tensors[Role::Weights].stored = weights;
        const Case data = buildCase(draft, {});
        return computeReference(data).expected.stored(data.outputOrder);
    };
    const Tensor dx = gradient("conv_backward_data", dy, forward.weights);
    const Tensor dw = gradient("conv_backward_weights", forward.input, dy);
    REQUIRE(dx.shape() == forward.input.shape());
    REQUIRE(dw.shape() == forward.weights.shape());
    CHECK(dot(dy, dy) > 0);
    CHECK(dot(forward.input, dx) == dot(dy, dy));
    CHECK(dot(forward.weights, dw) == dot(dy, dy));
}

} // namespace convscope
