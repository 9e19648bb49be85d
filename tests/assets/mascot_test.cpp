#include "model_files.h"
#include "pica200/assets/mesh/geometry.h"

namespace pica200::test {
namespace {

TEST_CASE("The mascot's idle clip starts and ends in its rest pose, and moves between", "[assets][mascot]") {
    const Model model = load_model("mascot");
    const Clip& idle = model.clips.at(0);
    const Near rest{corners(model)};
    CHECK((Near{corners(model, &idle, 0)} == rest));
    CHECK((Near{corners(model, &idle, idle.duration)} == rest));
    CHECK_FALSE((Near{corners(model, &idle, 1)} == rest));
    const auto eyes = [&](double seconds) { return pose_at(model, &idle, seconds).eyes.at(idle.eyes.at(0).material); };
    CHECK(eyes(1).gaze.x > 0);
    CHECK(eyes(1.7).expression == model.materials[idle.eyes[0].material].expressions.at(2).offset);
}

TEST_CASE("Built-in shapes are closed and face outwards, so that a hull outline has no gap", "[assets][mascot]") {
    for (const std::string_view name : kBuiltInModels) {
        const Model model = load_model(std::string(name));
        for (const Part& part : model.parts) {
            CAPTURE(part.name);
            CHECK(is_closed(part) == (part.name != "eyes"));
            CHECK(signed_volume(part.meshes.at(0)) > 0);
        }
    }
}

}  // namespace
}  // namespace pica200::test
