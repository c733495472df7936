#include "options/Interruption.h"

#include <atomic>

namespace convscope {
namespace {

/// A handler can reach nothing but a global.
std::atomic<int> caughtSignal = 0;

} // namespace

Interruption::Interruption()
{
    struct sigaction catching = {};
    catching.sa_handler = [](int signal) { caughtSignal = signal; };
    catching.sa_flags = int(SA_RESETHAND | SA_RESTART);
    for (size_t i = 0; i < Signals.size(); ++i) {
        // What nohup or a shell chose to ignore stays ignored.
        sigaction(Signals[i], nullptr, &m_earlier[i]);
        if (m_earlier[i].sa_handler != SIG_IGN)
            sigaction(Signals[i], &catching, nullptr);
    }
}

Interruption::~Interruption()
{
    for (size_t i = 0; i < Signals.size(); ++i)
        sigaction(Signals[i], &m_earlier[i], nullptr);
    if (const int signal = caughtSignal.exchange(0))
        std::raise(signal);
}

bool Interruption::hasCome()
{
    return caughtSignal != 0;
}

Progress Interruption::cancelling(Progress progress) const
{
    return [progress = std::move(progress)](std::string_view activity, double done) {
        return (!progress || progress(activity, done)) && !hasCome();
    };
}

} // namespace convscope
