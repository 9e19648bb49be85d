#include "pica200/scene/export/frame_steps.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>

#include "pica200/base/names.h"
#include "pica200/pica/gpu.h"

namespace pica200 {
namespace {

constexpr u32 kWholeWord = 0xF;

struct TablePort {
    u32 cursor;
    u32 data;
};

constexpr TablePort kLightPort{reg::kLightTableIndex, reg::kLightTableData};
constexpr TablePort kFogPort{reg::kFogIndex, reg::kFogData};
constexpr TablePort kProceduralPort{reg::kProceduralIndex, reg::kProceduralData};

bool is_shader_port(u32 id) {
    const u32 offset = (id - reg::kGeometryShader) % reg::kShaderBankSize;
    return id >= reg::kGeometryShader &&
           (offset == reg::kFloatUniformData || offset == reg::kCodeData || offset == reg::kDescriptorData);
}

/// Follows the writes of a command list.
class StepCutter {
public:
    StepCutter(FrameSteps& frame, std::span<const DrawLabel> labels) : frame_(frame), labels_(labels) {
        written_.set();
        for (const SettingsGroup& group : settings(true)) {
            for (const RegisterValue write : group.registers) is_setting_.set(write.id);
        }
        written_.reset();
    }

    void take(u32 id, u32 value, u32 byte_mask) {
        constexpr std::array kHousekeeping{reg::kFinalize,        reg::kFramebufferFlush, reg::kFramebufferInvalidate,
                                           reg::kEarlyDepthClear, reg::kListSize,         reg::kListAddress,
                                           reg::kListJump};
        if (std::ranges::count(kHousekeeping, id) > 0 || take_table_write(id, value)) return;
        if (!is_setting_[id]) {
            add_to_draw(id, value, byte_mask);
        } else if (byte_mask == kWholeWord) {  // the one partial write clears the texture cache
            registers_[id] = value;
            written_.set(id);
            changed_ = true;
        }
    }

    void finish() { flush_draw(); }

private:
    template <class State>
    [[nodiscard]] SettingsGroup group(std::string_view title) const {
        std::vector<RegisterValue> values = encode_registers(decode_registers<State>(registers_));
        std::erase_if(values, [&](RegisterValue write) { return !written_[write.id]; });
        return {title, std::move(values)};
    }

    [[nodiscard]] std::vector<SettingsGroup> settings(bool with_unused) const {
        SettingsGroup lighting = group<LightingState>("Lighting");
        if (!with_unused && !decode_registers<LightingState>(registers_).enabled) {
            std::erase_if(lighting.registers,
                          [](RegisterValue write) { return !register_name(write.id).starts_with("LIGHTING_ENABLE"); });
        }
        return {group<Framebuffer>("Target"),
                group<RasterState>("Rasteriser"),
                group<TextureState>("Textures"),
                group<ProceduralState>("Procedural texture"),
                std::move(lighting),
                group<CombinerState>("Combiners and fog"),
                group<MergerState>("Tests and blending")};
    }

    bool take_table_write(u32 id, u32 value) {
        for (const TablePort port : {kLightPort, kFogPort, kProceduralPort}) {
            if (id == port.cursor) upload_ = &(tables_[{id, value}] = {{id, value}, port.data, {}});
            if (id == port.data) upload_->entries.push_back(value);
            if (id == port.cursor || id == port.data) return changed_ = true;
        }
        return false;
    }

    [[nodiscard]] bool is_read(const TableUpload& table) const {
        if (table.port == kFogPort.data) return decode_registers<CombinerState>(registers_).fog_mode != FogMode::Off;
        if (table.port == kLightPort.data) return decode_registers<LightingState>(registers_).enabled;
        return decode_registers<TextureState>(registers_).procedural_enabled;
    }

    void add_to_draw(u32 id, u32 value, u32 byte_mask) {
        if (!is_shader_port(id) || pending_.empty() || pending_.back().id != id)
            pending_.push_back({id, byte_mask, {}});
        pending_.back().values.push_back(value);
        registers_[id] = value;
        if (id == reg::kDrawArrays || id == reg::kDrawElements) end_draw(id == reg::kDrawElements);
        // What follows a trigger, up to the clearing of the vertex cache, still belongs to its draw.
        if (id == reg::kClearVertexCache) flush_draw();
    }

