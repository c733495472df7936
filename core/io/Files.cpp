#include "io/Files.h"

#include "process/FileDescriptor.h"
#include "tensor/InputError.h"
#include "tensor/Memory.h"

#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace convscope {

namespace fs = std::filesystem;

namespace {

bool isUtf16(std::string_view text)
{
    return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
}

Bytes readPipe(const std::string& path)
{
    std::ifstream pipe(path, std::ios::binary);
    if (!pipe)
        refuse("cannot read it: {}", std::strerror(errno));
    std::string contents;
    for (std::string piece(1 << 16, 0); pipe.read(piece.data(), std::ssize(piece)).gcount() > 0;) {
        requireMemory(3.0 * double(contents.size()), "its contents");
        contents.append(piece, 0, size_t(pipe.gcount()));
    }
    return Bytes::copyOf(contents);
}

} // namespace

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

Bytes Bytes::part(std::string_view piece) const
{
    return {{data, data.get() + (piece.data() - text().data())}, piece.size()};
}

Bytes readFile(const std::string& path)
{
    std::error_code error;
    if (fs::is_fifo(path, error) || (path == StandardInput && !fs::is_regular_file(path, error)))
        return readPipe(path);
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
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    const bool replaces = fs::exists(old);
    if (replaces && !fs::is_regular_file(old))
        refuse("cannot write {}: it is not a plain file", path);
    // A link stays, and what it leads to is replaced.
    const fs::path target = replaces ? fs::canonical(path, error) : fs::absolute(path, error);
    const std::string partial =
        fmt::format("{}/.convscope-{}.partial", target.parent_path().string(), gettid());
    const auto require = [&](bool done) {
        if (done)
            return;
        const std::string reason = std::strerror(errno);
        unlink(partial.c_str());
        refuse("cannot write {}: {}", path, reason);
    };
    require(!replaces || access(path.c_str(), W_OK) == 0);

    // Where the file system allows it, the file has no name until it is whole, so a kill leaves
    // none.
    constexpr mode_t UsualMode = 0666;
    unlink(partial.c_str());
    const int unnamed =
        ::open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, UsualMode);
    const int number =
        unnamed >= 0 ? unnamed
                     : ::open(partial.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, UsualMode);
    require(number >= 0);
    const FileDescriptor file(number);
    if (replaces)
        fchmod(number, mode_t(old.permissions()));
    for (std::string_view rest : pieces) {
        while (!rest.empty()) {
            const ssize_t written = ::write(number, rest.data(), rest.size());
            require(written >= 0 || errno == EINTR);
            rest.remove_prefix(size_t(std::max<ssize_t>(written, 0)));
        }
    }
    // Some file systems report a full disk only now.
    require(!replaces || fsync(number) == 0);
    require(unnamed < 0
            || linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", number).c_str(), AT_FDCWD,
                      partial.c_str(), AT_SYMLINK_FOLLOW)
                   == 0);
    require(std::rename(partial.c_str(), target.c_str()) == 0);
}

bool isText(const Bytes& bytes)
{
    const auto isControl = [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' '); };
    return isUtf16(bytes.text()) || std::ranges::none_of(bytes.text(), isControl);
}

std::string asUtf8(std::string_view text, const char* encoding)
{
    std::string source(text);
    std::string result(2 * text.size(), 0);
    char* from = source.data();
    char* to = result.data();
    size_t unread = source.size();
    size_t room = result.size();
    const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", encoding),
                                                            iconv_close);
    if (iconv(converter.get(), &from, &unread, &to, &room) == size_t(-1))
        refuse("its text is not valid {}", encoding);
    return result.substr(0, result.size() - room);
}

std::string decodedText(const Bytes& bytes)
{
    constexpr std::string_view Mark = "\ufeff";
    const std::string_view text = bytes.text();
    return isUtf16(text) ? asUtf8(text, "UTF-16")
                         : std::string(text.substr(text.starts_with(Mark) ? Mark.size() : 0));
}

std::string extensionOf(const std::string& path)
{
    return lowerCase(fs::path(path).extension().string());
}

bool hasExtensionAmong(const std::string& path, std::string_view extensions)
{
    const std::string extension = extensionOf(path);
    return !extension.empty() && extensions.find(extension + ' ') != extensions.npos;
}

std::string fileNameOf(const std::string& path)
{
    return path.starts_with(ExamplePrefix) ? path.substr(ExamplePrefix.size())
                                           : fs::path(path).filename().string();
}

} // namespace convscope
