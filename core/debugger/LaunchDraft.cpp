#include "debugger/LaunchDraft.h"

#include "debugger/UserShader.h"
#include "spirv/Interface.h"
#include "spirv/launch/Expression.h"
#include "spirv/launch/Guesses.h"
#include "spirv/launch/Launch.h"

#include <fmt/ranges.h>

#include <regex>
#include <set>

namespace convscope {
namespace {

std::string inQuotes(std::string_view text)
{
    return Json(text).dump();
}

/// As a number, if it is one.
std::string written(const std::string& text)
{
    static const std::regex Number("-?(0|[1-9][0-9]{0,14})");
    return std::regex_match(text, Number) ? text : inQuotes(text);
}

std::string listOf(std::vector<std::string> texts)
{
    std::ranges::transform(texts, texts.begin(), written);
    return texts.size() == 1 ? texts[0] : fmt::format("[{}]", fmt::join(texts, ", "));
}

/// The members of a JSON object, one to a line, each with a comment if it has one.
class Lines {
public:
    void add(const std::string& key, const std::string& value, const std::string& comment = {})
    {
        if (std::ranges::count(m_lines, inQuotes(key), &Line::key) == 0)
            m_lines.push_back({inQuotes(key), value, comment});
    }

    void add(const std::string& key, const Lines& inner)
    {
        if (!inner.m_lines.empty())
            add(key, inner.text("  "));
    }

    std::string text(std::string_view indent) const
    {
        std::string result = "{\n";
        for (const auto& [key, value, comment] : m_lines)
            result += fmt::format("{}  {}: {}{}{}{}\n", indent, key, value,
                                  &key == &m_lines.back().key ? "" : ",",
                                  comment.empty() ? "" : " // ", comment);
        return fmt::format("{}{}}}", result, indent);
    }

private:
    struct Line {
        std::string key;
        std::string value;
        std::string comment;
    };
    std::vector<Line> m_lines;
};

class Drafter {
public:
    Drafter(const spirv::Module& module, const std::string& entry)
        : m_module(module)
        , m_interface(spirv::reflect(module, entry))
    {
    }

    LaunchDraft draft(const std::string& file, const Defines& defines)
    {
        for (const spirv::Resource& resource : m_interface.resources) {
            if (resource.used && resource.kind != DescriptorKind::Sampler)
                addResource(resource);
        }
        for (const spirv::SpecConstant& constant :
             spirv::specConstantsOf(m_module, m_interface.entry.function))
            addConstant(constant);

        Lines top;
        top.add("source", inQuotes(fileNameOf(file)));
        if (m_interface.entry.name != "main")
            top.add("entry", inQuotes(m_interface.entry.name));
        Lines given;
        for (const auto& [name, value] : defines)
            given.add(name, written(value));
        top.add("defines", given);
        const Lines buffers = assignRoles();
        top.add("case", m_case);
        top.add("buffers", buffers);
        top.add("images", m_images);
        top.add("layouts", m_layouts);
        top.add("values", m_values);
        top.add("dispatch", listOf(dispatch()), "a guess: one thread for each output");
        top.add("requires", requirements(), "a guess, from the sizes that the shader is not told");
        if (m_told.find_first_not_of(' ') != m_told.npos)
            m_gaps.emplace_back("Check \"values\". They are guessed from their names.");
        m_gaps.emplace_back(
            "Check \"dispatch\", the number of workgroups along x, y and z. It is a guess.");
        m_gaps.emplace_back("Check \"layouts\" and \"requires\". Tensors are NCHW and OIHW unless "
                            "the file says otherwise.");
        return {top.text("") + '\n', m_gaps};
    }

private:
    /// Something that holds a tensor.
    struct Holder {
        std::string name;
        const spirv::Resource* resource = nullptr;
        std::optional<Role> role;
    };

    void addHolder(const spirv::Names& names, const spirv::Resource* resource)
    {
        const auto sharesBinding = [&](const Holder& each) {
            return resource && each.resource && each.resource->slot == resource->slot
                   && each.resource->kind == resource->kind
                   && each.resource->stored == resource->stored;
        };
        if (std::ranges::any_of(m_holders, sharesBinding))
            return;
        Holder& holder = m_holders.emplace_back(Holder{names[0], resource});
        for (const std::string& name : names)
            holder.role = holder.role ? holder.role : spirv::guessRole(name);
        if (resource && resource->stored)
            holder.role = Role::Output;
    }

    void addResource(const spirv::Resource& resource)
    {
        const bool isUniform = resource.kind == DescriptorKind::UniformBuffer;
        const std::vector<spirv::Member> members = isUniform || !resource.kind
                                                       ? spirv::membersOf(m_module, resource)
                                                       : std::vector<spirv::Member>();
        if (members.empty()
            || (isUniform && members.size() == 1 && members[0].components.size() > 4))
            return addHolder(resource.names, &resource);
        for (const spirv::Member& member : members) {
            const size_t count = member.components.size();
            if (member.isAddress && member.used)
                addHolder(member.names, nullptr);
            if (member.isAddress || !member.used)
                continue;
            std::vector<std::string> guess = guessFor(member);
            if (guess.empty()) {
                guess.assign(count, std::string(Gap));
                m_gaps.push_back(fmt::format("Give {} an expression, such as \"C\" or \"OH * OW\".",
                                             member.names[0]));
            }
            m_values.add(member.names[0], listOf(guess));
        }
    }

    std::vector<std::string> guessFor(const spirv::Member& member)
    {
        const std::string& name = member.names[0];
        // "out.h" is not "h".
        std::vector<std::string> guess = spirv::guessValue(name, member.components.size());
        m_told += fmt::format(" {}", fmt::join(guess, " "));
        return guess;
    }

