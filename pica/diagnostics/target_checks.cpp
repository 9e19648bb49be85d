#include <fmt/core.h>

#include "pica200/pica/diagnostics/draw_checks.h"

namespace pica200 {
namespace {

void check_buffer(std::string_view name, u32 address_id, AddressRange range, bool is_read, Machine& machine) {
    if (range.size == 0) return;
    const auto raise = [&](const Rule& rule, std::string_view cause) {
        machine.report.raise_at_register(rule, address_id,
                                         fmt::format("the {} buffer at {:#010x} {}", name, range.start, cause));
    };
    if (!AddressRange{kVramStart, kVramSize}.contains(range))
        raise(rules::kTargetOutsideVram, "is outside VRAM, where a console's libraries refuse to draw");
    if (spans_vram_banks(range)) raise(rules::kSpansVramBanks, "lies in both banks of VRAM");
    if (machine.registers[address_id] % 8 != 0)
        raise(rules::kTargetAlignment, "was given an address whose low bits are lost");
    if (is_read && !machine.memory.is_touched(range))
        raise(rules::kUnclearedTarget, "is read before anything was put there: zeros here, leftovers on a console");
}

bool scales_min_or_max(const BlendFunction& function) {
    return (function.equation == BlendEquation::Min || function.equation == BlendEquation::Max) &&
           (function.source != BlendFactor::One || function.destination != BlendFactor::One);
}

}  // namespace

bool spans_vram_banks(AddressRange range) { return range.contains({kVramStart + kVramBankSize - 1, 2}); }

void check_buffers(const DrawPlan& plan, AddressRange color, AddressRange depth, Machine& machine) {
    const Framebuffer& target = plan.state.target;
    const MergerState& merger = plan.state.merger;
    Report& report = machine.report;
    const bool blends_with_zero =
        plan.color.operation == ColorOperation::Blend && merger.rgb.destination == BlendFactor::Zero;
    check_buffer("colour", 0x11D, color,
                 target.color_read && plan.color.operation != ColorOperation::Replace && !blends_with_zero, machine);
    check_buffer("depth", 0x11C, depth, target.depth_read && plan.depth.tests(), machine);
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
    if (plan.depth.writes_depth && !merger.depth.enabled)
        report.raise_at_register(rules::kDepthWriteWithoutTest, 0x107,
                                 "the depth test is off but, unlike in OpenGL, depth is still written");
    if (plan.color.operation == ColorOperation::Blend &&
        (scales_min_or_max(merger.rgb) || scales_min_or_max(merger.alpha))) {
        report.raise_at_register(rules::kMinMaxFactors, 0x101, "unlike in OpenGL, min and max apply the blend factors");
    }
    if ((machine.registers[reg::kEarlyDepthTest1] & machine.registers[reg::kEarlyDepthTest2] & 1) != 0) {
        report.raise_at_register(
            rules::kEarlyDepth, reg::kEarlyDepthTest1,
            "a console's early depth test drops some visible fragments, by a rule that is not known");
    }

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
