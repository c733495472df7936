#include "tensor/Parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace convscope {

void parallelRanges(Index count, Index grain, const std::function<void(Index, Index)>& work)
{
    // Starting the thread pool costs more than a small problem does.
    if (count <= grain)
        return work(0, count);
    // While it waits, this thread must not take up an outer loop's work: the caller may hold a
    // lock.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(
            tbb::blocked_range<Index>(0, count, std::max<Index>(grain, 1)),
            [&](const tbb::blocked_range<Index>& range) { work(range.begin(), range.end()); });
    });
}

} // namespace convscope
