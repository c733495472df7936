#include "process/ChildProcess.h"

#include "tensor/InputError.h"
#include "tensor/Stopwatch.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <csignal>
#include <cstring>
#include <thread>

namespace convscope {
namespace {

class SpawnSettings {
public:
    explicit SpawnSettings(const std::vector<ChildProcess::Handed>& handed)
    {
        int count = STDERR_FILENO + 1;
        for (const ChildProcess::Handed& descriptor : handed)
            count = std::max(count, descriptor.theirs + 1);
        // With copies above the child's numbers, placing one descriptor cannot replace another.
        m_copies.resize(size_t(count));
        for (const auto& [ours, theirs] : handed)
            m_copies[size_t(theirs)] = FileDescriptor(fcntl(ours, F_DUPFD_CLOEXEC, count));

        posix_spawn_file_actions_init(&actions);
        for (int theirs = 0; theirs < count; ++theirs) {
            if (const int copy = m_copies[size_t(theirs)].number(); copy >= 0)
                posix_spawn_file_actions_adddup2(&actions, copy, theirs);
            else
                posix_spawn_file_actions_addopen(&actions, theirs, "/dev/null", O_RDWR, 0);
        }
        posix_spawn_file_actions_addclosefrom_np(&actions, count);

        sigset_t signals;
        posix_spawnattr_init(&attributes);
        sigemptyset(&signals);
        posix_spawnattr_setsigmask(&attributes, &signals);
        sigfillset(&signals);
        posix_spawnattr_setsigdefault(&attributes, &signals);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK
                                                  | POSIX_SPAWN_SETSIGDEF);
    }
    SpawnSettings(const SpawnSettings&) = delete;
    SpawnSettings& operator=(const SpawnSettings&) = delete;
    ~SpawnSettings()
    {
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&actions);
    }

    posix_spawn_file_actions_t actions{};
    posix_spawnattr_t attributes{};

private:
    std::vector<FileDescriptor> m_copies;
};

/// When one end of a pipe closes, Linux signals the owner of the other. So however this process
/// dies, the group dies too, with no signal handler here and no help from the child.
void killWhenClosed(const Pipe& pipe, pid_t group)
{
    for (const int end : {pipe.reading.number(), pipe.writing.number()}) {
        fcntl(end, F_SETOWN, -group);
        fcntl(end, F_SETSIG, SIGKILL);
        fcntl(end, F_SETFL, O_ASYNC);
    }
}

} // namespace

std::string ChildProcess::Ending::text() const
{
    if (signal == 0)
        return fmt::format("exited with status {}", status);
    const char* const name = sigabbrev_np(signal);
    return name ? fmt::format("was killed by SIG{}", name)
                : fmt::format("was killed by signal {}", signal);
}

ChildProcess::ChildProcess(std::vector<std::string> words, const std::vector<Handed>& handed)
{
    assert(!words.empty());
    std::vector<char*> arguments;
    for (std::string& word : words)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const SpawnSettings settings(handed);
    if (const int error = posix_spawnp(&m_id, arguments[0], &settings.actions, &settings.attributes,
                                       arguments.data(), environ))
        refuse("cannot start {}: {}", words[0], std::strerror(error));
    killWhenClosed(m_lifeline, m_id);
}

ChildProcess::~ChildProcess()
{
    kill(-m_id, SIGKILL);
    while (waitpid(m_id, nullptr, 0) < 0 && errno == EINTR) {}
}

std::optional<ChildProcess::Ending> ChildProcess::wait(double seconds) const
{
    const Stopwatch stopwatch;
    for (;;) {
        // It is not reaped yet, so that no other group can take its number before the last kill.
        siginfo_t info{};
        if (waitid(P_PID, id_t(m_id), &info, WEXITED | WNOHANG | WNOWAIT) != 0)
            refuse("cannot wait for a child process: {}", std::strerror(errno));
        if (info.si_pid != 0)
            return info.si_code == CLD_EXITED ? Ending{.status = info.si_status}
                                              : Ending{.signal = info.si_status};
        const double waited = stopwatch.seconds();
        if (waited >= seconds)
            return std::nullopt;
        std::this_thread::sleep_for(
            std::chrono::duration<double>(std::clamp(waited / 10, 1e-4, 1e-2)));
    }
}

} // namespace convscope
