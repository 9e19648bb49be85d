#include <fmt/core.h>

#include <algorithm>

#include "pica200/base/floats.h"
#include "pica200/base/names.h"
#include "pica200/pica/language/disassembler.h"
#include "pica200/pica/record/command_list.h"
#include "pica200/pica/trace/annotations.h"
#include "pica200/pica/trace/listing.h"

namespace pica200 {
namespace {

using PrintLine = std::function<void(std::string_view)>;

bool is_port(u32 id, u32 first) { return id - first < reg::kPortWidth; }

std::string external_register_name(u32 address) {
    using Named = std::pair<u32, std::string_view>;
    constexpr std::array<Named, 15> kSingle{{{io::kTransferSource, "TRANSFER_SOURCE"},
                                             {io::kTransferDestination, "TRANSFER_DESTINATION"},
                                             {io::kTransferOutputSize, "TRANSFER_OUTPUT_SIZE"},
                                             {io::kTransferInputSize, "TRANSFER_INPUT_SIZE"},
                                             {io::kTransferFlags, "TRANSFER_FLAGS"},
                                             {io::kTransferControl, "TRANSFER_CONTROL"},
                                             {io::kCopyBytes, "COPY_BYTES"},
                                             {io::kCopySourceLine, "COPY_SOURCE_LINE"},
                                             {io::kCopyDestinationLine, "COPY_DESTINATION_LINE"},
                                             {io::kTopFillColor, "TOP_FILL_COLOR"},
                                             {io::kBottomFillColor, "BOTTOM_FILL_COLOR"},
                                             {io::kFillStart, "FILL_START"},
                                             {io::kFillEnd, "FILL_END"},
                                             {io::kFillValue, "FILL_VALUE"},
                                             {io::kFillControl, "FILL_CONTROL"}}};
    constexpr std::array<Named, 11> kOfScreen{{{io::kScreenSize, "SIZE"},
                                               {io::kScreenLeftBuffer, "LEFT_BUFFER0"},
                                               {io::kScreenLeftBuffer + 4, "LEFT_BUFFER1"},
                                               {io::kScreenFormat, "FORMAT"},
                                               {io::kScreenControl, "CONTROL"},
                                               {io::kScreenSelect, "SELECT"},
                                               {io::kScreenColorIndex, "COLOR_INDEX"},
                                               {io::kScreenColorEntry, "COLOR_ENTRY"},
                                               {io::kScreenStride, "STRIDE"},
                                               {io::kScreenRightBuffer, "RIGHT_BUFFER0"},
                                               {io::kScreenRightBuffer + 4, "RIGHT_BUFFER1"}}};
    for (const auto& [known, name] : kSingle) {
        if (address == known) return std::string(name);
        if (name.starts_with("FILL") && address == known + io::kSecondFillUnit) return fmt::format("SECOND_{}", name);
    }
    for (const auto& [offset, name] : kOfScreen) {
        if (address == io::kTopScreen + offset) return fmt::format("TOP_SCREEN_{}", name);
        if (address == io::kBottomScreen + offset) return fmt::format("BOTTOM_SCREEN_{}", name);
    }
    return fmt::format("{:#010x}", address);
}

/// Collects the words of one uniform or fixed attribute.
struct VectorWords {
    u32 number = 0;
    bool is_float32 = false;
    std::vector<u32> words;

    /// Gives the values once they are complete.
    std::optional<std::string> add(u32 word) {
        words.push_back(word);
        if (words.size() < (is_float32 ? 4U : 3U)) return std::nullopt;
        const std::array<u32, 4> raw = unpack_float24_vector({words[0], words[1], words[2]});
        const auto value = [&](std::size_t i) {
            return is_float32 ? std::bit_cast<float>(words[3 - i]) : Float24::decode(raw[i]);
        };
        std::string text =
            fmt::format("{} = ({:.6g}, {:.6g}, {:.6g}, {:.6g})", number++, value(0), value(1), value(2), value(3));
        words.clear();
        return text;
    }
};

/// Code is listed at the next draw, because its operand descriptors are uploaded after it.
struct ListedShader {
    std::string_view name;
    u32 bank = 0;
    std::vector<u32> code;
    std::vector<u32> descriptors;
    u32 code_index = 0;
    u32 descriptor_index = 0;
    VectorWords uniform;
    bool has_changed = !code.empty();

    void store(std::vector<u32>& memory, u32 index, u32 word) {
        memory.resize(std::max<std::size_t>(memory.size(), index + 1));
        memory[index] = word;
        has_changed = true;
    }
};

class TraceLister {
public:
    TraceLister(const Trace& trace, const Gpu& gpu, const PrintLine& print)
        : annotations_(trace.annotations),
          gpu_(gpu),
          print_(print),
          shaders_{
              {{"vertex", reg::kVertexShader, trace.initial.vertex.code, trace.initial.vertex.descriptors},
               {"geometry", reg::kGeometryShader, trace.initial.geometry.code, trace.initial.geometry.descriptors}}} {
        const std::vector<u32>& initial = trace.initial.internal_registers;
        for (u32 id = 0; id < std::min<std::size_t>(initial.size(), reg::kCount); ++id)
            if (initial[id] != 0) line("initially " + register_text(id, initial[id]));
    }

    void on_event(const TraceEvent& event) {
        if (const auto* load = std::get_if<MemoryLoad>(&event)) {
            line(fmt::format("load {} bytes at {:#010x}", load->data.size(), load->address));
        } else if (const auto* write = std::get_if<RegisterWrite>(&event)) {
            on_cpu_write(*write);
        } else {
            line(fmt::format("end of frame {}", frames_++));
        }
    }

