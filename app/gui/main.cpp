#include "debugger/Describe.h"
#include "debugger/Report.h"
#include "lessons/Shelf.h"
#include "options/Interruption.h"
#include "options/Options.h"
#include "tensor/InputError.h"
#include "views/docks/Docks.h"
#include "views/drawing/Theme.h"
#include "views/flow/Animation.h"
#include "views/lessons/LessonView.h"
#include "views/window/Appearance.h"
#include "views/window/MainWindow.h"

#include <QApplication>
#include <QScreen>

#include <QSettings>
#include <QTemporaryDir>
#include <QTimer>
#include <clocale>
#include <iostream>

namespace convscope {
namespace {

bool hasDisplay()
{
    return !qEnvironmentVariableIsEmpty("DISPLAY")
           || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")
           || !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

/// Waits for the window's first result, prints it, and saves a picture.
ExitStatus takeScreenshot(MainWindow& window, const std::string& file)
{
    Controller& controller = window.controller();
    QString error = "choose one of its layers with --node NAME, or give a module its --input-shape";
    QObject::connect(&controller, &Controller::failed, &window,
                     [&error](const QString& message) { error = message; });
    QObject::connect(
        &controller, &Controller::becameIdle, &window, [] { QApplication::exit(); },
        Qt::QueuedConnection);
    QApplication::exec();
    QApplication::processEvents();
    if (!controller.frame())
        refuse("{}", error.toStdString());

    const Run& run = *controller.frame()->run;
    requireNotAnInput(file, run.data);
    if (!window.grab().save(qt(file)))
        refuse("cannot write the picture {}", file);
    std::cout << printable(caseText(run.data) + runText(run) + "\nSaved a picture of the window as "
                           + file + '\n');
    return run.isGood() ? AllWell : KernelWrong;
}

ExitStatus saveAnimation(const Options& options, Devices& devices)
{
    PathRequest path = options.path;
    path.progress = [](std::string_view, double) { return !Interruption::hasCome(); };
    Session session = openSession(options.request, path, devices);
    moveTo(session, options.target);
    const Frame frame = session.frame();
    if (!frame.unit)
        refuse("{}", whyNoSteps(session.run()));
    const Storyboard storyboard =
        storyboardOf(frame, busySteps(frame), rowNamed(ExtentNames, "extent", options.extent).value,
                     rowNamed(Paces, "speed", options.speed));
    const std::vector<int>& size = options.windowSize;
    if (!exportAnimation(options.animation, frame, storyboard,
                         size.empty() ? UsualAnimationSize : QSize(size[0], size[1]),
                         path.progress))
        refuse("interrupted, so nothing was written");
    std::cout << printable("Saved " + options.animation + ": " + storyboard.text() + '\n');
    return session.run().isGood() ? AllWell : KernelWrong;
}

int runWindow(int argc, char** argv)
{
    const std::optional<Options> options =
        parseWindowCommandLine({argv + 1, argv + argc}, std::cout);
    if (!options)
        return AllWell;
    if (!hasDisplay() && options->screenshot.empty() && options->animation.empty())
        refuse(
            "there is no display; --screenshot FILE.png saves a picture of the window without one");
    if (!hasDisplay())
        qputenv("QT_QPA_PLATFORM", "offscreen");

    std::optional<QTemporaryDir> noSettings;
    int programOnly = 1;
    QApplication application(programOnly, argv);
    std::setlocale(LC_NUMERIC, "C"); // Qt sets the user's locale, and files have decimal points
    QApplication::setOrganizationName("convscope");
    // A picture is the same for everyone, and leaves no trace in their settings.
    if (!options->screenshot.empty())
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope,
                           noSettings.emplace().path());
    theme::apply(options->theme.empty() ? Appearance::wantsDark() : options->theme == "dark");
    // Ctrl+C closes the window in good order, so that a user's program leaves no files.
    const Interruption interruption;
    QTimer watch;
    QObject::connect(&watch, &QTimer::timeout, [] {
        if (Interruption::hasCome())
            QApplication::exit();
    });
    watch.start(200);
    Devices devices;
    if (!options->animation.empty())
        return saveAnimation(*options, devices);
    MainWindow window(devices);
    if (!options->theme.empty())
        window.appearance().choose(qt(options->theme));
    const bool isLesson = extensionOf(options->request.source) == lessons::LessonExtension;
    const std::string& lesson = isLesson ? options->request.source : options->lesson;
    if (lesson.empty()) {
        window.start(options->request, options->path, options->target);
    } else {
        window.controller().runPath(options->path);
        window.controller().listDevices();
        window.findChild<LessonView*>()->start(qt(lesson));
    }
    const QSize room = window.screen()->availableSize();
    if (!options->windowSize.empty()) {
        window.setWindowState(Qt::WindowNoState);
        window.resize(options->windowSize[0], options->windowSize[1]);
    } else if (options->screenshot.empty() && window.size().boundedTo(room) != window.size()) {
        window.resize(window.size().boundedTo(room));
        window.setWindowState(Qt::WindowMaximized); // which leaves room for its frame
    }
    if (!options->layout.empty())
        window.docks().arrange(qt(options->layout));
    window.show();
    for (const std::string& panel : options->panels)
        window.docks().reveal(qt(panel));
    return options->screenshot.empty() ? QApplication::exec()
                                       : takeScreenshot(window, options->screenshot);
}

} // namespace
} // namespace convscope

int main(int argc, char** argv)
{
    convscope::serveDevicesIfAsked(argc, argv);
    try {
        return convscope::runWindow(argc, argv);
    } catch (const std::exception&) {
        std::cerr << "convscope-gui: " << convscope::printable(convscope::currentErrorMessage())
                  << '\n';
        return convscope::BadInput;
    }
}
