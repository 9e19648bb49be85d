#include "pica200/scene/compile/targets.h"

#include <bit>

namespace pica200 {
namespace {

constexpr int kTileSide = 8;
/// The least that a display transfer takes, upright.
constexpr glm::ivec2 kSmallestTransfer{16, 64};
/// Models are drawn this far past the picture, so that an edge detector finds no edge where the picture ends.
constexpr int kGuardSamples = 8;

glm::ivec2 transferable(glm::ivec2 pixels) {
    return glm::max(glm::ivec2(round_up(pixels.x, kTileSide), round_up(pixels.y, kTileSide)), kSmallestTransfer);
}

}  // namespace

TargetLayout::TargetLayout(const Canvas& canvas, bool sampled)
    : pixels(canvas.width, canvas.height),
      samples(canvas.antialias == Antialias::TwoByTwo ? 2 : 1, canvas.antialias == Antialias::None ? 1 : 2),
      buffer(transferable(pixels) * samples) {
    if (sampled) buffer = {std::bit_ceil(static_cast<u32>(buffer.x)), std::bit_ceil(static_cast<u32>(buffer.y))};
}

glm::mat4 TargetLayout::clip_from_samples() const {
    const glm::vec2 step = 2.0F / glm::vec2(buffer);
    return {{0, -step.x, 0, 0}, {step.y, 0, 0, 0}, {0, 0, 1, 0}, {-1, 1, 0, 1}};
}

glm::mat4 TargetLayout::clip_from_picture() const {
    const glm::vec2 half = glm::vec2(pixels * samples) / 2.0F;
    return clip_from_samples() * glm::mat4({half.x, 0, 0, 0}, {0, half.y, 0, 0}, {0, 0, 1, 0}, {half.x, half.y, 0, 1});
}

Scissor TargetLayout::scissor() const {
    const glm::ivec2 drawn = glm::min(pixels * samples + kGuardSamples, buffer);
    if (drawn == buffer) return {};
    return {ScissorMode::KeepInside, 0, static_cast<u16>(buffer.x - drawn.x), static_cast<u16>(drawn.y - 1),
            static_cast<u16>(buffer.x - 1)};
}

Framebuffer TargetLayout::allocate(Recorder& recorder) const {
    return recorder.allocate_target(static_cast<u32>(buffer.y), static_cast<u32>(buffer.x));
}

void TargetLayout::present(Recorder& recorder, const Framebuffer& target, bool premultiplied) const {
    const glm::uvec2 each(samples);
    const auto rows = static_cast<u32>(transferable(pixels).x);
    Surface drawn = color_surface(target);
    drawn.height = rows * each.x;
    const Surface output = recorder.allocate_surface(target.width / each.y, rows, ColorFormat::Rgba8);
    recorder.transfer(drawn, output);
    recorder.annotations().pictures.push_back({.output = output,
                                               .target = color_surface(target),
                                               .samples_x = each.y,
                                               .samples_y = each.x,
                                               .depth_address = target.depth_address,
                                               .depth_format = target.depth_format,
                                               .crop_width = static_cast<u32>(pixels.y),
                                               .crop_height = static_cast<u32>(pixels.x),
                                               .sideways = true,
                                               .premultiplied = premultiplied});
}

}  // namespace pica200
