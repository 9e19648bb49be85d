#include "model_files.h"
#include "pica200/assets/texture/maps.h"
#include "pica200/base/image_file.h"

namespace pica200::test {
namespace {

std::string textured(const std::string& more = "") {
    return R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0)" + more + "}}}";
}

const Map& color_map(const Model& model) { return model.materials.at(0).map(MapRole::Color); }

/// Where the first triangle's corners sample the colour map, with v from the top as glTF counts it.
Near sampled_at(const Model& model) {
    const Mesh& mesh = first_mesh(model);
    Near places;
    for (const u32 vertex : mesh.triangles[0]) {
        const glm::vec2 uv = color_map(model).transform * glm::vec3(mesh.uvs[color_map(model).uv_set].at(vertex), 1);
        places.points.emplace_back(uv.x, 1 - uv.y, 0);
    }
    return places;
}

TEST_CASE("A map reads the UV set that it names", "[assets][import]") {
    GltfDraft file;
    file.attribute("TEXCOORD_0", 2, {0, 0, 0, 0, 0, 0}).attribute("TEXCOORD_1", 2, {0.1, 0.2, 0.3, 0.4, 0.5, 0.6});
    file.attribute("TEXCOORD_2", 2, {0.9, 0.8, 0.7, 0.6, 0.5, 0.4});
    CHECK(sampled_at(file.material(textured(R"(, "texCoord": 1)")).load()) ==
          Near{{{0.1, 0.2, 0}, {0.3, 0.4, 0}, {0.5, 0.6, 0}}});
    CHECK(sampled_at(file.material(textured(R"(, "texCoord": 2)")).load()) ==
          Near{{{0.9, 0.8, 0}, {0.7, 0.6, 0}, {0.5, 0.4, 0}}});
}

TEST_CASE("KHR_texture_transform scales, turns and then moves", "[assets][import]") {
    GltfDraft file;
    file.attribute("TEXCOORD_0", 2, {0, 0, 1, 0, 0, 1});
    // The turn has cosine 0.8 and sine 0.6: u' = 0.8 * 2u + 0.6 * 3v + 0.1 and v' = -0.6 * 2u + 0.8 * 3v + 0.2.
    file.material(textured(
        R"(, "extensions": {"KHR_texture_transform": {"offset": [0.1, 0.2], "rotation": 0.6435011, "scale": [2, 3]}})"));
    CHECK(sampled_at(file.load()) == Near{{{0.1, 0.2, 0}, {1.7, -1, 0}, {1.9, 2.6, 0}}});
}

TEST_CASE("Wrapping and nearest filtering come from the file", "[assets][import]") {
    const Model gltf =
        GltfDraft().material(textured(), R"({"wrapS": 33071, "wrapT": 33648, "magFilter": 9728})").load();
    CHECK(color_map(gltf).wrap_u == MapWrap::Clamp);
    CHECK(color_map(gltf).wrap_v == MapWrap::Mirror);
    CHECK(color_map(gltf).nearest);

    const ScratchFolder folder;
    folder.write("a.png", flat_png(kRed));
    CHECK(color_map(load_model(write_obj(folder, "map_Kd a.png").string())).wrap_u == MapWrap::Repeat);
    CHECK(color_map(load_model(write_obj(folder, "map_Kd -clamp on a.png").string())).wrap_v == MapWrap::Clamp);
}

TEST_CASE("An MTL texture is scaled and moved by its options", "[assets][import]") {
    const ScratchFolder folder;
    folder.write("a.png", flat_png(kRed));
    const Model model = load_model(write_obj(folder, "map_Kd -o 0.5 0.25 0 -s 2 3 1 a.png").string());
    CHECK(sampled_at(model) == Near{{{0.5, 0.75, 0}, {2.5, 0.75, 0}, {0.5, -2.25, 0}}});
}

TEST_CASE("glTF says how a material is sided and see-through", "[assets][import]") {
    const auto material = [](const std::string& keys) {
        const std::string color = R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 0.2]})";
        return GltfDraft().material(color + keys + "}").load().materials.at(0);
    };
    CHECK(material("").color == Rgba8{255, 188, 0, 255});
    CHECK_FALSE(material("").double_sided);
    CHECK(material(R"(, "doubleSided": true)").double_sided);
    const Material glass = material(R"(, "alphaMode": "BLEND")");
    CHECK(glass.alpha_mode == AlphaMode::Blend);
    CHECK(glass.color.a == 51);
    const Material leaf = material(R"(, "alphaMode": "MASK", "alphaCutoff": 0.4)");
    CHECK(leaf.alpha_mode == AlphaMode::Cutout);
    CHECK(leaf.alpha_cutoff == 102);
}

TEST_CASE("In other formats the opacity and the texture's alpha decide", "[assets][import]") {
    const ScratchFolder folder;
    Image holed(4, 4, kRed);
    holed.at(0, 0).a = 0;
    folder.write("holed.png", encode_png(holed));
    folder.write("red.png", flat_png(kRed));
    folder.write("grey.png", flat_png({100, 100, 100, 255}));
    const auto material = [&](const std::string& lines) {
        return load_model(write_obj(folder, lines).string()).materials.at(0);
    };
    CHECK(material("map_Kd red.png").alpha_mode == AlphaMode::Opaque);
    CHECK(material("map_Kd holed.png").alpha_mode == AlphaMode::Cutout);
    CHECK(material("Kd 1 0 0\nd 0.2").alpha_mode == AlphaMode::Blend);
    CHECK(material("Kd 1 0 0\nd 0.2").color == Rgba8{255, 0, 0, 51});
    const Material masked = material("map_Kd red.png\nmap_d grey.png");
    CHECK(masked.alpha_mode == AlphaMode::Blend);
    CHECK(masked.map(MapRole::Color).image->pixels().at(0, 0) == Rgba8{255, 0, 0, 100});
}

