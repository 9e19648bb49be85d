// The canvas, camera, lights and fog of a scene document.
#include "pica200/scene/shot.h"

#include <fmt/core.h>

#include <charconv>

#include "pica200/scene/read/instances.h"
#include "pica200/scene/read/values.h"

namespace pica200 {
namespace {

constexpr float kUsualStereo = 0.03F;
constexpr double kMaxLightIntensity = 4;

void read_screen(Canvas& canvas, const Json& json) {
    constexpr std::array<std::string_view, 3> kScreens{"top", "bottom", "wide"};
    constexpr std::array kWidths{400, 320, 800};
    const std::size_t screen = json.choice(kScreens, "screen");
    canvas.width = kWidths[screen];
    if (kScreens[screen] == "wide") canvas.pixel_aspect = 0.5F;
}

/// "400x240" as [400, 240].
Json sides_of(const Json& size) {
    if (!size.is_text()) return size;
    const char* end = size.text().data() + size.text().size();
    int width = 0;
    int height = 0;
    const char* cross = std::from_chars(size.text().data(), end, width).ptr;
    if (cross == end || (*cross != 'x' && *cross != 'X') || std::from_chars(cross + 1, end, height).ptr != end) {
        size.fail(fmt::format("{} is not a size", size.dump()), "write the width and height as in 400x240");
    }
    return Json::array({width, height}).placed_at(size);
}

void read_antialias(Canvas& canvas, const Json& json) {
    canvas.antialias = json.choice<Antialias>("anti-aliasing mode");
    const int width = canvas.width * (canvas.antialias == Antialias::TwoByTwo ? 2 : 1);
    const int height = canvas.height * (canvas.antialias == Antialias::None ? 1 : 2);
    if (width > kMaxPictureSide || height > kMaxPictureSide) {
        json.fail(fmt::format("this would draw {}x{} pixels, and the hardware stops at {} a side", width, height,
                              kMaxPictureSide),
                  "use a smaller size or less anti-aliasing");
    }
}

Canvas read_canvas(const Json& document) {
    Canvas canvas;
    if (const Json* screen = document.find("screen")) read_screen(canvas, *screen);
    if (const Json* size = document.find("size")) {
        const Json sides = sides_of(*size);
        canvas.width = sides.items(2, 2)[0].integer(1, kMaxPictureSide);
        canvas.height = sides.items()[1].integer(1, kMaxPictureSide);
    }
    if (const Json* antialias = document.find("antialias")) read_antialias(canvas, *antialias);
    if (const Json* background = document.find("background")) {
        const bool clear = background->is_text() && same_name(background->text(), "transparent");
        canvas.background = clear ? Rgba8{} : background->color();
    }
    if (const Json* stereo = document.find("stereo")) {
        canvas.stereo = !stereo->is_boolean() ? static_cast<float>(stereo->number(0, 0.5))
                        : stereo->boolean()   ? kUsualStereo
                                              : 0;
    }
    return canvas;
}

Camera read_camera(const Json& json) {
    json.allow_keys({"yaw", "pitch", "fov", "zoom", "pan", "fit", "target", "distance"});
    Camera camera;
    read_angle(json, "yaw", camera.yaw);
    read_number(json, "pitch", camera.pitch, -90, 90);
    read_number(json, "fov", camera.fov, 0, 120);
    read_number(json, "zoom", camera.zoom, 0.01, 100);
    read_number(json, "distance", camera.distance, 0.01, 10 * kMaxSceneDistance);
    if (const Json* pan = json.find("pan")) {
        camera.pan = {pan->items(2, 2)[0].number(-100, 100), pan->items()[1].number(-100, 100)};
    }
    if (const Json* fit = json.find("fit")) camera.fit = fit->choice<Fit>("fit");
    if (const Json* target = json.find("target")) camera.target = read_triple(*target);
    return camera;
}

SceneLight read_scene_light(const Json& json, std::vector<SceneNote>& idle_values) {
    json.allow_keys({"yaw", "pitch", "follows_camera", "position", "target", "cone", "range", "color", "intensity"});
    SceneLight light;
    read_angle(json, "yaw", light.yaw);
    read_number(json, "pitch", light.pitch, -90, 90);
    if (const Json* follows = json.find("follows_camera")) light.follows_camera = follows->boolean();
    if (const Json* position = json.find("position")) light.position = read_triple(*position);
    if (const Json* target = json.find("target")) light.target = read_triple(*target);
    read_number(json, "cone", light.cone, 0, 180);
    read_number(json, "range", light.range, 0, kMaxSceneDistance);
    if (!light.position && (light.cone > 0 || light.range > 0)) {
        json.fail("a cone or a range needs a place to shine from", "add \"position\": [x, y, z]");
    }
    if (light.position) {
        note_if_given(json, {"yaw", "pitch", "follows_camera"}, "the light shines from its position", idle_values);
    } else {
        note_if_given(json, {"target"}, "the light has no position to aim from", idle_values);
    }
    if (light.position == light.target)
        json.fail("the light stands on its own target", "move \"position\" or \"target\"");
    if (const Json* color = json.find("color")) light.color = glm::vec3(to_unit_range(color->color()));
    if (const Json* intensity = json.find("intensity"))
        light.color *= static_cast<float>(intensity->number(0, kMaxLightIntensity));
    return light;
}

std::vector<SceneLight> read_scene_lights(const Json* json, std::vector<SceneNote>& idle_values) {
    if (json == nullptr) return {SceneLight{}};
    if (json->members().empty() || json->members().size() > kLightCount) {
        json->fail(
            fmt::format("the scene has {} lights, and the hardware takes 1 to {}", json->members().size(), kLightCount),
            "add or remove lights");
    }
    std::vector<SceneLight> lights;
    for (const Json::Member& light : json->members()) lights.push_back(read_scene_light(light.value, idle_values));
    return lights;
}

Fog read_fog(const Json& json, Rgba8 background) {
    json.allow_keys({"color", "start", "end"});
    const Json* color = json.find("color");
    Fog fog{.color = color != nullptr ? color->color() : background};
    read_number(json, "start", fog.start, -kMaxSceneDistance, kMaxSceneDistance);
    read_number(json, "end", fog.end, -kMaxSceneDistance, kMaxSceneDistance);
    if (fog.end <= fog.start) json.fail("the fog ends before it starts", R"(make "end" larger than "start")");
    return fog;
}

}  // namespace

Shot read_shot(const Json& document, const Loader& loader) {
    Shot shot{.canvas = read_canvas(document)};
    shot.lights = read_scene_lights(document.find("lights"), shot.idle_values);
    if (const Json* camera = document.find("camera")) shot.camera = read_camera(*camera);
    if (const Json* fog = optional_section(document, "fog")) shot.fog = read_fog(*fog, shot.canvas.background);
    if (const Json* maps = document.find("maps")) shot.maps = read_map_storage(*maps);
    shot.instances = read_instances(document, loader, shot.idle_values);
    if (const Json* ground = optional_section(document, "ground"))
        shot.ground = read_ground(*ground, loader, shot.idle_values);
    return shot;
}

}  // namespace pica200
