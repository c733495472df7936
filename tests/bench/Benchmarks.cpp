// What a user waits for, on a small and a large layer. docs/performance.md has the figures.
#include "Window.h"
#include "debugger/Opening.h"
#include "views/drawing/Theme.h"
#include "views/panels/View.h"

#include <QApplication>
#include <benchmark/benchmark.h>

#include <QTemporaryDir>
#include <random>

namespace convscope {
namespace {

struct Layer {

    const char* dense;
    const char* depthwise;
    const char* local;
};

/// Small, large, and deep, which has the longest units.
constexpr auto Layers = std::to_array<Layer>({
    {"mb1ic3ih56oc12kh3ph1", "g32mb1ic32ih28oc32kh3ph1", "mb1ic3ih16oc29kh3ph1"},
    {"mb8ic64ih56oc64kh3ph1", "g144mb8ic144ih56oc144kh3ph1", "mb2ic16ih55oc16kh9ph4"},
    {"mb1ic512ih7oc512kh3ph1", "g960mb1ic960ih7oc960kh5ph2", "mb8ic128ih7oc128kh3ph1"},
});

struct Subject {
    std::string descriptor;
    PathRequest path;
    Devices& devices;
    std::map<std::string, std::string> flags;

    Case load() const { return loadCase({descriptor, flags}); }
    Session open() const
    {
        return Session(std::make_shared<const Run>(runPath(load(), path, devices)));
    }
};

void countWork(benchmark::State& state, const Case& data)
{
    state.counters["FLOP/s"] = {2 * data.problem.multiplyAdds(),
                                benchmark::Counter::kIsIterationInvariantRate};
}

void reference(benchmark::State& state, const Subject& subject)
{
    const Case data = subject.load();
    while (state.KeepRunning())
        benchmark::DoNotOptimize(computeReference(data));
    countWork(state, data);
}

void verdict(benchmark::State& state, const Subject& subject)
{
    const Case data = subject.load();
    const Tensor actual = computeReference(data).expected.rowMajor(DType::F32);
    while (state.KeepRunning())
        benchmark::DoNotOptimize(judge(data, actual));
    countWork(state, data);
}

/// Of a flipped kernel, which is found, or of outputs that are squared, which no cause explains.
template <bool Known>
void diagnosis(benchmark::State& state, const Subject& subject)
{
    const Case data = subject.load();
    Case flipped = data;
    flipped.problem.mode = Mode::Convolution;
    const Tensor actual = computeReference(Known ? flipped : data).expected.rowMajor(DType::F32);
    for (float& value : std::span(actual.data<float>(), size_t(actual.size())))
        value *= Known ? 1 : value;
    const Judgement judgement = judge(data, actual);
    while (state.KeepRunning()) {
        if ((diagnose(data, judgement).confirmed() != nullptr) != Known)
            state.SkipWithError("the diagnosis is not the one to be timed");
    }
}

/// The kernel alone, as `check` reports it.
void run(benchmark::State& state, const Subject& subject)
{
    const Case data = subject.load();
    const std::unique_ptr<Program> program = findPath(subject.path.name).make(data, {});
    while (state.KeepRunning())
        state.SetIterationTime(execute(*program, subject.path, subject.devices).seconds);
    countWork(state, data);
}

/// The checks over the usual sample of units.
void findings(benchmark::State& state, const Subject& subject)
{
    const Case data = subject.load();
    const std::unique_ptr<Program> program = findPath(subject.path.name).make(data, {});
    while (state.KeepRunning())
        benchmark::DoNotOptimize(Inspector(*program, data, {}).result());
}

/// Moves that stay in the unit, and moves that go to a random output's.
Move stepper()
{
    return [random = std::make_shared<std::mt19937_64>()](Session& session) {
        const Position at = session.selection().position;
        session.goTo({at.stage, at.unit, Index((*random)() % std::uint64_t(session.stepCount()))});
    };
}

Move seeker()
{
    return [random = std::make_shared<std::mt19937_64>()](Session& session) {
        session.selectOutput(
            Index((*random)() % std::uint64_t(session.run().judgement.actual.size())));
    };
}

template <Move (*Mover)()>
void inCore(benchmark::State& state, const Subject& subject)
{
    Session session = subject.open();
    session.frame();
    const Move move = Mover();
    while (state.KeepRunning()) {
        move(session);
        benchmark::DoNotOptimize(session.frame());
    }
}

void registerAll(Devices& devices)
{
    using Function = void (*)(benchmark::State&, const Subject&);
    const auto add = [](const std::string& name, Function function, const Subject& subject) {
        auto* const added = benchmark::RegisterBenchmark((name + '/' + subject.descriptor).c_str(),
                                                         function, subject);
        added->Unit(benchmark::kMillisecond);
        return function == run ? added->UseManualTime() : added->UseRealTime();
    };
    for (const Layer& layer : Layers) {
        for (const char* descriptor : {layer.dense, layer.depthwise}) {
            add("reference", reference, {descriptor, {}, devices});
            add("verdict", verdict, {descriptor, {}, devices});
            add("diagnosis/found", diagnosis<true>, {descriptor, {}, devices});
            add("diagnosis/not-found", diagnosis<false>, {descriptor, {}, devices});
        }
        for (const Path& path : builtInPaths()) {
            if (path.isFaulty())
                continue;
            const std::string name(path.name);
            Subject subject{name == "depthwise" ? layer.depthwise
                            : name == "local"   ? layer.local
                                                : layer.dense,
                            {name},
                            devices};
            if (name == "local")
                subject.flags["op"] = "local";
            if (name == "matmul-mk4-dot")
                subject.flags["dtype"] = "int8";
            add("run/" + name, run, subject);
            if (path.isGpu())
                add("interpret/" + name, run,
                    {subject.descriptor, {.name = name, .interpret = true}, devices});
            add("findings/" + name, findings, subject);
            add("step/" + name, inCore<stepper>, subject);
            add("seek/" + name, inCore<seeker>, subject);
            addWindowBenchmarks({subject.descriptor, subject.flags}, subject.path, devices);
        }
    }
}

} // namespace
} // namespace convscope

int main(int argc, char** argv)
{
    convscope::serveDevicesIfAsked(argc, argv);
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv))
        return 2;
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const QTemporaryDir noSettings;
    qputenv("XDG_CONFIG_HOME", noSettings.path().toLocal8Bit());
    QApplication application(argc, argv);
    convscope::theme::apply(true);
    convscope::Devices devices;
    benchmark::AddCustomContext("device", devices.list().empty() ? "none" : devices.list()[0].name);
    convscope::registerAll(devices);
    convscope::addWindowSizeBenchmarks(devices);
    benchmark::RunSpecifiedBenchmarks();
}
