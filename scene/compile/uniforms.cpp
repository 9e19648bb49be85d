#include "pica200/scene/compile/uniforms.h"

#include "pica200/scene/preset/values/formula.h"

namespace pica200 {

Uniforms::Uniforms(Recorder& recorder, const PresetProgram& program)
    : recorder_(recorder), entries_{program.code.find(ShaderStage::Vertex), program.code.find(ShaderStage::Geometry)} {
    recorder.use_program(program.code);
}

void Uniforms::set(std::string_view name, std::span<const glm::vec4> rows) const {
    for (const ShaderEntry* entry : entries_) {
        const ShaderSymbol* symbol = entry != nullptr ? entry->find(name) : nullptr;
        if (symbol == nullptr) continue;
        const u32 number = symbol->first.number;
        if (symbol->first.kind == RegisterKind::Float) {
            const std::size_t count = std::min<std::size_t>(rows.size(), symbol->count);
            recorder_.set_floats(entry->stage, number, {glm::value_ptr(rows.front()), 4 * count});
        } else if (symbol->first.kind == RegisterKind::Boolean) {
            recorder_.set_boolean(entry->stage, number, rows.front().x != 0);
        } else if (symbol->first.kind == RegisterKind::Integer) {
            const Rgba8 bytes = to_color(rows.front() / 255.0F);
            recorder_.set_integer(entry->stage, number, {bytes.r, bytes.g, bytes.b});
        }
    }
}

void Uniforms::set_rows(std::string_view name, const glm::mat4& matrix) const {
    const glm::mat4 rows = glm::transpose(matrix);
    set(name, std::array{rows[0], rows[1], rows[2], rows[3]});
}

}  // namespace pica200
