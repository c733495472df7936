#include "views/flow/GifWriter.h"

#include "tensor/InputError.h"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <unordered_map>

namespace convscope {
namespace {

constexpr int GifColors = 256;

/// The smallest part of `now` that has every change, clear where nothing changed.
QImage changesOf(const QImage& now, const QImage& before)
{
    QImage changes(now.size(), QImage::Format_ARGB32);
    QRect changed;
    for (int y = 0; y < now.height(); ++y) {
        const auto* const fresh = reinterpret_cast<const QRgb*>(now.constScanLine(y));
        const auto* const old = reinterpret_cast<const QRgb*>(before.constScanLine(y));
        auto* const line = reinterpret_cast<QRgb*>(changes.scanLine(y));
        int first = 0;
        int end = 0;
        for (int x = 0, width = now.width(); x < width; ++x) {
            line[x] = fresh[x] == old[x] ? 0 : fresh[x];
            first = end == 0 ? x : first;
            end = line[x] == 0 ? end : x + 1;
        }
        if (end > 0)
            changed |= QRect(first, y, end - first, 1);
    }
    changes = changes.copy(changed.isNull() ? QRect(0, 0, 1, 1) : changed);
    changes.setOffset(changed.topLeft());
    return changes;
}

/// Clear, and then the commonest colours that are not near a commoner one. Backgrounds are then
/// exact, so a chip that passes over one leaves no mark.
QList<QRgb> commonestColors(const QImage& image)
{
    std::unordered_map<QRgb, int> counts;
    const auto* const pixels = reinterpret_cast<const QRgb*>(image.constBits());
    for (int i = 0, size = image.width() * image.height(); i < size; ++i) {
        if (pixels[i] != 0)
            ++counts[pixels[i]];
    }
    std::vector<std::pair<int, QRgb>> ranked;
    for (const auto& [color, count] : counts)
        ranked.emplace_back(count, color);
    std::ranges::sort(ranked, std::greater());

    QList<QRgb> table{0};
    // The very commonest are taken as they are, and the rest one to each cube of colours.
    constexpr int Exact = 24;
    std::unordered_map<QRgb, bool> taken;
    for (const auto& [count, color] : ranked) {
        const QRgb cube = color & (table.size() < GifColors * 2 / 3 ? 0xf0f0f0 : 0xe0e0e0);
        if (table.size() < GifColors
            && (!std::exchange(taken[cube], true) || table.size() <= Exact))
            table.append(color);
    }
    return table;
}

int appendGifBytes(GifFileType* file, const GifByteType* bytes, int count)
{
    static_cast<std::string*>(file->UserData)
        ->append(reinterpret_cast<const char*>(bytes), size_t(count));
    return count;
}

} // namespace

GifWriter::GifWriter(const QSize& size)
    : m_file(EGifOpen(&m_bytes, appendGifBytes, nullptr),
             [](GifFileType* file) { EGifCloseFile(file, nullptr); })
    , m_previous(size, QImage::Format_ARGB32)
{
    if (!m_file || m_previous.isNull())
        throw std::bad_alloc();
    m_previous.fill(0);
    EGifSetGifVersion(m_file.get(), true);
    check(EGifPutScreenDesc(m_file.get(), size.width(), size.height(), 8, 0, nullptr));
    constexpr std::string_view Looping = "NETSCAPE2.0";
    constexpr std::array<GifByteType, 3> ForEver{1, 0, 0};
    check(EGifPutExtensionLeader(m_file.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(m_file.get(), Looping.size(), Looping.data()));
    check(EGifPutExtensionBlock(m_file.get(), ForEver.size(), ForEver.data()));
    check(EGifPutExtensionTrailer(m_file.get()));
}

void GifWriter::check(int status) const
{
    if (status != GIF_OK)
        refuse("cannot make the GIF: {}", GifErrorString(m_file->Error));
}

void GifWriter::add(const QImage& image, int milliseconds)
{
    const QImage changes = changesOf(image, std::exchange(m_previous, image));
    const QList<QRgb> table = commonestColors(changes);
    QImage indexed = changes.convertToFormat(QImage::Format_Indexed8, table);

    std::array<GifColorType, GifColors> colors{};
    std::ranges::transform(table, colors.begin(), [](QRgb color) {
        return GifColorType{GifByteType(qRed(color)), GifByteType(qGreen(color)),
                            GifByteType(qBlue(color))};
    });
    const int bits = GifBitSize(int(table.size()));
    const ColorMapObject map{1 << bits, bits, false, colors.data()};
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, milliseconds / 10, 0};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check(
        EGifPutExtension(m_file.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
    check(EGifPutImageDesc(m_file.get(), changes.offset().x(), changes.offset().y(),
                           changes.width(), changes.height(), false, &map));
    for (int y = 0; y < indexed.height(); ++y)
        check(EGifPutLine(m_file.get(), indexed.scanLine(y), indexed.width()));
}

std::string GifWriter::finish()
{
    m_file.reset();
    return std::move(m_bytes);
}

} // namespace convscope
