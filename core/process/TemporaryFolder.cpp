#include "process/TemporaryFolder.h"

#include "tensor/InputError.h"

#include <cstdlib>
#include <cstring>
#include <filesystem>

namespace convscope {

TemporaryFolder::TemporaryFolder()
{
    const char* const chosen = std::getenv("TMPDIR");
    const std::filesystem::path parent = chosen && *chosen != 0 ? chosen : "/tmp";
    m_path = std::filesystem::absolute(parent / "convscope-XXXXXX").string();
    if (!mkdtemp(m_path.data()))
        refuse("cannot make a temporary folder in {}: {}", parent.string(), std::strerror(errno));
}

TemporaryFolder::~TemporaryFolder()
{
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
}

} // namespace convscope
