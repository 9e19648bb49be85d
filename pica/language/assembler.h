// Assembles the language of devkitPro's picasso, to the same bytes.
#pragma once

#include <span>

#include "pica200/pica/language/program.h"

namespace pica200 {

struct ShaderSource {
    std::string name;  ///< stands for the file in errors
    std::string_view text;
};

/// The sources share their code, procedures and vertex uniforms, and each gives one entry unless it says `.nodvle`.
/// Aliases and constants belong to one source. An error gives the line and column.
ShaderProgram assemble(std::span<const ShaderSource> sources);

inline ShaderProgram assemble(std::string_view text, std::string name = "shader") {
    const ShaderSource source{std::move(name), text};
    return assemble({&source, 1});
}

}  // namespace pica200
