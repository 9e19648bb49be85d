// The options that choose what a scene looks like, for every command that draws one.
#pragma once

#include "pica200/cli/framework/command.h"
#include "pica200/scene/scene.h"

namespace pica200::cli {

/// The argument that names what to draw.
void declare_source(Options& options, std::string& source);

/// Tells the user what the import guessed, and which options and keys have no effect.
void print_notes_on(const Scene& scene, bool is_animated = false);

/// Each option sets a key of the scene format, so the scene's reader checks its value and names the option in errors.
class SceneOptions {
public:
    /// All but the model or scene file, which the command declares itself.
    void declare(Options& options);
    /// --fps and --duration.
    void declare_timing(Options& options);

    /// What `scene_document` and `Scene::open` lay over a source. Null if no option was given.
    [[nodiscard]] const Json& json() const { return json_; }
    /// `source` is a model, a scene file, or empty for the mascot.
    [[nodiscard]] Scene open(const std::string& source) const { return Scene::open(source, json_); }
    /// Tries the scene's own moment without each `--set` in turn, and notes those that are read but change nothing.
    void note_ineffective_settings(const std::string& source, const Scene& scene) const;

private:
    enum class Value : u8 { Text, Typed, Texts };

    Option& add_key(Options& options, const std::string& name, std::string value_name, std::string help,
                    std::string_view path, Value kind = Value::Text);
    void add_switch(Options& options, const std::string& name, std::string help, std::string_view path,
                    bool value = true);
    void take_setting(const std::string& assignment);
    Json& at(std::string_view path);

    Json json_;
};

}  // namespace pica200::cli
