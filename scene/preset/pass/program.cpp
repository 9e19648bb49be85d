#include "pica200/scene/preset/pass/program.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/assets/mesh/batches.h"
#include "pica200/pica/language/assembler.h"
#include "pica200/pica/language/shbin.h"

namespace pica200 {
namespace {

constexpr u32 kRowsPerBone = 3;

PresetProgram::Source expanded_source(const Json& name, u32 bones, const Loader& loader) {
    return with_layout({file_named_by(name), std::string(text_of(*loader.bytes(name)))}, bones, loader);
}

PresetProgram build_program(const Json& shader, const Json* geometry_shader, u32 bones, const Loader& loader) {
    PresetProgram program;
    if (const auto content = loader.bytes(shader); lower_extension(shader.text()) == ".shbin" || is_shbin(*content)) {
        if (geometry_shader != nullptr)
            geometry_shader->fail("a SHBIN brings its own geometry shader", "remove this key");
        program.code = decode_shbin(*content, file_named_by(shader));
    } else {
        program.sources.push_back(expanded_source(shader, bones, loader));
        if (geometry_shader != nullptr) program.sources.push_back(expanded_source(*geometry_shader, bones, loader));
        std::vector<ShaderSource> sources;
        for (const PresetProgram::Source& source : program.sources) sources.push_back({source.name, source.text});
        program.code = assemble(sources);
    }
    const ShaderEntry* vertex = program.code.find(ShaderStage::Vertex);
    if (vertex == nullptr)
        shader.fail("the file holds no vertex shader", "name a geometry shader as \"geometry_shader\"");
    if (const ShaderSymbol* palette = vertex->find("bones")) program.bones = palette->count / kRowsPerBone;
    if (vertex->find("bones") != nullptr && program.bones < kSmallestPalette) {
        shader.fail(fmt::format("its \"bones\" hold fewer than the {} that one triangle can need", kSmallestPalette),
                    fmt::format("declare bones[{}] or more", kSmallestPalette * kRowsPerBone));
    }
    return program;
}

}  // namespace

PresetProgram::Source with_layout(PresetProgram::Source source, u32 bones, const Loader& loader) {
    if (constexpr std::string_view kMark = "\xEF\xBB\xBF"; source.text.starts_with(kMark))
        source.text.erase(0, kMark.size());
    const std::size_t include =
        source.text.starts_with(kLayoutInclude) ? 0 : source.text.find(fmt::format("\n{}", kLayoutInclude));
    if (include == std::string::npos) return source;
    const std::size_t start = source.text.find('#', include);
    const auto line =
        1 + std::count(source.text.begin(), source.text.begin() + static_cast<std::ptrdiff_t>(start), '\n');
    // Line markers keep the places in error messages true. The second leads back to the source by an empty name,
    // because picasso would take a colon in the real one for the end of a label.
    const std::string layout = fmt::format(".fvec bones[{}]\n# 1 \"layout.pica\"\n{}# {} \"\"\n", bones * kRowsPerBone,
                                           text_of(*loader.bytes("builtin:shaders/layout.pica")), line);
    source.text.replace(start, kLayoutInclude.size(), layout);
    return source;
}

std::shared_ptr<const PresetProgram> load_program(const Json& shader, const Json* geometry_shader, u32 bones,
                                                  const Loader& loader) {
    auto key = CacheKey("program").add_text(file_named_by(shader)).add(bones);
    if (geometry_shader != nullptr) key.add_text(file_named_by(*geometry_shader));
    const auto build = [&](CacheNotes& notes) {
        return build_program(shader, geometry_shader, bones, {loader.cache, notes.files});
    };
    return loader.cache.get<PresetProgram>(key, build, &loader.files);
}

std::vector<std::string_view> uniform_names(const PresetProgram& program) {
    std::vector<std::string_view> names;
    for (const ShaderEntry& entry : program.code.entries) {
        for (const ShaderSymbol& symbol : entry.symbols) {
            if (symbol.first.kind != RegisterKind::Input) names.emplace_back(symbol.name);
        }
    }
    return names;
}

}  // namespace pica200
