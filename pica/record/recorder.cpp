// The Recorder's memory, state and draws. The sequences of writes are those of citro3d.
#include "pica200/pica/record/recorder.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/base/error.h"
#include "pica200/base/floats.h"
#include "pica200/pica/registers/fragment_fields.h"

namespace pica200 {
namespace {

constexpr u32 kLowByte = 0b0001;
constexpr u32 kSecondByte = 0b0010;
constexpr u32 kThirdByte = 0b0100;
constexpr u32 kTopByte = 0b1000;

/// Whether a lighting register can affect the picture.
bool lighting_reads(const LightingState& state, u32 id) {
    constexpr u32 kDisable = 0x1C6;
    if (!state.enabled) return id == reg::kLightingEnable || id == kDisable;
    const u32 light = (id - fields::kFirstLightId) / fields::kLightIdStep;
    const auto slots = std::span(state.slots).first(std::min<u32>(state.light_count, kLightCount));
    return light >= kLightCount || std::find(slots.begin(), slots.end(), light) != slots.end();
}

}  // namespace

u32 Recorder::load(const SharedBytes& data, MemoryKind kind) {
    const std::pair key{data.data(), data.size()};
    if (const auto found = addresses_.find(key); found != addresses_.end()) return found->second;
    const u32 address = allocate(data.size(), kind);
    trace_.events.emplace_back(MemoryLoad{address, data});
    return addresses_[key] = address;
}

Framebuffer Recorder::allocate_target(u32 width, u32 height, ColorFormat color, std::optional<DepthFormat> depth) {
    constexpr u32 kLargestSide = 1024;
    for (const u32 side : {width, height}) {
        if (side == 0 || side % 8 != 0 || side > kLargestSide) {
            throw Error({.cause = fmt::format("the chip cannot draw into a target of {}x{}", width, height),
                         .remedy = "use multiples of 8, up to 1024"});
        }
    }
    Framebuffer target{.width = width, .height = height, .color_format = color};
    target.color_address = allocate_surface(width, height, color, 8, MemoryKind::Vram).address;
    target.depth_read = target.depth_write = depth.has_value();
    if (depth) {
        target.depth_format = *depth;
        target.depth_address = allocate(std::size_t{width} * height * bytes_per_pixel(*depth), MemoryKind::Vram);
    }
    return target;
}

Surface Recorder::allocate_surface(u32 width, u32 height, ColorFormat format, u32 tile_side, MemoryKind kind) {
    return {allocate(std::size_t{width} * height * bytes_per_pixel(format), kind), width, height, format, tile_side};
}

void Recorder::set(const Framebuffer& target) {
    target_ = target;
    const std::vector<RegisterValue> values = encode_registers(target);
    if (!writer_.differs(values)) return;
    if (has_unflushed_pixels_) {
        flush_framebuffer();
    } else {
        writer_.list().write(reg::kFramebufferInvalidate, 1);
    }
    writer_.update(values);
}

void Recorder::set(const TextureState& state) {
    const std::vector<RegisterValue> values = encode_registers(state);
    texture_cache_is_stale_ |= writer_.differs(values);
    writer_.update(values);
}

void Recorder::set(const LightingState& state) {
    std::vector<RegisterValue> values = encode_registers(state);
    std::erase_if(values, [&](RegisterValue write) { return !lighting_reads(state, write.id); });
    writer_.update(values);
}

void Recorder::set_light_table(u32 number, const LightTableEntries& entries) {
    writer_.upload(reg::kLightTableIndex, number << 8, reg::kLightTableData, entries);
}

void Recorder::set_fog_table(std::span<const u32, 128> entries) {
    writer_.upload(reg::kFogIndex, 0, reg::kFogData, entries);
}

void Recorder::set_gas_table(std::span<const u32, 16> entries) {
    writer_.upload(reg::kGasIndex, 0, reg::kGasData, entries);
}

void Recorder::set_procedural_table(ProceduralTable table, std::span<const u32> entries) {
    writer_.upload(reg::kProceduralIndex, static_cast<u32>(table) << 8, reg::kProceduralData, entries);
}

void Recorder::use_program(const ShaderProgram& program, u32 geometry_inputs) {
    const ShaderEntry* vertex = program.find(ShaderStage::Vertex);
    if (vertex == nullptr) throw Error({.cause = "the shader program has no vertex shader"});
    const ShaderEntry* geometry = program.find(ShaderStage::Geometry);
    use_shaders({program, *vertex}, geometry != nullptr ? std::optional(ShaderRef{program, *geometry}) : std::nullopt,
                geometry_inputs);
}

void Recorder::set_vertices(std::span<const VertexBuffer> buffers, std::span<const FixedAttribute> fixed) {
    VertexLayout layout = lay_out_vertices(buffers, fixed);
    layout.arrays.base_address = kMainMemoryStart;
    for (std::size_t i = 0; i < buffers.size(); ++i)
        layout.arrays.arrays[i].offset = offset_in_main_memory(buffers[i].data);
    writer_.update(encode_registers(layout.arrays));
    shaders_.set_inputs(layout.arrays.attribute_count, layout.input_registers);

    auto number = static_cast<u32>(layout.arrays.attribute_count - fixed.size());
    for (const FixedAttribute& attribute : fixed) {
        std::array<u32, 4> raw{};
        std::transform(attribute.value.begin(), attribute.value.end(), raw.begin(), Float24::encode);
        writer_.upload(reg::kFixedAttributeIndex, number++, reg::kFixedAttributeData, pack_float24_vector(raw));
    }
}

void Recorder::label(std::string pass, std::string material) {
    std::vector<DrawLabel>& labels = trace_.annotations.labels;
    if (!labels.empty() && labels.back().first_draw == draws_) labels.pop_back();
    if (labels.empty() || labels.back().pass != pass || labels.back().material != material)
        labels.push_back({draws_, std::move(pass), std::move(material)});
}

void Recorder::draw_arrays(u32 first, u32 count, Topology topology) {
    begin_draw({.wide_indices = true, .vertex_count = count, .first_vertex = first}, topology);
    writer_.list().write(reg::kGeometryStage2, 1, kLowByte);
    trigger_draw(reg::kDrawArrays);
    writer_.list().write(reg::kGeometryStage2, 0, kLowByte);
    writer_.list().write(reg::kClearVertexCache, 1);
}

void Recorder::draw_elements(const SharedBytes& indices, IndexType type, Topology topology) {
    const bool wide = type == IndexType::U16;
    const bool is_list = topology == Topology::Triangles && !shaders_.has_geometry_shader();
    const auto set_list_hint = [&](bool on) {
        for (const u32 id : {reg::kGeometryStage, reg::kGeometryStage2})
            writer_.list().write(id, on ? 0x100 : 0, kSecondByte);
    };
    begin_draw({offset_in_main_memory(indices), wide, static_cast<u32>(indices.size() / (wide ? 2 : 1))},
               is_list ? Topology::Geometry : topology);
    if (is_list) set_list_hint(true);
    trigger_draw(reg::kDrawElements);
    if (is_list) set_list_hint(false);
    writer_.list().write(reg::kClearVertexCache, 1);
    for (int i = 0; i < 2; ++i) writer_.list().write(reg::kPrimitiveConfig, 0, kTopByte);
}

void Recorder::write_register(u32 id, u32 value, u32 byte_mask) {
    if (id < reg::kCount) writer_.forget(id);
    writer_.list().write(id, value, byte_mask);
    has_work_to_submit_ = true;
}

Trace Recorder::finish() {
    submit();
    if (trace_.events.empty() || !std::holds_alternative<FrameMarker>(trace_.events.back())) end_frame();
    return std::move(trace_);
}

u32 Recorder::offset_in_main_memory(const SharedBytes& data) {
    const u32 address = load(data);
    if (address < kMainMemoryStart) throw Error({.cause = "vertices and indices must not be loaded into VRAM first"});
    return address - kMainMemoryStart;
}

void Recorder::begin_draw(const DrawRange& range, Topology topology) {
    constexpr u32 kClearTextureCache = 1 << 16;
    if (draws_ == 0) send_defaults();
    shaders_.flush(writer_);
    CommandList& list = writer_.list();
    if (std::exchange(texture_cache_is_stale_, false)) list.write(reg::kTextureConfig, kClearTextureCache, kThirdByte);
    if (shaders_.has_geometry_shader()) topology = Topology::Geometry;
    list.write(reg::kPrimitiveConfig, static_cast<u32>(topology) << 8, kSecondByte);
    list.write(reg::kRestartPrimitive, 1);
    for (const auto [id, value] : encode_registers(range)) list.write(id, value);
}

void Recorder::trigger_draw(u32 trigger) {
    writer_.list().write(reg::kConfiguring, 0, kLowByte);
    writer_.list().write(trigger, 1);
    writer_.list().write(reg::kConfiguring, 1, kLowByte);
    ++draws_;
    has_unflushed_pixels_ = has_work_to_submit_ = true;
}

/// A console keeps the registers of whatever ran before, so a trace cannot rely on any of them.
void Recorder::send_defaults() {
    if (!target_) throw Error({.cause = "a draw needs a render target", .remedy = "set a Framebuffer first"});
    const auto set_unless_given = [&](const auto& state) {
        if (!writer_.knows(encode_registers(state).front().id)) set(state);
    };
    set_unless_given(RasterState{.viewport = whole_viewport(*target_)});
    set_unless_given(MergerState{});
    set_unless_given(TextureState{});
    set_unless_given(LightingState{});
    set_unless_given(CombinerState{});
    writer_.list().write(reg::kEarlyDepthTest1, 0, kLowByte);
    writer_.list().write(reg::kEarlyDepthTest2, 0);
}

void Recorder::flush_framebuffer() {
    for (const u32 id : {reg::kFramebufferFlush, reg::kFramebufferInvalidate, reg::kEarlyDepthClear})
        writer_.list().write(id, 1);
    has_unflushed_pixels_ = false;
    texture_cache_is_stale_ = true;  // the next draw may sample what was just drawn
}

void Recorder::submit() {
    texture_cache_is_stale_ = true;
    if (!std::exchange(has_work_to_submit_, false)) return;
    flush_framebuffer();
    const SharedBytes list = writer_.list().finish();
    const u32 address = load(list);
    for (const RegisterWrite write : list_start_writes(address, static_cast<u32>(list.size())))
        trace_.events.emplace_back(write);
}

}  // namespace pica200
