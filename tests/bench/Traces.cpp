// A trace with 200 MB of tensors, beside NumPy with the same ones. PYTHON names a Python that has
// it.
#include "../support/Folder.h"
#include "debugger/Opening.h"
#include "io/Trace.h"
#include "process/Watch.h"

#include <benchmark/benchmark.h>

namespace convscope {
namespace {

/// Its input and its output take 100 MB each.
Run runWithOwnTensors()
{
    Case data = openCase({"mb8ic64ih224oc64kh3ph1"});
    data.generated.clear();
    Devices devices;
    return runPath(data, {"im2col"}, devices);
}

class LargeTrace : public benchmark::Fixture {
protected:
    void SetUp(benchmark::State& /*state*/) override
    {
        m_folder.emplace();
        m_run = runWithOwnTensors();
        saveTrace(file(), *m_run, {});
    }
    void TearDown(benchmark::State& /*state*/) override
    {
        m_run.reset();
        m_folder.reset();
    }

    std::string file() const { return *m_folder / "a.convtrace"; }

    /// The time of `statement` alone, with the trace's tensors in `t` and saved once in `npz`.
    void timeNumPy(benchmark::State& state, std::string_view statement) const
    {
        const std::string script =
            fmt::format("import sys, timeit, numpy\n"
                        "trace = numpy.load(sys.argv[1])\n"
                        "t = {{k: trace[k] for k in ('input', 'weights', 'bias', 'actual')}}\n"
                        "npz = sys.argv[1] + '.npz'\n"
                        "numpy.savez_compressed(npz, **t)\n"
                        "print(timeit.timeit(lambda: {}, number=1))",
                        statement);
        const char* const python = std::getenv("PYTHON");
        while (state.KeepRunning()) {
            const Watched watched =
                watchProgram({python ? python : "/usr/bin/python3", "-c", script, file()},
                             [](double) { return true; });
            if (!watched.ending || !watched.ending->isSuccess())
                return state.SkipWithError(watched.errors.c_str());
            state.SetIterationTime(std::stod(watched.output));
        }
    }

    std::optional<Folder> m_folder;
    std::optional<convscope::Run> m_run;
};

BENCHMARK_DEFINE_F(LargeTrace, save)(benchmark::State& state)
{
    while (state.KeepRunning())
        saveTrace(file(), *m_run, {});
}

BENCHMARK_DEFINE_F(LargeTrace, read)(benchmark::State& state)
{
    while (state.KeepRunning())
        benchmark::DoNotOptimize(readTrace(file()).data.input.at(0));
}

/// Reading it, judging its output again, checking its steps and showing one.
BENCHMARK_DEFINE_F(LargeTrace, open)(benchmark::State& state)
{
    while (state.KeepRunning())
        benchmark::DoNotOptimize(Session(openTrace(file())).frame().stepCount());
}

BENCHMARK_DEFINE_F(LargeTrace, numpySavezCompressed)(benchmark::State& state)
{
    timeNumPy(state, "numpy.savez_compressed(npz, **t)");
}

BENCHMARK_DEFINE_F(LargeTrace, numpyLoad)(benchmark::State& state)
{
    timeNumPy(state, "dict(numpy.load(npz))");
}

void threeTimes(benchmark::internal::Benchmark* timed)
{
    timed->Unit(benchmark::kMillisecond)->Iterations(3);
}

BENCHMARK_REGISTER_F(LargeTrace, save)->Apply(threeTimes)->UseRealTime();
BENCHMARK_REGISTER_F(LargeTrace, read)->Apply(threeTimes)->UseRealTime();
BENCHMARK_REGISTER_F(LargeTrace, open)->Apply(threeTimes)->UseRealTime();
BENCHMARK_REGISTER_F(LargeTrace, numpySavezCompressed)
    ->Unit(benchmark::kMillisecond)
    ->Iterations(1)
    ->UseManualTime();
BENCHMARK_REGISTER_F(LargeTrace, numpyLoad)
    ->Unit(benchmark::kMillisecond)
    ->Iterations(1)
    ->UseManualTime();

} // namespace
} // namespace convscope
