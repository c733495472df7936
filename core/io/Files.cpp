#include "io/Files.h"

#include "tensor/InputError.h"
#include "tensor/Memory.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace convscope {

namespace fs = std::filesystem;

Bytes Bytes::allocate(size_t size)
{
    requireMemory(double(size), "its contents");
    return {allocateBytes(size), size};
}

Bytes Bytes::copyOf(std::string_view text)
{
    Bytes bytes = allocate(text.size());
    std::ranges::copy(text, reinterpret_cast<char*>(bytes.data.get()));
    return bytes;
}

Bytes readFile(const std::string& path)
{
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error)
        refuse("cannot read it: {}", error.message());
    Bytes bytes = Bytes::allocate(size);
    errno = EIO;
    if (!std::ifstream(path, std::ios::binary)
             .read(reinterpret_cast<char*>(bytes.data.get()), std::streamsize(size)))
        refuse("cannot read it: {}", std::strerror(errno));
    bytes.source = path;
    return bytes;
}

void writeFile(const std::string& path, const std::vector<std::string_view>& pieces)
{
    const std::string partial = fmt::format("{}.{}.partial", path, getpid());
    std::ofstream file(partial, std::ios::binary);
    for (const std::string_view piece : pieces)
        file.write(piece.data(), std::ssize(piece));
    file.close();
    if (!file || std::rename(partial.c_str(), path.c_str()) != 0) {
        const std::string reason = std::strerror(errno);
        std::error_code ignored;
        fs::remove(partial, ignored);
        refuse("cannot write {}: {}", path, reason);
    }
}

std::string extensionOf(const std::string& path)
{
    std::string extension = fs::path(path).extension().string();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char c) { return std::tolower(c); });
    return extension;
}

std::string fileNameOf(const std::string& path)
{
    return path.starts_with(ExamplePrefix) ? path.substr(ExamplePrefix.size())
                                           : fs::path(path).filename().string();
}

} // namespace convscope
