// buildCase: finds a draft's problem from its tensors, and then gives it all its operands.
#include "io/Attributes.h"
#include "io/Descriptor.h"
#include "io/Raw.h"
#include "io/ShapeHints.h"
#include "io/StoredAxes.h"
#include "io/tensors/Printing.h"
#include "io/tensors/Settling.h"
#include "problem/Backward.h"
#include "problem/Fill.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

#include <cmath>

namespace convscope {
namespace {

class CaseBuilder {
public:
    CaseBuilder(CaseDraft draft, const Generator& generator)
        : m_draft(std::move(draft))
        , m_generator(generator)
        , m_operation(operationOf(m_draft))
        , m_problem(m_draft.descriptor ? parseDescriptor(*m_draft.descriptor, m_operation.op)
                                       : Problem{.op = m_operation.op})
    {
        m_case.notes = m_draft.notes;
    }

    Case build()
    {
        for (const Role role : {Role::Input, Role::Weights}) {
            if (const std::optional<Json> shape = shapeField(role);
                shape && !isShapeOfDx(role, *shape))
                m_draft.tensors[role].shape = shape->integers();
        }
        if (const std::optional<Json> group = m_draft.field("group"))
            m_problem.groups = group->integer();
        if (!m_draft.descriptor)
            m_problem.rank = rankOf(m_draft);
        chooseOperandTypes(m_draft);
        for (auto& [role, draft] : m_draft.tensors) {
            if (draft.stored && !isFlat(draft) && role != Role::Bias)
                draft.stored = logically(m_draft, role, m_problem.rank, *draft.stored);
        }
        if (!m_draft.descriptor)
            readSizes();
        m_problem.hasBias = m_draft.tensors.contains(Role::Bias);
        applyGeometry(m_draft, m_problem, m_operation.gradient == Gradient::None);
        if (!m_dySizes.empty())
            inferResultSizes(m_problem, m_operation.gradient, m_dySizes);
        applyTypes(m_draft, m_problem);
        settleTypes(m_draft, m_problem.types);
        validate(m_problem);
        relabel();
        takeOperands();
        takeOutput();
        takeRemarks();
        return std::move(m_case);
    }

private:
    std::optional<Json> shapeField(Role role) const
    {
        return m_draft.field(fmt::format("{}_shape", keyOf(role)));
    }

    /// Beside a descriptor or a pasted module, input_shape may be the forward problem's.
    bool isShapeOfDx(Role role, const Json& shape) const
    {
        return m_operation.gradient == Gradient::Data && role == Role::Input && m_draft.descriptor
               && shape.integers() == m_problem.inputShape();
    }

    AxisOrder orderOf(Role role, size_t storedAxes) const
    {
        return storedOrder(m_draft, role, m_problem.rank, storedAxes);
    }

    /// The logical shape that a draft has or asks for.
    Shape shapeOf(Role role, size_t axes)
    {
        const TensorDraft& draft = m_draft.tensors[role];
        Shape shape = draft.stored && !isFlat(draft) ? draft.stored->shape() : draft.shape;
        if (isFlat(draft) && shape.empty())
            shape = logically(m_draft, role, m_problem.rank, *draft.stored).shape();
        if (draft.picture && shape.empty())
            shape = {1, 0, 0, 0};
        if (shape.size() != axes)
            refuse("{} is {}, but this {}-D problem needs {} axes", keyOf(role), shapeText(shape),
                   m_problem.rank, axes);
        if (draft.picture && axes == 4 && (shape[2] == 0 || shape[3] == 0))
            shape = {shape[0], shape[1], draft.picture->height(), draft.picture->width()};
        return shape;
    }