TEST_CASE("A bump slot may hold heights or normals", "[assets][import]") {
    const ScratchFolder folder;
    folder.write("heights.png", flat_png({30, 30, 30, 255}));
    folder.write("normals.png", flat_png({150, 128, 250, 255}));
    const auto texel = [&](const std::string& lines) {
        return load_model(write_obj(folder, lines).string())
            .materials.at(0)
            .map(MapRole::Normal)
            .image->pixels()
            .at(0, 0);
    };
    CHECK(texel("bump heights.png") == kFlatNormal);
    CHECK(texel("map_Bump -bm 1.0 normals.png") == Rgba8{150, 128, 250, 255});
}

TEST_CASE("A texture is found however its author's machine spelt the path", "[assets][import]") {
    const std::vector<std::pair<std::string, std::string>> written_and_real{
        {R"(maps\skin.png)", "maps/skin.png"},
        {"Maps/SKIN.PNG", "maps/skin.png"},
        {"my maps/old skin.png", "my maps/old skin.png"},
        {"old%20skin.png", "old skin.png"},
        {"\"old skin.png\"", "old skin.png"},
        {"caf\xC3\xA9.png", "cafe\xCC\x81.png"},
        {"caf\xE9.png", "caf\xC3\xA9.png"},
        {R"(C:\Users\artist\project\maps\skin.png)", "maps/skin.png"},
        {"/Users/artist/Desktop/skin.png", "skin.png"},
        {"skin.png", "textures/skin.png"},
    };
    for (const auto& paths : written_and_real) {
        CAPTURE(paths.first);
        const ScratchFolder folder;
        folder.write(paths.second, flat_png(kRed));
        CHECK(color_map(load_model(write_obj(folder, "map_Kd " + paths.first).string())).image->pixels().at(0, 0) ==
              kRed);
    }
}

TEST_CASE("The author's absolute path is also tried from the folder above the model", "[assets][import]") {
    const ScratchFolder folder;
    folder.write("maps/skin.png", flat_png(kRed));
    const Path model = folder.write("models/model.obj", read_file(write_obj(folder, "")));
    folder.write("models/model.mtl", R"(newmtl skin
map_Kd D:\game\maps\skin.png)");
    CHECK(color_map(load_model(model.string())).image->pixels().at(0, 0) == kRed);
}

TEST_CASE("Two files that a texture's name could mean are both named", "[assets][import]") {
    const ScratchFolder folder;
    folder.write("Skin.png", flat_png(kRed));
    folder.write("SKIN.png", flat_png(kWhite));
    CHECK_THAT(error_from([&] { load_model(write_obj(folder, "map_Kd skin.png").string()); }),
               has_text("SKIN.png") && has_text("Skin.png") && has_text("could mean either"));
}

TEST_CASE("A missing texture says where we looked, unless a stand-in is asked for", "[assets][import]") {
    const ScratchFolder folder;
    const std::string file = write_obj(folder, "map_Kd maps/skin.png").string();
    CHECK_THAT(error_from([&] { load_model(file); }), has_text(file) && has_text((folder / "maps/skin.png").string()) &&
                                                          has_text((folder / "textures/skin.png").string()) &&
                                                          has_text("--stand-in-textures"));
    const Model model = load_model(file, {.stand_in_textures = true});
    CHECK(model.notes.missing_textures == std::vector<std::string>{"maps/skin.png"});
    CHECK(color_map(model).image->name() == "stand-in");

    std::filesystem::remove(folder / "model.mtl");
    CHECK_THAT(error_from([&] { load_model(file); }), has_text("material library \"model.mtl\" is missing"));
}

TEST_CASE("A truncated or unreadable texture is named", "[assets][import]") {
    const ScratchFolder folder;
    const Bytes whole = encode_png(Image(16, 16, kRed));
    for (const ByteView content : {ByteView(whole).first(whole.size() - 24), ByteView(), bytes_of("not an image")}) {
        folder.write("skin.png", content);
        CHECK_THAT(error_from([&] {
                       (void)color_map(load_model(write_obj(folder, "map_Kd skin.png").string())).image->pixels();
                   }),
                   has_text("skin.png: cannot decode the image"));
    }
}

TEST_CASE("Embedded, grey, paletted and 16-bit textures are read", "[assets][import]") {
    GltfDraft file;
    const Bytes png = flat_png({1, 2, 3, 255});
    std::vector<u16> words(png.size() / 2 + 1);
    std::ranges::copy(png, reinterpret_cast<u8*>(words.data()));
    const std::string view = file.shorts(1, words);
    file.material(textured()).patch(R"({"images": [{"mimeType": "image/png", "bufferView": )" + view + "}]}");
    CHECK(color_map(file.load()).image->pixels().at(1, 1) == Rgba8{1, 2, 3, 255});

    // The image tests hold these files' pixels.
    for (const std::string name : {"grey.png", "paletted.png", "rgba16.png", "flat.jpg", "rgba.tga"}) {
        const Path original = Path(PICA200_SOURCE_DIR) / "tests/base/images" / name;
        file.folder.write(name, read_file(original));
        CHECK(color_map(load_model(write_obj(file.folder, "map_Kd " + name).string())).image->pixels() ==
              read_image(original));
    }
}

}  // namespace
}  // namespace pica200::test