    void on_register(u32 id, u32 value, u32 byte_mask) {
        if (std::exchange(starts_list_, false)) return;
        if (id >= reg::kCount) return line(fmt::format("  {} = {:#010x}", register_name(id), value));
        u32 bits = 0;
        for (u32 byte = 0; byte < 4; ++byte) bits |= bit_field(byte_mask, byte, 1) * 0xFFU << (8 * byte);
        value = (gpu_.registers()[id] & ~bits) | (value & bits);
        if (take_table_word(id) || take_fixed_attribute(id, value)) return;
        for (ListedShader& shader : shaders_)
            if (take_shader_word(shader, id, value)) return;
        line(fmt::format("  {}{}", register_text(id, value),
                         byte_mask == CommandList::kAllBytes ? "" : fmt::format("  (byte mask {:04b})", byte_mask)));
        if (id == reg::kDrawArrays || id == reg::kDrawElements) on_draw();
    }

    /// Ends a run of words to one port, which is listed as its length.
    void end_upload() {
        if (upload_words_ > 0)
            print_(fmt::format("  {}: {} words", register_name(upload_port_), std::exchange(upload_words_, 0)));
    }

private:
    static std::string register_text(u32 id, u32 value) {
        const std::string fields = register_fields(id, value);
        return fmt::format("{} = {:#010x}{}{}", register_name(id), value, fields.empty() ? "" : "  ", fields);
    }

    void line(std::string_view text) {
        end_upload();
        print_(text);
    }

    void on_cpu_write(RegisterWrite write) {
        starts_list_ =
            write.address == io::kListSize || write.address == io::kListAddress || write.address == io::kListStart;
        if (write.address == io::kListStart) {
            line(fmt::format("run the command list of {} bytes at {:#010x}", gpu_.read(io::kListSize) << 3,
                             gpu_.read(io::kListAddress) << 3));
        } else if (write.address - io::kInternalBase >= 4 * reg::kCount) {
            line(fmt::format("write {} = {:#010x}", external_register_name(write.address), write.value));
        }
    }

    bool take_upload_word(u32 id, u32 port) {
        if (!is_port(id, port)) return false;
        if (port != upload_port_) end_upload();
        upload_port_ = port;
        ++upload_words_;
        return true;
    }

    bool take_table_word(u32 id) {
        return take_upload_word(id, reg::kLightTableData) || take_upload_word(id, reg::kFogData) ||
               take_upload_word(id, reg::kProceduralData);
    }

    bool take_fixed_attribute(u32 id, u32 value) {
        if (id == reg::kFixedAttributeIndex) attribute_ = {bit_field(value, 0, 4)};
        if (id - reg::kFixedAttributeData >= 3) return false;
        const bool is_immediate = attribute_.number == reg::kImmediateMode;
        if (const auto text = attribute_.add(value))
            line(is_immediate ? "  immediate attribute" + text->substr(text->find(' ')) : "  fixed attribute " + *text);
        if (is_immediate) attribute_.number = reg::kImmediateMode;
        return true;
    }

    bool take_shader_word(ListedShader& shader, u32 id, u32 value) {
        const u32 offset = id - shader.bank;
        if (offset == reg::kCodeIndex) shader.code_index = value;
        if (offset == reg::kDescriptorIndex) shader.descriptor_index = value;
        if (offset == reg::kFloatUniformIndex) {
            shader.uniform = {bit_field(value, 0, 8), bit_field(value, 31, 1) != 0};
        } else if (is_port(offset, reg::kFloatUniformData)) {
            if (const auto text = shader.uniform.add(value)) line(fmt::format("  {} uniform c{}", shader.name, *text));
        } else if (take_upload_word(id, shader.bank + reg::kCodeData)) {
            shader.store(shader.code, bit_field(shader.code_index++, 0, 12), value);
        } else if (take_upload_word(id, shader.bank + reg::kDescriptorData)) {
            shader.store(shader.descriptors, bit_field(shader.descriptor_index++, 0, 7), value);
        } else {
            return false;
        }
        return true;
    }

    void on_draw() {
        for (ListedShader& shader : shaders_) {
            if (!std::exchange(shader.has_changed, false)) continue;
            line(fmt::format("{} shader:", shader.name));
            const std::string code = disassemble_code(shader.code, shader.descriptors);
            for (const std::string_view text : split_at(code, '\n'))
                if (!text.empty()) line(fmt::format("    {}", text));
        }
        const auto draw = static_cast<u32>(gpu_.counters().draws);
        std::string text = fmt::format("draw {}: {} vertices", draw, gpu_.registers()[reg::kVertexCount]);
        if (const DrawLabel* label = label_of_draw(annotations_, draw))
            text += fmt::format(", pass \"{}\", material \"{}\"", label->pass, label->material);
        line(text);
    }

    const Annotations& annotations_;
    const Gpu& gpu_;
    const PrintLine& print_;
    std::array<ListedShader, 2> shaders_;
    VectorWords attribute_;
    u32 upload_port_ = 0;
    u64 upload_words_ = 0;
    u32 frames_ = 0;
    bool starts_list_ = false;  ///< the next register is one of the three that "run the command list" stands for
};

}  // namespace

void list_trace(const Trace& trace, Gpu& gpu, const PrintLine& print) {
    TraceLister lister(trace, gpu, print);
    ReplayOptions options;
    options.on_event = [&](const TraceEvent& event) { lister.on_event(event); };
    options.on_register = [&](u32 id, u32 value, u32 byte_mask) { lister.on_register(id, value, byte_mask); };
    gpu.replay(trace, options);
    lister.end_upload();
}

}  // namespace pica200
