#include "pica200/base/heap.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace pica200 {

void prepare_heap() {
#ifdef __GLIBC__
    constexpr int kHeapBytes = 30 << 20;
    constexpr std::size_t kHugePage = 2 << 20;
    mallopt(M_MMAP_THRESHOLD, kHeapBytes + kHugePage);
    mallopt(M_TRIM_THRESHOLD, 2 * kHeapBytes);
    // Each thread's own heap reserves 64 MiB of addresses, which soon uses up a limit on them.
    if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
    void* block = std::aligned_alloc(kHugePage, kHeapBytes - 2 * kHugePage);
    madvise(block, kHeapBytes - 2 * kHugePage, MADV_HUGEPAGE);
    std::free(block);
#endif
}

}  // namespace pica200
