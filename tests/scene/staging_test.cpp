// Skinning, cameras, lights, the ground, fog, stereo and sequences.
#include <fmt/core.h>

#include <cmath>
#include <mutex>

#include "easel.h"
#include "pica200/scene/sequence.h"

namespace pica200::test {
namespace {

constexpr int kRibbonJoints = 40;

double ribbon_angle(int joint) { return 0.15 * std::sin(0.2 * joint); }

/// An upright ribbon. Row r follows joint r by three quarters and joint r + 1 by one; the clip turns each about Z.
void write_ribbon(const ScratchFolder& folder) {
    Bytes buffer;
    Json views;
    Json accessors;
    const auto add = [&](const auto& values, std::string_view type, std::size_t lanes) {
        const ByteView bytes = raw_bytes(values);
        views.push_back(Json::object({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}}));
        accessors.push_back(Json::object({{"bufferView", views.items().size() - 1},
                                          {"componentType", sizeof values[0] == 2 ? 5123 : 5126},
                                          {"count", values.size() / lanes},
                                          {"type", type}}));
        buffer.insert(buffer.end(), bytes.begin(), bytes.end());
        return accessors.items().size() - 1;
    };
    std::vector<float> positions;
    std::vector<float> weights;
    std::vector<float> binds(std::size_t{16} * kRibbonJoints);
    std::vector<u16> joints;
    std::vector<u16> indices;
    for (int vertex = 0; vertex < 2 * (kRibbonJoints - 1); ++vertex) {
        const auto row = static_cast<u16>(vertex / 2);
        positions.insert(positions.end(),
                         {vertex % 2 == 0 ? -0.1F : 0.1F, static_cast<float>(row) / (kRibbonJoints - 2), 0});
        weights.insert(weights.end(), {0.75F, 0.25F, 0, 0});
        joints.insert(joints.end(), {row, static_cast<u16>(row + 1), 0, 0});
        if (vertex % 2 != 0 || row == kRibbonJoints - 2) continue;
        for (const int corner : {0, 1, 2, 2, 1, 3}) indices.push_back(static_cast<u16>(vertex + corner));
    }
    for (std::size_t i = 0; i < binds.size(); ++i) binds[i] = i % 16 % 5 == 0 ? 1 : 0;
    Json file = Json::parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 2}, "indices": 3}]}]})",
                            "");
    add(positions, "VEC3", 3);
    add(weights, "VEC4", 4);
    add(joints, "VEC4", 4);
    add(indices, "SCALAR", 1);
    const std::size_t bind_matrices = add(binds, "MAT4", 16);
    const std::size_t times = add(std::vector<float>{0, 1}, "SCALAR", 1);
    Json members;
    Json clip = Json::object({{"name", "bend"}});
    Json::Array nodes{Json::object({{"name", "ribbon"}, {"mesh", 0}, {"skin", 0}}), Json::object({{"name", "rig"}})};
    for (int joint = 0; joint < kRibbonJoints; ++joint) {
        const auto sine = static_cast<float>(std::sin(ribbon_angle(joint) / 2));
        const auto cosine = static_cast<float>(std::cos(ribbon_angle(joint) / 2));
        const std::size_t turns = add(std::vector<float>{0, 0, sine, cosine, 0, 0, sine, cosine}, "VEC4", 4);
        members.push_back(nodes.size());
        clip["samplers"].push_back(Json::object({{"input", times}, {"output", turns}}));
        clip["channels"].push_back(Json::object(
            {{"sampler", joint}, {"target", Json::object({{"node", nodes.size()}, {"path", "rotation"}})}}));
        nodes.push_back(Json::object({{"name", fmt::format("joint{}", joint)}}));
    }
    nodes[1]["children"] = members;
    file["nodes"] = Json::array(nodes);
    file["skins"].push_back(Json::object({{"joints", members}, {"inverseBindMatrices", bind_matrices}}));
    file["animations"].push_back(clip);
    file["buffers"].push_back(Json::object({{"uri", "ribbon.bin"}, {"byteLength", buffer.size()}}));
    file["bufferViews"] = views;
    file["accessors"] = accessors;
    folder.write("ribbon.bin", buffer);
    folder.write("ribbon.gltf", file.dump());
}

/// Where an edge of the bent ribbon crosses a height, in units.
double ribbon_edge(double side, double height) {
    const auto vertex = [&](int row) {
        const double y = 1.0 * row / (kRibbonJoints - 2);
        const auto turned = [&](double angle) {
            return glm::dvec2(side * std::cos(angle) - y * std::sin(angle),
                              side * std::sin(angle) + y * std::cos(angle));
        };
        return 0.75 * turned(ribbon_angle(row)) + 0.25 * turned(ribbon_angle(row + 1));
    };
    int row = 1;
    while (vertex(row).y < height) ++row;
    const glm::dvec2 below = vertex(row - 1);
    return below.x + (vertex(row).x - below.x) * (height - below.y) / (vertex(row).y - below.y);
}