    /// The spatial sizes of a backward pass's result. If nothing gives them, they are 1 until the
    /// geometry is known, and are then worked out from `dy`.
    Shape resultSizes(const Shape& dy)
    {
        if (const std::optional<Shape> sizes = outputSizes(m_draft, m_problem.rank))
            return *sizes;
        if (const std::optional<Shape> taps = perAxis(m_draft, "kernel_shape", m_problem.rank);
            taps && m_operation.gradient == Gradient::Weights)
            return *taps;
        if (!m_draft.tensors.contains(Role::Output) || m_draft.tensors[Role::Output].raw) {
            if (lowerCase(m_draft.field("auto_pad").value_or("").text()).starts_with("same"))
                refuse("{} with auto_pad needs --output-shape or --actual, to know the size of its "
                       "result",
                       m_operation.name);
            m_dySizes.assign(dy.begin() + 2, dy.end());
            return Shape(m_problem.rank, 1);
        }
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
        if (!m_draft.tensors[Role::Input].stored && std::ranges::count(inputs, 0) > 0)
            refuse("the input's size is not known (it is {}); give --input or --input-shape",
                   shapeText(x));
        if (m_operation.gradient == Gradient::Data)
            inputs = resultSizes(x);
        if (m_operation.gradient == Gradient::Weights) {
            p.channels = x[1];
            p.filters = w[1];
            taps = resultSizes(w);
        }

        for (size_t a = 0; a < p.rank; ++a) {
            p.usedAxes()[a].input = inputs[a];
            p.usedAxes()[a].kernel = taps[a];
        }
    }

    /// Keeps the forward problem for the shapes that the user's tensors must have.
    void relabel()
    {
        m_case.problem = m_problem;
        if (m_operation.gradient == Gradient::None)
            return;
        if (m_problem.hasBias && hasValues(Role::Bias))
            refuse("bias is set, but {} has none", m_operation.name);
        m_problem.hasBias = false;
        m_case.problem = backwardOf(m_problem, m_operation.gradient);
        validate(m_case.problem);
        const Shape result = usersShape(m_case.problem, Role::Output);
        if (const std::optional<Shape> sizes = outputSizes(m_draft, m_problem.rank);
            sizes && !std::ranges::equal(*sizes, std::span(result).subspan(2)))
            refuse("output_shape is {}, but the descriptor makes it {}", shapeText(*sizes),
                   shapeText(result));
        const auto name = [this](Role role) { return tensorName(m_case.problem, role); };
        m_case.notes.push_back(fmt::format("Here input is {}, weights is {}, and the output is {}.",
                                           name(Role::Input), name(Role::Weights),
                                           name(Role::Output)));
        if (m_operation.gradient == Gradient::Weights && !m_draft.tensors.contains(Role::Output))
            m_case.notes.emplace_back(
                "A built-in path or a shader runs it as a conv of x by dy, in which strides and "
                "dilations change places, and so do images and channels.");
    }

    bool hasValues(Role role) { return m_draft.tensors[role].stored || m_draft.tensors[role].raw; }

    /// Over logical axes. Raw bytes, a list and a matrix take those that are `wanted`.
    Tensor valuesFor(Role role, const Shape& wanted)
    {
        TensorDraft& draft = m_draft.tensors[role];
        if (!draft.raw && (!isFlat(draft) || role == Role::Bias))
            return *draft.stored;
        const Layout layout(wanted, orderOf(role, wanted.size()));
        const std::optional<Tensor> whole =
            !draft.raw ? folded(*draft.stored, layout) : concerning(keyOf(role), [&] {
                return packedTensor(*draft.raw, *draft.type, layout, true);
            });
        if (!whole)
            return logically(m_draft, role, m_problem.rank, *draft.stored);
        draft.remarks.push_back(fmt::format(
            "{} read as {} of {}",
            draft.raw ? "raw bytes are" : "shape " + shapeText(draft.stored->shape()) + " is",
            shapeText(layout.storedShape()), traits(whole->type()).name));
        return *whole;
    }

    Tensor fitted(Role role, const Shape& wanted)
    {
        const Tensor given = valuesFor(role, wanted);

        Tensor tensor = given;
        if (role == Role::Bias && tensor.size() == wanted[0]
            && std::ranges::count(tensor.shape(), wanted[0]) > 0)
            tensor = tensor.rowMajor().viewed(Layout(wanted));
        for (size_t axis = 0; axis < std::min(wanted.size(), tensor.shape().size()); ++axis)
            tensor = tensor.viewed(tensor.layout().withoutFiller(int(axis), wanted[axis]));
        if (tensor.shape() == wanted)
            return tensor;
        const AxisOrder order = orderOf(role, wanted.size());
        const std::optional<Json> layout =
            role == Role::Bias ? std::nullopt : layoutField(m_draft, role);
        refuse("{}{} is {}, but must be {}{} to agree with the other tensors and attributes ({}, "
               "weights {}){}",
               keyOf(role),
               m_operation.gradient == Gradient::None
                   ? ""
                   : fmt::format(" ({})", tensorName(m_case.problem, role)),
               shapeText(given.layout().storedShape()),
               shapeText(Layout(wanted, order).storedShape()),
               layout ? fmt::format(" in {}", layout->text()) : "", descriptorOf(m_problem),
               shapeText(m_problem.weightsShape()),
               role == Role::Output && m_operation.gradient == Gradient::None
                   ? shapeHints(m_problem, given)
                   : "");
    }

