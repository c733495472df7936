// buildCase: finds a draft's problem from its tensors, and then gives it all its operands.
#include "io/Attributes.h"
#include "io/Descriptor.h"
#include "io/ShapeHints.h"
#include "problem/Backward.h"
#include "problem/Fill.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

#include <cctype>
#include <cmath>

namespace convscope {
namespace {

enum class Pass : std::uint8_t { Forward, BackwardData, BackwardWeights };

/// `op` is the forward problem's. The letters are the logical axes of the input, the weights and
/// the output, and the layouts are the keys that say how each is stored.
struct Operation {
    std::string_view name;
    Op op;
    Pass pass;
    std::array<std::string_view, 3> letters;
    std::array<std::string_view, 3> layouts{"layout", "weights_layout", "layout"};
};

constexpr auto Operations = std::to_array<Operation>({
    {"conv", Op::Conv, Pass::Forward, {"NC", "OI", "NC"}},
    {"conv_transpose", Op::ConvTranspose, Pass::Forward, {"NC", "IO", "NC"}},
    {"local", Op::Local, Pass::Forward, {"NC", "", "NC"}},
    {"conv_backward_data", Op::Conv, Pass::BackwardData, {"NC", "OI", "NC"}},
    {"conv_backward_weights",
     Op::Conv,
     Pass::BackwardWeights,
     {"NC", "NC", "IO"},
     {"layout", "layout", "weights_layout"}},
});

std::string_view keyOf(Role role)
{
    return role == Role::Output ? "actual" : nameIn(TensorRoleNames, role);
}

class CaseBuilder {
public:
    CaseBuilder(CaseDraft draft, const Generator& generator)
        : m_draft(std::move(draft))
        , m_generator(generator)
        , m_operation(rowNamed(Operations, "op", m_draft.field("op").value_or("conv").text()))
        , m_problem(m_draft.descriptor ? parseDescriptor(*m_draft.descriptor, m_operation.op)
                                       : Problem{.op = m_operation.op})
    {
        m_case.notes = m_draft.notes;
    }

    Case build()
    {
        if (const std::optional<Json> shape = m_draft.field("input_shape"))
            m_draft.tensors[Role::Input].shape = shape->integers();
        if (const std::optional<Json> group = m_draft.field("group"))
            m_problem.groups = group->integer();
        if (!m_draft.descriptor)
            readRank();
        for (auto& [role, draft] : m_draft.tensors) {
            if (draft.stored && role != Role::Bias)
                readLogically(role, *draft.stored);
        }
        if (!m_draft.descriptor)
            readSizes();
        m_problem.hasBias = m_draft.tensors.contains(Role::Bias);
        applyGeometry(m_draft, m_problem, m_operation.pass == Pass::Forward);
        applyTypes(m_draft, m_problem);
        validate(m_problem);
        relabel();
        takeOperands();
        takeOutput();
        return std::move(m_case);
    }

private:
    std::optional<Json> layoutField(Role role) const
    {
        const auto own = role == Role::Output ? m_draft.field("output_layout") : std::nullopt;
        return own ? own : m_draft.field(m_operation.layouts[std::min<size_t>(size_t(role), 2)]);
    }

    AxisOrder orderOf(Role role, size_t storedRank) const
    {
        const size_t slot = std::min<size_t>(size_t(role), 2);
        const std::string_view leading = m_operation.letters[slot];
        const std::optional<Json> given = layoutField(role);
        if (leading.empty() && given)
            refuse("weights_layout is set, but the weights of local have one layout: OH, OW, I, "
                   "KH, KW, O");
        if (leading.empty())
            return plainOrder(storedRank);
        const bool gradient = role == Role::Output && m_operation.pass == Pass::BackwardWeights;
        const std::string name =
            given ? given->text() : axisLetters(gradient ? "OI" : leading, m_problem.rank);
        return concerning(m_operation.layouts[slot], [&] {
            return parseAxisOrder(name, axisLetters(leading, m_problem.rank));
        });
    }

    void readRank()
    {
        for (const Role role : {Role::Input, Role::Weights}) {
            if (!m_draft.tensors.contains(role))
                refuse("{} is missing: a case needs input and weights", keyOf(role));
        }
        const TensorDraft& input = m_draft.tensors[Role::Input];
        if (input.picture && input.shape.empty())
            return;
        const Shape shape = input.stored ? input.stored->shape() : input.shape;
        const std::string layout = input.stored ? layoutField(Role::Input).value_or("").text() : "";
        size_t blocks = 0;
        for (size_t i = 1; i < layout.size(); ++i)
            blocks += std::isdigit(layout[i] & 0x7f) != 0 && std::isdigit(layout[i - 1] & 0x7f) == 0
                          ? 1
                          : 0;
        if (shape.size() < 3 + blocks || shape.size() > 5 + blocks) {
            refuse("input is {}, but needs axes for the batch, the channels, 1 to 3 of space{}",
                   shapeText(shape), blocks > 0 ? ", and its layout's blocks" : "");
        }
        m_problem.rank = shape.size() - 2 - blocks;
    }

