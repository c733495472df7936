#include "tensor/Memory.h"

#include "tensor/InputError.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace convscope {
namespace {

double memoryLimit()
{
    double limit = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
    rlimit addressSpace{};
    if (getrlimit(RLIMIT_AS, &addressSpace) == 0)
        limit = std::min(limit, double(addressSpace.rlim_cur));
    double container = 0;
    if (std::ifstream("/sys/fs/cgroup/memory.max") >> container)
        limit = std::min(limit, container);
    return limit;
}

} // namespace

void requireMemory(double bytes, std::string_view what)
{
    constexpr double GiB = 1 << 30;
    if (const double limit = memoryLimit(); bytes > limit) {
        refuse("too large for memory: {} would need {:.1f} GiB, and there is {:.1f} GiB", what,
               bytes / GiB, limit / GiB);
    }
}

std::shared_ptr<std::byte> allocateBytes(size_t bytes)
{
    constexpr size_t HugePage = 2 << 20;
    const bool large = bytes >= 2 * HugePage;
    const std::align_val_t alignment{large ? HugePage : 64};
    void* memory = ::operator new(bytes, alignment);
#ifdef MADV_HUGEPAGE
    // Faulting in a large tensor a small page at a time costs as much as computing it.
    if (large)
        madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return {static_cast<std::byte*>(memory),
            [alignment](std::byte* block) { ::operator delete(block, alignment); }};
}

std::shared_ptr<std::byte> allocateZeros(size_t bytes)
{
    void* const memory = std::calloc(bytes + 1, 1);
    if (!memory)
        throw std::bad_alloc();
    return {static_cast<std::byte*>(memory), [](std::byte* block) { std::free(block); }};
}

} // namespace convscope
