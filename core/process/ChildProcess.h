// Another program, started without a shell, that does not outlive its owner.
#pragma once

#include "process/FileDescriptor.h"

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace convscope {

/// The child leads a session and a process group of its own, with every signal at its default.
/// The whole group is killed when this object goes, and also if this process dies first.
class ChildProcess {
public:
    /// One of our descriptors, and its number in the child.
    struct Handed {
        int ours = -1;
        int theirs = -1;
    };

    struct Ending {
        int status = 0;
        /// Zero if it exited.
        int signal = 0;

        bool isSuccess() const { return status == 0 && signal == 0; }
        /// "exited with status 3" or "was killed by SIGSEGV".
        std::string text() const;
    };

    /// `words` are the program, which is looked up in PATH, and its arguments. It has only the
    /// handed descriptors, and /dev/null for a standard one that is not among them. Refuses a
    /// program that cannot start.
    explicit ChildProcess(std::vector<std::string> words, const std::vector<Handed>& handed = {});
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// Nothing if it is still running after `seconds`, which may be 0.
    std::optional<Ending> wait(double seconds) const;

    pid_t id() const { return m_id; }

private:
    Pipe m_lifeline = Pipe::open();
    pid_t m_id = 0;
};

} // namespace convscope
