// A compiled frame taken apart, so that a program can use any of its passes alone and at addresses of its own.
#pragma once

#include <map>

#include "pica200/pica/registers/codec.h"
#include "pica200/pica/trace/trace.h"

namespace pica200 {

/// A block of memory that the frame uses.
struct FrameBlock {
    std::string name;  ///< "texture0"
    std::string note;
    u32 address = 0;
    u32 size = 0;
    SharedBytes content{};       ///< empty for a buffer that the chip writes
    std::optional<u32> clear{};  ///< of a render target
};

struct SettingsGroup {
    std::string_view title;
    std::vector<RegisterValue> registers;
};

struct TableUpload {
    RegisterValue cursor;
    u32 port = 0;
    std::vector<u32> entries;
};

/// One value, or several for a data port.
struct MaskedWrite {
    u32 id = 0;
    u32 byte_mask = 0;
    std::vector<u32> values;
};

/// Draws that share their fragment settings.
struct FrameStep {
    DrawLabel label;
    std::vector<SettingsGroup> settings;  ///< complete, whatever came before
    std::vector<TableUpload> tables;
    std::vector<MaskedWrite> draws;  ///< shaders, uniforms, vertex arrays and triggers, as changes from the last step
};

struct FrameSteps {
    std::vector<FrameBlock> blocks;  ///< the picture comes last
    u32 picture_stride = 0;
    std::vector<FrameStep> steps;
    std::map<u32, u32> engine_registers;  ///< the last value of each external register
};

/// The trace is one that `compile` made of a single picture.
FrameSteps steps_of(const Trace& trace);

}  // namespace pica200
