#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace convscope {

/// Bad input, or a path that cannot run. Caught once, at the edge of a job, and shown as it is.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args)
{
    throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

/// Runs `work`, and puts `subject` (a file, a field) in front of any refusal.
template <class Work>
auto concerning(std::string_view subject, Work work)
{
    try {
        return work();
    } catch (const InputError& error) {
        refuse("{}: {}", subject, error.what());
    }
}

/// The message for the exception being handled. Call it only inside a `catch`.
std::string currentErrorMessage();

} // namespace convscope
