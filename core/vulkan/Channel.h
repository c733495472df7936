// The socket between the program and the process that talks to its devices. Both are one
// executable, so plain values cross as their bytes.
//
// The server starts by sending Listed. For each run the program sends a device's number and a job,
// and then reads replies up to Finished or a failure. It closes its side to end the server.
#pragma once

#include "process/FileDescriptor.h"
#include "tensor/Stopwatch.h"
#include "vulkan/Devices.h"
#include "vulkan/Job.h"

#include <cmath>

namespace convscope {

/// The server's first argument, its second if it is to validate, and its end of the socket.
inline constexpr std::string_view ServerArgument = "--serve-devices";
inline constexpr std::string_view ValidateArgument = "--validate";
inline constexpr int ServerSocket = 3;

enum class Reply : std::uint8_t {
    Listed,     // the devices
    Validation, // a message
    Wanted,     // a memory's number, which the program answers with its pieces
    Output,     // its bytes
    Finished,   // the seconds
    Refused,    // a message
    OverLimit,  // a DeviceLimit's message
    Lacking,    // a DeviceLack's message
    Failed,     // a message, after which the server is of no more use
};

class Channel {
public:
    /// The other side has gone, or has sent nonsense.
    struct Broken {};
    struct TimedOut {};

    explicit Channel(FileDescriptor socket);

    /// From now, for all that follows together. At first there is no limit.
    void setTimeLimit(double seconds);

    /// What is sent may wait here until `flush`.
    void sendBytes(std::span<const std::byte> bytes);
    template <class Value>
        requires std::is_trivially_copyable_v<Value>
    void send(const Value& value)
    {
        sendBytes(std::as_bytes(std::span(&value, 1)));
    }
    template <class List>
    void sendList(const List& list)
    {
        static_assert(std::is_trivially_copyable_v<typename List::value_type>);
        send(list.size());
        sendBytes(std::as_bytes(std::span(list)));
    }
    void flush();
    /// The other side finds the channel broken, and can still send.
    void stopSending();

    void receiveBytes(std::span<std::byte> bytes);
    template <class Value>
        requires std::is_trivially_copyable_v<Value>
    Value receive()
    {
        Value value{};
        receiveBytes(std::as_writable_bytes(std::span(&value, 1)));
        return value;
    }
    template <class List>
    List receiveList()
    {
        List list;
        list.resize(receiveCount());
        receiveBytes(std::as_writable_bytes(std::span(list)));
        return list;
    }

    void sendDevices(const std::vector<DeviceInfo>& devices);
    std::vector<DeviceInfo> receiveDevices();
    void sendJob(const Dispatch& dispatch);
    /// Without `fetch` and `deliver`.
    Job receiveJob();
    void sendPieces(const Dispatch::Memory& memory);
    void receivePieces(std::byte fill, std::span<std::byte> contents);

private:
    size_t receiveCount();
    void write(std::span<const std::byte> bytes);
    /// How many bytes a `send` or a `recv` moved. If none, it waits for `event`.
    size_t moved(ssize_t result, short event) const;

    FileDescriptor m_socket;
    std::vector<std::byte> m_pending;
    Stopwatch m_stopwatch;
    double m_timeLimit = HUGE_VAL;
};

} // namespace convscope
