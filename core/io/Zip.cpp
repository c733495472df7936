#include "io/Zip.h"

#include "tensor/InputError.h"

#include <zip.h>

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

Archive open(const std::string& path, int flags)
{
    int code = 0;
    Archive archive(zip_open(path.c_str(), flags, &code), zip_discard);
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

void writeZip(const std::string& path, const std::vector<ZipEntry>& entries)
{
    Archive archive = open(path, ZIP_CREATE | ZIP_TRUNCATE);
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
        require(zip_set_file_compression(archive.get(), zip_uint64_t(index), method, 0) == 0);
    }
    require(zip_close(archive.get()) == 0);
    std::ignore = archive.release(); // closing has freed it
}

ZipReader::ZipReader(const std::string& path)
    : m_archive(open(path, ZIP_RDONLY))
    , m_size(std::filesystem::file_size(path))
{
}

ZipReader::ZipReader(Bytes file)
    : m_file(std::move(file))
    , m_archive(open(m_file))
    , m_size(m_file.size)
{
}

std::vector<std::string> ZipReader::names() const
{
    std::vector<std::string> names;
    for (zip_int64_t i = 0, count = zip_get_num_entries(m_archive.get(), 0); i < count; ++i) {
        if (const char* const name = zip_get_name(m_archive.get(), zip_uint64_t(i), 0))
            names.emplace_back(name);
    }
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