    void end_draw(bool is_indexed) {
        const DrawLabel& label = *std::prev(std::ranges::upper_bound(labels_, draws_, {}, &DrawLabel::first_draw));
        if (std::exchange(changed_, false) || label.first_draw == draws_) {
            FrameStep& step = frame_.steps.emplace_back(FrameStep{label, settings(false), {}, {}});
            for (const auto& [cursor, table] : tables_) {
                if (is_read(table)) step.tables.push_back(table);
            }
        }
        name_blocks(is_indexed);
        ++draws_;
    }

    void flush_draw() {
        if (frame_.steps.empty()) return;
        std::vector<MaskedWrite>& draws = frame_.steps.back().draws;
        draws.insert(draws.end(), pending_.begin(), pending_.end());
        pending_.clear();
    }

    void name_block(u32 address, const std::string& kind, std::string note) {
        const auto block = std::ranges::find(frame_.blocks, address, &FrameBlock::address);
        if (block == frame_.blocks.end() || !block->name.empty()) return;
        block->name = fmt::format("{}{}", kind, counts_[kind]++);
        block->note = std::move(note);
    }

    void name_blocks(bool is_indexed) {
        const auto target = decode_registers<Framebuffer>(registers_);
        name_block(target.color_address, "color", fmt::format("{}x{} rgba8 target", target.width, target.height));
        name_block(target.depth_address, "depth", "depth and stencil");
        for (const TextureUnit& unit : decode_registers<TextureState>(registers_).units) {
            name_block(unit.address, "texture",
                       fmt::format("{}x{} {}, levels 0 to {}", unit.width, unit.height, enum_name(unit.format),
                                   unit.max_level));
        }
        const u32 vertices = decode_registers<VertexArrayState>(registers_).arrays[0].offset;
        name_block(kMainMemoryStart + vertices, "vertices", "");
        if (is_indexed)
            name_block(kMainMemoryStart + decode_registers<DrawRange>(registers_).index_offset, "indices", "");
    }

    FrameSteps& frame_;
    std::span<const DrawLabel> labels_;
    RegisterFile registers_{};
    std::bitset<reg::kCount> is_setting_;
    std::bitset<reg::kCount> written_;
    std::map<std::pair<u32, u32>, TableUpload> tables_;
    TableUpload* upload_ = nullptr;
    std::vector<MaskedWrite> pending_;
    std::map<std::string, u32> counts_;
    bool changed_ = false;
    u32 draws_ = 0;
};

void add_blocks(FrameSteps& frame, const Trace& trace) {
    std::map<u32, u32>& engines = frame.engine_registers;
    for (const TraceEvent& event : trace.events) {
        if (const auto* load = std::get_if<MemoryLoad>(&event))
            frame.blocks.push_back({"", "", load->address, static_cast<u32>(load->data.size()), load->data});
        const auto* write = std::get_if<RegisterWrite>(&event);
        if (write == nullptr) continue;
        engines[write->address] = write->value;
        if (write->address != io::kFillControl) continue;
        const u32 start = engines[io::kFillStart] * 8;
        frame.blocks.push_back({"", "", start, engines[io::kFillEnd] * 8 - start, {}, engines[io::kFillValue]});
    }
}

}  // namespace

FrameSteps steps_of(const Trace& trace) {
    FrameSteps frame;
    add_blocks(frame, trace);
    StepCutter cutter(frame, trace.annotations.labels);
    Gpu().replay(trace, {.on_register = [&](u32 id, u32 value, u32 byte_mask) { cutter.take(id, value, byte_mask); }});
    cutter.finish();

    // What no draw named is the command list itself, or a target that was only cleared.
    std::erase_if(frame.blocks, [](const FrameBlock& block) { return block.name.empty() && !block.clear; });
    for (std::size_t i = 0; i < frame.blocks.size(); ++i) {
        if (frame.blocks[i].name.empty()) frame.blocks[i].name = fmt::format("target{}", i);
    }
    const Surface& picture = trace.annotations.pictures.front().output;
    frame.picture_stride = picture.width * bytes_per_pixel(picture.format);
    frame.blocks.push_back({"picture",
                            fmt::format("{} rows of {} rgba8 pixels, sideways", picture.height, picture.width),
                            picture.address, frame.picture_stride * picture.height});
    return frame;
}

}  // namespace pica200
