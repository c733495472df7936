#include "io/pasted/Pasted.h"

#include "io/Descriptor.h"
#include "io/pasted/Statement.h"
#include "problem/Backward.h"
#include "tensor/InputError.h"

#include <set>

namespace convscope {
namespace {

struct PastedForm {
    std::string_view name;
    FindStatements* find;
    ReadStatement* read;
};

constexpr auto PastedForms = std::to_array<PastedForm>({
    {"a benchdnn line", findBenchdnn, readBenchdnn},
    {"a oneDNN verbose line", findOneDnnVerbose, readOneDnnVerbose},
    {"an MIOpenDriver command", findMiopen, readMiopen},
    {"a PyTorch module", findPyTorch, readPyTorch},
    {"a ggml test", findGgml, readGgml},
});

struct Sighting {
    const PastedForm* form;
    std::string part;
    /// Nothing if it is refused, which matters only if it is the one problem.
    std::optional<Statement> statement;
    /// The sizes and the pass, which is all that two tools are sure to agree on.
    std::string summary;
};

Sighting sightingOf(const PastedForm& form, const std::string& part)
{
    constexpr size_t MostShown = 200;
    Sighting sighting{&form, part};
    try {
        const Statement statement = form.read(part);
        Problem problem = statement.descriptor.empty()
                              ? statement.problem
                              : parseDescriptor(statement.descriptor, Op::Conv);
        validateSizes(problem);
        sighting.summary =
            fmt::format("{} ({}, {})",
                        statement.hasInputSize ? descriptorOf(problem)
                                               : "weights " + shapeText(problem.weightsShape()),
                        operationName({.op = problem.op, .gradient = statement.gradient}),
                        traits(problem.types.input).name);
        sighting.statement = statement;
    } catch (const InputError&) {
        sighting.summary = part.substr(0, std::min(part.find('\n'), MostShown));
    }
    return sighting;
}

bool isSameProblem(const Sighting& a, const Sighting& b)
{
    return a.summary == b.summary && (a.form != b.form || a.statement == b.statement);
}

/// A log says the same thing many times. It stops at `most`.
std::vector<Sighting> distinctProblems(const std::string& text, size_t most)
{
    std::vector<Sighting> found;
    for (const PastedForm& form : PastedForms) {
        std::set<std::string> seen;
        for (const std::string& part : form.find(text)) {
            if (found.size() == most || !seen.insert(part).second)
                continue;
            Sighting sighting = sightingOf(form, part);
            const auto isSame = [&](const Sighting& other) {
                return isSameProblem(other, sighting);
            };
            if (std::ranges::none_of(found, isSame))
                found.push_back(std::move(sighting));
        }
    }
    return found;
}

} // namespace

bool looksPasted(std::string_view text)
{
    const std::string tidy = tidiedPaste(text);
    return std::ranges::any_of(PastedForms,
                               [&](const PastedForm& form) { return !form.find(tidy).empty(); });
}

CaseDraft draftFromPasted(std::string_view text, const Shape& inputShape)
{
    constexpr size_t MostListed = 8;
    const std::vector<Sighting> found = distinctProblems(tidiedPaste(text), MostListed + 1);
    if (found.empty())
        refuse("it holds no convolution in a form of benchdnn, oneDNN, MIOpenDriver, PyTorch or "
               "ggml");
    if (found.size() > 1) {
        std::string list;
        for (size_t i = 0; i < std::min(found.size(), MostListed); ++i)
            list += "\n  " + found[i].summary;
        refuse("it holds {}{} different problems; paste only the line of one:{}",
               found.size() > MostListed ? "more than " : "", std::min(found.size(), MostListed),
               list);
    }
    Statement statement = found[0].form->read(found[0].part);
    if (statement.descriptor.empty())
        statement.notes.insert(statement.notes.begin(),
                               fmt::format("Read as {}.", found[0].form->name));
    if (!statement.hasInputSize && !inputShape.empty())
        statement.setInputShape("input_shape", inputShape);
    return draftOf(std::move(statement));
}

} // namespace convscope
