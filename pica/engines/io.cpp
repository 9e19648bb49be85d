#include "pica200/pica/engines/io.h"

#include <utility>

#include "pica200/pica/engines/engines.h"
#include "pica200/pica/memory/surface_rows.h"

namespace pica200 {
namespace {

constexpr u32 kStartBit = 1 << 0;
constexpr u32 kFillDoneBit = 1 << 1;
constexpr u32 kTransferDoneBit = 1 << 8;
constexpr u32 kChipIdentifier = 0x00010002;
constexpr u32 kStartUpBuffer = 0x18300000;
constexpr u32 kScreenRegisterBytes = 0x100;
constexpr u32 kPanelWidth = 240;
constexpr std::array kScreenBases{io::kTopScreen, io::kBottomScreen};
constexpr std::array kFillColorAddresses{io::kTopFillColor, io::kBottomFillColor};
constexpr std::array kBufferOffsets{io::kScreenLeftBuffer, io::kScreenLeftBuffer + 4, io::kScreenRightBuffer,
                                    io::kScreenRightBuffer + 4};

enum class LineSource : u8 { Left, LeftTwice, LeftThenRight, RightThenLeft };

bool is_external(u32 address) { return address >= io::kExternalBase && address < io::kInternalBase; }
std::size_t panel_number(u32 base) { return base == io::kTopScreen ? 0 : 1; }
u32 screen_base(Screen which) { return which == Screen::Bottom ? io::kBottomScreen : io::kTopScreen; }

}  // namespace

IoUnit::IoUnit() {
    registers_[io::kExternalBase] = kChipIdentifier;
    for (const u32 base : kScreenBases) {
        const bool top = base == io::kTopScreen;
        registers_[base + io::kScreenSize] = top ? 0x019000F0 : 0x014000F0;
        registers_[base + io::kScreenFormat] = top ? 0x00080340 : 0x00080300;
        registers_[base + io::kScreenControl] = 0x00010501;
        registers_[base + io::kScreenSelect] = 1;
        registers_[base + io::kScreenStride] = 4 * kPanelWidth;
        for (const u32 offset : kBufferOffsets) registers_[base + offset] = kStartUpBuffer;
        for (u32 level = 0; level < 256; ++level)
            panels_[panel_number(base)].color_table[level] = Rgba8::from_word(level * 0x010101);
    }
}

void IoUnit::load(const InitialState& state) {
    for (u32 word = 1; word < std::min<std::size_t>(state.external_registers.size(), ExternalRegisters::kCount);
         ++word) {
        registers_[io::kExternalBase + 4 * word] = state.external_registers[word];
    }
    for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
        const std::size_t word = (kFillColorAddresses[panel] - io::kLcdBase) / 4;
        if (word < state.lcd_registers.size()) panels_[panel].fill_color = state.lcd_registers[word];
        const u32 buffer = registers_[kScreenBases[panel] + io::kScreenLeftBuffer];
        panels_[panel].has_picture = buffer != 0 && buffer != kStartUpBuffer;
    }
}

void IoUnit::write(u32 address, u32 value, Machine& machine) {
    for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
        if (address == kFillColorAddresses[panel]) panels_[panel].fill_color = value;
    }
    if (!is_external(address) || address == io::kExternalBase) return;
    registers_[address] = value;
    has_copy_size_ |= address == io::kCopyBytes;
    for (const u32 base : kScreenBases) {
        if (address - base < kScreenRegisterBytes) write_screen(base, address - base, value);
    }
    if ((value & kStartBit) == 0) return;
    if (address == io::kFillControl || address == io::kFillControl + io::kSecondFillUnit) {
        run_memory_fill(registers_, address - io::kFillControl, machine);
        registers_[address] = (value & ~kStartBit) | kFillDoneBit;
    } else if (address == io::kTransferControl) {
        start_transfer(machine);
        registers_[address] = (value & ~kStartBit) | kTransferDoneBit;
    }
}

u32 IoUnit::read(u32 address) const {
    for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
        if (address == kFillColorAddresses[panel]) return panels_[panel].fill_color;
    }
    if (address != io::kInterruptFlags) return is_external(address) ? registers_[address] : 0;
    const auto flag = [&](u32 control, u32 done, unsigned bit) {
        return (registers_[control] & done) != 0 ? 1U << bit : 0;
    };
    return flag(io::kFillControl, kFillDoneBit, 26) | flag(io::kFillControl + io::kSecondFillUnit, kFillDoneBit, 27) |
           flag(io::kTransferControl, kTransferDoneBit, 30);
}

