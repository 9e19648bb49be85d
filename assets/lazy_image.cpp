#include "pica200/assets/lazy_image.h"

#include <tbb/task_arena.h>

namespace pica200 {

const Image& LazyImage::pixels() const {
    const std::scoped_lock lock(mutex_);
    if (make_) {
        // Isolated, or a thread that waits inside `make_` could pick up a task that wants this same lock.
        tbb::this_task_arena::isolate([this] { pixels_ = make_(); });
        make_ = nullptr;
    }
    return pixels_;
}

}  // namespace pica200
