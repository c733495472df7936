#include "cli/Commands.h"
#include "tensor/Stopwatch.h"

#include <unistd.h>

#include <iostream>
#include <mutex>

namespace {

/// On a terminal, a long diagnosis keeps one line up to date.
convscope::Progress terminalProgress()
{
    if (isatty(STDERR_FILENO) == 0 || isatty(STDOUT_FILENO) == 0)
        return {};
    return [stopwatch = convscope::Stopwatch(),
            mutex = std::make_shared<std::mutex>()](std::string_view activity, double done) {
        const std::scoped_lock lock(*mutex);
        if (stopwatch.seconds() > 1)
            std::cerr << "\x1b[K"
                      << (done < 1 ? fmt::format("Looking for the cause: {} ({:.0f}%)\r", activity,
                                                 100 * done)
                                   : "");
        return true;
    };
}

} // namespace

int main(int argc, char** argv)
{
    convscope::Devices devices;
    return convscope::runCommandLine({argv + 1, argv + argc}, devices, std::cout, std::cerr,
                                     terminalProgress());
}
