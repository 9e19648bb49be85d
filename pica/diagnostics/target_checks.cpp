#include <fmt/core.h>

#include "pica200/pica/diagnostics/draw_checks.h"

namespace pica200 {
namespace {

constexpr std::string_view kUnclearedCause =
    "is read before anything was put there: zeros here, leftovers on a console";

struct NamedBuffer {
    std::string_view name;
    u32 address_id;
};
constexpr NamedBuffer kColorBuffer{"colour", 0x11D};
constexpr NamedBuffer kDepthBuffer{"depth", 0x11C};

void raise_at_buffer(const Rule& rule, NamedBuffer buffer, u64 address, std::string_view cause, Report& report) {
    report.raise_at_register(rule, buffer.address_id,
                             fmt::format("the {} buffer at {:#010x} {}", buffer.name, address, cause));
}

void check_buffer_place(NamedBuffer buffer, AddressRange range, Machine& machine) {
    if (range.size == 0) return;
    const auto raise = [&](const Rule& rule, std::string_view cause) {
        raise_at_buffer(rule, buffer, range.start, cause, machine.report);
    };
    if (!AddressRange{kVramStart, kVramSize}.contains(range))
        raise(rules::kTargetOutsideVram, "is outside VRAM, where a console's libraries refuse to draw");
    if (spans_vram_banks(range)) raise(rules::kSpansVramBanks, "lies in both banks of VRAM");
    if (machine.registers[buffer.address_id] % 8 != 0)
        raise(rules::kTargetAlignment, "was given an address whose low bits are lost");
}

bool scales_min_or_max(const BlendFunction& function) {
    return (function.equation == BlendEquation::Min || function.equation == BlendEquation::Max) &&
           (function.source != BlendFactor::One || function.destination != BlendFactor::One);
}

}  // namespace

bool spans_vram_banks(AddressRange range) { return range.contains({kVramStart + kVramBankSize - 1, 2}); }

void check_buffers(const DrawPlan& plan, AddressRange color, AddressRange depth, Machine& machine) {
    const Framebuffer& target = plan.state.target;
    Report& report = machine.report;
    check_buffer_place(kColorBuffer, color, machine);
    check_buffer_place(kDepthBuffer, depth, machine);
    const bool tests_depth = target.depth_read && !plan.depth.depth_test.is_constant();
    const bool tests_stencil = target.depth_read && !plan.depth.stencil_test.is_constant();
    if ((tests_depth || tests_stencil) && !machine.memory.is_touched(depth))
        raise_at_buffer(rules::kUnclearedTarget, kDepthBuffer, depth.start, kUnclearedCause, report);
    if (tests_depth && machine.untested_depths.contains(depth.start)) {
        raise_at_buffer(rules::kDepthWriteWithoutTest, kDepthBuffer, depth.start,
                        "is tested against depth that, unlike in OpenGL, an earlier draw wrote with its test off",
                        report);
    }
    if (drawable_width(target) != target.width || target.height % (target.blocks_of_32 ? 32 : 8) != 0) {
        report.raise_at_register(rules::kTargetAlignment, 0x11E,
                                 fmt::format("{}x{} is not a whole number of tiles", target.width, target.height));
    }
    if (target.color_write && target.color_format > ColorFormat::Rgba4) {
        report.raise_at_register(rules::kUnknownFormat, 0x117,
                                 "the colour format is not known, and draws nothing here");
    }
    if (depth.size != 0 && static_cast<u32>(target.depth_format) == 1)
        report.raise_at_register(rules::kUnknownFormat, 0x116, "depth format 1 is not known, and has 16 bits here");
}

void raise_uncleared_color(const Framebuffer& target, Report& report) {
    raise_at_buffer(rules::kUnclearedTarget, kColorBuffer, target.color_address, kUnclearedCause, report);
}

void check_merger(const DrawPlan& plan, Machine& machine) {
    const MergerState& merger = plan.state.merger;
    Report& report = machine.report;
    const auto [red, green, blue, alpha] = merger.write_channel;
    const bool stores_alpha = alpha && channel_layout(plan.color.format)[3].width != 0;
    if (plan.color.operation == ColorOperation::Blend && (((red || green || blue) && scales_min_or_max(merger.rgb)) ||
                                                          (stores_alpha && scales_min_or_max(merger.alpha)))) {
        report.raise_at_register(rules::kMinMaxFactors, 0x101, "unlike in OpenGL, min and max apply the blend factors");
    }
    if ((machine.registers[reg::kEarlyDepthTest1] & machine.registers[reg::kEarlyDepthTest2] & 1) != 0) {
        report.raise_at_register(
            rules::kEarlyDepth, reg::kEarlyDepthTest1,
            "a console's early depth test drops some visible fragments, by a rule that is not known");
    }
}

void note_unflushed_pixels(const DrawPlan& plan, AddressRange color, AddressRange depth, Machine& machine) {
    const Framebuffer& target = plan.state.target;
    const AddressRange written = color.size != 0 ? color : depth;
    if (color.size == 0 && !plan.depth.writes()) return;
    if (machine.unflushed_target && machine.unflushed_target->start != target.color_address &&
        machine.unflushed_target->start != target.depth_address) {
        machine.expect_flushed("register COLORBUFFER_LOC", "the target changes");
    }
    if (!machine.unflushed_target || color.size != 0) machine.unflushed_target = written;
}

void check_rows_drawn(const Framebuffer& target, PixelRange rows, Report& report) {
    if (target.width != 1024 || target.height != 1024 ||
        rows.within(target.top_row_first ? PixelRange{1016, 1023} : PixelRange{0, 7}).empty())
        return;
    report.raise_at_register(rules::kLargestTargetRows, 0x11E,
                             "drawing in the first 8 rows of a 1024x1024 target is reported to hang");
}

}  // namespace pica200