TEST_CASE("A rig of 40 bones lands within half a pixel, with palettes of any size", "[scene][techniques]") {
    Easel easel;
    write_ribbon(easel.folder());
    const auto with_palette = [&](int bones) {
        return easel.draw({fmt::format(
            R"("model": "ribbon.gltf", "clip": "bend", "preset": {{"extends": "creature", "bones": {}}})", bones)});
    };
    const Drawn drawn = with_palette(26);
    CHECK(count_pixels([&](int x, int y) {
              if (y < 24 || y > 136) return false;
              const double height = (144 - y - 0.5) / kPixelsInUnit;
              const double inside = std::min(x + 0.5 - 80 - kPixelsInUnit * ribbon_edge(-0.1, height),
                                             kPixelsInUnit * ribbon_edge(0.1, height) + 80 - x - 0.5);
              return std::abs(inside) > 0.5 && drawn.covers(x, y) != (inside > 0);
          }) == 0);
    for (const int bones : {12, 20}) {
        const Drawn other = with_palette(bones);
        CHECK(other.color == drawn.color);
        CHECK(other.depth == drawn.depth);
    }
    CHECK(with_palette(12).counters.draws > drawn.counters.draws);
}

TEST_CASE("A clip's morph weights move the vertices", "[scene]") {
    Easel easel;
    // A triangle, the target that shifts it by 0.25, and two keys of time and weight.
    const std::vector<float> numbers{-0.5, 0, 0, 0.5, 0, 0, 0, 1, 0, 0.25, 0, 0, 0.25, 0, 0, 0.25, 0, 0, 0, 1};
    easel.folder().write("morph.bin", raw_bytes(numbers));
    easel.folder().write("morph.gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "shape", "mesh": 0}], "buffers": [{"uri": "morph.bin", "byteLength": 80}],
        "bufferViews": [{"buffer": 0, "byteLength": 80}],
        "meshes": [{"weights": [0], "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 2, "type": "SCALAR"}],
        "animations": [{"name": "slide", "samplers": [{"input": 2, "output": 2}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}]})");
    for (const double time : {0.0, 0.25, 0.5}) {
        const Drawn drawn = easel.draw({fmt::format(R"("model": "morph.gltf", "clip": "slide", "time": {})", time)});
        CHECK(centroid([&](int x, int y) { return drawn.covers(x, y); }).x ==
              Approx(0.25 * time * kPixelsInUnit).margin(0.1));
    }
}

TEST_CASE("Any size is drawn whole, upright and centred", "[scene]") {
    for (const std::string_view size : {"48x48", "333x217", "17x500", "1024x1024"}) {
        const Image picture = render(
            Scene::open("sphere", Json::object({{"size", size}, {"background", "transparent"}, {"outline", "none"}})));
        REQUIRE(fmt::format("{}x{}", picture.width, picture.height) == size);
        Bounds seen;
        for (int i = 0; i < picture.width * picture.height; ++i) {
            const int row = i / picture.width;
            if (picture.pixels[static_cast<std::size_t>(i)].a != 0) seen.add(glm::vec3(i % picture.width, row, 0));
        }
        const int side = std::min(picture.width, picture.height);
        CHECK(seen.center().x + 0.5 == Approx(picture.width / 2.0).margin(1 + side / 100.0));
        CHECK(seen.center().y + 0.5 == Approx(picture.height / 2.0).margin(1 + side / 100.0));
        CHECK(seen.size().x + 1 == Approx(0.88 * side).margin(1.5 + side / 50.0));
        // The usual light is up and to the left.
        const int step = side * 28 / 100;
        CHECK(picture.at(picture.width / 2 - step, picture.height / 2 - step).g >
              picture.at(picture.width / 2 + step, picture.height / 2 + step).g);
    }
}

TEST_CASE("Anti-aliasing keeps a see-through picture's colours straight", "[scene]") {
    Easel easel;
    for (const std::string_view mode : {"2x1", "2x2"}) {
        const std::map<u32, int> counts =
            easel.draw({fmt::format(R"("antialias": "{}", "preset": "unlit", "set": {{"color": "#ff8000"}})", mode)})
                .histogram();
        CHECK(counts.size() == (mode == "2x1" ? 2 : 4));
        for (const auto& [word, count] : counts) CHECK(Rgba8::from_word(word).g == Approx(128).margin(3));
    }
}

TEST_CASE("The ground's shadow falls away from the light", "[scene]") {
    Easel easel;
    easel.fill("white.png", kWhite);
    const Drawn drawn = easel.draw({R"("preset": "unlit", "set": {"color": "#ff0000"},
        "camera": {"pitch": 90, "zoom": 0.4}, "lights": {"sun": {"yaw": -90, "pitch": 30, "follows_camera": false}},
        "ground": {"radius": 3, "set": {"color": "#ffffff", "color_map": "white.png", "shade": "#0000ff"}})"});
    // The shadow is an ellipse around x = 0.5 / tan 30 degrees, with half-axes 1 and 0.5.
    const auto ellipse = [](int x, int y) {
        return std::hypot((x - 79.5) / (0.4 * kPixelsInUnit) - 0.866, 2 * (y - 79.5) / (0.4 * kPixelsInUnit));
    };
    const auto shows = [&](int x, int y, Rgba8 color) { return drawn.color.at(x, y) == color; };
    CHECK(count_pixels([&](int x, int y) { return ellipse(x, y) < 0.95 && shows(x, y, kWhite); }) == 0);
    CHECK(count_pixels([&](int x, int y) { return ellipse(x, y) > 1.05 && drawn.color.at(x, y).r != 255; }) == 0);
    CHECK(shows(130, 80, {0, 0, 255, 255}));
}

TEST_CASE("Fog thickens evenly between its two distances", "[scene]") {
    Easel easel;
    const Drawn drawn = easel.draw({R"("preset": "unlit", "set": {"color": "#ffffff"},
                                       "fog": {"color": "#000000", "start": -0.5, "end": 0})"});
    for (const int x : {80, 110, 130})
        CHECK(drawn.color.at(x, 80).g == Approx(255 * sphere_normal(x, 80)->z).margin(4));
}

TEST_CASE("A spot light reaches only its cone, and eight lights add up", "[scene]") {
    Easel easel;
    constexpr std::string_view kDiffuseQuad = R"("model": "quad.obj", "preset": "phong", "set": {"color": "#ffffff",
        "ambient": "#000000", "fill": "#000000", "specular": "#000000", "diffuse": 1})";
    constexpr std::string_view kPerspective = R"("camera": {"fov": 24})";
    const Drawn spot =
        easel.draw({kDiffuseQuad, kPerspective,
                    R"("lights": {"a": {"position": [0, 0.5, 0.5], "target": [0, 0.5, 0], "cone": 60}})"});
    const double radius = std::sqrt(count_pixels([&](int x, int y) { return spot.color.at(x, y).g > 0; }) / 3.14159);
    CHECK(radius == Approx(0.5 * 0.57735 * kPixelsInUnit).margin(1));

    std::string lights;
    for (int i = 0; i < 8; ++i)
        lights += fmt::format(R"({}"l{}": {{"yaw": 0, "pitch": 0, "color": "#100800"}})", i > 0 ? "," : "", i);
    CHECK(easel.draw({kDiffuseQuad, fmt::format(R"("lights": {{{}}})", lights)}).color.at(80, 80) ==
          Rgba8{128, 64, 0, 255});
}

TEST_CASE("In a stereo pair what is nearer than the target crosses over", "[scene]") {
    const Easel easel;
    const auto disparity = [&](double z) {
        const Image pair = render(easel.scene(
            {fmt::format(R"("stereo": 0.05, "scale": 0.2, "position": [0, 0.4, {}], "camera": {{"fov": 24}})", z)}));
        REQUIRE(pair.width == 2 * kEaselSide);
        return centroid([&](int x, int y) { return pair.at(x, y).a != 0; }).x -
               centroid([&](int x, int y) { return pair.at(x + kEaselSide, y).a != 0; }).x;
    };
    CHECK(disparity(0) == Approx(0).margin(0.2));
    CHECK(disparity(1) == Approx(0.05 * 2.940394 / 1.940394 * kPixelsInUnit).margin(0.3));
}

TEST_CASE("A sequence's frames are the stills of their moments", "[scene]") {
    const Scene idle = Scene::open("", Json::object({{"clip", "idle"}, {"size", "64x64"}}));
    CHECK(whole_range(idle).count == 90);
    const Scene turning(with_turntable(idle), idle.shared_cache());
    CHECK(turning.duration() == 6);
    const FrameRange range = whole_range(turning, 4);
    CHECK(turning.at(range.time_of(1))->camera.yaw == Camera{}.yaw + 90);

    std::array<Image, 4> frames;
    ContactSheet sheet(idle.at(0)->canvas, 4, 3);
    const auto take = [&](u32 frame, const Image& picture) { sheet.place(frame, frames.at(frame) = picture); };
    CHECK(render_frames(turning, range, {}, {}, take).empty());
    Gpu gpu;
    for (u32 frame = 0; frame < 4; ++frame) CHECK(frames.at(frame) == render(turning, 1.5 * frame, gpu));
    CHECK(frames[0] != frames[1]);
    CHECK(sheet.image().width == 192);
    CHECK(sheet.image().at(30, 64 + 40) == frames[3].at(30, 40));
}

TEST_CASE("Later frames keep the framing, and share every texture and mesh with the first", "[scene]") {
    const Scene scene = Scene::open("", Json::object({{"clip", "idle"}}));
    const CompiledFrame first = compile_frame(scene, 0);
    const std::size_t cached = scene.cache().bytes();
    const CompiledFrame later = compile_frame(scene, 1.7);
    CHECK(scene.cache().bytes() == cached);
    CHECK(later.camera_distance == first.camera_distance);
    const auto loads = [](const Trace& trace) {
        std::vector<const u8*> found;
        for (const TraceEvent& event : trace.events) {
            if (const auto* load = std::get_if<MemoryLoad>(&event)) found.push_back(load->data.data());
        }
        found.pop_back();  // the command list
        return found;
    };
    CHECK(loads(later.trace) == loads(first.trace));
}

}  // namespace
}  // namespace pica200::test
