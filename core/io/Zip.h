// ZIP archives in memory. Nothing is unpacked to disk.
#pragma once

#include "io/Files.h"

struct zip;

namespace convscope {

inline constexpr std::string_view ZipMagic = "PK\3\4";

struct ZipEntry {
    std::string name;
    /// Joined end to end.
    std::vector<std::string_view> pieces;
    bool compressed = false;
};

/// The archive's contents. Its entries bear no date.
Bytes zipped(const std::vector<ZipEntry>& entries);
/// Replaces `path` only once the whole archive is written.
void writeZip(const std::string& path, const std::vector<ZipEntry>& entries);

class ZipReader {
public:
    struct Entry {
        std::string name;
        /// Both as the archive claims.
        size_t size = 0;
        size_t packedSize = 0;
    };

    explicit ZipReader(const std::string& path);
    explicit ZipReader(Bytes file);

    size_t size() const { return m_size; }
    std::vector<Entry> entries() const;
    std::vector<std::string> names() const;
    bool contains(const std::string& name) const;
    /// Checks the entry's size against the archive's beforehand, and its checksum after.
    Bytes read(const std::string& name) const;

private:
    Bytes m_file;
    std::unique_ptr<zip, void (*)(zip*)> m_archive;
    size_t m_size;
};

} // namespace convscope
