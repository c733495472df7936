#include "vulkan/Devices.h"

#include "process/ChildProcess.h"
#include "vulkan/Channel.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

namespace convscope {
namespace {

constexpr double StartingSeconds = 30;
constexpr double EndingSeconds = 10;

struct SocketPair {
    FileDescriptor ours;
    FileDescriptor theirs;
};

SocketPair openSockets()
{
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        refuse("cannot open a socket: {}", std::strerror(errno));
    return {FileDescriptor(ends[0]), FileDescriptor(ends[1])};
}

std::vector<std::string> serverCommand(bool validates)
{
    // This link still leads to the running program after its file has been replaced.
    std::vector<std::string> words{"/proc/self/exe", std::string(ServerArgument)};
    if (validates)
        words.emplace_back(ValidateArgument);
    return words;
}

} // namespace

/// A running server. It can take another job only while `isReady`.
class Devices::Connection {
public:
    explicit Connection(const Listener& listener, SocketPair sockets = openSockets())
        : m_listener(listener)
        , m_channel(std::move(sockets.ours))
        , m_process(serverCommand(bool(listener)), {{m_printed.number(), STDOUT_FILENO},
                                                    {m_printed.number(), STDERR_FILENO},
                                                    {sockets.theirs.number(), ServerSocket}})
    {
        fcntl(m_printed.number(), F_SETFL, O_APPEND);
    }
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    /// A server that ends by itself reports its leaks, and lets the driver save its cache.
    ~Connection()
    {
        if (!m_isIdle)
            return;
        m_channel.setTimeLimit(EndingSeconds);
        m_channel.stopSending();
        try {
            nextReply();
        } catch (...) {
            return;
        }
    }

    bool isReady() const { return m_isIdle && !m_process.wait(0); }
    int id() const { return m_process.id(); }

    std::vector<DeviceInfo> awaitList()
    {
        m_channel.setTimeLimit(StartingSeconds);
        try {
            if (nextReply() != Reply::Listed)
                throw Channel::Broken();
            std::vector<DeviceInfo> devices = m_channel.receiveDevices();
            m_isIdle = true;
            return devices;
        } catch (const Channel::Broken&) {
            refuse("Vulkan did not start, and --device interpreter runs without it: {}", ending());
        } catch (const Channel::TimedOut&) {
            refuse("Vulkan did not start in {} s, and --device interpreter runs without it{}",
                   StartingSeconds, lastWords());
        }
    }

    double run(size_t device, const std::string& name, const Dispatch& dispatch, double timeLimit)
    {
        m_isIdle = false;
        m_channel.setTimeLimit(timeLimit);
        std::ignore = ftruncate(m_printed.number(), 0);
        try {
            m_channel.send(device);
            m_channel.sendJob(dispatch);
            m_channel.flush();
            return awaitResult(name, dispatch);
        } catch (const Channel::Broken&) {
            throw DeviceFailure(fmt::format("{} crashed: {}", name, ending()), false);
        } catch (const Channel::TimedOut&) {
            throw DeviceFailure(
                fmt::format(
                    "{} did not finish in {} s, and was stopped; --time-limit allows longer{}",
                    name, timeLimit, lastWords()),
                true);
        }
    }

private:
    Reply nextReply()
    {
        for (;;) {
            if (const auto reply = m_channel.receive<Reply>(); reply != Reply::Validation)
                return reply;
            if (const auto message = m_channel.receiveList<std::string>(); m_listener)
                m_listener(message);
        }
    }

    double awaitResult(const std::string& name, const Dispatch& dispatch)
    {
        const auto idleWith = [this](auto result) {
            m_isIdle = true;
            return result;
        };
        for (;;) {
            switch (nextReply()) {
            case Reply::Wanted:
                m_channel.sendPieces(dispatch.memories.at(m_channel.receive<size_t>()));
                m_channel.flush();
                break;
            case Reply::Output:
                m_channel.receiveBytes(dispatch.output.bytes());
                break;
            case Reply::Finished:
                return idleWith(m_channel.receive<double>());
            case Reply::Refused:
                throw InputError(idleWith(m_channel.receiveList<std::string>()));
            case Reply::OverLimit:
                throw DeviceLimit(idleWith(m_channel.receiveList<std::string>()));
            case Reply::Lacking:
                throw DeviceLack(idleWith(m_channel.receiveList<std::string>()));
            case Reply::Failed:
                throw DeviceFailure(fmt::format("{} failed: {}{}", name,
                                                m_channel.receiveList<std::string>(), lastWords()),
                                    false);
            default:
                throw Channel::Broken();
            }
        }
    }

    std::string ending() const
    {
        const std::optional<ChildProcess::Ending> ended = m_process.wait(EndingSeconds);
        return fmt::format("the driver's process {}{}", ended ? ended->text() : "stopped answering",
                           lastWords());
    }

    std::string lastWords() const
    {
        constexpr off_t Most = 1000;
        const off_t end = lseek(m_printed.number(), 0, SEEK_END);
        std::string tail(size_t(std::clamp<off_t>(end, 0, Most)), ' ');
        std::ignore = pread(m_printed.number(), tail.data(), tail.size(), end - std::ssize(tail));
        tail.erase(tail.find_last_not_of(" \n") + 1);
        return tail.empty() ? "" : ". Its output ends:\n" + tail;
    }

    const Listener& m_listener;
    /// A file, since a pipe that nobody reads would stop the server.
    FileDescriptor m_printed{memfd_create("convscope-vk", MFD_CLOEXEC)};
    Channel m_channel;
    ChildProcess m_process;
    bool m_isIdle = false;
};

Devices::Devices(Listener validationListener)
    : m_listener(std::move(validationListener))
{
}

Devices::~Devices() = default;

std::vector<DeviceInfo> Devices::connect()
{
    m_connection.reset();
    auto connection = std::make_unique<Connection>(m_listener);
    std::vector<DeviceInfo> devices = connection->awaitList();
    if (!devices.empty())
        m_connection = std::move(connection);
    return devices;
}

const std::vector<DeviceInfo>& Devices::list()
{
    // No run starts until there is a list, so the first connection is safe under this lock.
    const std::scoped_lock lock(m_listing);
    if (!m_list)
        m_list = connect();
    return *m_list;
}

double Devices::run(size_t device, const Dispatch& dispatch, double timeLimit)
{
    const std::string& name = list().at(device).name;
    const std::scoped_lock lock(m_running);
    if ((!m_connection || !m_connection->isReady()) && connect() != list()) {
        m_connection.reset();
        refuse("the Vulkan devices have changed since convscope started; start it again");
    }
    try {
        return m_connection->run(device, name, dispatch, timeLimit);
    } catch (...) {
        if (!m_connection->isReady())
            m_connection.reset();
        throw;
    }
}

int Devices::serverProcess()
{
    const std::scoped_lock lock(m_listing, m_running);
    return m_connection ? m_connection->id() : 0;
}

} // namespace convscope
