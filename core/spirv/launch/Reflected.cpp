#include "spirv/launch/Reflected.h"

#include "spirv/Rewriting.h"

#include <fmt/ranges.h>

#include <set>

namespace convscope::spirv {
namespace {

/// Variables of one kind at one binding are views of one buffer, so a role for one is for all.
std::vector<std::string> rolesOf(const Launch& launch, const Resource& resource,
                                 std::span<const Resource> all)
{
    auto entry = entryFor(launch.buffers, resource.names);
    for (const Resource& other : all) {
        if (entry == launch.buffers.end() && other.slot == resource.slot
            && other.kind == resource.kind)
            entry = entryFor(launch.buffers, other.names);
    }
    return entry == launch.buffers.end() ? std::vector<std::string>() : entry->second;
}

/// Things of one sort that a shader has, against the keys that a launch file gives for them.
class Roll {
public:
    Roll(std::string key, std::string noun)
        : m_key(std::move(key))
        , m_noun(std::move(noun))
    {
    }

    void add(const Names& names, bool isMissing)
    {
        for (const std::string& name : names)
            m_owners[name].insert(names);
        for (std::vector<std::string>* list : {&m_listed, isMissing ? &m_missing : &m_listed}) {
            if (std::ranges::count(*list, names[0]) == 0)
                list->push_back(names[0]);
        }
    }

    /// `isExcused` says whether a key that names nothing is still no mistake.
    template <class Map, class Excused>
    void check(const Map& given, Excused isExcused, bool numbersAreUnique) const
    {
        for (const auto& [name, value] : given) {
            const auto owners = m_owners.find(name);
            if (owners == m_owners.end()
                && (!isExcused(name)
                    || !nearestName(name, {m_missing.begin(), m_missing.end()}).empty())) {
                const std::string_view nearest =
                    nearestName(name, {m_listed.begin(), m_listed.end()});
                refuse("{} has \"{}\", which the shader lacks{} {}", m_key, name,
                       nearest.empty() ? "." : fmt::format("; did you mean \"{}\"?", nearest),
                       listing());
            }
            if (owners != m_owners.end() && owners->second.size() > 1 && numbersAreUnique
                && name.find_first_not_of("0123456789") == name.npos)
                refuse("{0} has \"{1}\", which could be {2} or {3}; write \"id:{1}\", \"push:{1}\" "
                       "or \"BINDING:{1}\"",
                       m_key, name, owners->second.begin()->front(),
                       owners->second.rbegin()->front());
        }
        if (!m_missing.empty())
            refuse("{} has nothing for {}. {}", m_key, fmt::join(m_missing, ", "), listing());
    }

private:
    std::string listing() const
    {
        return m_listed.empty()
                   ? fmt::format("The shader has no {}", m_noun)
                   : fmt::format("The shader's {} are {}", m_noun, fmt::join(m_listed, ", "));
    }

    std::string m_key;
    std::string m_noun;
    std::map<std::string, std::set<Names>> m_owners;
    std::vector<std::string> m_listed;
    std::vector<std::string> m_missing;
};

} // namespace

Reflected::Reflected(const Sizes& sizes, Launch::Pass launchPass, const SpirvWords& words)
    : pass(std::move(launchPass))
    , module(std::make_unique<Module>(words))
    , constants(specConstantsOf(*module, module->entryPoint(pass.entry).function))
{
    const auto isSpecial = [](const Instruction& each) {
        return each.op >= spv::Op::OpSpecConstantTrue && each.op <= spv::Op::OpSpecConstantOp;
    };
    if (std::ranges::any_of(module->globals(), isSpecial)) {
        const SpirvWords special = specialised(*module, specialisationOf(sizes, pass, constants));
        module = concerning("with these specialisation constants",
                            [&] { return std::make_unique<Module>(special); });
    }
    interface = reflect(*module, pass.entry);
    for (const Resource& resource : interface.resources) {
        std::vector<std::string>& held =
            roles.emplace_back(rolesOf(sizes.launch, resource, interface.resources));
        const bool ofValues = held.empty()
                                  ? !resource.kind || resource.kind == DescriptorKind::UniformBuffer
                                  : held[0] == Launch::Values;
        members.push_back(ofValues && resource.isBlock() ? membersOf(*module, resource)
                                                         : std::vector<Member>());
        if (!resource.used || ofValues)
            held.clear();
    }
}

void requireMatchingNames(const Launch& launch, std::span<const Reflected> passes)
{
    Roll buffers("buffers", "buffers and images");
    Roll images("images", "images and texel buffers");
    Roll values("values", "values");
    std::map<std::string, std::vector<std::string>> given;
    for (const Reflected& each : passes) {
        given.insert(each.pass.values.begin(), each.pass.values.end());
        for (size_t i = 0; i < each.roles.size(); ++i) {
            const Resource& resource = each.interface.resources[i];
            if (resource.kind && resource.kind != DescriptorKind::Sampler)
                buffers.add(resource.names,
                            resource.used && each.roles[i].empty() && !each.holdsValues(i));
            if (!resource.isBlock() && resource.kind != DescriptorKind::Sampler)
                images.add(resource.names, false);
            for (const Member& member : each.members[i]) {
                const bool hasRole =
                    entryFor(launch.buffers, addressNames(member)) != launch.buffers.end();
                const bool isSet =
                    hasRole || entryFor(each.pass.values, member.names) != each.pass.values.end()
                    || member.names[0] == each.pass.origin;
                (hasRole || member.isAddress ? buffers : values)
                    .add(member.names, member.used && !isSet);
            }
        }
        for (const SpecConstant& constant : each.constants)
            values.add(constant.names, false);
    }
    const auto isExcused = [&](const std::string& name) {
        const auto mentions = [&](const Reflected& each) {
            return !each.module->isDisassembled()
                   && std::ranges::any_of(each.module->sources(), [&](const SourceFile& file) {
                          return hasWord(file.text, name);
                      });
        };
        return passes.size() < launch.passes.size() || std::ranges::any_of(passes, mentions);
    };
    buffers.check(launch.buffers, isExcused, false);
    images.check(launch.images, isExcused, false);
    values.check(given, isExcused, true);
}

} // namespace convscope::spirv
