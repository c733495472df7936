#include "spirv/launch/Layouts.h"

#include "tensor/InputError.h"
#include "tensor/Memory.h"
#include "tensor/Parallel.h"

#include <cmath>

namespace convscope::spirv {
namespace {

/// No block of channels, and no padding of a row, is taken to be wider.
constexpr Index WidestFiller = 64;

Shape shapeOf(const Problem& problem, Role role)
{
    if (role == Role::Bias)
        return {problem.filters};
    return role == Role::Input     ? problem.inputShape()
           : role == Role::Weights ? problem.weightsShape()
                                   : problem.outputShape();
}

/// One for each axis of the tensor, and then those of the spatial axes that it lacks, which are 0.
std::vector<std::string> coordinateNames(const Problem& problem, Role role)
{
    if (role == Role::Bias)
        return {"k"};
    std::vector<std::string> names{"n", role == Role::Input ? "c" : "k"};
    if (role == Role::Weights)
        names = problem.op == convscope::Op::Conv ? std::vector<std::string>{"o", "i"}
                                                  : std::vector<std::string>{"i", "o"};
    for (size_t i = 0; i < SpatialAxes; ++i)
        names.push_back(std::string(role == Role::Input     ? ""
                                    : role == Role::Weights ? "k"
                                                            : "o")
                        + "dhw"[(i + SpatialAxes - problem.rank) % SpatialAxes]);
    return names;
}

/// Where the next block, row or plane would start: a vector load may read the filler before it.
Index likelySize(Expression& index, const Shape& shape, Index highest)
{
    Index size = highest + 1;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        Shape place(shape.size());
        for (place[axis] = shape[axis]; place[axis] < shape[axis] + WidestFiller; ++place[axis]) {
            if (const double address = index.valueAt(place);
                address > double(highest) && address < 0x1p53) {
                size = std::max(size, Index(address));
                break;
            }
        }
    }
    return size;
}

Layout tabulated(const Sizes& sizes, Role role, const Launch::LayoutRule& rule)
{
    const Problem& problem = sizes.data.problem;
    const Shape shape = shapeOf(problem, role);
    const std::vector<std::string> names = coordinateNames(problem, role);
    Expression index(rule.index, problem, sizes.defines, names);
    requireMemory(4 * double(sizeof(Index)) * double(elementCount(shape)), "its addresses");
    std::vector<Index> addresses(size_t(elementCount(shape)));
    parallelRanges(std::ssize(addresses), 1 << 16, [&](Index begin, Index end) {
        Expression own(rule.index, problem, sizes.defines, names);
        Shape place = coordinatesOf(begin, shape);
        for (Index element = begin; element < end; ++element) {
            const double address = own.valueAt(place);
            addresses[size_t(element)] =
                address >= 0 && address < 0x1p53 && address == std::trunc(address) ? Index(address)
                                                                                   : -1;
            for (size_t axis = shape.size(); axis-- > 0 && ++place[axis] == shape[axis];)
                place[axis] = 0;
        }
    });
    if (const auto bad = std::ranges::find(addresses, -1); bad != addresses.end()) {
        const Shape place = coordinatesOf(bad - addresses.begin(), shape);
        refuse("element {} would be at {}, but an index is a whole number from 0; / does not "
               "round, so write floor(c / 4)",
               listText(place), index.valueAt(place));
    }
    const Index highest = std::ranges::max(addresses);
    const Index size = rule.size ? sizes(*rule.size) : likelySize(index, shape, highest);
    if (size <= highest)
        refuse("its size is {}, but its index reaches {}", size, highest);
    requireMemory(32 * double(size), "the gaps in a buffer");
    return Layout::tabulated(shape, std::move(addresses), size);
}

} // namespace

Layout layoutFor(const Sizes& sizes, Role role)
{
    const Problem& problem = sizes.data.problem;
    const Shape shape = shapeOf(problem, role);
    const auto rules = sizes.launch.layouts.find(role);
    if (rules == sizes.launch.layouts.end())
        return Layout(shape);
    return concerning(fmt::format("layouts.{}", nameIn(TensorRoleNames, role)), [&] {
        const auto rule = std::ranges::find_if(rules->second, [&](const Launch::LayoutRule& each) {
            return sizes(each.condition) != 0;
        });
        if (rule == rules->second.end())
            return Layout(shape);
        if (problem.op == convscope::Op::Local && role == Role::Weights)
            refuse("a locally connected layer's weights have one layout");
        if (rule->name.empty() || role == Role::Bias)
            return tabulated(sizes, role, *rule);
        const std::string_view leading = role != Role::Weights               ? "NC"
                                         : problem.op == convscope::Op::Conv ? "OI"
                                                                             : "IO";
        return Layout(shape, parseAxisOrder(rule->name, axisLetters(leading, problem.rank)));
    });
}

} // namespace convscope::spirv
