#include "pica200/scene/export.h"

#include <fmt/core.h>

#include "pica200/cli/commands.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/cli/options/chip_options.h"
#include "pica200/cli/options/scene_options.h"
#include "pica200/scene/compile.h"
#include "pica200/scene/export/record.h"

namespace pica200::cli {
namespace {

class ExportCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {
            "export",
            "Write a preset as a C header for libctru, with its shaders and textures",
            {"export --preset cel-hull -o toon", "export hero.glb --preset my-look.json --name hero -o source/gfx"}};
    }

    void declare(Options& options) override {
        options.text("MODEL", "", "What the preset is drawn on: a model, a scene, or the mascot by default", source_);
        options.text("-o,--output", "FOLDER", "Where the files go", folder_).required();
        options.text("--name", "NAME", "Starts each file name and identifier; the preset's name by default", name_);
        scene_.declare(options);
    }

    Exit run() override {
        const Scene scene = scene_.open(source_);
        const CompiledFrame frame = compile_frame(scene, scene.time());
        const auto files = export_scene(scene, frame, name_.empty() ? usual_name(scene) : name_);
        OutputFiles outputs;
        for (const Path& file : scene.files()) outputs.protect(file);
        const std::vector<Path> left_over = add_export(outputs, folder_, files);
        print_notes_on(scene);
        Gpu gpu;
        gpu.replay(frame.trace);
        const Exit exit = report_diagnostics(gpu.diagnostics(), source_.empty() ? "mascot" : source_);
        outputs.commit();
        print_note(fmt::format("wrote {} and {}", (folder_ / files.front().name).string(),
                               counted(files.size() - 1, "other file")));
        for (const Path& file : left_over) print_note("note: left from an earlier export: " + file.string());
        return exit;
    }

private:
    [[nodiscard]] std::string usual_name(const Scene& scene) const {
        const Json* preset = scene.document().find("preset");
        if (is_scene_file(source_)) return Path(source_).stem().string();
        return preset != nullptr ? Path(preset->one_or_many().front().text()).stem().string()
                                 : std::string(kDefaultPreset);
    }

    std::string source_;
    Path folder_;
    std::string name_;
    SceneOptions scene_;
};

}  // namespace

std::unique_ptr<Command> make_export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace pica200::cli
