#pragma once

#include <QImage>

#include <memory>
#include <string>

struct GifFileType;

namespace convscope {

/// Makes a GIF that loops, in memory. Each frame holds only the pixels that changed, in up to 255
/// colours of its own.
class GifWriter {
public:
    explicit GifWriter(const QSize& size);
    GifWriter(const GifWriter&) = delete;
    GifWriter& operator=(const GifWriter&) = delete;

    /// The image is opaque, has 32 bits to a pixel, and is of the GIF's size.
    void add(const QImage& image, int milliseconds);
    /// The file's contents.
    std::string finish();

private:
    void check(int status) const;

    std::string m_bytes;
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> m_file;
    QImage m_previous;
};

} // namespace convscope
