// A look as data: parameters in an artist's words, and passes in the hardware's.
#pragma once

#include "pica200/scene/preset/condition.h"
#include "pica200/scene/preset/pass/pass.h"

namespace pica200 {

inline constexpr std::string_view kDefaultPreset = "creature";
inline constexpr std::size_t kMaxPresetFiles = 64;  ///< reached through "extends"
inline constexpr std::size_t kMaxParameters = 256;
inline constexpr std::size_t kMaxPasses = 32;
inline constexpr std::size_t kMaxConditions = 64;  ///< of one pass
inline constexpr u32 kLargestPalette = 26;

struct Preset {
    /// A pass before it is known which of its conditions hold.
    struct PassSource {
        std::string name;
        Json base;
        std::vector<std::pair<Condition, Json>> patches;
    };
    /// A "set" on a parameter that starts from the model.
    struct LateValue {
        u32 parameter = 0;
        Json value;
    };

    std::string name;
    std::string description;
    std::vector<Parameter> parameters;
    std::vector<ParameterValue> defaults;
    std::vector<LateValue> late_values;
    std::vector<PassSource> passes;
    u32 bones = 20;  ///< in one draw
    Formula margin;  ///< how far the preset draws beyond the model, in model sizes
};

/// The names of the built-in looks, in the order of the gallery.
std::vector<std::string> built_in_presets();
/// "none", "edges", "hull" and so on. Each is the preset "outlines/NAME".
std::vector<std::string> built_in_outlines();

/// The name of the file behind a preset's name or path, for `Loader::bytes`.
Json preset_file(const Json& name);

/// `preset` is a built-in name, a file, an object as in a file (with or without "version"), or a list of these that
/// are merged in order. `outline`, if given, names the outline that replaces the preset's own.
std::shared_ptr<const Preset> load_preset(const Json& preset, const Json* outline, const Loader& loader);

/// Tells a preset from a scene or a suite.
bool is_preset_document(const Json& document);

}  // namespace pica200
