#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace convscope {

/// Before a name, this means one of the built-in examples or their files.
inline constexpr std::string_view ExamplePrefix = "example:";

/// A file's contents, which a tensor can share.
struct Bytes {
    std::shared_ptr<std::byte> data;
    size_t size = 0;
    /// Where to find them again, if they came from a file.
    std::string source;

    static Bytes allocate(size_t size);
    static Bytes copyOf(std::string_view text);
    std::string_view text() const { return {reinterpret_cast<const char*>(data.get()), size}; }
};

/// Gives the contents of a file that a case names.
using FileReader = std::function<Bytes(const std::string& name)>;

Bytes readFile(const std::string& path);

/// Writes the pieces beside `path` and then renames, so a failure leaves any old file whole.
void writeFile(const std::string& path, const std::vector<std::string_view>& pieces);

/// In lower case, with its dot.
std::string extensionOf(const std::string& path);
std::string fileNameOf(const std::string& path);

} // namespace convscope
