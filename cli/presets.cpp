#include <fmt/core.h>

#include "pica200/cli/commands.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/scene/preset/describe.h"

namespace pica200::cli {
namespace {

class PresetsCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"presets",
                "List the presets, or show one's parameters, passes and budget",
                {"presets", "presets creature", "presets my-look.json --outline hull", "presets cel --source"}};
    }

    void declare(Options& options) override {
        options.text("NAME", "", "A built-in preset or a preset file", name_).suggest(built_in_presets());
        options.text("--outline", "NAME", "With this outline in place of its own", outline_)
            .suggest(built_in_outlines());
        options.flag("--source", "Print its file, or a built-in shader such as shaders/layout.pica", prints_source_);
        options.flag("--json", "Print JSON", prints_json_);
        options.flag("--reference", "Print the reference page of all built-in presets, in Markdown", prints_reference_);
    }

    Exit run() override {
        print_result(prints_reference_ ? preset_reference(loader_) : name_.empty() ? list() : details());
        return Exit::Done;
    }

private:
    [[nodiscard]] Look look_of(const std::string& name) const {
        const Json outline = Json(outline_).placed_at_option("--outline");
        return sample_look(load_preset(name, outline_.empty() ? nullptr : &outline, loader_), loader_);
    }

    [[nodiscard]] std::string details() const {
        if (prints_source_) return std::string(text_of(*loader_.bytes(preset_file(name_))));
        return prints_json_ ? look_as_json(look_of(name_)).dump(2) : describe_look(look_of(name_));
    }

    [[nodiscard]] std::string list() const {
        Json looks;
        std::string text;
        for (const std::string& name : built_in_presets()) {
            const Look look = look_of(name);
            looks.push_back(look_as_json(look));
            text += fmt::format("{:<12}{}\n", name, look.preset->description);
        }
        if (prints_json_) return looks.dump(2);
        text += "\nOutlines, for any preset with --outline NAME:\n";
        for (const std::string& name : built_in_outlines()) {
            text += fmt::format("{:<12}{}\n", name,
                                load_preset(Json::array({"unlit", "outlines/" + name}), nullptr, loader_)->description);
        }
        return text;
    }

    std::string name_;
    std::string outline_;
    bool prints_source_ = false;
    bool prints_json_ = false;
    bool prints_reference_ = false;
    AssetCache cache_;
    std::vector<Path> files_;
    Loader loader_{cache_, files_};
};

}  // namespace

std::unique_ptr<Command> make_presets_command() { return std::make_unique<PresetsCommand>(); }

}  // namespace pica200::cli
