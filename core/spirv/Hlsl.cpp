#include "spirv/Hlsl.h"

#include <fmt/ranges.h>

#include <regex>

namespace convscope {

std::vector<std::string> hlslEntries(const std::string& text)
{
    static const std::regex Entry(
        R"(\[\s{0,9}numthreads[^\]]{0,200}\][^{;]{0,400}?void\s{1,99}(\w{1,200}))");
    std::vector<std::string> names;
    for (std::sregex_iterator at(text.begin(), text.end(), Entry); at != std::sregex_iterator();
         ++at) {
        if (std::ranges::count(names, (*at)[1].str()) == 0)
            names.push_back((*at)[1]);
    }
    return names;
}

std::string hlslEntry(const std::string& text, const std::string& asked)
{
    const std::vector<std::string> names = asked.empty() ? hlslEntries(text) : std::vector{asked};
    if (names.size() > 1 && std::ranges::count(names, "main") == 0)
        refuse("the shader has the entry points {}; name one as \"entry\"", fmt::join(names, ", "));
    return names.size() == 1 ? names[0] : "main";
}

void requireNoMatrixStar(const spirv::Module& module)
{
    std::map<SourceLine, Index> products;
    for (const spirv::Instruction& instruction : module.instructions()) {
        if (instruction.op == spv::Op::OpMatrixTimesMatrix && instruction.line.number > 0)
            ++products[instruction.line];
    }
    for (const auto& [line, count] : products) {
        const auto& [name, text] = module.sources()[size_t(line.file)];
        size_t at = 0;
        for (int i = 1; i < line.number; ++i)
            at = text.find('\n', at) + 1;
        const size_t begin = text.find_last_of(";{}", at) + 1;
        const std::string statement =
            text.substr(begin, text.find(';', text.find('\n', at) - 1) - begin);
        static const std::regex Call(R"(\bmul\s{0,9}\()");
        const auto calls = std::distance(
            std::sregex_iterator(statement.begin(), statement.end(), Call), std::sregex_iterator());
        if (statement.find('*') != statement.npos && count > calls)
            refuse("{}:{}: glslang would compile * between two matrices as mul; multiply them row "
                   "by row, or give SPIR-V from DXC or slangc",
                   name, line.number);
    }
}

} // namespace convscope
