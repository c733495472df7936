#include "vulkan/Channel.h"

#include <poll.h>
#include <sys/socket.h>

namespace convscope {
namespace {

/// Nothing longer is copied in order to be sent with its neighbours.
constexpr size_t MostPending = 1 << 16;

/// The members of a pass that are plain values.
struct PassSizes {
    Extents groupCount;
    Extents localSize;
    Index sharedBytes;
    std::optional<size_t> originOffset;
    Extents groupsPerLaunch;
};

struct MemoryOutline {
    size_t bytes;
    std::byte fill;
    bool hasPieces;
};

struct PieceOutline {
    size_t offset;
    size_t bytes;
};

} // namespace

Channel::Channel(FileDescriptor socket)
    : m_socket(std::move(socket))
{
}

void Channel::setTimeLimit(double seconds)
{
    m_stopwatch = {};
    m_timeLimit = seconds;
}

size_t Channel::moved(ssize_t result, short event) const
{
    if (result > 0)
        return size_t(result);
    if (result == 0 || (errno != EAGAIN && errno != EINTR))
        throw Broken();
    const double left = m_timeLimit - m_stopwatch.seconds();
    if (!(left > 0))
        throw TimedOut();
    pollfd waited{.fd = m_socket.number(), .events = event};
    poll(&waited, 1, int(std::ceil(std::min(left, 3600.0) * 1000)));
    return 0;
}

void Channel::write(std::span<const std::byte> bytes)
{
    while (!bytes.empty()) {
        const ssize_t result =
            ::send(m_socket.number(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        bytes = bytes.subspan(moved(result, POLLOUT));
    }
}

void Channel::sendBytes(std::span<const std::byte> bytes)
{
    if (bytes.size() <= MostPending) {
        m_pending.insert(m_pending.end(), bytes.begin(), bytes.end());
        return;
    }
    flush();
    write(bytes);
}

void Channel::flush()
{
    write(m_pending);
    m_pending.clear();
}

void Channel::stopSending()
{
    shutdown(m_socket.number(), SHUT_WR);
}

void Channel::receiveBytes(std::span<std::byte> bytes)
{
    while (!bytes.empty()) {
        const ssize_t result = recv(m_socket.number(), bytes.data(), bytes.size(), MSG_DONTWAIT);
        bytes = bytes.subspan(moved(result, POLLIN));
    }
}

size_t Channel::receiveCount()
{
    const auto count = receive<size_t>();
    if (count > size_t{1} << 28)
        throw Broken();
    return count;
}

void Channel::sendDevices(const std::vector<DeviceInfo>& devices)
{
    send(devices.size());
    for (const auto& [name, kind, usual, smallest, largest, driver, vulkan] : devices) {
        sendList(name);
        sendList(kind);
        for (const int size : {usual, smallest, largest})
            send(size);
        sendList(driver);
        sendList(vulkan);
    }
}

std::vector<DeviceInfo> Channel::receiveDevices()
{
    std::vector<DeviceInfo> devices;
    for (size_t left = receiveCount(); left > 0; --left) {
        devices.push_back({receiveList<std::string>(), receiveList<std::string>(), receive<int>(),
                           receive<int>(), receive<int>(), receiveList<std::string>(),
                           receiveList<std::string>()});
    }
    return devices;
}

void Channel::sendJob(const Dispatch& dispatch)
{
    std::vector<MemoryOutline> memories;
    for (const auto& [bytes, fill, pieces] : dispatch.memories)
        memories.push_back({bytes, fill, !pieces.empty()});
    sendList(memories);
    send(dispatch.passes.size());
    for (const Dispatch::Pass& pass : dispatch.passes) {
        send(PassSizes{pass.groupCount, pass.localSize, pass.sharedBytes, pass.originOffset,
                       pass.groupsPerLaunch});
        sendList(pass.spirv);
        sendList(pass.entry);
        sendList(pass.bindings);
        sendList(pass.pushConstants);
        sendList(pass.pointers);
    }
    send(dispatch.subgroupSize);
    send(dispatch.outputMemory);
    send(dispatch.output.bytes().size());
}

Job Channel::receiveJob()
{
    Job job;
    for (const auto& [bytes, fill, hasPieces] : receiveList<std::vector<MemoryOutline>>()) {
        job.dispatch.memories.push_back({bytes, fill});
        job.hasPieces.push_back(hasPieces);
    }
    for (size_t left = receiveCount(); left > 0; --left) {
        const auto sizes = receive<PassSizes>();
        job.dispatch.passes.push_back(
            {.spirv = job.modules.emplace_back(receiveList<SpirvWords>()),
             .entry = receiveList<std::string>(),
             .bindings = receiveList<std::vector<Dispatch::Binding>>(),
             .pushConstants = job.pushConstants.emplace_back(receiveList<std::vector<std::byte>>()),
             .pointers = receiveList<std::vector<Dispatch::Pointer>>(),
             .groupCount = sizes.groupCount,
             .localSize = sizes.localSize,
             .sharedBytes = sizes.sharedBytes,
             .originOffset = sizes.originOffset,
             .groupsPerLaunch = sizes.groupsPerLaunch});
    }
    job.dispatch.subgroupSize = receive<int>();
    job.dispatch.outputMemory = receive<size_t>();
    job.outputBytes = receive<size_t>();
    return job;
}

void Channel::sendPieces(const Dispatch::Memory& memory)
{
    send(memory.pieces.size());
    for (const auto& [offset, contents] : memory.pieces) {
        assert(offset + contents.size() <= memory.bytes);
        send(PieceOutline{offset, contents.size()});
        sendBytes(contents);
    }
}

void Channel::receivePieces(std::byte fill, std::span<std::byte> contents)
{
    // Everything before `settled` holds a piece or the fill, so no byte is written twice for
    // nothing.
    size_t settled = 0;
    const auto fillUpTo = [&](size_t end) {
        if (end > settled)
            std::ranges::fill(contents.subspan(settled, end - settled), fill);
    };
    for (size_t left = receiveCount(); left > 0; --left) {
        const auto [offset, bytes] = receive<PieceOutline>();
        fillUpTo(offset);
        receiveBytes(contents.subspan(offset, bytes));
        settled = std::max(settled, offset + bytes);
    }
    fillUpTo(contents.size());
}

} // namespace convscope
