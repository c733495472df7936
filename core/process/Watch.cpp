#include "process/Watch.h"

#include "tensor/Stopwatch.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>

namespace convscope {
namespace {

/// The end of what comes through a pipe.
class Tail {
public:
    Tail() { fcntl(m_pipe.reading.number(), F_SETFL, O_NONBLOCK); }

    /// We keep this end open too, so the pipe is only ever ready when it has something to read.
    int writing() const { return m_pipe.writing.number(); }
    pollfd readiness() const { return {.fd = m_pipe.reading.number(), .events = POLLIN}; }

    /// Takes as much as a pipe can hold and no more, so that a flood cannot keep us here.
    void take()
    {
        std::array<char, 1 << 16> piece;
        for (int round = 0; round < 16; ++round) {
            const ssize_t count = read(m_pipe.reading.number(), piece.data(), piece.size());
            if (count <= 0)
                return;
            m_text.append(piece.data(), size_t(count));
            m_text.erase(0, m_text.size() - std::min(m_text.size(), MostBytes));
        }
    }

    std::string lastLines() const
    {
        std::string text = m_text.substr(0, m_text.find_last_not_of(" \t\r\n") + 1);
        size_t lines = 0;
        for (size_t i = text.size(); i-- > 0;) {
            if (text[i] == '\n' && ++lines == MostLines)
                return text.substr(i + 1);
        }
        return text;
    }

private:
    static constexpr size_t MostBytes = 2000;
    static constexpr size_t MostLines = 12;

    Pipe m_pipe = Pipe::open();
    std::string m_text;
};

} // namespace

Watched watchProgram(const std::vector<std::string>& words,
                     const std::function<bool(double seconds)>& carriesOn)
{
    constexpr int PollMilliseconds = 2;
    Tail output;
    Tail errors;
    Watched watched;
    const Stopwatch stopwatch;
    const ChildProcess child(
        words, {{output.writing(), STDOUT_FILENO}, {errors.writing(), STDERR_FILENO}});
    do {
        std::array pipes{output.readiness(), errors.readiness()};
        poll(pipes.data(), pipes.size(), PollMilliseconds);
        watched.ending = child.wait(0);
        watched.seconds = stopwatch.seconds();
        output.take();
        errors.take();
    } while (!watched.ending && carriesOn(watched.seconds));
    watched.output = output.lastLines();
    watched.errors = errors.lastLines();
    return watched;
}

} // namespace convscope
