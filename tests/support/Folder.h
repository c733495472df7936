#pragma once

#include "io/Npy.h"

#include <cstdlib>
#include <filesystem>

namespace convscope {

/// A temporary folder that goes with its files.
class Folder {
public:
    Folder()
        : m_path((std::filesystem::temp_directory_path() / "convscope-XXXXXX").string())
    {
        if (!mkdtemp(m_path.data()))
            throw std::runtime_error("cannot make a temporary folder");
    }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() { std::filesystem::remove_all(m_path); }

    std::string operator/(const std::string& name) const { return m_path + '/' + name; }

    std::string write(const std::string& name, std::string_view contents) const
    {
        writeFile(*this / name, {contents});
        return *this / name;
    }

    std::string save(const std::string& name, const Tensor& tensor) const
    {
        saveNpy(*this / name, tensor);
        return *this / name;
    }

private:
    std::string m_path;
};

inline std::string contentsOf(const std::string& file)
{
    return std::string(readFile(file).text());
}

} // namespace convscope
