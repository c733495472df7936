// The real window at 1600x960, from a key or mouse event until the last view is repainted.
#include "Window.h"

#include "tensor/Stopwatch.h"
#include "views/docks/Docks.h"
#include "views/drawing/Heatmap.h"
#include "views/window/MainWindow.h"

#include <QApplication>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>
#include <QTimer>
#include <benchmark/benchmark.h>

#include <random>

namespace convscope {
namespace {

constexpr int TimedEvents = 100;

struct Showing {
    CaseRequest request;
    PathRequest path;
    Devices& devices;
};

void settle(MainWindow& window)
{
    while (!window.controller().isIdle())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QApplication::processEvents();
}

void open(MainWindow& window, const Showing& showing)
{
    window.start(showing.request, showing.path);
    window.resize(1600, 960);
    window.show();
    window.activateWindow();
    std::ignore = QTest::qWaitForWindowActive(&window);
    settle(window);
}

using Act = std::function<void(int)>;

Act stepping(MainWindow& window)
{
    return [&window](int i) {
        QTest::keyClick(window.windowHandle(), i % 4 == 3 ? Qt::Key_Left : Qt::Key_Right);
    };
}

/// With the data flow in front of the LDS.
Act steppingInFlow(MainWindow& window)
{
    window.docks().reveal("flow");
    return stepping(window);
}

Act seeking(MainWindow& window)
{
    return [&window, random = std::mt19937_64()](int) mutable {
        const auto outputs =
            std::uint64_t(window.controller().frame()->run->judgement.actual.size());
        window.controller().move([output = Index(random() % outputs)](Session& session) {
            session.selectOutput(output);
        });
    };
}

void turnWheel(QWidget& widget, int notches)
{
    const QPoint middle = widget.rect().center();
    QWheelEvent wheel(middle, widget.mapToGlobal(middle), {}, {0, 120 * notches}, {}, {},
                      Qt::NoScrollPhase, false);
    QApplication::sendEvent(&widget, &wheel);
}

Act zooming(MainWindow& window)
{
    return [heatmap = window.findChild<Heatmap*>("error")](int i) {
        turnWheel(*heatmap, i / 25 % 2 == 0 ? 1 : -1);
    };
}

Act panning(MainWindow& window)
{
    auto* const heatmap = window.findChild<Heatmap*>("error");
    turnWheel(*heatmap, 4);
    QTest::mousePress(heatmap, Qt::LeftButton);
    return [heatmap](int i) {
        const QPoint point = heatmap->rect().center() + QPoint(5, 4) * std::abs(i % 40 - 20);
        QMouseEvent drag(QEvent::MouseMove, point, heatmap->mapToGlobal(point), Qt::NoButton,
                         Qt::LeftButton, {});
        QApplication::sendEvent(heatmap, &drag);
    };
}

template <Act (*MakeAct)(MainWindow&)>
void timeEvents(benchmark::State& state, const Showing& showing)
{
    MainWindow window(showing.devices);
    open(window, showing);
    const Act act = MakeAct(window);
    settle(window);
    const FramePointer first = window.controller().frame();
    std::vector<double> times;
    while (state.KeepRunning()) {
        const Stopwatch stopwatch;
        act(int(times.size()));
        settle(window);
        times.push_back(1e3 * stopwatch.seconds());
    }
    if (MakeAct == stepping && first == window.controller().frame())
        return state.SkipWithError("the window did not get the keys");
    std::ranges::sort(times);
    state.counters["median_ms"] = times[times.size() / 2];
    state.counters["p95_ms"] = times[times.size() * 95 / 100];
    state.counters["worst_ms"] = times.back();
}

/// The longest that a 1 ms timer waits while a layer replaces the opening example, and while that
/// replaces it again.
void timeLoad(benchmark::State& state, const Showing& showing)
{
    const Showing opening{{"example:cat"}, {}, showing.devices};
    MainWindow window(showing.devices);
    open(window, opening);
    double longest = 0;
    Stopwatch sinceTick;
    QTimer ticks;
    ticks.callOnTimeout(
        [&] { longest = std::max(longest, std::exchange(sinceTick, {}).seconds()); });
    ticks.start(1);
    while (state.KeepRunning()) {
        for (const Showing* next : {&showing, &opening}) {
            window.start(next->request, next->path);
            settle(window);
            QTest::qWait(100);
        }
    }
    state.counters["held_ms"] = 1e3 * longest;
}

/// Ours is from the start of the program to its end, with a picture of the window saved between.
void timeStart(benchmark::State& state)
{
    const QTemporaryDir folder;
    const auto milliseconds = [&state](const QString& program, const QStringList& arguments) {
        QProcess process;
        const Stopwatch stopwatch;
        process.start(program, arguments);
        if (!process.waitForFinished() || process.exitCode() != 0)
            state.SkipWithError("PYTHON must name a Python that has PyTorch");
        return 1e3 * stopwatch.seconds();
    };
    std::array<std::vector<double>, 2> times;
    while (state.KeepRunning()) {
        times[0].push_back(milliseconds(QApplication::applicationDirPath() + "/convscope-gui",
                                        {"--screenshot", folder.filePath("window.bmp")}));
        times[1].push_back(
            milliseconds(qEnvironmentVariable("PYTHON", "python3"), {"-c", "import torch"}));
    }
    for (std::vector<double>& series : times)
        std::ranges::sort(series);
    state.counters["window_ms"] = times[0][times[0].size() / 2];
    state.counters["import_torch_ms"] = times[1][times[1].size() / 2];
}

} // namespace

void addWindowBenchmarks(const CaseRequest& request, const PathRequest& path, Devices& devices)
{
    using Function = void (*)(benchmark::State&, const Showing&);
    for (const auto& [name, function] : std::initializer_list<std::pair<std::string, Function>>{
             {"step", timeEvents<stepping>}, {"seek", timeEvents<seeking>}}) {
        benchmark::RegisterBenchmark(
            ("window-" + name + '/' + path.name + '/' + request.source).c_str(), function,
            Showing{request, path, devices})
            ->Iterations(name == "seek" ? TimedEvents / 4 : TimedEvents)
            ->Unit(benchmark::kMillisecond);
    }
}

void addWindowSizeBenchmarks(Devices& devices)
{
    const auto add = [&devices](const std::string& name, auto function, const char* descriptor,
                                const char* path, int iterations) {
        benchmark::RegisterBenchmark((name + '/' + path + '/' + descriptor).c_str(), function,
                                     Showing{{descriptor}, {path}, devices})
            ->Iterations(iterations)
            ->Unit(benchmark::kMillisecond);
    };
    for (const char* descriptor : {"mb1ic16ih64oc16kh3ph1", "mb1ic16ih640oc16kh3ph1"}) {
        for (const char* path : {"im2col", "lds"}) {
            add("growth-step", timeEvents<stepping>, descriptor, path, TimedEvents);
            add("growth-flow", timeEvents<steppingInFlow>, descriptor, path, TimedEvents);
            add("growth-seek", timeEvents<seeking>, descriptor, path, TimedEvents);
        }
        add("growth-zoom", timeEvents<zooming>, descriptor, "im2col", TimedEvents);
        add("growth-pan", timeEvents<panning>, descriptor, "im2col", TimedEvents);
    }
    for (const char* descriptor : {"mb1ic1ih7100oc1kh3ph1", "mb16ic3ih224oc64kh3ph1"}) {
        add("huge-load", timeLoad, descriptor, "im2col", 1);
        add("huge-step", timeEvents<stepping>, descriptor, "im2col", TimedEvents);
        add("huge-seek", timeEvents<seeking>, descriptor, "im2col", TimedEvents);
        add("huge-zoom", timeEvents<zooming>, descriptor, "im2col", TimedEvents);
        add("huge-pan", timeEvents<panning>, descriptor, "im2col", TimedEvents);
    }
    benchmark::RegisterBenchmark("window-start", timeStart)
        ->Iterations(7)
        ->Unit(benchmark::kMillisecond);
}

} // namespace convscope