    void addConstant(const spirv::SpecConstant& constant)
    {
        const std::vector<std::string> guess = guessFor(constant);
        m_values.add(constant.names[0],
                     guess.empty() ? written(fmt::to_string(constant.usual)) : listOf(guess),
                     guess.empty() ? "a specialisation constant, with its default" : "");
    }

    /// Names decide first. What they leave goes by the order of binding.
    Lines assignRoles()
    {
        const auto holders = [this](Role role) {
            return std::ranges::count(m_holders, role, &Holder::role);
        };
        for (const auto& [name, role] : TensorRoleNames) {
            const auto open = std::ranges::find(m_holders, std::optional<Role>(), &Holder::role);
            if (holders(role) == 0 && open != m_holders.end()
                && (role != Role::Bias || holders(Role::Output) > 0)) {
                open->role = role;
                m_gaps.push_back(fmt::format("Check that {} is the {}. Its name does not say so.",
                                             open->name, name));
            }
        }
        Lines lines;
        std::set<Role> taken;
        for (const auto& [name, resource, role] : m_holders) {
            const bool isFirst = role && taken.insert(*role).second;
            lines.add(name, inQuotes(isFirst ? nameIn(TensorRoleNames, *role) : Gap));
            if (!isFirst)
                m_gaps.push_back(fmt::format(
                    "Give {} a role: input, weights, bias, output, values or unused.", name));
            else if (resource)
                describe(*resource, *role);
        }
        return lines;
    }

    /// The tensor's type, and what an image needs.
    void describe(const spirv::Resource& resource, Role role)
    {
        constexpr std::array TypeKeys{"dtype", "weights_dtype", "", "output_dtype"};
        const spirv::Scalar scalar =
            resource.isBlock() ? m_module.scalarOf(resource.type) : spirv::Scalar();
        const bool isHalf = resource.isBlock() ? scalar == spirv::Scalar{spirv::Scalar::Float, 16}
                                               : resource.texels.type == DType::F16;
        const std::string_view type =
            isHalf              ? "f16"
            : scalar.width == 8 ? (scalar.kind == spirv::Scalar::Signed ? "int8" : "uint8")
                                : "";
        if (!type.empty() && role != Role::Bias)
            m_case.add(TypeKeys[size_t(role)], inQuotes(type));
        if (!resource.isImage())
            return;
        const size_t axes = size_t(resource.texels.dimensions) + (resource.texels.layered ? 1 : 0);
        m_images.add(resource.names[0], fmt::format(R"({{"size": {}, "channels": {}}})",
                                                    listOf(std::vector(axes, std::string(Gap))),
                                                    std::max(resource.texels.channels, 1)));
        m_gaps.push_back(
            fmt::format("Give the size of the image {}, x first, and its channels to a texel.",
                        resource.names[0]));
        if (resource.texels.channels == 4 && role != Role::Bias)
            m_layouts.add(std::string(nameIn(TensorRoleNames, role)),
                          inQuotes(role == Role::Weights ? Gap : "NCHW4c"));
    }

    std::vector<std::string> dispatch() const
    {
        const auto [x, y, z] = m_module.localSize(m_interface.entry.function);
        const auto share = [](std::string_view work, Index threads) {
            return threads == 1 ? std::string(work) : fmt::format("ceil({} / {})", work, threads);
        };
        if (y == 1 && z == 1 && x > 1)
            return {share("N * K * OH * OW", x), "1", "1"};
        const bool isFlat = m_told.find("OH * OW") != m_told.npos;
        return isFlat ? std::vector{share("OH * OW", x), share("K", y), share("N", z)}
                      : std::vector{share("OW", x), share("OH", y), share("N * K", z)};
    }

    std::string requirements() const
    {
        const auto isTold = [this](const std::string& name) { return hasWord(m_told, name); };
        std::vector<std::string> conditions{"FLIP == 0"};
        if (!isTold("D"))
            conditions.insert(conditions.begin(), "RANK <= 2");
        for (const auto& [name, usual] : {std::pair("G", 1), {"ACT", 0}}) {
            if (!isTold(name))
                conditions.push_back(fmt::format("{} == {}", name, usual));
        }
        for (const std::string quantity : {"S", "D", "K", "P"}) {
            if (isTold(quantity + 'H') && !isTold(quantity + 'W'))
                conditions.push_back(fmt::format("{0}H == {0}W", quantity));
            else if (!isTold(quantity + 'H') && !isTold(quantity + 'W')
                     && (quantity == "S" || quantity == "D"))
                conditions.push_back(fmt::format("{0}H == 1 && {0}W == 1", quantity));
        }
        return listOf(conditions);
    }

    const spirv::Module& m_module;
    spirv::Interface m_interface;
    std::vector<Holder> m_holders;
    Lines m_case;
    Lines m_images;
    Lines m_layouts;
    Lines m_values;
    /// Every expression that was guessed.
    std::string m_told;
    std::vector<std::string> m_gaps;
};

} // namespace

LaunchDraft draftLaunch(const std::string& shaderFile, const Defines& defines,
                        const std::string& entry)
{
    return concerning(shaderFile, [&] {
        std::vector<std::string> files;
        const SourceReader read = readerBesideShader(shaderFile, files);
        const std::string name = fileNameOf(shaderFile);
        const spirv::Module module(compileShader(read(name), name, defines, {entry, {}, read}));
        return Drafter(module, entry).draft(shaderFile, defines);
    });
}

} // namespace convscope
