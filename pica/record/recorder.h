// Builds a trace the way that a program on a console drives the chip through citro3d: set some state, draw, transfer.
// Only what has changed is sent, so state can be set in full before every draw.
#pragma once

#include <map>
#include <optional>

#include "pica200/pica/record/allocator.h"
#include "pica200/pica/record/shader_binder.h"
#include "pica200/pica/record/vertex_layout.h"
#include "pica200/pica/trace/picture.h"

namespace pica200 {

enum class IndexType : u8 { U8, U16 };

/// The viewport that covers the whole target.
constexpr Viewport whole_viewport(const Framebuffer& target) {
    return {0, 0, static_cast<float>(target.width) / 2, static_cast<float>(target.height) / 2};
}

class Recorder {
public:
    // Memory.

    u32 allocate(std::size_t size, MemoryKind kind) { return allocator_.allocate(size, kind); }
    /// The address of these bytes. They are shared with the trace, and placed once however often they are given.
    u32 load(const SharedBytes& data, MemoryKind kind = MemoryKind::Main);
    /// Buffers in VRAM. The sides are multiples of 8, up to 1024.
    Framebuffer allocate_target(u32 width, u32 height, ColorFormat color = ColorFormat::Rgba8,
                                std::optional<DepthFormat> depth = DepthFormat::D24S8);
    /// Linear if `tile_side` is 0.
    Surface allocate_surface(u32 width, u32 height, ColorFormat format, u32 tile_side = 0,
                             MemoryKind kind = MemoryKind::Main);
    [[nodiscard]] const GpuAllocator& memory() const { return allocator_; }

    // State. What has not been set by the first draw gets its struct's defaults, and the viewport covers the target.

    void set(const Framebuffer& target);
    void set(const RasterState& state) { writer_.update(encode_registers(state)); }
    void set(const MergerState& state) { writer_.update(encode_registers(state)); }
    void set(const TextureState& state);
    void set(const ProceduralState& state) { writer_.update(encode_registers(state)); }
    void set(const LightingState& state);
    void set(const CombinerState& state) { writer_.update(encode_registers(state)); }

    /// `number` comes from `table_number` or `distance_table_number`.
    void set_light_table(u32 number, const LightTableEntries& entries);
    void set_fog_table(std::span<const u32, 128> entries);
    void set_gas_table(std::span<const u32, 16> entries);
    void set_procedural_table(ProceduralTable table, std::span<const u32> entries);

    // Shaders. Binding clears the boolean and integer uniforms and sets the shader's constants, so uniforms come after.

    /// The program's first vertex shader, and its first geometry shader if it has one. In point mode that takes
    /// `geometry_inputs` registers a run; 0 means the outputs of one vertex.
    void use_program(const ShaderProgram& program, u32 geometry_inputs = 0);
    void use_shaders(ShaderRef vertex, std::optional<ShaderRef> geometry = std::nullopt, u32 geometry_inputs = 0) {
        shaders_.bind(writer_, vertex, geometry, geometry_inputs);
    }
    /// Four values for each register from c`first` on: x, y, z, w.
    void set_floats(ShaderStage stage, u32 first, std::span<const float> values) {
        shaders_.set_floats(stage, first, values);
    }
    void set_integer(ShaderStage stage, u32 number, std::array<u8, 3> value) {
        shaders_.set_integer(stage, number, value);
    }
    void set_boolean(ShaderStage stage, u32 number, bool value) { shaders_.set_boolean(stage, number, value); }

    // Drawing. With a geometry shader the topology is that shader's.

    void set_vertices(std::span<const VertexBuffer> buffers, std::span<const FixedAttribute> fixed = {});
    void set_vertices(const VertexBuffer& buffer, std::span<const FixedAttribute> fixed = {}) {
        set_vertices({&buffer, 1}, fixed);
    }
    /// Names the draws that follow.
    void label(std::string pass, std::string material = {});
    void draw_arrays(u32 first, u32 count, Topology topology = Topology::Triangles);
    void draw_elements(const SharedBytes& indices, IndexType type = IndexType::U16,
                       Topology topology = Topology::Triangles);

    /// A write that is sent as it is, for what the calls above do not cover.
    void write_register(u32 id, u32 value, u32 byte_mask = CommandList::kAllBytes);

    // The other engines. Each first runs the draws so far.

    /// Repeats the low 2, 3 or 4 bytes of `value`. The address and size are multiples of 16.
    void fill(u32 address, u32 size, u32 value, u32 value_bytes);
    void clear_color(const Framebuffer& target, Rgba8 color);
    /// `depth` is in the buffer's own 16 or 24 bits.
    void clear_depth(const Framebuffer& target, u32 depth = 0, u8 stencil = 0);
    /// A display transfer. A destination of half the width, or half of both sides, gets the average of the pixels.
    /// A console needs a source of at least 64x16, or 64x32 when both are tiled.
    void transfer(const Surface& source, const Surface& destination, bool flip = false);
    /// A texture copy of a multiple of 16 bytes.
    void copy(u32 source, u32 destination, u32 size);
    /// Points the LCD at a linear surface, 240 wide. On the top screen 800 rows select the wide mode, and showing a
    /// right eye after the left selects 3D.
    void show(Screen screen, const Surface& surface);
    void end_frame();

    Annotations& annotations() { return trace_.annotations; }

    /// Ends the frame, if that has not been done. The Recorder cannot be used afterwards.
    Trace finish();

private:
    u32 offset_in_main_memory(const SharedBytes& data);
    void begin_draw(const DrawRange& range, Topology topology);
    void trigger_draw(u32 trigger);
    void send_defaults();
    void flush_framebuffer();
    void submit();
    void start_transfer(u32 source, u32 destination, u32 flags, std::initializer_list<RegisterWrite> sizes);
    void write_external(u32 address, u32 value) { trace_.events.emplace_back(RegisterWrite{address, value}); }

    Trace trace_;
    GpuAllocator allocator_;
    std::map<std::pair<const u8*, std::size_t>, u32> addresses_;
    RegisterWriter writer_;
    ShaderBinder shaders_;
    std::optional<Framebuffer> target_;
    u32 draws_ = 0;
    bool has_unflushed_pixels_ = false;
    bool has_work_to_submit_ = false;
    bool texture_cache_is_stale_ = true;
};

}  // namespace pica200
