#include "debugger/CaseEditor.h"

#include "io/Attributes.h"
#include "io/CaseSource.h"
#include "io/Descriptor.h"
#include "io/pasted/Writing.h"
#include "io/tensors/Elements.h"
#include "io/tensors/Matrix.h"
#include "problem/Backward.h"
#include "problem/Fill.h"
#include "tensor/InputError.h"

#include <filesystem>
#include <utility>

namespace convscope {
namespace {

void setOperand(Case& data, Role role, const Tensor& tensor)
{
    if (role == Role::Bias)
        data.bias = tensor;
    else
        (role == Role::Input ? data.input : data.weights) = tensor;
}

Tensor pictureAsInput(const std::string& picture, const Problem& problem)
{
    Problem pointwise{.batch = problem.batch, .channels = problem.channels};
    for (size_t a = 0; a < SpatialAxes; ++a)
        pointwise.axes[a].input = problem.axes[a].input;
    const std::string type(traits(problem.types.input).name);
    return loadCase({descriptorOf(pointwise), {{"input", picture}, {"dtype", type}}}).input;
}

} // namespace

CaseEditor::CaseEditor(Case original)
    : m_original(std::move(original))
    , m_firstEdit{forwardOf(m_original.problem), m_original.problem.gradient,
                  m_original.problem.types.input}
    , m_problem(m_original.problem)
{
    for (const Role role : m_original.operandRoles()) {
        if (!m_original.generated.contains(role))
            m_own[tensorName(m_problem, role)] = usersOperand(m_original, role);
    }
}

void CaseEditor::apply(const ProblemEdit& edit)
{
    Problem forward = edit.forward;
    std::fill_n(forward.axes.begin(), SpatialAxes - forward.rank, Axis());
    forward.hasBias = forward.hasBias && edit.gradient == Gradient::None;
    if (edit.type != forward.types.input)
        applyTypes({.fields = {{"dtype", traits(edit.type).name}}}, forward);
    validate(forward);
    const Problem problem =
        edit == m_firstEdit ? m_original.problem : backwardOf(forward, edit.gradient);
    validate(problem);
    m_problem = problem;
}

bool CaseEditor::keepsLayouts() const
{
    const Problem& before = m_original.problem;
    return m_problem.op == before.op && m_problem.gradient == before.gradient
           && m_problem.rank == before.rank && before.op != Op::Local;
}

DType CaseEditor::typeFor(Role role) const
{
    const Types& types = m_problem.types;
    return role == Role::Input ? types.input : role == Role::Weights ? types.weights : types.bias;
}

const Tensor* CaseEditor::fitting(const Tensors& tensors, Role role) const
{
    const auto found = tensors.find(tensorName(m_problem, role));
    if (found == tensors.end() || found->second.shape() != usersShape(m_problem, role))
        return nullptr;
    const Tensor& tensor = found->second;
    const DType type = typeFor(role);
    return type == tensor.type() || isFloat(type) || holdsExactly(type, tensor) ? &tensor : nullptr;
}

const Tensor* CaseEditor::kept(Role role) const
{
    if (const Tensor* const typed = fitting(m_typed, role))
        return typed;
    // A picture's values depend on the type, so it is read again for another.
    const Tensor* const own = fitting(m_own, role);
    return own && own->type() != typeFor(role) && showsPicture(role) ? nullptr : own;
}

bool CaseEditor::showsPicture(Role role) const
{
    const std::string& picture = m_original.picture;
    const Index channels = m_problem.channels;
    std::error_code ignored;
    return role == Role::Input && m_problem.gradient == Gradient::None && m_problem.rank == 2
           && (channels == 1 || channels == 3 || channels == 4) && !fitting(m_typed, role)
           && (picture.starts_with(ExamplePrefix) || std::filesystem::exists(picture, ignored));
}

Generator CaseEditor::generatorFor(Role role) const
{
    const auto found = m_original.generated.find(role);
    return found == m_original.generated.end() ? Generator() : found->second;
}

std::string CaseEditor::originText(Role role) const
{
    const std::string_view name = tensorName(m_problem, role);
    if (showsPicture(role))
        return fmt::format("{} is {}.", name, fileNameOf(m_original.picture));
    if (const Tensor* const tensor = kept(role)) {
        return fmt::format(
            "{} {}{}.", name, fitting(m_typed, role) ? "has typed values" : "is the case's own",
            tensor->type() == typeFor(role) ? ""
                                            : fmt::format(", as {}", traits(typeFor(role)).name));
    }
    const Generator generator = generatorFor(role);
    return fmt::format(
        "{} is generated ({}, seed {}){}.", name, nameIn(FillNames, generator.fill), generator.seed,
        m_own.contains(name) || m_typed.contains(name) ? ", as its earlier values do not fit" : "");
}

Tensor CaseEditor::values(Role role) const
{
    if (const Tensor* const tensor = kept(role))
        return tensor->rowMajor(typeFor(role));
    if (showsPicture(role))
        return pictureAsInput(m_original.picture, m_problem);
    Case data{m_problem};
    setOperand(data, role, generateOperand(m_problem, role, generatorFor(role)));
    return usersOperand(data, role);
}

void CaseEditor::setValue(Role role, Index element, std::string_view text)
{
    TensorDraft typed = parseMatrix(text);
    if (!typed.stored || typed.stored->size() != 1)
        refuse("a cell takes one number, such as 2, -0.5 or 1/9");
    declareType(typed, typeFor(role));
    // A copy, since the original and the cases built so far share their tensors.
    const Tensor before = values(role);
    Tensor after(before.type(), before.shape());
    std::ranges::copy(before.bytes().first(after.bytes().size()), after.bytes().begin());
    after.set(element, typed.stored.value().at(0));
    m_typed[tensorName(m_problem, role)] = after;
}

Case CaseEditor::outline() const
{
    Case data{.problem = m_problem, .outputOrder = usersOutputOrder(m_problem)};
    if (keepsLayouts()) {
        data.outputOrder = m_original.outputOrder;
        data.operandOrder = m_original.operandOrder;
        data.inMemory = m_original.inMemory;
    }
    return data;
}

std::vector<Named<std::string>> CaseEditor::forms() const
{
    return textForms(outline());
}

Case CaseEditor::build() const
{
    if (!isChanged())
        return m_original;
    Case data = outline();
    const std::map<Role, Tensor> earlierMemory = std::exchange(data.inMemory, {});
    for (const Role role : {Role::Input, Role::Weights, Role::Bias}) {
        if (role == Role::Bias && !m_problem.hasBias)
            continue;
        Tensor tensor = values(role);
        if (m_problem.gradient == Gradient::Weights) {
            tensor = withImagesAsChannels(tensor, role == Role::Input ? m_problem.groups : 1);
        } else if (earlierMemory.contains(role)) {
            const Layout layout(tensor.shape(), operandOrderOf(m_original, role));
            data.inMemory[role] = tensor.converted(tensor.type(), layout);
        }
        setOperand(data, role, tensor);
        if (showsPicture(role))
            data.picture = m_original.picture;
        else if (!kept(role))
            data.generated[role] = generatorFor(role);
        data.notes.push_back(originText(role));
    }
    noteUsersMemory(data);
    if (losesActual())
        data.notes.emplace_back("The case's own output is left out, as the case was edited.");
    if (m_problem.filters == m_original.problem.filters && fitting(m_own, Role::Weights))
        data.filterNames = m_original.filterNames;
    data.sourceFiles = m_original.sourceFiles;
    return data;
}

} // namespace convscope