void IoUnit::write_screen(u32 base, u32 offset, u32 value) {
    Panel& panel = panels_[panel_number(base)];
    if (offset == io::kScreenColorEntry)
        panel.color_table[registers_[base + io::kScreenColorIndex]++ % 256] = Rgba8::from_word(value);
    for (const u32 buffer : kBufferOffsets) panel.has_picture |= offset == buffer && value != 0;
}

void IoUnit::start_transfer(Machine& machine) {
    ++machine.counters.transfers;
    if ((registers_[io::kTransferFlags] & io::kTransferRawCopy) != 0) {
        if (has_copy_size_ || registers_[io::kCopyBytes] != 0) return run_texture_copy(registers_, machine);
        return machine.report.raise(rules::kTextureCopyUnset, "texture copy",
                                    "its size was never set: zero here, and left by an earlier copy on a console");
    }
    if (const std::optional<PictureOrigin> origin = run_display_transfer(registers_, machine)) {
        last_transfer_ = origin->location.output;
        origins_[origin->location.output.address] = *origin;
    }
}

Surface IoUnit::shown_surface(Screen which) const {
    const u32 base = screen_base(which);
    const u32 mode = registers_[base + io::kScreenFormat];
    const auto source = static_cast<LineSource>(which == Screen::Bottom ? 0 : bit_field(mode, 4, 2));
    const bool wide = source == LineSource::Left && bit_field(mode, 6, 1) == 0;
    const u32 lines = which == Screen::Bottom ? 320 : wide ? 800 : 400;
    const bool right = source == (which == Screen::TopRightEye ? LineSource::LeftThenRight : LineSource::RightThenLeft);
    const u32 buffer = registers_[base + (right ? io::kScreenRightBuffer : io::kScreenLeftBuffer) +
                                  4 * (registers_[base + io::kScreenSelect] & 1)];
    return {buffer, kPanelWidth, lines, engine_format(bit_field(mode, 0, 3)), 0};
}

std::optional<PictureOrigin> IoUnit::origin_of(u32 address) const {
    const auto found = origins_.find(address);
    if (found == origins_.end()) return std::nullopt;
    PictureOrigin origin = found->second;
    origin.location.crop_width = origin.location.output.width;
    origin.location.crop_height = origin.location.output.height;
    return origin;
}

std::optional<PictureOrigin> IoUnit::origin_of(Screen which) const {
    const Panel& panel = panels_[panel_number(screen_base(which))];
    const Surface shown = shown_surface(which);
    std::optional<PictureOrigin> origin = origin_of(shown.address);
    if (!origin || !panel.has_picture || panel.shows_fill_color()) return std::nullopt;
    origin->location.crop_width = shown.width;
    origin->location.crop_height = shown.height;
    origin->location.sideways = true;
    return origin;
}

std::optional<Image> IoUnit::screen(Screen which, Memory& memory) const {
    const u32 base = screen_base(which);
    const Panel& panel = panels_[panel_number(base)];
    Surface line = shown_surface(which);
    const auto lines = static_cast<int>(std::exchange(line.height, 1));
    if (panel.shows_fill_color()) return Image(lines, kPanelWidth, Rgba8::from_word(panel.fill_color | 0xFF000000));
    if (!panel.has_picture) return std::nullopt;

    Image image(lines, kPanelWidth);
    std::array<u32, kPanelWidth> colors{};
    // Each line in memory is one column of what a person sees, from the bottom up.
    for (int x = 0; x < lines; ++x, line.address += registers_[base + io::kScreenStride] & ~7U) {
        read_row(line, memory.read(surface_range(line, kPanelWidth), "a line of the screen").bytes.data(), 0, colors);
        for (int y = 0; y < image.height; ++y) {
            const Rgba8 stored = unpack_pixel(ColorFormat::Rgba8, colors[kPanelWidth - 1 - y]);
            image.at(x, y) = {panel.color_table[stored.r].r, panel.color_table[stored.g].g,
                              panel.color_table[stored.b].b, 255};
        }
    }
    return image;
}

}  // namespace pica200
