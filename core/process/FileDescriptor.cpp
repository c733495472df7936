#include "process/FileDescriptor.h"

#include "tensor/InputError.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstring>

namespace convscope {

FileDescriptor::FileDescriptor(int number)
    : m_number(number)
{
    if (number < 0)
        refuse("cannot open a file descriptor: {}", std::strerror(errno));
}

FileDescriptor::~FileDescriptor()
{
    if (m_number >= 0)
        close(m_number);
}

Pipe Pipe::open()
{
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        refuse("cannot open a pipe: {}", std::strerror(errno));
    return {FileDescriptor(ends[0]), FileDescriptor(ends[1])};
}

} // namespace convscope
