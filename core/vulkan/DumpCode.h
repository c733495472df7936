// The code that dumpSharedMemory adds to a module, and the buffer that it fills.
#pragma once

#include "spirv/Dispatch.h"
#include "vulkan/ModuleEditor.h"

namespace convscope {

/// The added buffer, in words. It starts with the group's three coordinates. Since the place is in
/// the buffer and not in the code, one pipeline serves for every barrier.
inline constexpr Index BarrierWord = 3;
inline constexpr Index ReachedWord = 4;
inline constexpr Index FirstCellWord = 8;
inline constexpr Index WordsPerCell = 2;

/// The scalars of a shared variable that are reached through the same members of its structs.
struct ScalarRun {
    /// One index of an access chain: a member, or else any of `count` elements.
    struct Level {
        std::optional<Index> member;
        Index count = 1;
        Index cellsApart = 0;
    };

    spirv::Id variable = 0;
    spirv::Id type = 0;
    /// Among those of all the variables.
    Index firstCell = 0;
    std::vector<Level> levels;

    Index count() const
    {
        Index product = 1;
        for (const Level& level : levels)
            product *= level.count;
        return product;
    }
    Index cell(Index i) const
    {
        Index at = firstCell;
        for (const Level& level : levels) {
            at += i % level.count * level.cellsApart;
            i /= level.count;
        }
        return at;
    }
};

/// A half is widened on its way out, since a module may be able to store one and do no more.
inline spirv::Scalar typeAsDumped(spirv::Scalar type)
{
    return type == spirv::Scalar{spirv::Scalar::Float, 16} ? spirv::Scalar{type.kind, 32} : type;
}

/// The editor's module, which is the pass's, with the buffer at `binding`.
SpirvWords withDumpCode(ModuleEditor& editor, const Dispatch::Pass& pass, std::uint32_t binding,
                        const std::vector<ScalarRun>& runs);

} // namespace convscope
