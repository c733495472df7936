#pragma once

#include "io/Picture.h"
#include "problem/Case.h"

namespace convscope {

/// How finely the numbers of a text are written, where they may have been rounded.
struct WrittenDigits {
    /// The power of ten of the last digit, in the number that goes furthest.
    int lastPlace = 0;
    /// The most significant digits that any number has.
    int significant = 0;
    /// A program's format cut or padded them, so they are not simply what someone typed.
    bool formatted = false;

    /// How far the number behind `written` may be from it.
    double doubtAbout(double written) const;
};

/// An operand or the actual output: values, a picture, or else something to generate.
struct TensorDraft {
    /// With its axes as they are stored.
    std::optional<Tensor> stored;
    std::optional<Picture> picture;
    std::optional<Generator> generator;
    /// For a picture, raw bytes or generated values: the logical shape, with 0 where a size is not
    /// known.
    Shape shape;
    std::optional<DType> type;
    /// Bytes whose shape and type the rest of the case gives.
    std::optional<Bytes> raw;
    /// "text", or a type that no convolution has, such as "int64". `stored` then holds the values
    /// exactly, and the rest of the case gives their type.
    std::string_view foreignType;
    std::optional<WrittenDigits> digits;
    /// What was assumed in reading it, each to follow "In input, ".
    std::vector<std::string> remarks;
};

inline constexpr std::string_view TextType = "text";

/// Ends a refusal of values that were not saved as they are.
inline constexpr std::string_view SavingAdvice =
    R"(np.save("x.npy", x), or from PyTorch np.save("x.npy", x.detach().cpu().numpy()))";

} // namespace convscope
