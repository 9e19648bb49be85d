#include "support/rig.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "pica200/base/tiling.h"
#include "pica200/pica/language/assembler.h"

namespace pica200::test {

std::string rig_shader(const std::string& code) {
    return R"(
.out clip position
.out tint color
.out - texcoord0 o2.xy
.out - texcoord0w o2.z
.out - texcoord1 o3.xy
.out - texcoord2 o3.zw
.out - normalquat o4
.out - view o5.xyz
.proc main
)" + code + "\nmov clip, v0\nmov o5.xyz, v5\nend\n.end";
}

RigVertex colored(Rgba8 color) {
    RigVertex vertex;
    for (std::size_t channel = 0; channel < 4; ++channel)
        vertex.color[channel] = (static_cast<float>(color[channel]) + 0.5F) / 256;
    return vertex;
}

std::vector<Rgba8> random_texels(Dice& dice, u32 count) {
    std::vector<Rgba8> texels(count);
    for (Rgba8& texel : texels) texel = dice.color();
    return texels;
}

Rig::Rig(u32 width, u32 height, ColorFormat format) : target(allocate_target(width, height, format)) {
    raster = {.cull = CullMode::None, .viewport = whole_viewport(target)};
    merger.depth = {.enabled = false, .write = false};
    clear_color(target, {});
    clear_depth(target);
    use_shader(rig_shader("mov tint, v1\nmov o2.xyz, v2\nmov o3, v3\nmov o4, v4"));
}

void Rig::use_shader(const std::string& vertex_text, const std::string& geometry_text) {
    const std::array<ShaderSource, 2> sources{{{"vertex", vertex_text}, {"geometry", geometry_text}}};
    programs_.push_back(
        std::make_unique<ShaderProgram>(assemble(std::span(sources).first(geometry_text.empty() ? 1 : 2))));
    use_program(*programs_.back());
}

void Rig::show_source(CombinerSource source) {
    combiners.stages[0].rgb.sources[0] = combiners.stages[0].alpha.sources[0] = source;
}

TextureUnit& Rig::bind(u32 unit, u32 width, u32 height, std::span<const Rgba8> texels) {
    std::vector<u32> words(texels.size());
    u32 levels = 0;
    for (u32 first = 0; first < texels.size(); first += (width >> levels) * (height >> levels), ++levels) {
        const u32 columns = width >> levels;
        const u32 rows = height >> levels;
        for (u32 n = 0; n < columns * rows; ++n)
            words[first + tiled_index(n % columns, rows - 1 - n / columns, columns)] =
                pack_pixel(ColorFormat::Rgba8, texels[first + n]);
    }
    show_source(static_cast<CombinerSource>(static_cast<u32>(CombinerSource::Texture0) + unit));
    return textures.units[unit] = {.enabled = true,
                                   .address = load(SharedBytes::copy_of(raw_bytes(words))),
                                   .width = width,
                                   .height = height,
                                   .max_level = static_cast<u8>(levels - 1)};
}

RigVertex Rig::at(float x, float y, RigVertex vertex) const {
    vertex.position[0] = (x / raster.viewport.half_width - 1) * vertex.position[3];
    vertex.position[1] = (y / raster.viewport.half_height - 1) * vertex.position[3];
    return vertex;
}

void Rig::send_state() {
    set(target);
    set(raster);
    set(merger);
    set(textures);
    set(lighting);
    set(combiners);
}

void Rig::set_mesh(std::span<const RigVertex> vertices) {
    VertexBuffer buffer{SharedBytes::copy_of(raw_bytes(vertices)), sizeof(RigVertex)};
    for (u32 input = 0; input < 6; ++input) buffer.attributes.push_back({input, ElementType::F32, 4, 16 * input});
    set_vertices(buffer);
}

void Rig::draw(std::span<const RigVertex> vertices, Topology topology) {
    send_state();
    set_mesh(vertices);
    draw_arrays(0, static_cast<u32>(vertices.size()), topology);
}

