#include "pica200/assets/mesh/buckets.h"

#include <random>

#include "support/catch.h"

namespace pica200::test {
namespace {

TEST_CASE("Each bucket holds the items that were added to it, in order", "[assets][mesh]") {
    std::mt19937 random(GENERATE(range(0, 30)));
    std::vector<std::vector<std::size_t>> expected(1 + random() % 12);
    std::vector<std::size_t> owners(random() % 30);
    for (std::size_t item = 0; item < owners.size(); ++item) {
        owners[item] = random() % expected.size();
        expected[owners[item]].push_back(item);
    }
    const Buckets<std::size_t> buckets(expected.size(), [&](auto add) {
        for (std::size_t item = 0; item < owners.size(); ++item) add(owners[item], item);
    });
    for (std::size_t i = 0; i < expected.size(); ++i)
        CHECK(std::vector(buckets[i].begin(), buckets[i].end()) == expected[i]);
}

}  // namespace
}  // namespace pica200::test
