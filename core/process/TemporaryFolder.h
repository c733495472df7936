#pragma once

#include <string>

namespace convscope {

/// A new folder that only this user can open, and that goes with all that is in it.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    std::string operator/(const std::string& name) const { return m_path + '/' + name; }

private:
    std::string m_path;
};

} // namespace convscope
