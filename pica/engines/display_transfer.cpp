#include <fmt/core.h>

#include "pica200/base/names.h"
#include "pica200/pica/engines/engines.h"
#include "pica200/pica/memory/surface_rows.h"

namespace pica200 {
namespace {

struct DisplayTransfer {
    Surface source;
    Surface destination;
    u32 columns = 0;      ///< that are read from each row of the source
    u32 input_width = 0;  ///< as the register says, whether or not it is used
    u32 scaling = 0;
    u32 flags = 0;

    [[nodiscard]] bool has(u32 flag) const { return (flags & flag) != 0; }
    [[nodiscard]] bool halves_width() const { return scaling == 1 || scaling == 2; }
    [[nodiscard]] bool halves_height() const { return scaling == 2; }
    [[nodiscard]] bool is_skewed() const {
        return has(io::kTransferFlip) && has(io::kTransferCrop) && input_width > columns;
    }
};

DisplayTransfer decode_transfer(const ExternalRegisters& registers) {
    const auto side = [&](u32 address, unsigned lsb) { return bit_field(registers[address], lsb, 16) & ~7U; };
    const u32 flags = registers[io::kTransferFlags];
    DisplayTransfer transfer{.columns = side(io::kTransferOutputSize, 0),
                             .input_width = side(io::kTransferInputSize, 0),
                             .scaling = bit_field(flags, 24, 2),
                             .flags = flags};
    const u32 rows = side(io::kTransferOutputSize, 16);
    const u32 tile_side = transfer.has(io::kTransferBlocksOf32) ? 32 : 8;
    transfer.source = {address_in(registers[io::kTransferSource]),
                       transfer.has(io::kTransferCrop) ? transfer.input_width : transfer.columns, rows,
                       engine_format(bit_field(flags, 8, 3)),
                       transfer.has(io::kTransferKeepsTiles) || !transfer.has(io::kTransferToTiles) ? tile_side : 0};
    transfer.destination = {address_in(registers[io::kTransferDestination]),
                            transfer.columns / (transfer.halves_width() ? 2 : 1),
                            rows / (transfer.halves_height() ? 2 : 1), engine_format(bit_field(flags, 12, 3)),
                            transfer.has(io::kTransferKeepsTiles | io::kTransferToTiles) ? tile_side : 0};
    if (transfer.is_skewed()) {
        transfer.destination.address +=
            (transfer.input_width - transfer.columns) * (rows - 1) * bytes_per_pixel(transfer.destination.format);
    }
    return transfer;
}

/// Returns whether a console would finish.
bool check_transfer(const DisplayTransfer& transfer, Report& report) {
    const auto raise = [&](const Rule& rule, std::string_view cause) { report.raise(rule, "display transfer", cause); };
    const Surface& source = transfer.source;
    const ColorFormat output = transfer.destination.format;
    if (source.format != ColorFormat::Rgba8 && bytes_per_pixel(source.format) != bytes_per_pixel(output)) {
        raise(rules::kTransferFormats,
              fmt::format("a conversion from {} to {} never finishes", enum_name(source.format), enum_name(output)));
        return false;
    }
    if (transfer.columns < 64 || source.height < (transfer.has(io::kTransferKeepsTiles) ? 32U : 16U)) {
        raise(rules::kSmallTransfer,
              fmt::format("{}x{} is so small that a console garbles it or hangs", transfer.columns, source.height));
    }
    if (transfer.scaling == 3 || (transfer.scaling != 0 && source.tile_side == 0))
        raise(rules::kTransferScaling, "what a console does with this scaling is not known");
    if (transfer.has(io::kTransferKeepsTiles) && transfer.scaling < 2)
        raise(rules::kTransferScaling, "between tiled images, a console gives the right result only in mode 2");
    if (transfer.input_width != source.width) {
        raise(rules::kTransferWithoutCrop, fmt::format("the input is {} wide but is read as if it had the output's {}",
                                                       transfer.input_width, source.width));
    }
    if (transfer.is_skewed()) raise(rules::kTransferFlipWithCrop, "the result lands beyond the destination address");
    return true;
}

/// The truncated mean of each pair of columns of two rows, which may be the same row.
void average_pairs(const u32* upper, const u32* lower, std::span<u32> means) {
    constexpr u32 kEvenBytes = 0x00FF00FF;
    for (std::size_t x = 0; x < means.size(); ++x) {
        const auto mean = [&](unsigned shift) {
            const auto part = [&](u32 color) { return color >> shift & kEvenBytes; };
            return ((part(upper[2 * x]) + part(upper[2 * x + 1]) + part(lower[2 * x]) + part(lower[2 * x + 1])) >> 2 &
                    kEvenBytes)
                   << shift;
        };
        means[x] = mean(0) | mean(8);
    }
}

void transfer_rows(const DisplayTransfer& transfer, const u8* from, u8* to, u32 first, u32 end) {
    std::vector<u32> upper(transfer.columns);
    std::vector<u32> lower(transfer.halves_height() ? transfer.columns : 0);
    std::vector<u32> means(transfer.halves_width() ? transfer.destination.width : 0);
    for (u32 row = first; row < end; ++row) {
        read_row(transfer.source, from, transfer.halves_height() ? 2 * row : row, upper);
        if (transfer.halves_height()) read_row(transfer.source, from, 2 * row + 1, lower);
        average_pairs(upper.data(), lower.empty() ? upper.data() : lower.data(), means);
        write_row(transfer.destination, to,
                  transfer.has(io::kTransferFlip) ? transfer.destination.height - 1 - row : row,
                  means.empty() ? upper : means);
    }
}

}  // namespace

std::optional<PictureOrigin> run_display_transfer(const ExternalRegisters& registers, Machine& machine) {
    constexpr u32 kPixelsPerTask = 1 << 16;
    const DisplayTransfer transfer = decode_transfer(registers);
    const Surface& destination = transfer.destination;
    if (!check_transfer(transfer, machine.report)) return std::nullopt;
    PictureOrigin origin = machine.targets.origin_of(transfer.source);
    origin.location.output = destination;
    origin.location.samples_x = transfer.halves_width() ? 2 : 1;
    origin.location.samples_y = transfer.halves_height() ? 2 : 1;
    origin.flipped = transfer.has(io::kTransferFlip);
    if (destination.width == 0 || destination.height == 0) return origin;

    const AddressRange input = surface_range(transfer.source, transfer.columns);
    const AddressRange output = surface_range(destination, destination.width);
    if (machine.unflushed_target && machine.unflushed_target->overlaps(input))
        machine.expect_flushed("display transfer", "the source is read");
    machine.budget.spend(u64{transfer.columns} * transfer.source.height);
    MemoryView source = machine.memory.read(input, "the source of a display transfer");
    if (input.overlaps(output)) {
        source.owner = SharedBytes::copy_of(source.bytes);
        source.bytes = source.owner.view();
    }

    // Rows that end inside a tile run into the next row of tiles, and then the order of writing matters.
    const u32 side = std::max(destination.tile_side, 1U);
    const bool whole_tiles = destination.width % side == 0 && destination.height % side == 0;
    constexpr std::string_view kWhat = "the destination of a display transfer";
    u8* to = (whole_tiles ? machine.memory.overwrite(output, kWhat) : machine.memory.modify(output, kWhat)).data();
    const u32 rows_per_task = whole_tiles ? round_up(kPixelsPerTask / transfer.columns, 8U) : destination.height;
    machine.workers.run((destination.height + rows_per_task - 1) / rows_per_task, [&](u32 task, u32 /*worker*/) {
        transfer_rows(transfer, source.bytes.data(), to, task * rows_per_task,
                      std::min(destination.height, (task + 1) * rows_per_task));
    });
    return origin;
}

}  // namespace pica200