    /// Row-major, with its memory noted if that is not.
    Tensor kept(Role role, const Tensor& tensor)
    {
        if (!tensor.layout().isRowMajor() && role != Role::Bias
            && (m_operation.gradient != Gradient::Weights || role == Role::Output))
            m_case.inMemory[role] = tensor;
        return tensor.rowMajor();
    }

    Tensor operand(Role role, const Shape& wanted, bool relabelled)
    {
        const TensorDraft& draft = m_draft.tensors[role];
        const bool sized =
            draft.shape.size() == wanted.size() && draft.shape.size() > 1 && draft.shape[1] > 0;
        const bool binding = shapeField(role)
                                 ? !draft.stored || isFlat(draft)
                                 : (role == Role::Input || relabelled) && !draft.stored;
        if (sized && binding && !draft.picture && draft.shape != wanted)
            refuse("the {} shape is {}, but must be {}",
                   role == Role::Input ? "input's" : "weights'", shapeText(draft.shape),
                   shapeText(wanted));
        if (hasValues(role)) {
            Tensor tensor = kept(role, fitted(role, wanted));
            return relabelled
                       ? withImagesAsChannels(tensor, role == Role::Input ? m_problem.groups : 1)
                       : tensor;
        }
        if (!draft.picture) {
            m_case.generated[role] = draft.generator.value_or(m_generator);
            Tensor tensor = generateOperand(m_case.problem, role, m_case.generated[role]);
            if (role != Role::Bias && !relabelled && layoutField(m_draft, role))
                kept(role,
                     tensor.converted(tensor.type(), Layout(wanted, orderOf(role, wanted.size()))));
            return tensor;
        }
        const Picture& picture = *draft.picture;
        if (role != Role::Input || m_operation.gradient != Gradient::None)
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
        const Gradient pass = m_operation.gradient;
        const bool relabelled = pass == Gradient::Weights;
        m_case.input = operand(
            Role::Input, pass == Gradient::Data ? m_problem.outputShape() : m_problem.inputShape(),
            relabelled);
        m_case.weights =
            operand(Role::Weights, relabelled ? m_problem.outputShape() : m_problem.weightsShape(),
                    relabelled);
        if (m_problem.hasBias)
            m_case.bias = operand(Role::Bias, {m_problem.filters}, false);
        if (relabelled)
            m_case.operandOrder = orderOf(Role::Input, m_problem.rank + 2);
        noteUsersMemory(m_case);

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
        if (!m_draft.tensors.contains(Role::Output))
            return;
        if (!hasValues(Role::Output))
            refuse("actual must be a file or a list of values");
        const Tensor given = kept(Role::Output, fitted(Role::Output, problem.outputShape()));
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

    void takeRemarks()
    {
        std::map<Role, WrittenDigits> digits;
        for (const auto& [role, draft] : m_draft.tensors) {
            if (!draft.remarks.empty())
                m_case.notes.push_back(
                    fmt::format("In {}, {}.", keyOf(role), fmt::join(draft.remarks, "; ")));
            if (draft.digits)
                digits[role] = *draft.digits;
        }
        allowForPrinting(m_case, digits);
    }

    CaseDraft m_draft;
    Generator m_generator;
    const CaseOperation& m_operation;
    Problem m_problem;
    /// Set if the size of a backward pass's result is to be worked out.
    Shape m_dySizes;
    Case m_case;
};

} // namespace

Case buildCase(CaseDraft draft, const Generator& generator)
{
    return CaseBuilder(std::move(draft), generator).build();
}

} // namespace convscope
