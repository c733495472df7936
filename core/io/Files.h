#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tensor/Names.h"

namespace convscope {

/// Before a name, this means one of the built-in examples or their files.
inline constexpr std::string_view ExamplePrefix = "example:";

inline constexpr std::string_view StandardInput = "/dev/stdin";

/// A file's contents, which a tensor can share.
struct Bytes {
    std::shared_ptr<std::byte> data;
    size_t size = 0;
    /// Where to find them again, if they came from a file.
    std::string source;

    static Bytes allocate(size_t size);
    static Bytes copyOf(std::string_view text);
    /// Shares `piece`, which lies within them.
    Bytes part(std::string_view piece) const;
    std::string_view text() const { return {reinterpret_cast<const char*>(data.get()), size}; }
};

/// Gives the contents of a file that a case names.
using FileReader = std::function<Bytes(const std::string& name)>;

/// Reads a pipe to its end.
Bytes readFile(const std::string& path);

/// Whether they could be text, in UTF-8 or in UTF-16 with a byte-order mark.
bool isText(const Bytes& bytes);
/// `encoding` is a name that iconv knows.
std::string asUtf8(std::string_view text, const char* encoding);
/// As UTF-8, with no byte-order mark.
std::string decodedText(const Bytes& bytes);

/// Writes the pieces beside `path` and then renames, so a failure leaves any old file whole.
void writeFile(const std::string& path, const std::vector<std::string_view>& pieces);

/// In lower case, with its dot.
std::string extensionOf(const std::string& path);
/// `extensions` each have a space after them.
bool hasExtensionAmong(const std::string& path, std::string_view extensions);
std::string fileNameOf(const std::string& path);

} // namespace convscope
