#include <cstring>
#include <numeric>

#include "pica200/pica/memory/memory.h"
#include "support/catch.h"
#include "support/rig.h"

namespace pica200::test {
namespace {

constexpr u32 kEngineInput = kMainMemoryStart;
constexpr u32 kEngineOutput = kVramStart;

/// Each RGBA8 pixel in memory holds its own number.
Gpu gpu_with_numbered_pixels(u32 count) {
    std::vector<u32> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    Gpu gpu;
    gpu.load(kEngineInput, SharedBytes::copy_of(raw_bytes(numbers)));
    return gpu;
}

void run_transfer(Gpu& gpu, u32 input_width, u32 width, u32 height, u32 flags) {
    gpu.write(io::kTransferSource, kEngineInput >> 3);
    gpu.write(io::kTransferDestination, kEngineOutput >> 3);
    gpu.write(io::kTransferInputSize, input_width | height << 16);
    gpu.write(io::kTransferOutputSize, width | height << 16);
    gpu.write(io::kTransferFlags, flags);
    gpu.write(io::kTransferControl, 1);
}

u32 output_word(const Gpu& gpu, u32 number) {
    u32 word = 0;
    std::memcpy(&word, gpu.memory(kEngineOutput + 4 * number, 4).data(), 4);
    return word;
}

}  // namespace

TEST_CASE("Without the crop bit, a transfer reads its input as if it had the output's width") {
    // The first is an expectation of citra-emu/hwtests. In the second, tile 29 of tile row 49 ends at 64 * (49 * 64 +
    // 30) - 1.
    const auto [flags, last] = GENERATE(table<u32, u32>({{0, 95999}, {io::kTransferCrop, 202623}}));
    Gpu gpu = gpu_with_numbered_pixels(512 * 400);
    run_transfer(gpu, 512, 240, 400, flags);
    CHECK(output_word(gpu, 240 * 400 - 1) == last);
    CHECK(gpu.read(io::kTransferControl) == 0x100);
}

TEST_CASE("A flipped and cropped transfer lands further on in memory") {
    Gpu gpu = gpu_with_numbered_pixels(256 * 16);
    run_transfer(gpu, 256, 240, 16, io::kTransferCrop | io::kTransferFlip);
    constexpr u32 kSkew = 16 * 15;
    CHECK(output_word(gpu, kSkew - 1) == 0);
    CHECK(output_word(gpu, kSkew) == 64 * 32 + 42);  // column 0 of row 15
    CHECK(output_word(gpu, kSkew + 15 * 240 + 3) == 5);
}

TEST_CASE("A transfer that would hang writes nothing") {
    Gpu gpu = gpu_with_numbered_pixels(64 * 16);
    run_transfer(gpu, 64, 64, 16, 1 << 8);
    CHECK(gpu.would_hang());
    CHECK(output_word(gpu, 100) == 0);
}

TEST_CASE("A screen shows its buffer turned upright, through its colour table") {
    Gpu gpu = gpu_with_numbered_pixels(256 * 802);
    CHECK(!gpu.screen(Screen::Top));
    const auto write = [&](u32 offset, u32 value) { gpu.write(io::kTopScreen + offset, value); };
    // Green and blue are bits 16 to 23 and 8 to 15 of the number, so with lines of 256 they give the line.
    const auto line_at = [&](Screen screen, int x) {
        const Rgba8 color = gpu.screen(screen).value_or(Image(1, 1)).at(x, 0);
        return color.g << 8 | color.b;
    };
    write(io::kScreenLeftBuffer, kEngineInput);
    write(io::kScreenLeftBuffer + 4, kEngineInput + 1024);
    write(io::kScreenRightBuffer, kEngineInput + 2048);
    write(io::kScreenStride, 1024);
    write(io::kScreenSelect, 0);
    CHECK(line_at(Screen::Top, 399) == 399);
    SECTION("the second buffer") {
        write(io::kScreenSelect, 1);
        CHECK(line_at(Screen::Top, 7) == 8);
    }
    SECTION("3D") {
        write(io::kScreenFormat, 1 << 5);
        CHECK(line_at(Screen::Top, 7) == 7);
        CHECK(line_at(Screen::TopRightEye, 7) == 9);
    }
    SECTION("wide") {
        write(io::kScreenFormat, 0);
        CHECK(line_at(Screen::Top, 799) == 799);
    }
    SECTION("a negative stride") {
        write(io::kScreenLeftBuffer, kEngineInput + 1024 * 500);
        write(io::kScreenStride, 0U - 1024);
        CHECK(line_at(Screen::Top, 100) == 400);
    }
    SECTION("the colour table") {
        write(io::kScreenColorIndex, 6);
        write(io::kScreenColorEntry, 0);
        write(io::kScreenColorEntry, 0x630000);
        CHECK(line_at(Screen::Top, 7) == 99);
    }
    SECTION("the first pixel of a line is at the bottom") {
        write(io::kScreenFormat, 0x41);
        write(io::kScreenLeftBuffer, kEngineInput + 4 * 0x0102);
        CHECK(gpu.screen(Screen::Top).value_or(Image(400, 240)).at(0, 239) == Rgba8{0, 1, 2, 255});
    }
    SECTION("a solid colour") {
        gpu.write(io::kTopFillColor, 0x01030201);
        CHECK(gpu.screen(Screen::Top) == Image(400, 240, {1, 2, 3, 255}));
    }
}

TEST_CASE("Memory acts as a plain array, however loads, writes and resets overlap") {
    constexpr u32 kSize = 256;
    Dice dice(9);
    Memory memory([](AddressRange /*changed*/) {});
    Bytes plain(kSize);
    for (u32 round = 0; round < 3000; ++round) {
        const u32 offset = dice.below(kSize);
        const AddressRange range{kVramStart + offset, 1 + dice.below(std::min(kSize - offset, 40U))};
        const auto mirror = std::span(plain).subspan(offset, range.size);
        const auto value = static_cast<u8>(round);
        const u32 action = dice.below(41);
        if (action == 40) {
            memory.reset();
            plain.assign(kSize, 0);
        } else if (action % 4 == 0) {
            std::iota(mirror.begin(), mirror.end(), value);
            memory.load(static_cast<u32>(range.start), SharedBytes::copy_of(mirror));
        } else if (action % 4 == 1) {
            std::fill_n(memory.overwrite(range, "").begin(), range.size, value);
            std::fill(mirror.begin(), mirror.end(), value);
        } else if (action % 4 == 2) {
            memory.modify(range, "")[0] = mirror[0] = value;
        } else {
            REQUIRE(std::equal(mirror.begin(), mirror.end(), memory.read(range, "").bytes.begin()));
        }
    }
}

}  // namespace pica200::test
