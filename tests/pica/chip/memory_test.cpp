#include "pica200/pica/memory/memory.h"

#include <algorithm>

#include "support/catch.h"
#include "support/rig.h"

namespace pica200::test {

TEST_CASE("Memory behaves as one array, however its ranges come to be joined", "[memory]") {
    constexpr u32 kMebi = 1 << 20;
    constexpr u32 kSize = 24 * kMebi;
    Dice dice(GENERATE(1U, 2U, 3U));
    Memory memory([](AddressRange /*range*/) {});
    for (int trace = 0; trace < 2; ++trace) {
        Bytes expected(kSize);
        // Ranges gather around the multiples of 2 MiB, where windows end.
        const auto some_range = [&] {
            return AddressRange{kMainMemoryStart + 2 * kMebi * (1 + dice.below(11)) - 600 + dice.below(1000),
                                1 + dice.below(300)};
        };
        const auto model = [&](AddressRange range) {
            return std::span(expected).subspan(range.start - kMainMemoryStart, range.size);
        };
        for (int step = 0; step < 300; ++step) {
            const AddressRange range = some_range();
            const AddressRange other = some_range();
            const auto value = static_cast<u8>(dice.word());
            if (step % 3 == 0) {
                memory.load(static_cast<u32>(range.start), SharedBytes(Bytes(range.size, value)));
                std::ranges::fill(model(range), value);
            } else if (step % 3 == 1) {
                for (const std::span<u8> bytes : memory.modify_both(range, "", other, "")) bytes[0] ^= value;
                for (const AddressRange changed : {range, other}) model(changed)[0] ^= value;
            } else {
                const MemoryView first = memory.read(range, "");
                const MemoryView second = memory.read(other, "");
                REQUIRE(std::ranges::equal(first.bytes, model(range)));
                REQUIRE(std::ranges::equal(second.bytes, model(other)));
            }
        }
        if (trace == 1) CHECK(std::ranges::equal(memory.read({kMainMemoryStart, kSize}, "").bytes, expected));
        memory.reset();
    }
}

}  // namespace pica200::test
