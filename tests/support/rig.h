// Draws vertices with every attribute through the whole chip, and reads single pixels back.
#pragma once

#include <algorithm>
#include <functional>
#include <random>

#include "pica200/pica/record/recorder.h"

namespace pica200::test {

using Floats4 = std::array<float, 4>;

inline constexpr const char* kNoDifference = "no difference";

/// In the order of the input registers.
struct RigVertex {
    Floats4 position{0, 0, -0.5F, 1};
    Floats4 color{1, 1, 1, 1};
    Floats4 uv0{};
    Floats4 uv12{};
    Floats4 quaternion{0, 0, 0, 1};
    Floats4 view{0, 0, 1, 0};
};

/// The same numbers with every standard library.
class Dice {
public:
    explicit Dice(u32 seed) : engine_(seed) {}

    u32 word() { return static_cast<u32>(engine_()); }
    u32 below(u32 limit) { return word() % limit; }
    /// A multiple of 1/1024, which float24 holds exactly.
    float between(float low, float high) {
        return low + static_cast<float>(below(static_cast<u32>((high - low) * 1024) + 1)) / 1024;
    }
    Rgba8 color() { return Rgba8::from_word(word()); }

private:
    std::mt19937 engine_;
};

/// The state members are sent with each draw. Pixels are named in window coordinates, with y pointing up.
class Rig : public Recorder {
public:
    /// Both buffers start as zeros, and the depth test is off.
    explicit Rig(u32 width = 16, u32 height = 16, ColorFormat format = ColorFormat::Rgba8);

    Framebuffer target;
    RasterState raster;
    MergerState merger;
    TextureState textures;
    LightingState lighting;
    CombinerState combiners;

    void use_shader(const std::string& vertex_text, const std::string& geometry_text = {});
    /// Shows a source as it is, alpha too.
    void show_source(CombinerSource source);
    /// `texels` are the levels one after the other, each in rows from v = 0.
    TextureUnit& bind(u32 unit, u32 width, u32 height, std::span<const Rgba8> texels);

    /// The vertex with its position at that place in the window.
    [[nodiscard]] RigVertex at(float x, float y, RigVertex vertex = {}) const;
    void send_state();
    void set_mesh(std::span<const RigVertex> vertices);
    void draw(std::span<const RigVertex> vertices, Topology topology = Topology::Triangles);
    /// Covers the target. `corner` is given 0 or 1 for x and y.
    void cover(const std::function<RigVertex(float x, float y)>& corner);
    void cover(const RigVertex& vertex = {});
    void cover(Rgba8 color, float nearness = 0.5F);
    /// Draws each vertex's attributes on one pixel, in rows from the bottom.
    void dot_each(std::span<const RigVertex> vertices);

    /// Replays on the first call.
    Gpu& gpu();
    u32 stored(u32 address, u32 bytes, u32 x, u32 y);
    Rgba8 pixel(u32 x = 0, u32 y = 0);
    Rgba8 dot(std::size_t number) { return pixel(number % target.width, static_cast<u32>(number / target.width)); }
    u32 depth_and_stencil(u32 x = 0, u32 y = 0) { return stored(target.depth_address, 4, x, y); }
    /// Replays on every instruction set. Describes the first pixel that is not the model's.
    std::string difference_from(const std::function<Rgba8(u32 x, u32 y)>& model, int tolerance = 0);
    /// The pixels in rows from the bottom, when they are all watched, which makes each fragment go through on its own.
    std::vector<Rgba8> pixels_when_watched();

private:
    const Trace& trace();
    std::vector<Rgba8> pixels();

    std::optional<Trace> trace_;
    std::vector<std::unique_ptr<ShaderProgram>> programs_;
    std::optional<Gpu> gpu_;
};

/// Maps every output. `code` writes the colour (tint), the coordinates (o2.xyz and o3) and the quaternion (o4).
std::string rig_shader(const std::string& code);

/// A vertex that gives exactly this colour.
RigVertex colored(Rgba8 color);

/// Random colours.
std::vector<Rgba8> random_texels(Dice& dice, u32 count);

/// Whether `a <function> b` holds.
constexpr bool holds(Compare function, u32 a, u32 b) {
    return std::array{false, true, a == b, a != b, (a < b), a <= b, (a > b), a >= b}[static_cast<u32>(function)];
}

/// The chip's 8-bit product.
constexpr int product8(int a, int b) { return (a * b + 127) / 255; }

/// The colour whose channel c is `value(c)`, limited to a byte.
template <class Value>
Rgba8 from_channels(const Value& value) {
    const auto channel = [&](std::size_t c) { return static_cast<u8>(std::clamp(static_cast<int>(value(c)), 0, 255)); };
    return {channel(0), channel(1), channel(2), channel(3)};
}

}  // namespace pica200::test
