#pragma once

#include "io/Files.h"
#include "tensor/Tensor.h"

namespace convscope {

/// Each with a space after it.
inline constexpr std::string_view PictureExtensions = ".png .jpg .jpeg .bmp ";

bool isPictureFile(const std::string& name);

/// A PNG, JPEG or BMP, to be used as an input.
class Picture {
public:
    explicit Picture(Bytes file);

    const std::string& source() const { return m_file.source; }
    Index height() const { return m_height; }
    Index width() const { return m_width; }
    Index channels() const { return m_channels; }

    /// The picture as every image of an NCHW tensor: grey for one channel, RGB for three, RGBA for
    /// four. It is cropped about its centre to the tensor's aspect, and scaled by averaging.
    /// Floats run from 0 to 1, and integers over their type's range.
    Tensor toTensor(DType type, const Shape& shape) const;

private:
    Bytes m_file;
    int m_height = 0;
    int m_width = 0;
    int m_channels = 0;
};

} // namespace convscope
