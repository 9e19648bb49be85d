#include <fmt/core.h>

#include <algorithm>

#include "pica200/base/error.h"
#include "pica200/scene/export.h"
#include "pica200/scene/export/header.h"
#include "pica200/scene/preset/pass/program.h"

namespace pica200 {
namespace {

/// Named as devkitPro's makefiles expect: NAME.v.pica, and NAME.g.pica for a geometry shader.
void add_shader_files(std::vector<ExportedFile>& files, const PresetProgram& program, const std::string& name) {
    for (std::size_t i = 0; i < program.sources.size(); ++i) {
        const PresetProgram::Source& source = program.sources[i];
        const auto same_text = [&](const ExportedFile& file) { return text_of(file.content.view()) == source.text; };
        if (std::ranges::any_of(files, same_text)) continue;
        std::string stem = c_identifier(fmt::format("{} {}", name, Path(source.name).stem().string()));
        const auto file_name = [&] { return stem + (i == 0 ? ".v.pica" : ".g.pica"); };
        while (std::ranges::count(files, file_name(), &ExportedFile::name) > 0) stem += "_other";
        files.push_back({file_name(), SharedBytes::copy_of(bytes_of(source.text))});
    }
}

void add_shaders(std::vector<ExportedFile>& files, const Instance& instance, const std::string& name) {
    for (const Look& look : instance.looks) {
        for (const Pass& pass : *look.passes) {
            for (const PassCopy& copy : pass.copies) add_shader_files(files, *copy.program, name);
        }
    }
}

}  // namespace

std::string c_identifier(std::string_view text) {
    std::string identifier;
    for (const char c : lower_case(text)) {
        const bool is_plain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
        if (is_plain || (!identifier.empty() && identifier.back() != '_')) identifier += is_plain ? c : '_';
    }
    if (identifier.ends_with('_')) identifier.pop_back();
    return identifier.empty() || identifier.front() <= '9' ? "look" + identifier : identifier;
}

std::vector<ExportedFile> export_scene(const Scene& scene, const CompiledFrame& compiled, std::string_view name) {
    const auto shot = scene.at(scene.time());
    if (shot->canvas.stereo > 0)
        throw Error({.cause = "an export holds one picture", .remedy = "leave out stereo, and draw once for each eye"});
    if (compiled.memory.targets_outside_vram)
        throw Error({.cause = "a console's VRAM has no room for this frame's buffers", .remedy = "use a smaller size"});

    const std::string identifier = c_identifier(name);
    const FrameSteps frame = steps_of(compiled.trace);
    std::vector<ExportedFile> files{
        {identifier + ".h", SharedBytes::copy_of(bytes_of(header_text(frame, identifier)))}};
    for (const FrameBlock& block : frame.blocks) {
        if (!block.content.empty()) files.push_back({block_file(identifier, block), block.content});
    }
    for (const Instance& instance : shot->instances) add_shaders(files, instance, identifier);
    if (shot->ground) add_shaders(files, shot->ground->instance, identifier);
    return files;
}

}  // namespace pica200
