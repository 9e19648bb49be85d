// The shaders of a pass, from picasso source or a SHBIN file.
#pragma once

#include "pica200/pica/language/program.h"
#include "pica200/scene/loader.h"

namespace pica200 {

/// A source line that stands for the shared attributes, uniforms and procedures.
inline constexpr std::string_view kLayoutInclude = "#include <layout>";

struct PresetProgram {
    struct Source {
        std::string name;
        std::string text;  ///< with the layout written out, as picasso takes it
    };

    ShaderProgram code;
    std::vector<Source> sources;  ///< none for a SHBIN file
    u32 bones = 0;                ///< how many its `bones` uniform holds; 0 without one
};

/// Writes out the layout, with room for this many bones, if the source includes it.
PresetProgram::Source with_layout(PresetProgram::Source source, u32 bones, const Loader& loader);

/// `shader` names a .pica or .shbin file, and `geometry_shader` a second .pica file.
std::shared_ptr<const PresetProgram> load_program(const Json& shader, const Json* geometry_shader, u32 bones,
                                                  const Loader& loader);

inline bool has_geometry_shader(const PresetProgram& program) {
    return program.code.find(ShaderStage::Geometry) != nullptr;
}

std::vector<std::string_view> uniform_names(const PresetProgram& program);

}  // namespace pica200
