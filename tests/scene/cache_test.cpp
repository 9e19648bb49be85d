#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

#include <atomic>

#include "pica200/assets/lazy_image.h"
#include "pica200/scene/compile/cached.h"
#include "support/catch.h"
#include "support/scratch.h"

namespace pica200::test {
namespace {

/// As when a sibling task has thrown.
template <class Work>
void while_cancelled(const Work& work) {
    tbb::task_group group;
    group.run_and_wait([&] {
        group.cancel();
        work();
    });
}

int count_in_parallel() {
    std::atomic<int> count = 0;
    tbb::parallel_for(0, 1000, [&](int /*step*/) { ++count; });
    return count;
}

TEST_CASE("A value that is kept for others is finished, even if its asker is cancelled", "[cache]") {
    while_cancelled([] { REQUIRE(count_in_parallel() == 0); });

    AssetCache cache;
    while_cancelled([&] { cache.get<int>(CacheKey("count"), [](CacheNotes&) { return count_in_parallel(); }); });
    CHECK(*cache.find<int>(CacheKey("count")) == 1000);

    const SharedImage image = lazy_image("count", [] { return Image(count_in_parallel(), 1); });
    while_cancelled([&] { image->keep(); });
    CHECK(image->pixels().width == 1000);
}

TEST_CASE("Of several values that fail the first is reported, and the sound ones are kept", "[cache]") {
    std::vector<CacheKey> keys;
    keys.reserve(64);
    for (int i = 0; i < 64; ++i) keys.push_back(CacheKey("number").add(i));
    AssetCache cache;
    const auto make = [](std::size_t i, CacheNotes& /*notes*/) {
        if (i >= 30 && i % 2 == 0) throw Error({.cause = std::to_string(i)});
        return i;
    };
    CHECK(error_from([&] { get_all<std::size_t>(cache, keys, make); }) == "30");
    for (std::size_t i = 30; i < keys.size(); ++i) CHECK((cache.find<std::size_t>(keys[i]) != nullptr) == (i % 2 == 1));
}

}  // namespace
}  // namespace pica200::test
