#define CATCH_CONFIG_RUNNER
#include "support/Catch.h"
#include "support/Gpu.h"

#ifdef CONVSCOPE_WINDOW
#include "views/drawing/Theme.h"

#include <QApplication>
#endif

#include <QTemporaryDir>
#include <atomic>
#include <iostream>

namespace {

std::atomic<int> validationMessages = 0;
std::optional<convscope::Devices> devices;

} // namespace

convscope::Devices& convscope::validatedDevices()
{
    REQUIRE_FALSE(devices->list().empty());
    return *devices;
}

int main(int argc, char** argv)
{
    convscope::serveDevicesIfAsked(argc, argv);

#ifdef CONVSCOPE_WINDOW
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    // The tests keep out of the user's own settings, lessons and desktop.
    const QTemporaryDir home;
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"})
        qputenv(variable, home.path().toLocal8Bit());
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    int programOnly = 1;
    QApplication application(programOnly, argv);
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QApplication::setOrganizationName("convscope");
    convscope::theme::apply(true);
#endif

    devices.emplace([](std::string_view message) {
        std::cerr << "Vulkan validation: " << message << '\n';
        ++validationMessages;
    });
    const int failures = Catch::Session().run(argc, argv);
    devices.reset(); // the layer reports leaks only now
    return failures > 0 || validationMessages > 0 ? 1 : 0;
}
