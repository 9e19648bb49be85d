#include "pica200/combiners/program.h"

#include <algorithm>

namespace pica200 {
namespace {

constexpr u32 kAlphaChannel = 3;

ColorRef constant_color(Rgba8 color) {
    return {ChannelRef::constant(color.r), ChannelRef::constant(color.g), ChannelRef::constant(color.b),
            ChannelRef::constant(color.a)};
}

ChannelRef inverted_if_odd(ChannelRef value, u32 code) {
    return {value.plane, static_cast<u8>(code % 2 == 1 ? ~value.flip : value.flip)};
}

/// An operand code in pairs: alpha, red, green, blue.
ChannelRef pick_channel(const ColorRef& color, AlphaOperand operand, u32 /*channel*/) {
    const auto code = static_cast<u32>(operand);
    return inverted_if_odd(color[(code / 2 + 3) % 4], code);
}

ChannelRef pick_channel(const ColorRef& color, RgbOperand operand, u32 channel) {
    const auto code = static_cast<u32>(operand);
    if (code < 2) return inverted_if_odd(color[channel], code);
    if (code < 4) return inverted_if_odd(color[kAlphaChannel], code);
    return code % 4 < 2 ? inverted_if_odd(color[code / 4 - 1], code) : color[channel];
}

bool is_dot_product(CombinerOp op) { return op == CombinerOp::Dot3Rgb || op == CombinerOp::Dot3Rgba; }

class StageCompiler {
public:
    StageCompiler(const CombinerSetup& setup, CombinerProgram& program) : setup_(setup), program_(program) {}

    void add_stages() {
        ColorRef next_buffer = constant_color(setup_.buffer_color);
        for (number_ = 0; number_ < kStageCount; ++number_) {
            const CombinerStage& stage = setup_.stages[number_];
            add_stage(stage);
            previous_ = program_.stages[number_].result;
            buffer_ = next_buffer;
            for (u32 channel = 0; channel < 4; ++channel) {
                if (channel == kAlphaChannel ? stage.alpha.update_buffer : stage.rgb.update_buffer)
                    next_buffer[channel] = previous_[channel];
            }
        }
    }

private:
    void add_stage(const CombinerStage& stage) {
        CombinerProgram::Stage& compiled = program_.stages[number_];
        for (u32 input = 0; input < 3; ++input) {
            const ColorRef rgb = source(stage.rgb.sources, input, stage.constant);
            for (u32 channel = 0; channel < 3; ++channel)
                compiled.inputs[input][channel] = pick_channel(rgb, stage.rgb.operands[input], channel);
            compiled.inputs[input][kAlphaChannel] = pick_channel(source(stage.alpha.sources, input, stage.constant),
                                                                 stage.alpha.operands[input], kAlphaChannel);
        }
        for (u32 channel = 0; channel < 3; ++channel) {
            const bool repeats_red = channel > 0 && is_dot_product(stage.rgb.op);
            compiled.result[channel] =
                repeats_red ? compiled.result[0] : add_step(stage.rgb.op, stage.rgb.scale, channel);
        }
        if (stage.rgb.op == CombinerOp::Dot3Rgba) {
            compiled.result[kAlphaChannel] = add_step(stage.rgb.op, stage.alpha.scale, kAlphaChannel);
        } else {
            compiled.result[kAlphaChannel] = is_dot_product(stage.alpha.op)
                                                 ? ChannelRef{}
                                                 : add_step(stage.alpha.op, stage.alpha.scale, kAlphaChannel);
        }
    }

    [[nodiscard]] ColorRef source(const std::array<CombinerSource, 3>& sources, u32 input, Rgba8 constant) const {
        // Measured: stage 0 has no previous result, and takes its third source instead.
        const CombinerSource which =
            number_ == 0 && sources[input] == CombinerSource::Previous ? sources[2] : sources[input];
        if (static_cast<u32>(which) < kUnitColors) return setup_.unit_colors[static_cast<u32>(which)];
        if (which == CombinerSource::Buffer) return buffer_;
        if (which == CombinerSource::Constant) return constant_color(constant);
        return which == CombinerSource::Previous ? previous_ : ColorRef{};
    }

    ChannelRef add_step(CombinerOp op, CombinerScale scale, u32 channel) {
        const auto& [a, b, c] = program_.stages[number_].inputs;
        const u8 shift = static_cast<u8>(scale) % 3;
        if (input_count(op) == 0) return {};
        if (op == CombinerOp::Replace && shift == 0) return a[channel];
        const ChannelRef result = ChannelRef::of(kUnitColors + number_, channel);
        CombinerStep& step =
            program_.steps[program_.step_count++] = {op, shift, result.plane, {a[channel], b[channel], c[channel]}};
        std::fill(step.inputs.begin() + input_count(op), step.inputs.end(), ChannelRef{});
        if (is_dot_product(op)) step.inputs = {a[0], b[0], a[1], b[1], a[2], b[2]};
        return result;
    }

    const CombinerSetup& setup_;
    CombinerProgram& program_;
    u32 number_ = 0;
    ColorRef previous_;
    ColorRef buffer_;
};

void drop_unread_steps(CombinerProgram& program) {
    for (const ChannelRef channel : program.output) program.planes_read.set(channel.plane);
    for (u32 index = program.step_count; index-- > 0;) {
        if (!program.planes_read[program.steps[index].result]) continue;
        for (const ChannelRef input : program.steps[index].inputs) program.planes_read.set(input.plane);
    }
    const auto unread = [&](const CombinerStep& step) { return !program.planes_read[step.result]; };
    CombinerStep* first = program.steps.data();
    program.step_count = static_cast<u32>(std::remove_if(first, first + program.step_count, unread) - first);
}

}  // namespace

Rgba8 color_at(const ColorRef& color, const CombinerPlanes& planes, std::size_t fragment) {
    const auto channel = [&](u32 number) {
        return static_cast<u8>(color[number].in(planes)[fragment] ^ color[number].flip);
    };
    return {channel(0), channel(1), channel(2), channel(3)};
}

CombinerProgram compile_combiners(const CombinerSetup& setup) {
    CombinerProgram program;
    StageCompiler(setup, program).add_stages();
    for (u32 channel = 0; channel < 4; ++channel) {
        const u32 stage = channel == kAlphaChannel
                              ? kStageCount - 1
                              : std::min(setup.rgb_from_stage.value_or(kStageCount), kStageCount - 1);
        if (setup.skip_nothing || setup.channels[channel])
            program.output[channel] = program.stages[stage].result[channel];
    }
    if (setup.skip_nothing) {
        for (const ColorRef& color : setup.unit_colors) {
            for (const ChannelRef channel : color) program.planes_read.set(channel.plane);
        }
    } else {
        drop_unread_steps(program);
    }
    return program;
}

}  // namespace pica200
