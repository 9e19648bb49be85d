#include "support/catch.h"
#include "targets.h"

namespace pica200::test {

// A seed that is refused would leave the fuzzer at the reader's door.
TEST_CASE("Every fuzz target accepts its seeds", "[fuzz]") {
    for (const FuzzTarget& target : fuzz_targets()) {
        INFO(target.name);
        const std::vector<Bytes> seeds = target.seeds();
        CHECK_FALSE(seeds.empty());
        for (const Bytes& seed : seeds) CHECK_NOTHROW(target.run(seed));
    }
}

}  // namespace pica200::test
