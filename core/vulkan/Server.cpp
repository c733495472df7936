// The process that talks to the devices, so that a driver's crash or hang ends it and nothing else.
#include "vulkan/Channel.h"
#include "vulkan/Instance.h"

#include <sys/prctl.h>
#include <sys/resource.h>

namespace convscope {
namespace {

class Server {
public:
    void serve(bool validates)
    {
        const auto report = [this](std::string_view message) { say(Reply::Validation, message); };
        Instance instance(validates ? Devices::Listener(report) : nullptr);
        reply(Reply::Listed, [&] { m_channel.sendDevices(instance.list()); });
        try {
            for (;;)
                runNext(instance);
        } catch (const Channel::Broken&) {
            return;
        }
    }

private:
    void runNext(Instance& instance)
    {
        const auto device = m_channel.receive<size_t>();
        Job job = m_channel.receiveJob();
        job.fetch = [&](size_t memory, std::span<std::byte> contents) {
            reply(Reply::Wanted, [&] { m_channel.send(memory); });
            m_channel.receivePieces(job.dispatch.memories[memory].fill, contents);
        };
        job.deliver = [&](std::span<const std::byte> output) {
            reply(Reply::Output, [&] { m_channel.sendBytes(output); });
        };
        try {
            const double seconds = instance.run(device, job);
            reply(Reply::Finished, [&] { m_channel.send(seconds); });
        } catch (const DeviceLimit& limit) {
            say(Reply::OverLimit, limit.what());
        } catch (const DeviceLack& lack) {
            say(Reply::Lacking, lack.what());
        } catch (const InputError& error) {
            say(Reply::Refused, error.what());
        } catch (const std::exception&) {
            say(Reply::Failed, currentErrorMessage());
        }
    }

    /// The validation layer may call from a thread of its own, and nothing may be thrown into it.
    void reply(Reply kind, const std::function<void()>& sendRest)
    {
        const std::scoped_lock lock(m_replying);
        try {
            m_channel.send(kind);
            sendRest();
            m_channel.flush();
        } catch (const Channel::Broken&) {
            std::_Exit(1);
        }
    }

    void say(Reply kind, std::string_view message)
    {
        reply(kind, [&] { m_channel.sendList(message); });
    }

    Channel m_channel{FileDescriptor(ServerSocket)};
    std::mutex m_replying;
};

} // namespace

void serveDevicesIfAsked(int argc, char** argv)
{
    if (argc < 2 || argv[1] != ServerArgument)
        return;
    prctl(PR_SET_NAME, "convscope-vk");
    // A crash here is a result, and should leave no file of the driver's memory behind.
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    Server().serve(argc > 2 && argv[2] == ValidateArgument);
    std::_Exit(0);
}

} // namespace convscope
