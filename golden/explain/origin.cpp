#include "pica200/golden/explain/origin.h"

#include <map>

namespace pica200 {
namespace {

std::optional<Screen> shown_screen(const Gpu& gpu) {
    for (const Screen screen : {Screen::Top, Screen::Bottom})
        if (gpu.screen(screen)) return screen;
    return std::nullopt;
}

u32 shown_address(const Gpu& gpu, Screen screen) {
    const u32 base = screen == Screen::Bottom ? io::kBottomScreen : io::kTopScreen;
    const u32 buffers = base + (screen == Screen::TopRightEye ? io::kScreenRightBuffer : io::kScreenLeftBuffer);
    return gpu.read(buffers + 4 * bit_field(gpu.read(base + io::kScreenSelect), 0, 1));
}

/// The last display transfer into `output`, which needs only its address and size.
std::optional<PictureOrigin> transfer_into(const Trace& trace, const PictureLocation& output) {
    std::map<u32, u32> registers;
    for (u32 address = io::kTransferSource; address <= io::kTransferFlags; address += 4) {
        const std::size_t index = (address - io::kExternalBase) / 4;
        if (index < trace.initial.external_registers.size())
            registers[address] = trace.initial.external_registers[index];
    }
    std::optional<PictureOrigin> origin;
    for (const TraceEvent& event : trace.events) {
        const auto* write = std::get_if<RegisterWrite>(&event);
        if (write == nullptr) continue;
        registers[write->address] = write->value;
        if (write->address != io::kTransferControl || bit_field(write->value, 0, 1) == 0) continue;
        const u32 flags = registers[io::kTransferFlags];
        if (registers[io::kTransferDestination] << 3 != output.output.address || (flags & io::kTransferRawCopy) != 0)
            continue;
        const u32 scaling = bit_field(flags, 24, 2);
        origin = {output, (flags & io::kTransferFlip) != 0};
        origin->location.target.address = registers[io::kTransferSource] << 3;
        origin->location.samples_x = scaling == 0 ? 1 : 2;
        origin->location.samples_y = scaling == 2 ? 2 : 1;
    }
    return origin;
}

}  // namespace

std::optional<PictureOrigin> find_origin(const Trace& trace, const Gpu& gpu, std::optional<Screen> screen) {
    if (!screen) screen = shown_screen(gpu);
    if (screen) {
        const Image shown = read_screen(gpu, {}, screen);
        PictureLocation output =
            whole_surface({shown_address(gpu, *screen), static_cast<u32>(shown.height), static_cast<u32>(shown.width)});
        output.sideways = true;
        return transfer_into(trace, output);
    }
    if (const std::optional<Surface> output = gpu.last_transfer()) return transfer_into(trace, whole_surface(*output));
    if (const std::optional<Framebuffer> target = gpu.last_framebuffer()) return PictureOrigin{whole_picture(*target)};
    return std::nullopt;
}

}  // namespace pica200
