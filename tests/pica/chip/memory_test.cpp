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

TEST_CASE("Two textures that the chip itself wrote are told apart by their addresses", "[memory]") {
    Rig rig;
    TextureUnit& unit = rig.bind(0, 8, 8, std::vector<Rgba8>(64));
    rig.fill(kVramStart + 0x10000, 256, 0x112233FF, 4);
    rig.fill(kVramStart + 0x20000, 256, 0x445566FF, 4);
    for (const u32 offset : {0x10000, 0x20000}) {
        unit.address = kVramStart + offset;
        rig.cover();
    }
    CHECK(rig.pixel() == Rgba8{0x44, 0x55, 0x66, 255});
}

TEST_CASE("Where the depth buffer overlaps the colour buffer, colour is kept, and depth elsewhere", "[memory]") {
    Rig rig;
    rig.target.color_address = kVramStart + 0x100000;
    rig.target.depth_address = rig.target.color_address + 512;  // each buffer has 1,024 bytes
    rig.merger.depth = {.enabled = true, .function = Compare::Always};
    rig.cover(Rgba8{1, 2, 3, 4}, 1);
    const ByteView bytes = rig.gpu().memory(rig.target.color_address + 1020, 7);
    CHECK(Bytes(bytes.begin(), bytes.end()) == Bytes{4, 3, 2, 1, 255, 255, 255});
}

TEST_CASE("A command list runs to its end even if it draws over itself", "[memory]") {
    constexpr u32 kTarget = kVramStart + 0x100000;
    Rig rig;
    rig.target.color_address = kTarget;
    rig.cover(Rgba8{});
    Gpu& gpu = rig.gpu();
    const u32 size = gpu.read(io::kListSize) * 8;
    const SharedBytes list = SharedBytes::copy_of(gpu.memory(gpu.read(io::kListAddress) * 8, size));
    const u32 start = kTarget + 1024 - size;
    gpu.load(start, list);
    gpu.load(start, list.slice(0, 8));  // in two loads, so that it is read from the chip's own memory
    gpu.write(io::kListAddress, start / 8);
    gpu.write(io::kListStart, 1);
    CHECK(gpu.counters().draws == 2);
    CHECK_FALSE(gpu.would_hang());
}

}  // namespace pica200::test
