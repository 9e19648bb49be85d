// The C text of an exported frame. Users' names reach it only through `c_identifier`.
#include "pica200/scene/export/header.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/scene/export.h"

namespace pica200 {
namespace {

constexpr std::string_view kOpening = R"(/* Written by `pica200 export`, for libctru. No console has run it yet.
 *
 * Allocate each of {0}_blocks and fill it from its file. For each frame call {0}_clear, then send {0}_frame
 * as a command list, then call {0}_transfer.
 *
 * Each {0}_set_ function sends all the fragment settings and tables of one pass, so it also serves draws of your
 * own. The {0}_draw_ functions hold the shaders, uniforms and vertex arrays of this frame, and must run in order. */
#pragma once

#include <3ds.h>

typedef struct {{
    u32 size;
    bool in_vram;     /* else in linear memory; align either to 128 bytes */
    const char* file; /* NULL if the GPU fills it */
}} {0}_block;
)";

/// How a register holds an address.
struct AddressField {
    u32 id;
    u32 mask;
    bool is_offset;  ///< from the start of main memory; otherwise in units of 8 bytes
};

constexpr u32 kAddressBits = 0x0FFFFFFF;
constexpr u32 kFaceBits = 0x003FFFFF;
constexpr std::array<AddressField, 12> kAddressFields{{{0x085, kAddressBits, false},
                                                       {0x086, kFaceBits, false},
                                                       {0x087, kFaceBits, false},
                                                       {0x088, kFaceBits, false},
                                                       {0x089, kFaceBits, false},
                                                       {0x08A, kFaceBits, false},
                                                       {0x095, kAddressBits, false},
                                                       {0x09D, kAddressBits, false},
                                                       {0x11C, kAddressBits, false},
                                                       {0x11D, kAddressBits, false},
                                                       {0x203, kAddressBits, true},
                                                       {reg::kIndexBuffer, kAddressBits, true}}};

class HeaderWriter {
public:
    HeaderWriter(const FrameSteps& frame, const std::string& name) : frame_(frame), name_(name) {}

    std::string write() {
        std::string calls;
        for (std::size_t i = 0; i < frame_.steps.size(); ++i) {
            const FrameStep& step = frame_.steps[i];
            const std::string title = c_identifier(fmt::format("{} {} {}", step.label.pass, step.label.material, i));
            add_function("set_" + title, settings_of(step));
            add_function("draw_" + title, draws_of(step));
            calls += fmt::format("    {0}_set_{1}(memory);\n    {0}_draw_{1}(memory);\n", name_, title);
        }
        add_function("clear", clears());
        add_function("frame", calls);
        add_function("transfer", transfer());
        return fmt::format(kOpening, name_) + block_table() + arrays_ + functions_;
    }

private:
    [[nodiscard]] std::string block_table() const {
        std::string names;
        std::string rows;
        for (const FrameBlock& block : frame_.blocks) {
            const std::string file = block.content.empty() ? "NULL" : fmt::format("\"{}\"", block_file(name_, block));
            names += fmt::format("    {}_{},{}\n", name_, block.name, comment(block.note));
            rows += fmt::format("    {{{}, {}, {}}},\n", block.size, block.clear.has_value(), file);
        }
        return fmt::format(
            "\nenum {{\n{1}    {0}_block_count\n}};\n\nenum {{ {0}_picture_stride = {3} }}; /* bytes in a row */\n\n"
            "static const {0}_block {0}_blocks[] = {{\n{2}}};\n",
            name_, names, rows, frame_.picture_stride);
    }

    static std::string comment(std::string_view text) { return text.empty() ? "" : fmt::format(" /* {} */", text); }

    void add_function(const std::string& title, const std::string& body) {
        const bool uses_memory = body.find("(memory") != std::string::npos || body.find("memory[") != std::string::npos;
        functions_ += fmt::format("\nstatic inline void {}_{}(void* const memory[]) {{\n{}{}}}\n", name_, title,
                                  uses_memory ? "" : "    (void)memory;\n", body);
    }

    [[nodiscard]] std::string pointer_to(const FrameBlock& block) const {
        return fmt::format("memory[{}_{}]", name_, block.name);
    }

    /// Empty if the value points into no block.
    [[nodiscard]] std::string relocated(const AddressField& field, u32 value) const {
        const u32 bits = value & field.mask;
        for (const FrameBlock& block : frame_.blocks) {
            const u32 start = field.is_offset ? block.address - kMainMemoryStart : block.address / 8 & field.mask;
            const u32 offset = (bits - start) * (field.is_offset ? 1 : 8);
            const bool is_face = field.mask == kFaceBits;
            if (bits < start || offset >= (is_face ? block.size : 1) || (is_face && (block.clear || offset == 0)))
                continue;
            const std::string address = fmt::format("osConvertVirtToPhys({})", pointer_to(block));
            if (is_face) return fmt::format("(({} + {}) >> 3) & {:#x}", address, offset, field.mask);
            if (!field.is_offset) return address + " >> 3";
            return fmt::format("({} - {:#x}) | {:#x}", address, kMainMemoryStart, value & ~field.mask);
        }
        return {};
    }