    void readLogically(Role role, Tensor& tensor) const
    {
        const AxisOrder order = orderOf(role, tensor.shape().size());
        if (order.size() != tensor.shape().size()) {
            refuse("{} is {}, with {} axes, but this {}-D problem needs {}", keyOf(role),
                   shapeText(tensor.shape()), tensor.shape().size(), m_problem.rank, order.size());
        }
        tensor =
            tensor.viewed(concerning(keyOf(role), [&] { return tensor.layout().readAs(order); }));
    }

    /// The logical shape that a draft has or asks for.
    Shape shapeOf(Role role, size_t axes)
    {
        const TensorDraft& draft = m_draft.tensors[role];
        Shape shape = draft.stored ? draft.stored->shape() : draft.shape;
        if (draft.picture && shape.empty())
            shape = {1, 0, 0, 0};
        if (shape.size() != axes)
            refuse("{} is {}, but this {}-D problem needs {} axes", keyOf(role), shapeText(shape),
                   m_problem.rank, axes);
        if (draft.picture && axes == 4 && (shape[2] == 0 || shape[3] == 0))
            shape = {shape[0], shape[1], draft.picture->height(), draft.picture->width()};
        return shape;
    }

    /// The spatial sizes of a backward pass's result, which its operands do not determine.
    Shape resultSizes()
    {
        if (const std::optional<Shape> sizes = outputSizes(m_draft, m_problem.rank))
            return *sizes;
        if (!m_draft.tensors.contains(Role::Output))
            refuse("{} needs output_shape or actual, to know the size of its result",
                   m_operation.name);
        const Shape shape = shapeOf(Role::Output, m_problem.rank + 2);
        return {shape.begin() + 2, shape.end()};
    }

    void readSizes()
    {
        Problem& p = m_problem;
        const bool local = p.op == Op::Local;
        if (p.groups < 1 || p.groups > INT32_MAX)
            refuse("group is {}, but must be from 1 to 2^31", p.groups);
        const Shape x = shapeOf(Role::Input, p.rank + 2);
        const Shape w =
            shapeOf(Role::Weights, local ? 2 * p.rank + 2 + (p.groups > 1 ? 1 : 0) : p.rank + 2);
        const auto timesGroups = [&](Index size) { return elementCount({size, p.groups}); };
        Shape inputs(x.begin() + 2, x.end());
        Shape taps(w.end() - Index(p.rank) - (local ? 1 : 0), w.end() - (local ? 1 : 0));
        p.batch = x[0];
        p.channels = local              ? timesGroups(w[w.size() - p.rank - 2])
                     : p.op == Op::Conv ? timesGroups(w[1])
                                        : w[0];
        p.filters = local ? timesGroups(w.back()) : p.op == Op::Conv ? w[0] : timesGroups(w[1]);
        if (m_operation.pass == Pass::BackwardData)
            inputs = resultSizes();
        if (m_operation.pass == Pass::BackwardWeights) {
            p.channels = x[1];
            p.filters = w[1];
            taps = resultSizes();
        }
        if (!m_draft.tensors[Role::Input].stored && std::ranges::count(inputs, 0) > 0)
            refuse("the input's size is not known (it is {}); give --input or --input-shape",
                   shapeText(x));
        for (size_t a = 0; a < p.rank; ++a) {
            p.usedAxes()[a].input = inputs[a];
            p.usedAxes()[a].kernel = taps[a];
        }
    }

    /// Keeps the forward problem for the shapes that the user's tensors must have.
    void relabel()
    {
        m_case.problem = m_problem;
        if (m_operation.pass == Pass::Forward)
            return;
        if (m_problem.hasBias && m_draft.tensors[Role::Bias].stored)
            refuse("bias is set, but {} has none", m_operation.name);
        m_problem.hasBias = false;
        m_case.problem = backwardOf(
            m_problem, m_operation.pass == Pass::BackwardData ? Gradient::Data : Gradient::Weights);
        validate(m_case.problem);
        m_case.notes.push_back(fmt::format("{} is shown as this {} over relabelled axes.",
                                           m_operation.name, nameIn(OpNames, m_case.problem.op)));
    }

    Tensor fitted(Role role, const Tensor& given, const Shape& wanted) const
    {
        Tensor tensor = given;
        if (role == Role::Bias && tensor.size() == wanted[0]
            && std::ranges::count(tensor.shape(), wanted[0]) > 0)
            tensor = tensor.rowMajor().viewed(Layout(wanted));
        for (size_t axis = 0; axis < std::min(wanted.size(), tensor.shape().size()); ++axis)
            tensor = tensor.viewed(tensor.layout().withoutFiller(int(axis), wanted[axis]));
        if (tensor.shape() == wanted)
            return tensor;
        const AxisOrder order = role == Role::Bias ? plainOrder(1) : orderOf(role, wanted.size());
        const std::optional<Json> layout = role == Role::Bias ? std::nullopt : layoutField(role);
        refuse("{} is {}, but must be {}{} to agree with the other tensors and attributes ({}, "
               "weights {}){}",
               keyOf(role), shapeText(given.layout().storedShape()),
               shapeText(Layout(wanted, order).storedShape()),
               layout ? fmt::format(" in {}", layout->text()) : "", descriptorOf(m_problem),
               shapeText(m_problem.weightsShape()),
               role == Role::Output && m_operation.pass == Pass::Forward
                   ? shapeHints(m_problem, given)
                   : "");
    }

