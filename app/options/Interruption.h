#pragma once

#include "diagnosis/Diagnosis.h"

#include <csignal>

namespace convscope {

/// While it lives, Ctrl+C or a request to end cancels the work, which then removes its temporary
/// files. When it goes, the process ends by that signal. A second signal ends it at once.
class Interruption {
public:
    Interruption();
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;
    ~Interruption();

    static bool hasCome();
    /// `progress`, which may be empty, but returning false once a signal has come.
    Progress cancelling(Progress progress) const;

private:
    static constexpr std::array Signals{SIGINT, SIGTERM, SIGHUP};

    std::array<struct sigaction, Signals.size()> m_earlier{};
};

} // namespace convscope
