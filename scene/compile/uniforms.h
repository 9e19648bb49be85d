#pragma once

#include <glm/gtc/type_ptr.hpp>

#include "pica200/pica/record/recorder.h"
#include "pica200/scene/preset/pass/program.h"

namespace pica200 {

/// Binds a program and sets its uniforms by name, in whichever of its shaders have them.
class Uniforms {
public:
    Uniforms(Recorder& recorder, const PresetProgram& program);

    /// As many rows as the uniform has room for. A boolean takes x, and an integer x, y and z.
    void set(std::string_view name, std::span<const glm::vec4> rows) const;
    void set(std::string_view name, glm::vec4 value) const { set(name, std::span(&value, 1)); }
    void set_rows(std::string_view name, const glm::mat4& matrix) const;
    void set_flag(std::string_view name, bool value) const { set(name, glm::vec4(value ? 1.0F : 0.0F)); }

private:
    Recorder& recorder_;
    std::array<const ShaderEntry*, 2> entries_;
};

}  // namespace pica200