    /// Row-major, with its memory noted if that is not.
    Tensor kept(Role role, const Tensor& tensor)
    {
        if (!tensor.layout().isRowMajor() && role != Role::Bias
            && m_operation.pass != Pass::BackwardWeights)
            m_case.inMemory[role] = tensor;
        return tensor.rowMajor();
    }

    Tensor operand(Role role, const Shape& wanted, bool relabelled)
    {
        const TensorDraft& draft = m_draft.tensors[role];
        if (draft.stored) {
            Tensor tensor = kept(role, fitted(role, *draft.stored, wanted));
            return relabelled
                       ? withImagesAsChannels(tensor, role == Role::Input ? m_problem.groups : 1)
                       : tensor;
        }
        if (!draft.picture) {
            const bool sized =
                draft.shape.size() == wanted.size() && draft.shape.size() > 1 && draft.shape[1] > 0;
            if (sized && draft.shape != wanted && role == Role::Input)
                refuse("the input's shape is {}, but must be {}", shapeText(draft.shape),
                       shapeText(wanted));
            m_case.generated[role] = draft.generator.value_or(m_generator);
            Tensor tensor = generateOperand(m_case.problem, role, m_case.generated[role]);
            if (role != Role::Bias && !relabelled && layoutField(role))
                kept(role,
                     tensor.converted(tensor.type(), Layout(wanted, orderOf(role, wanted.size()))));
            return tensor;
        }
        const Picture& picture = *draft.picture;
        if (role != Role::Input || m_operation.pass != Pass::Forward)
            refuse("{}: a picture can only be the input of a forward problem", keyOf(role));
        Tensor tensor = concerning(fileNameOf(picture.source()),
                                   [&] { return picture.toTensor(m_problem.types.input, wanted); });
        m_case.picture = picture.source();
        const bool resized = wanted[2] != picture.height() || wanted[3] != picture.width();
        m_case.notes.push_back(fmt::format(
            "The input is {}{}.", fileNameOf(picture.source()),
            resized ? fmt::format(", cropped and scaled to {}x{}", wanted[2], wanted[3]) : ""));
        return tensor;
    }

    void takeOperands()
    {
        const Pass pass = m_operation.pass;
        const bool relabelled = pass == Pass::BackwardWeights;
        m_case.input =
            operand(Role::Input,
                    pass == Pass::BackwardData ? m_problem.outputShape() : m_problem.inputShape(),
                    relabelled);
        m_case.weights =
            operand(Role::Weights, relabelled ? m_problem.outputShape() : m_problem.weightsShape(),
                    relabelled);
        if (m_problem.hasBias)
            m_case.bias = operand(Role::Bias, {m_problem.filters}, false);

        std::map<std::pair<Fill, Index>, std::vector<std::string_view>> generated;
        for (const auto& [role, generator] : m_case.generated)
            generated[{generator.fill, generator.seed}].push_back(keyOf(role));
        for (const auto& [how, keys] : generated) {
            m_case.notes.push_back(fmt::format("Generated ({}, seed {}): {}.",
                                               nameIn(FillNames, how.first), how.second,
                                               fmt::join(keys, ", ")));
        }
    }

    void takeOutput()
    {
        const Problem& problem = m_case.problem;
        m_case.outputOrder = orderOf(Role::Output, problem.rank + 2);
        if (const std::optional<Json> names = m_draft.field("filter_names"))
            m_case.filterNames = names->texts();
        if (!m_case.filterNames.empty() && std::ssize(m_case.filterNames) != problem.filters)
            refuse("filter_names has {} names for {} filters", m_case.filterNames.size(),
                   problem.filters);
        const auto actual = m_draft.tensors.find(Role::Output);
        if (actual == m_draft.tensors.end())
            return;
        const std::optional<Tensor>& stored = actual->second.stored;
        if (!stored)
            refuse("actual must be a file or a list of values");
        const Tensor given =
            kept(Role::Output, fitted(Role::Output, *stored, problem.outputShape()));
        m_case.actual = given.rowMajor(problem.types.output);
        // An output may be saved in a wider type than it was made in, but must not change here.
        for (Index i = 0, count = given.size(); given.type() != problem.types.output && i < count;
             ++i) {
            if (given.at(i) != m_case.actual->at(i)
                && !(std::isnan(given.at(i)) && isFloat(problem.types.output))) {
                refuse("output_dtype is {}, which does not hold the value {} of actual",
                       traits(problem.types.output).name, given.at(i));
            }
        }
    }

    CaseDraft m_draft;
    Generator m_generator;
    const Operation& m_operation;
    Problem m_problem;
    Case m_case;
};

} // namespace

Case buildCase(CaseDraft draft, const Generator& generator)
{
    return CaseBuilder(std::move(draft), generator).build();
}

} // namespace convscope
