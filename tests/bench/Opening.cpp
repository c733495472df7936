// Opening a large file, from the page cache.
#include "../support/Folder.h"

#include <benchmark/benchmark.h>

namespace convscope {
namespace {

void openGibibyteNpy(benchmark::State& state)
{
    const Folder folder;
    const std::string file =
        folder.save("x.npy", sentinelTensor(DType::F32, Layout({4, 64, 1024, 1024})));
    while (state.KeepRunning())
        benchmark::DoNotOptimize(parseNpy(readFile(file)).at(0));
}

BENCHMARK(openGibibyteNpy)->Unit(benchmark::kMillisecond)->UseRealTime();

} // namespace
} // namespace convscope
