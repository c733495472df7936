#include "io/pasted/Writing.h"

#include "io/pasted/Statement.h"
#include "tensor/InputError.h"

namespace convscope {
namespace {

constexpr auto Writers = std::to_array<Named<WriteStatement*>>(
    {{"benchdnn", writeBenchdnn}, {"MIOpenDriver", writeMiopen}, {"PyTorch", writePyTorch}});

std::vector<Named<std::string>> formsOf(const Statement& statement)
{
    std::vector<Named<std::string>> forms;
    for (const auto& [name, write] : Writers) {
        try {
            if (statement.problem.op == Op::Local)
                refuse("locally connected layer");
            if (statement.problem.mode == Mode::Convolution)
                refuse("flipped kernel");
            forms.push_back({name, write(statement)});
        } catch (const InputError& lack) {
            forms.push_back({name, fmt::format("# {} has no {}.", name, lack.what())});
        }
    }
    return forms;
}

} // namespace

std::vector<Named<std::string>> textForms(const Problem& problem)
{
    return formsOf(statementOf(problem, {}));
}

std::vector<Named<std::string>> textForms(const Case& data)
{
    return formsOf(statementOf(data.problem, layoutFields(data)));
}

} // namespace convscope
