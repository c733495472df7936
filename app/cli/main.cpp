#include "cli/Commands.h"
#include "tensor/Stopwatch.h"

#include <unistd.h>

#include <csignal>
#include <iostream>
#include <mutex>
#include <utility>

namespace {

/// On a terminal, long work keeps one line up to date.
convscope::Progress terminalProgress()
{
    if (isatty(STDERR_FILENO) == 0 || isatty(STDOUT_FILENO) == 0)
        return {};
    return [stopwatch = convscope::Stopwatch(), mutex = std::make_shared<std::mutex>(),
            shown = std::make_shared<std::string>()](std::string_view activity, double done) {
        const std::scoped_lock lock(*mutex);
        const std::string line = done < 1 ? fmt::format("Working: {} ({:.0f}%)\r",
                                                        convscope::printable(activity), 100 * done)
                                          : "";
        if (stopwatch.seconds() > 1 && std::exchange(*shown, line) != line)
            std::cerr << "\x1b[K" << line;
        return true;
    };
}

} // namespace

int main(int argc, char** argv)
{
    convscope::serveDevicesIfAsked(argc, argv);
    // A file that outgrows its limit is then a refusal, as a full disk is.
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);
    convscope::Devices devices;
    return convscope::runCommandLine({argv + 1, argv + argc}, devices, std::cout, std::cerr,
                                     terminalProgress());
}
