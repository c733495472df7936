#include "io/Picture.h"

#include "tensor/InputError.h"
#include "tensor/Memory.h"

#include <stb_image.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>

namespace convscope {
namespace {

const stbi_uc* start(const Bytes& file)
{
    return reinterpret_cast<const stbi_uc*>(file.data.get());
}

/// The pixels along one axis that a cell of the tensor covers.
struct Interval {
    int first;
    int end;
};

Interval covered(Index cell, Index cells, double scale, int pixels)
{
    const double from = (pixels - double(cells) * scale) / 2 + double(cell) * scale;
    const int first = std::clamp(int(from + std::min(0.5, scale / 2)), 0, pixels - 1);
    return {first, std::clamp(int(std::lround(from + scale)), first + 1, pixels)};
}

} // namespace

bool isPictureFile(const std::string& name)
{
    return hasExtensionAmong(name, PictureExtensions);
}

Picture::Picture(Bytes file)
    : m_file(std::move(file))
{
    if (m_file.size > INT_MAX
        || stbi_info_from_memory(start(m_file), int(m_file.size), &m_width, &m_height, &m_channels)
               == 0)
        refuse("it is not a PNG, JPEG or BMP picture");
    m_height = std::abs(m_height); // a top-down BMP declares a negative one
    requireMemory(16.0 * m_width * m_height, fmt::format("a {}x{} picture", m_width, m_height));
}

Tensor Picture::toTensor(DType type, const Shape& shape) const
{
    if (shape.size() != 4 || (shape[1] != 1 && shape[1] != 3 && shape[1] != 4))
        refuse("a picture fills a 2-D input of 1, 3 or 4 channels, and this input is {}",
               shapeText(shape));
    const Index channels = shape[1];
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_us, decltype(&stbi_image_free)> pixels(
        stbi_load_16_from_memory(start(m_file), int(m_file.size), &width, &height, nullptr,
                                 int(channels)),
        stbi_image_free);
    if (!pixels)
        refuse("the picture is truncated or damaged");

    const double scale = std::min(height / double(shape[2]), width / double(shape[3]));
    const double lowest = traits(type).lowest;
    const double range = traits(type).highest - lowest;
    return Tensor::generated(type, shape, [&](Index element, std::span<double> values) {
        for (double& value : values) {
            const Interval xs = covered(element % shape[3], shape[3], scale, width);
            const Interval ys = covered(element / shape[3] % shape[2], shape[2], scale, height);
            const Index channel = element++ / shape[3] / shape[2] % channels;
            double sum = 0;
            for (Index y = ys.first; y < ys.end; ++y) {
                for (Index x = xs.first; x < xs.end; ++x)
                    sum += pixels.get()[(y * width + x) * channels + channel];
            }
            const double mean =
                sum / (double(ys.end - ys.first) * (xs.end - xs.first) * UINT16_MAX);
            value = isFloat(type) ? mean : lowest + std::round(mean * range);
        }
    });
}

} // namespace convscope
