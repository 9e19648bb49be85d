// What holds for every built-in preset and example.
#include <set>

#include "easel.h"
#include "pica200/pica/registers/ids.h"
#include "pica200/pica/trace/citrace.h"
#include "pica200/scene/preset/describe.h"

namespace pica200::test {
namespace {

void check_sound_frame(const Scene& scene, double seconds) {
    const CompiledFrame frame = compile_frame(scene, seconds);
    Gpu gpu;
    gpu.replay(frame.trace);
    for (const Diagnostic& diagnostic : gpu.diagnostics()) FAIL_CHECK(to_string(diagnostic));
    CHECK(frame.memory.targets + frame.memory.textures <= kVramSize);
    CHECK_FALSE(frame.memory.targets_outside_vram);

    const Image picture = read_picture(gpu, frame.trace.annotations);
    const Trace saved = decode_citrace(SharedBytes(encode_citrace(frame.trace)), "saved");
    for (const std::string& isa : supported_isas()) {
        Gpu other({.isa = isa, .threads = isa == supported_isas().front() ? 3U : 1U});
        other.replay(saved);
        CHECK(read_picture(other, saved.annotations) == picture);
    }
}

TEST_CASE("Every preset replays from its saved trace on every instruction set, without diagnostics, within VRAM",
          "[scene][presets]") {
    const auto cache = std::make_shared<AssetCache>();
    for (const std::string& preset : built_in_presets()) {
        INFO(preset);
        check_sound_frame(Scene::open("", Json::object({{"preset", preset}}), cache), 0);
    }
    for (const auto& entry : std::filesystem::directory_iterator(PICA200_SOURCE_DIR "/examples")) {
        if (!is_scene_file(entry.path().string()) || Json::load(entry.path()).find("cases") != nullptr) continue;
        INFO(entry.path());
        const bool is_preset = is_preset_document(Json::load(entry.path()));
        const Scene scene = is_preset ? Scene::open("", Json::object({{"preset", entry.path().string()}}), cache)
                                      : Scene::open(entry.path().string(), {}, cache);
        check_sound_frame(scene, scene.duration() / 2);
    }
}

TEST_CASE("No two presets give the same picture, even of a bare model", "[scene][presets]") {
    const auto cache = std::make_shared<AssetCache>();
    for (const std::string model : {"mascot", "knot"}) {
        std::set<std::string> pictures;
        for (const std::string& preset : built_in_presets()) {
            const Image picture =
                render(Scene::open(model, Json::object({{"preset", preset}, {"size", "96x96"}}), cache));
            INFO(model << " " << preset);
            CHECK(pictures.emplace(text_of(raw_bytes(picture.pixels))).second);
        }
    }
}

TEST_CASE("Any surface takes any outline, and any transparency", "[scene][presets]") {
    Easel easel;
    easel.paint("holes.png", 8, 8, [](double u, double /*v*/) { return u < 0.5 ? kWhite : Rgba8{}; });
    for (const std::string& preset : built_in_presets()) {
        const std::string surface = R"("model": "cube", "camera": null, "size": "48x48", "preset": ")" + preset + "\"";
        std::set<std::string> pictures;
        for (const std::string& outline : built_in_outlines()) {
            const Drawn drawn = easel.draw({surface, R"("outline": ")" + outline + "\""});
            INFO(preset << " " << outline);
            CHECK(pictures.emplace(text_of(raw_bytes(drawn.color.pixels))).second);
        }
        for (const std::string_view mode : {"cutout", "blend"}) {
            INFO(preset << " " << mode);
            const std::string set = R"("set": {"color_map": "holes.png", "double_sided": true,
                                       "alpha_mode": ")" +
                                    std::string(mode) + "\"}";
            CHECK(easel.draw({surface, set}).counters.fragments_passed > 0);
        }
    }
}

TEST_CASE("The reference page is the one that the presets declare", "[scene][presets]") {
    AssetCache cache;
    std::vector<Path> files;
    CHECK(read_text_file(PICA200_SOURCE_DIR "/docs/preset-reference.md") == preset_reference({cache, files}));
}

TEST_CASE("A user's preset can bring its own shader, and use the procedural unit", "[scene]") {
    Easel easel;
    easel.folder().write("slide.pica", R"(#include <layout>
.fvec slide
.out out_position position
.out out_uv texcoord0
.proc main
    call skin
    add place.x, slide.x, place.x
    call project
    mov out_position, r0
    mov out_uv, in_uv
    end
.end
)");
    const Drawn drawn =
        easel.draw({R"("model": "quad.obj", "outline": null, "time": 0.5, "preset": {"passes": {"ramp": {
        "shader": "slide.pica", "uniforms": {"slide": "0.125 * time"}, "stages": [{"rgb": "texture3", "alpha": "1"}],
        "textures": {"texture3": {"shape": "v", "fold": "clamp", "colors": ["#000000", "#ff0000"]}}}}})"});
    CHECK(centroid([&](int x, int y) { return drawn.covers(x, y); }).x == Approx(8));
    CHECK(drawn.color.at(80, 48).r == Approx(191).margin(2));
}

TEST_CASE("See-through models are blended from far to near, whatever their painted part IDs", "[scene]") {
    Easel easel;
    const Drawn plates = easel.draw({R"("model": "quad.obj", "preset": "unlit", "background": "#000000", "models": {
        "near": {"position": [0, 0, 0.2], "set": {"color": "#ff0000", "opacity": 0.5}},
        "far": {"set": {"color": "#00ff00", "opacity": 0.5}}})"});
    CHECK(plates.color.at(80, 80).r == Approx(128).margin(1));
    CHECK(plates.color.at(80, 80).g == Approx(64).margin(1));
    const Drawn mascot = easel.draw({R"("model": "mascot", "set": {"opacity": 0.5})"});
    for (const auto& [word, count] : mascot.histogram()) REQUIRE(Rgba8::from_word(word).a >= 127);
}

TEST_CASE("A map is stored in the format and size that it asks for", "[scene]") {
    Easel easel;
    easel.paint("noise.png", 64, 64, [](double u, double v) {
        return Rgba8{static_cast<u8>(255 * u), static_cast<u8>(255 * v), static_cast<u8>(255 * u * v), 255};
    });
    constexpr auto kNames = names_of(TextureFormat{});
    for (std::size_t format = 0; format < kNames.size(); ++format) {
        const std::string map = R"("model": "quad.obj", "preset": "unlit", "set": {"color_map":
            {"file": "noise.png", "size": 32, "mipmaps": false, "format": ")" +
                                std::string(kNames[format]) + "\"}}";
        CHECK(compile_frame(easel.scene({map}), 0).memory.textures ==
              32 * 32 * bits_per_texel(static_cast<TextureFormat>(format)) / 8);
    }
    const auto stored_as = [&](const std::string& format) {
        return easel
            .draw({R"("model": "quad.obj", "preset": "unlit", "set": {"color_map": "noise.png"})",
                   R"("maps": {"format": ")" + format + "\"}"})
            .color;
    };
    const int loss = worst_difference(stored_as("rgba8"), stored_as("etc1"));
    CHECK(loss > 0);
    CHECK(loss < 20);
}

}  // namespace
}  // namespace pica200::test
