#pragma once

#include "problem/Problem.h"
#include "tensor/Tensor.h"

#include <algorithm>
#include <map>

namespace convscope {

/// What a buffer is for.
enum class Role : std::uint8_t {
    Input,
    Weights,
    Bias,
    Output,
    Temporary, // global memory that one pass writes for a later one
    Constants, // what a kernel works out beforehand: zero points, multipliers
    Shared,    // a workgroup's LDS
    Scratch,   // a CPU kernel's own memory
    Discard,   // where a kernel puts results that nobody wants
    Registers,
};

inline constexpr auto TensorRoleNames = std::to_array<Named<Role>>({{"input", Role::Input},
                                                                    {"weights", Role::Weights},
                                                                    {"bias", Role::Bias},
                                                                    {"output", Role::Output}});

enum class Fill : std::uint8_t { Random, Integers, Ones, Counting, Impulse };

struct Generator {
    Fill fill = Fill::Random;
    Index seed = 1;
};

/// A valid problem with its tensors, each row-major over the logical axes of Problem.h.
struct Case {
    Problem problem;
    Tensor input;
    Tensor weights;
    std::optional<Tensor> bias;
    std::optional<Tensor> actual;
    /// The layout in which the user keeps outputs; empty for the logical order.
    AxisOrder outputOrder;
    /// For the weights' gradient, whose operands are not in `inMemory`: the layout of x and dy.
    AxisOrder operandOrder;

    /// The input, the weights and the output as they lie in the kernel's memory, where that is not
    /// row-major. A kernel may misread those bytes, gaps and all.
    std::map<Role, Tensor> inMemory;
    /// The operands that were generated, and how to make each again.
    std::map<Role, Generator> generated;
    std::vector<std::string> filterNames;
    /// What was assumed or generated on the way in, for the user to read.
    std::vector<std::string> notes;

    /// The file that the input came from, if that is a picture.
    std::string picture;
    /// The files that it was read from, which saving must not overwrite.
    std::vector<std::string> sourceFiles;

    std::span<const Role> operandRoles() const
    {
        static constexpr std::array All{Role::Input, Role::Weights, Role::Bias};
        return std::span(All).first(bias ? 3 : 2);
    }

    /// Every operand was filled with integers, so a sum that the types hold has no rounding.
    bool hasExactSums() const
    {
        const auto integral = [](const auto& entry) { return entry.second.fill != Fill::Random; };
        return std::ranges::count_if(generated, integral) == std::ssize(operandRoles());
    }

    /// The input, the weights or the bias.
    const Tensor& operand(Role role) const
    {
        return role == Role::Input ? input : role == Role::Weights ? weights : bias.value();
    }
};

} // namespace convscope