void Rig::cover(const std::function<RigVertex(float, float)>& corner) {
    const auto placed = [&](float x, float y) {
        return at(2 * raster.viewport.half_width * x, 2 * raster.viewport.half_height * y, corner(x, y));
    };
    draw(std::array{placed(0, 0), placed(1, 0), placed(0, 1), placed(1, 1)}, Topology::Strip);
}

void Rig::cover(const RigVertex& vertex) {
    cover([&](float /*x*/, float /*y*/) { return vertex; });
}

void Rig::cover(Rgba8 color, float nearness) {
    RigVertex vertex = colored(color);
    vertex.position[2] = -nearness;
    cover(vertex);
}

void Rig::dot_each(std::span<const RigVertex> vertices) {
    std::vector<RigVertex> corners;
    for (std::size_t number = 0; number < vertices.size(); ++number) {
        const std::size_t row = number / target.width;
        const auto x = static_cast<float>(number % target.width);
        const auto y = static_cast<float>(row);
        corners.insert(corners.end(), {at(x, y, vertices[number]), at(x + 1, y, vertices[number]),
                                       at(x + 0.5F, y + 1, vertices[number])});
    }
    draw(corners);
}

const Trace& Rig::trace() { return trace_ ? *trace_ : trace_.emplace(finish()); }

Gpu& Rig::gpu() {
    if (!gpu_) gpu_.emplace(GpuOptions{.threads = 1}).replay(trace());
    return *gpu_;
}

u32 Rig::stored(u32 address, u32 bytes, u32 x, u32 y) {
    const u32 index =
        tiled_index(x, target.top_row_first ? target.height - 1 - y : y, target.width, target.blocks_of_32 ? 32 : 8);
    u32 value = 0;
    std::memcpy(&value, gpu().memory(address + bytes * index, bytes).data(), bytes);
    return value;
}

Rgba8 Rig::pixel(u32 x, u32 y) {
    return unpack_pixel(target.color_format, stored(target.color_address, bytes_per_pixel(target.color_format), x, y));
}

std::vector<Rgba8> Rig::pixels() {
    const Image image = gpu().read_surface(
        {target.color_address, target.width, target.height, target.color_format, target.blocks_of_32 ? 32U : 8U});
    std::vector<Rgba8> rows;
    for (u32 y = 0; y < target.height; ++y) {
        const Rgba8* row = &image.pixels[std::size_t{target.top_row_first ? target.height - 1 - y : y} * target.width];
        rows.insert(rows.end(), row, row + target.width);
    }
    return rows;
}

std::string Rig::difference_from(const std::function<Rgba8(u32, u32)>& model, int tolerance) {
    const auto is_near = [=](Rgba8 a, Rgba8 b) {
        return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), std::abs(a.a - b.a)}) <=
               tolerance;
    };
    std::vector<Rgba8> expected(std::size_t{target.width} * target.height);
    for (u32 n = 0; n < expected.size(); ++n) expected[n] = model(n % target.width, n / target.width);
    for (const std::string& isa : supported_isas()) {
        gpu_.emplace(GpuOptions{isa, 1}).replay(trace());
        const std::vector<Rgba8> drawn = pixels();
        if (std::memcmp(drawn.data(), expected.data(), sizeof(Rgba8) * drawn.size()) == 0) continue;
        const auto n = std::mismatch(drawn.begin(), drawn.end(), expected.begin(), is_near).first - drawn.begin();
        if (n == std::ssize(drawn)) continue;
        return fmt::format("with {}, pixel ({}, {}) is {} instead of {}", isa, n % target.width, n / target.width,
                           hex_color(drawn[n]), hex_color(expected[n]));
    }
    return kNoDifference;
}

std::vector<Rgba8> Rig::pixels_when_watched() {
    ReplayOptions options;
    for (u32 n = 0; n < target.width * target.height; ++n)
        options.watch.push_back({0, n % target.width, n / target.width});
    gpu_.emplace(GpuOptions{.threads = 1}).replay(trace(), options);
    return pixels();
}

}  // namespace pica200::test
