// What one entry point asks of whoever calls it, read from the module without running it.
#pragma once

#include "spirv/Dispatch.h"
#include "spirv/Module.h"

namespace convscope::spirv {

/// Each thing has every name that a launch file may call it by, with the best first.
using Names = std::vector<std::string>;

/// A variable that is bound to something, or the push constants.
struct Resource {
    Id variable = 0;
    Id type = 0;
    Names names;
    /// None for the push constants.
    std::optional<DescriptorKind> kind;
    /// As declared: "2", or "1.2" in set 1.
    std::string slot;
    bool used = false;
    /// Whether the code stores to it by name.
    bool stored = false;

    /// For an image or a texel buffer. Its channels are 0 if no format is declared.
    Texels texels;
    /// Paths of structure members, from the top, under which the code reads.
    std::vector<Shape> reads;

    bool isBlock() const { return !kind || *kind <= DescriptorKind::UniformBuffer; }
    bool isImage() const
    {
        return kind && *kind >= DescriptorKind::StorageImage && *kind != DescriptorKind::Sampler;
    }
};

/// A member of a block that is not a structure itself, or a specialisation constant.
struct Member {
    Names names;
    std::vector<Component> components;
    bool used = true;
    bool isAddress = false;
};

struct SpecConstant : Member {
    Id id = 0;
    double usual = 0;
};

struct SharedVariable {
    Id id = 0;
    std::string name;
    Scalar type;
    Index size = 0;
    Index columns = 0; // of an inner array, if there is one
    bool zeroed = false;
};

struct Interface {
    EntryPoint entry;
    std::vector<Resource> resources;
    /// Those that the entry point uses.
    std::vector<SharedVariable> shared;
};

Interface reflect(const Module& module, std::string_view entryPoint);
/// Whether it can tell one size of subgroup from another.
bool usesSubgroups(const Module& module, Id entryPoint);
std::vector<SpecConstant> specConstantsOf(const Module& module, Id entryPoint);
/// Offsets are in bytes. Members of no fixed size are left out.
std::vector<Member> membersOf(const Module& module, const Resource& block);

/// If it has the 64 bits of a device address, the names by which it can be given a role.
Names addressNames(const Member& member);

} // namespace convscope::spirv
