#include "io/Zip.h"

#include "tensor/InputError.h"

#include <zip.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

namespace convscope {
namespace {

using Archive = std::unique_ptr<zip, void (*)(zip*)>;

[[noreturn]] void refuseToOpen(int code)
{
    if (code == ZIP_ER_NOZIP || code == ZIP_ER_INCONS)
        refuse("it is truncated, or is not a ZIP archive");
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string reason = zip_error_strerror(&error);
    zip_error_fini(&error);
    refuse("cannot open it: {}", reason);
}

Archive open(const std::string& path)
{
    int code = 0;
    Archive archive(zip_open(path.c_str(), ZIP_RDONLY, &code), zip_discard);
    if (!archive)
        refuseToOpen(code);
    return archive;
}

Archive open(const Bytes& file)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* const source = zip_source_buffer_create(file.data.get(), file.size, 0, &error);
    Archive archive(source ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr,
                    zip_discard);
    const int code = zip_error_code_zip(&error);
    zip_error_fini(&error);
    if (!archive) {
        zip_source_free(source);
        refuseToOpen(code);
    }
    return archive;
}

} // namespace

Bytes zipped(const std::vector<ZipEntry>& entries)
{
    constexpr zip_uint32_t DeflateLevel = 6;
    constexpr zip_uint16_t FirstDosDay = 0x21;
    const std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> memory(
        zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
    Archive archive(zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr), zip_discard);
    if (!archive)
        throw std::bad_alloc();
    zip_source_keep(memory.get()); // the archive frees it too
    const auto require = [&](bool done) {
        if (!done)
            refuse("cannot write it: {}", zip_strerror(archive.get()));
    };
    for (const ZipEntry& entry : entries) {
        std::vector<zip_buffer_fragment_t> fragments;
        for (const std::string_view piece : entry.pieces) {
            // libzip only reads them, though its type does not say so.
            auto* const start = reinterpret_cast<zip_uint8_t*>(const_cast<char*>(piece.data()));
            fragments.push_back({start, piece.size()});
        }
        zip_source_t* const source =
            zip_source_buffer_fragment(archive.get(), fragments.data(), fragments.size(), 0);
        const zip_int64_t index =
            source ? zip_file_add(archive.get(), entry.name.c_str(), source, 0) : -1;
        if (index < 0)
            zip_source_free(source);
        require(index >= 0);
        const int method = entry.compressed ? ZIP_CM_DEFLATE : ZIP_CM_STORE;
        require(zip_set_file_compression(archive.get(), zip_uint64_t(index), method,
                                         entry.compressed ? DeflateLevel : 0)
                == 0);
        require(zip_file_set_dostime(archive.get(), zip_uint64_t(index), 0, FirstDosDay, 0) == 0);
    }
    require(zip_close(archive.get()) == 0);
    std::ignore = archive.release(); // closing has freed it

    zip_stat_t status;
    zip_source_stat(memory.get(), &status);
    Bytes bytes = Bytes::allocate(status.size);
    if (zip_source_open(memory.get()) != 0
        || zip_source_read(memory.get(), bytes.data.get(), bytes.size) != zip_int64_t(bytes.size))
        throw std::bad_alloc();
    return bytes;
}

void writeZip(const std::string& path, const std::vector<ZipEntry>& entries)
{
    writeFile(path, {zipped(entries).text()});
}

ZipReader::ZipReader(const std::string& path)
    : m_archive(open(path))
    , m_size(std::filesystem::file_size(path))
{
}

ZipReader::ZipReader(Bytes file)
    : m_file(std::move(file))
    , m_archive(open(m_file))
    , m_size(m_file.size)
{
}

std::vector<ZipReader::Entry> ZipReader::entries() const
{
    std::vector<Entry> entries;
    for (zip_int64_t i = 0, count = zip_get_num_entries(m_archive.get(), 0); i < count; ++i) {
        if (zip_stat_t status; zip_stat_index(m_archive.get(), zip_uint64_t(i), 0, &status) == 0)
            entries.push_back({status.name, status.size, status.comp_size});
    }
    return entries;
}

std::vector<std::string> ZipReader::names() const
{
    std::vector<std::string> names;
    std::ranges::transform(entries(), std::back_inserter(names), &Entry::name);
    return names;
}

bool ZipReader::contains(const std::string& name) const
{
    return zip_name_locate(m_archive.get(), name.c_str(), 0) >= 0;
}

Bytes ZipReader::read(const std::string& name) const
{
    zip_stat_t status;
    if (zip_stat(m_archive.get(), name.c_str(), 0, &status) != 0)
        refuse("the archive has no {}", name);
    // This is the most that deflate can expand a byte to.
    const zip_uint64_t expansion = status.comp_method == ZIP_CM_STORE ? 1 : 1032;
    if (status.comp_size > m_size || status.size > status.comp_size * expansion)
        refuse("{} is damaged: it claims {} bytes, which the archive cannot hold", name,
               status.size);
    Bytes bytes = Bytes::allocate(status.size);
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen(m_archive.get(), name.c_str(), 0), zip_fclose);
    // The checksum is compared only on reading past the end.
    char beyond = 0;
    if (!file || zip_fread(file.get(), bytes.data.get(), bytes.size) != zip_int64_t(bytes.size)
        || zip_fread(file.get(), &beyond, 1) != 0)
        refuse("{} is damaged", name);
    return bytes;
}

} // namespace convscope
