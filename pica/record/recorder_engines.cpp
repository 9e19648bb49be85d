// The Recorder's memory fills, transfers and LCD set-up, as the system's graphics service writes them.
#include "pica200/base/error.h"
#include "pica200/pica/engines/external_registers.h"
#include "pica200/pica/record/recorder.h"

namespace pica200 {
namespace {

u32 engine_code_of(ColorFormat format) { return static_cast<u32>(engine_format(static_cast<u32>(format))); }

u32 transfer_scaling(const Surface& source, const Surface& destination) {
    if (source.width == destination.width && source.height == destination.height) return 0;
    if (source.width == 2 * destination.width && source.height == destination.height) return 1;
    if (source.width == 2 * destination.width && source.height == 2 * destination.height) return 2;
    throw Error({.cause = "a display transfer can only keep the size, halve the width or halve both sides"});
}

u32 transfer_tiling(const Surface& source, const Surface& destination) {
    const u32 side = std::max(source.tile_side, destination.tile_side);
    if (side == 0) throw Error({.cause = "a display transfer needs a tiled source or destination"});
    const u32 direction = destination.tile_side == 0 ? 0
                          : source.tile_side == 0    ? io::kTransferToTiles
                                                     : io::kTransferKeepsTiles;
    return direction | (side == 32 ? io::kTransferBlocksOf32 : 0);
}

}  // namespace

void Recorder::fill(u32 address, u32 size, u32 value, u32 value_bytes) {
    submit();
    write_external(io::kFillStart, address >> 3);
    write_external(io::kFillEnd, (address + size) >> 3);
    write_external(io::kFillValue, value);
    write_external(io::kFillControl, (value_bytes - 2) << 8 | 1);
}

void Recorder::clear_color(const Framebuffer& target, Rgba8 color) {
    const u32 bytes = bytes_per_pixel(target.color_format);
    fill(target.color_address, target.width * target.height * bytes, pack_pixel(target.color_format, color), bytes);
}

void Recorder::clear_depth(const Framebuffer& target, u32 depth, u8 stencil) {
    const u32 bytes = bytes_per_pixel(target.depth_format);
    fill(target.depth_address, target.width * target.height * bytes, u32{stencil} << 24 | bit_field(depth, 0, 24),
         bytes);
}

void Recorder::transfer(const Surface& source, const Surface& destination, bool flip) {
    const u32 size = source.width | source.height << 16;  // both registers take the size before scaling
    start_transfer(source.address, destination.address,
                   (flip ? io::kTransferFlip : 0) | transfer_tiling(source, destination) |
                       engine_code_of(source.format) << 8 | engine_code_of(destination.format) << 12 |
                       transfer_scaling(source, destination) << 24,
                   {{io::kTransferOutputSize, size}, {io::kTransferInputSize, size}});
}

void Recorder::copy(u32 source, u32 destination, u32 size) {
    start_transfer(source, destination, io::kTransferRawCopy,
                   {{io::kCopyBytes, size}, {io::kCopySourceLine, 0}, {io::kCopyDestinationLine, 0}});
}

void Recorder::show(Screen screen, const Surface& surface) {
    constexpr u32 kWideLines = 800;
    constexpr u32 kAlternateEyes = 1 << 5;
    constexpr u32 kDoubleLines = 1 << 6;
    constexpr u32 kDisplayOn = 0x00010501;
    submit();
    const u32 base = screen == Screen::Bottom ? io::kBottomScreen : io::kTopScreen;
    const u32 buffer = base + (screen == Screen::TopRightEye ? io::kScreenRightBuffer : io::kScreenLeftBuffer);
    const u32 mode = screen == Screen::TopRightEye                          ? kAlternateEyes
                     : screen == Screen::Top && surface.height < kWideLines ? kDoubleLines
                                                                            : 0;
    const u32 burst = surface.address < kMainMemoryStart ? 0x300 : 0x100;
    write_external(buffer, surface.address);
    write_external(buffer + 4, surface.address);
    write_external(base + io::kScreenFormat, engine_code_of(surface.format) | mode | burst);
    write_external(base + io::kScreenStride, surface.width * bytes_per_pixel(surface.format));
    write_external(base + io::kScreenControl, kDisplayOn);
    write_external(base + io::kScreenSelect, 0);
}

void Recorder::end_frame() {
    submit();
    trace_.events.emplace_back(FrameMarker{});
}

void Recorder::start_transfer(u32 source, u32 destination, u32 flags, std::initializer_list<RegisterWrite> sizes) {
    submit();
    write_external(io::kTransferSource, source >> 3);
    write_external(io::kTransferDestination, destination >> 3);
    trace_.events.insert(trace_.events.end(), sizes.begin(), sizes.end());
    write_external(io::kTransferFlags, flags);
    write_external(io::kTransferControl, 1);
}

}  // namespace pica200