    [[nodiscard]] std::string write_line(u32 id, u32 value, u32 byte_mask = 0xF) const {
        const auto* field = std::ranges::find(kAddressFields, id, &AddressField::id);
        std::string expression = field != kAddressFields.end() ? relocated(*field, value) : "";
        const std::string fields = expression.empty() && byte_mask == 0xF ? register_fields(id, value) : "";
        if (expression.empty()) expression = fmt::format("0x{:08X}", value);
        const std::string call = byte_mask == 0xF ? fmt::format("GPUCMD_AddWrite(0x{:03X}", id)
                                                  : fmt::format("GPUCMD_AddMaskedWrite(0x{:03X}, {}", id, byte_mask);
        return fmt::format("    {}, {});{}\n", call, expression,
                           comment(register_name(id) + (fields.empty() ? "" : ": " + fields)));
    }

    std::string port_line(u32 id, const std::vector<u32>& words, std::string_view kind) {
        constexpr std::size_t kWordsInLine = 8;
        const auto [array, is_new] = array_names_.try_emplace(words);
        if (is_new) {
            array->second = fmt::format("{}_{}{}", name_, kind, array_names_.size() - 1);
            arrays_ += fmt::format("\nstatic const u32 {}[] = {{", array->second);
            for (std::size_t i = 0; i < words.size(); ++i)
                arrays_ += fmt::format("{}0x{:08X},", i % kWordsInLine == 0 ? "\n    " : " ", words[i]);
            arrays_ += "\n};\n";
        }
        return fmt::format("    GPUCMD_AddWrites(0x{:03X}, {}, {});{}\n", id, array->second, words.size(),
                           comment(register_name(id)));
    }

    std::string settings_of(const FrameStep& step) {
        constexpr u32 kClearTextureCache = 1 << 16;
        std::string body = write_line(reg::kFramebufferInvalidate, 1);
        for (const SettingsGroup& group : step.settings) {
            if (!group.registers.empty()) body += fmt::format("\n   {}\n", comment(group.title));
            for (const RegisterValue write : group.registers) body += write_line(write.id, write.value);
        }
        body +=
            "\n    /* The texture cache, and tables */\n" + write_line(reg::kTextureConfig, kClearTextureCache, 0x4);
        for (const TableUpload& table : step.tables) {
            body += write_line(table.cursor.id, table.cursor.value);
            body += port_line(table.port, table.entries, "table");
        }
        return body;
    }

    std::string draws_of(const FrameStep& step) {
        std::string body;
        for (const MaskedWrite& write : step.draws) {
            body += write.values.size() > 1 ? port_line(write.id, write.values, "words")
                                            : write_line(write.id, write.values.front(), write.byte_mask);
        }
        return body + write_line(reg::kFramebufferFlush, 1);
    }

    [[nodiscard]] std::string clears() const {
        std::string body;
        for (const FrameBlock& block : frame_.blocks) {
            if (!block.clear) continue;
            body += fmt::format(
                "    GX_MemoryFill((u32*){0}, 0x{1:08X}, (u32*){0} + {2},\n"
                "                  GX_FILL_TRIGGER | GX_FILL_32BIT_DEPTH, NULL, 0, NULL, 0);\n    gspWaitForPSC0();\n",
                pointer_to(block), *block.clear, block.size / 4);
        }
        return body;
    }

    [[nodiscard]] std::string transfer() const {
        const std::map<u32, u32>& engines = frame_.engine_registers;
        const auto source = std::ranges::find(frame_.blocks, engines.at(io::kTransferSource) * 8, &FrameBlock::address);
        return fmt::format(
            "    GX_DisplayTransfer((u32*){}, 0x{:08X}, (u32*){}, 0x{:08X}, 0x{:08X});\n    gspWaitForPPF();\n",
            pointer_to(*source), engines.at(io::kTransferInputSize), pointer_to(frame_.blocks.back()),
            engines.at(io::kTransferOutputSize), engines.at(io::kTransferFlags));
    }

    const FrameSteps& frame_;
    const std::string& name_;
    std::map<std::vector<u32>, std::string> array_names_;
    std::string arrays_;
    std::string functions_;
};

}  // namespace

std::string header_text(const FrameSteps& frame, const std::string& name) { return HeaderWriter(frame, name).write(); }

std::string block_file(const std::string& name, const FrameBlock& block) {
    return fmt::format("{}_{}.bin", name, block.name);
}

}  // namespace pica200
