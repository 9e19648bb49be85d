#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "pica200/pica/engines/engines.h"

namespace pica200 {
namespace {

constexpr u64 kCopyUnit = 16;

/// One side of a copy: runs of bytes with gaps between them.
struct CopySide {
    u32 address;
    u64 run;
    u64 gap;

    CopySide(u32 address_register, u32 line)
        : address(address_in(address_register)),
          run(kCopyUnit * bit_field(line, 0, 16)),
          gap(kCopyUnit * bit_field(line, 16, 16)) {}

    [[nodiscard]] u64 offset(u64 index) const { return gap == 0 ? index : index + gap * (index / run); }
    [[nodiscard]] u64 rest_of_run(u64 index) const { return gap == 0 ? ~u64{0} : run - index % run; }
    [[nodiscard]] AddressRange range(u64 count) const { return {address, offset(count - 1) + 1}; }
};

}  // namespace

void run_texture_copy(const ExternalRegisters& registers, Machine& machine) {
    constexpr u64 kLeastWithGaps = 192;
    const u64 count = registers[io::kCopyBytes] / kCopyUnit * kCopyUnit;
    const CopySide source(registers[io::kTransferSource], registers[io::kCopySourceLine]);
    const CopySide destination(registers[io::kTransferDestination], registers[io::kCopyDestinationLine]);
    const auto hang = [&](std::string_view cause) {
        machine.report.raise(rules::kTextureCopySize, "texture copy", cause);
    };
    if (count == 0) return hang("it has no bytes to copy");
    if ((source.gap != 0 && source.run == 0) || (destination.gap != 0 && destination.run == 0))
        return hang("it has a gap but a line width of zero");
    if ((source.gap != 0 || destination.gap != 0) && count < kLeastWithGaps)
        hang(fmt::format("it has gaps and only {} bytes", count));
    if (machine.unflushed_target && machine.unflushed_target->overlaps(source.range(count)))
        machine.expect_flushed("texture copy", "the source is read");

    constexpr std::string_view kSource = "the source of a texture copy";
    constexpr std::string_view kDestination = "the destination of a texture copy";
    const bool overlapping = source.range(count).overlaps(destination.range(count));
    const MemoryView view = overlapping ? MemoryView{} : machine.memory.read(source.range(count), kSource);
    const auto [changing_source, written] = machine.memory.modify_both(
        overlapping ? source.range(count) : AddressRange{}, kSource, destination.range(count), kDestination);
    const u8* from = overlapping ? changing_source.data() : view.bytes.data();
    u8* to = written.data();
    machine.budget.spend((source.range(count).size + destination.range(count).size) / 8);
    for (u64 index = 0; index < count;) {
        const u64 size = overlapping
                             ? kCopyUnit
                             : std::min({count - index, source.rest_of_run(index), destination.rest_of_run(index)});
        std::memmove(to + destination.offset(index), from + source.offset(index), size);
        index += size;
    }
}

}  // namespace pica200
