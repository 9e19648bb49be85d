#include "pica200/cli/options/scene_options.h"

#include <algorithm>
#include <charconv>

#include "pica200/assets/load.h"
#include "pica200/base/error.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/scene/preset/preset.h"

namespace pica200::cli {
namespace {

std::optional<double> number_in(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Such as "[a].png".
bool ends_like_a_file(const std::string& text) {
    const std::string ending = lower_extension(text);
    return ending.size() > 1 && ending[1] >= 'a' &&
           ending.find_first_not_of(".abcdefghijklmnopqrstuvwxyz0123456789") == std::string::npos;
}

/// A number, numbers with commas between them, true or false, or JSON in brackets. Anything else is text.
Json typed_value(const std::string& text, const std::string& option) {
    if ((text.starts_with('{') || text.starts_with('[')) && !ends_like_a_file(text)) return Json::parse(text, option);
    if (same_name(text, "true") || same_name(text, "false")) return same_name(text, "true");
    Json::Array numbers;
    for (const std::string_view piece : split_at(text, ',')) {
        const auto number = number_in(piece);
        if (!number) return text;
        numbers.emplace_back(*number);
    }
    return numbers.size() == 1 ? numbers.front() : Json::array(std::move(numbers));
}

}  // namespace

void declare_source(Options& options, std::string& source) {
    options.text("MODEL", "", "A model file, a scene (.json), or mascot (the default), sphere, cube or knot", source)
        .suggest(kBuiltInModels);
}

void print_notes_on(const Scene& scene, bool is_animated) {
    for (const SceneNote& note : notes_on(scene, is_animated)) print_note("note: " + to_string(note));
}

Json& SceneOptions::at(std::string_view path) {
    Json* value = &json_;
    for (const std::string_view step : split_at(path, '/')) value = &(*value)[step];
    return *value;
}

Option& SceneOptions::add_key(Options& options, const std::string& name, std::string value_name, std::string help,
                              std::string_view path, Value kind) {
    const auto take = [this, name, path, kind](const std::string& text) {
        Json value = (kind == Value::Typed ? typed_value(text, name) : Json(text)).placed_at_option(name);
        if (kind == Value::Texts && !at(path).is_null()) {
            const std::span<const Json> earlier = at(path).one_or_many();
            Json::Array all(earlier.begin(), earlier.end());
            all.push_back(std::move(value));
            value = Json::array(std::move(all)).placed_at_option(name);
        }
        at(path) = std::move(value);
    };
    Option& option = options.add(name, std::move(value_name), std::move(help), take);
    return kind == Value::Texts ? option.repeated() : option;
}

void SceneOptions::add_switch(Options& options, const std::string& name, std::string help, std::string_view path,
                              bool value) {
    options.add(name, "", std::move(help), [this, name, path, value](const std::string& /*given*/) {
        at(path) = Json(value).placed_at_option(name);
    });
}

void SceneOptions::take_setting(const std::string& assignment) {
    const std::vector<std::string> sides = split_value(assignment, '=', "KEY=VALUE");
    const std::string option = "--set " + sides[0];
    // Six digits are a colour, not a number.
    Json value = parse_hex_color(sides[1]) ? Json(sides[1]) : typed_value(sides[1], option);
    const std::size_t colon = sides[0].rfind(':');
    std::string key = colon == std::string::npos ? sides[0] : sides[0].substr(colon + 1);
    if (const std::size_t dot = key.find('.'); dot != std::string::npos) {
        value = Json::object({{key.substr(dot + 1), value}});
        key.resize(dot);
    }
    Json& owner = colon == std::string::npos ? json_ : json_["materials"].member(sides[0].substr(0, colon), true);
    if (owner.is_null()) owner = Json::object().placed_at_option(option);
    merge_setting(owner["set"][key], value.placed_at_option(option));
}

void SceneOptions::note_ineffective_settings(const std::string& source, const Scene& scene) const {
    if (json_.is_null()) return;
    const std::shared_ptr<const Shot> shot = scene.at(scene.time());
    const auto try_each = [&](const Json& owner, const std::function<Json&(Json&)>& owner_in) {
        if (owner.find("set") == nullptr) return;
        for (const Json::Member& setting : owner.at("set").members()) {
            const auto is_its = [&](const SceneNote& note) { return note.problem.file == setting.value.file(); };
            if (std::ranges::any_of(shot->idle_values, is_its)) continue;  // noted already
            Json without = json_;
            owner_in(without)["set"].erase(setting.key);
            try {
                if (!differ_without_effect(scene, Scene::open(source, without, scene.shared_cache()))) continue;
            } catch (const Error&) {
                continue;  // the scene needs it
            }
            print_note("note: " +
                       to_string(no_effect(setting.value, "the picture is the same without it",
                                           "see whether it depends on another parameter, or on a hidden part")));
        }
    };
    try_each(json_, [](Json& options) -> Json& { return options; });
    if (json_.find("materials") == nullptr) return;
    for (const Json::Member& material : json_.at("materials").members())
        try_each(material.value, [&](Json& options) -> Json& { return options["materials"][material.key]; });
}

void SceneOptions::declare(Options& options) {
    using enum Value;
    options.group("Look");
    add_key(options, "--preset", "NAME|FILE", "See `pica200 presets`; creature by default. Several are merged in order",
            "preset", Texts)
        .suggest(built_in_presets());
    add_key(options, "--outline", "NAME", "Replace the preset's outline: none, edges, hull, jitter or sobel", "outline")
        .suggest(built_in_outlines());
    options
        .add("--set", "KEY=VALUE", "Set a parameter; also MATERIAL:KEY=VALUE, and KEY.format=etc1 for a map",
             [this](const std::string& assignment) { take_setting(assignment); })
        .repeated();
    add_key(options, "--map-format", "NAME", "Store maps as rgba8 (the default), rgb565, etc1, ...", "maps/format")
        .suggest(names_of(TextureFormat{}));
    add_key(options, "--map-size", "N", "The largest side of a map; 256 at screen size", "maps/size", Typed);
    add_key(options, "--map-filter", "NAME", "linear or nearest", "maps/filter").suggest(names_of(Filter{}));
    add_switch(options, "--no-mipmaps", "Store maps without mipmaps", "maps/mipmaps", false);

    options.group("Model (`pica200 inspect MODEL` lists the names)");
    add_key(options, "--clip", "NAME", "Pose it with this animation", "clip");
    add_key(options, "--time", "SECONDS", "The moment to show", "time", Typed);
    add_key(options, "--hide", "PART", "Leave out a part; * stands for any text; may be repeated", "hide", Texts);
    add_key(options, "--variant", "NAME", "Another colour or part; may be repeated", "variant", Texts);
    add_key(options, "--up", "y|z", "The upward axis, for formats that do not record it", "up");
    add_switch(options, "--stand-in-textures", "Draw a chequerboard for a missing texture", "stand_in_textures");

    options.group("View");
    add_key(options, "--size", "WxH", "Up to 1024x1024; 400x240 by default", "size");
    add_key(options, "--screen", "NAME", "The size of the top, bottom or wide screen", "screen");
    add_key(options, "--antialias", "MODE", "The console's own: none, 2x1 or 2x2", "antialias")
        .suggest(names_of(Antialias{}));
    add_key(options, "--background", "RRGGBB[AA]", "A colour, or transparent", "background");
    add_key(options, "--yaw", "DEGREES", "The camera's angle around the model; 0 is in front", "camera/yaw", Typed);
    add_key(options, "--pitch", "DEGREES", "Its angle above the horizon", "camera/pitch", Typed);
    add_key(options, "--zoom", "FACTOR", "1 frames the whole model", "camera/zoom", Typed);
    add_key(options, "--pan", "X,Y", "Move the picture right and up, in picture heights", "camera/pan", Typed);
    add_key(options, "--fov", "DEGREES", "The vertical field of view; 0 is orthographic", "camera/fov", Typed);
    add_key(options, "--target", "X,Y,Z", "What the camera looks at; fitted by default", "camera/target", Typed);
    add_key(options, "--distance", "UNITS", "How far it stands from that; fitted by default", "camera/distance", Typed);
    options.add("--light", "YAW,PITCH", "Where the key light comes from, in degrees from the camera",
                [this](const std::string& text) {
                    const std::vector<std::string> angles = split_value(text, ',', "YAW,PITCH");
                    at("lights/key") = Json::object({{"yaw", typed_value(angles[0], "--light")},
                                                     {"pitch", typed_value(angles[1], "--light")}})
                                           .placed_at_option("--light");
                });
    add_switch(options, "--ground", "Stand the model on a disc, with its shadow", "ground");
    add_switch(options, "--fog", "Fade into the background with distance", "fog");
    add_switch(options, "--stereo", "Draw the left and the right eye side by side", "stereo");
}

void SceneOptions::declare_timing(Options& options) {
    add_key(options, "--fps", "RATE", "Frames each second; 30 by default", "fps", Value::Typed);
    add_key(options, "--duration", "SECONDS", "When it ends; by default with the clip or timeline", "duration",
            Value::Typed);
}

}  // namespace pica200::cli
