// A scene at one moment, as plain data. Angles are in degrees; a model of scale 1 is one unit long.
#pragma once

#include "pica200/assets/selection.h"
#include "pica200/scene/notes.h"
#include "pica200/scene/preset/look.h"

namespace pica200 {

inline constexpr int kMaxPictureSide = 1024;
inline constexpr std::size_t kMaxSceneModels = 256;

/// The console's own: the transfer engine averages two or four pixels.
enum class Antialias : u8 { None, TwoByOne, TwoByTwo };

constexpr std::array<std::string_view, 3> names_of(Antialias /*tag*/) { return {"none", "2x1", "2x2"}; }

struct Canvas {
    int width = 400;
    int height = 240;
    float pixel_aspect = 1;  ///< a pixel's width over its height: 0.5 in the top screen's wide mode
    Antialias antialias = Antialias::None;
    Rgba8 background{226, 234, 242, 255};
    float stereo = 0;  ///< the distance between two eyes, as a share of the camera's distance; 0 for one picture
};

/// What the camera keeps in view when it chooses its own target and distance.
enum class Fit : u8 {
    View,    ///< the models, tightly, from this angle
    Turn,    ///< from every yaw, so that a turntable is steady
    Sphere,  ///< from every angle
};

constexpr std::array<std::string_view, 3> names_of(Fit /*tag*/) { return {"view", "turn", "sphere"}; }

struct Camera {
    float yaw = 25;    ///< 0 is in front of the models, 90 at +X
    float pitch = 14;  ///< above the horizon
    float fov = 24;    ///< vertical; 0 is orthographic
    float zoom = 1;
    glm::vec2 pan{0.0F};  ///< moves the picture right and up, in picture heights
    Fit fit = Fit::View;
    std::optional<glm::vec3> target;
    std::optional<float> distance;
};

struct SceneLight {
    float yaw = -40;  ///< where the light comes from, as for the camera
    float pitch = 38;
    bool follows_camera = true;         ///< the angles count from the camera
    std::optional<glm::vec3> position;  ///< makes it a point light
    glm::vec3 target{0.0F};
    float cone = 0;   ///< a spot's full angle; 0 shines all round
    float range = 0;  ///< where a point light has faded out; 0 never fades
    glm::vec3 color{1.0F};
};

struct Fog {
    Rgba8 color;
    float start = 0;  ///< both behind the camera's target
    float end = 3;
};

struct Instance {
    std::string name;
    std::shared_ptr<const Model> model;
    glm::mat4 transform{1.0F};
    const Clip* clip = nullptr;
    double clip_start = 0;
    double speed = 1;
    Appearance appearance;
    std::vector<Look> looks;  ///< one for each material
    float margin = 0;         ///< the largest of its presets'
};

/// Drawn like a model, but neither framed nor outlined.
struct Ground {
    Instance instance;
    std::optional<float> radius;
};

struct Shot {
    Canvas canvas;
    Camera camera;
    std::vector<SceneLight> lights;  ///< one to eight; the first is the key
    std::optional<Fog> fog;
    MapStorage maps;
    std::vector<Instance> instances;
    std::optional<Ground> ground;
    std::vector<SceneNote> idle_values;  ///< those of the document that change nothing at this moment
};

/// Reads a scene document, leaving its timeline aside.
Shot read_shot(const Json& document, const Loader& loader);

}  // namespace pica200
