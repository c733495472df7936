#pragma once

#include <utility>

namespace convscope {

/// Closes its descriptor when it goes.
class FileDescriptor {
public:
    FileDescriptor() = default;
    /// Takes the result of a call such as `open`, and refuses with `errno` if that failed.
    explicit FileDescriptor(int number);
    FileDescriptor(FileDescriptor&& other) noexcept
        : m_number(std::exchange(other.m_number, -1))
    {
    }
    FileDescriptor& operator=(FileDescriptor other) noexcept
    {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~FileDescriptor();

    int number() const { return m_number; }

private:
    int m_number = -1;
};

/// Both ends close on exec, so no child has one unless it is handed over.
struct Pipe {
    FileDescriptor reading;
    FileDescriptor writing;

    static Pipe open();
};

} // namespace convscope
