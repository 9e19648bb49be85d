// OBJ files and their material libraries.
#include <algorithm>

#include "model_files.h"

namespace pica200::test {
namespace {

constexpr Rgba8 kPureGreen{0, 255, 0, 255};
const std::string kObjCorners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n";
const std::string kObjFace = "f 1/1 2/1 3/1\n";

Model load_obj(const ScratchFolder& folder, const std::string& text, const LoadOptions& options = {}) {
    return load_model(folder.write("a.obj", kObjCorners + text).string(), options);
}

/// Each remark as "rule: cause", on a line.
std::string obj_remarks(const Model& model) {
    std::string text;
    for (const ImportRemark& remark : model.notes.remarks) text += remark.rule + ": " + remark.cause + "\n";
    return text;
}

std::vector<Rgba8> mesh_colors(const Model& model) {
    std::vector<Rgba8> colors;
    for (const Part& part : model.parts)
        for (const Mesh& mesh : part.meshes) colors.push_back(model.materials[mesh.material].color);
    return colors;
}

Rgba8 first_texel(const Material& material) { return material.map(MapRole::Color).image->pixels().at(0, 0); }

TEST_CASE("Blender's MTL colours are light, and others are as displayed", "[assets][obj]") {
    const ScratchFolder folder;
    folder.write("map.png", flat_png(kWhite));
    const auto color = [&](const std::string& header, const std::string& lines = "") {
        folder.write("a.mtl", header + "newmtl m\nKd 0.2 0.05 0.5\n" + lines);
        return load_obj(folder, "mtllib a.mtl\nusemtl m\n" + kObjFace).materials.at(0).color;
    };
    CHECK(color("# Blender 3.4.1 MTL File: 'None'\n") == Rgba8{124, 63, 188, 255});
    CHECK(color("\xEF\xBB\xBF# Blender MTL File: 'a.blend'\r\n") == Rgba8{124, 63, 188, 255});
    CHECK(color("# Blender MTL File\n", "map_Kd map.png") == kWhite);
    CHECK(color("# Blender3D MTL File\n") == Rgba8{51, 13, 128, 255});
    CHECK(color("", "map_Kd map.png") == Rgba8{51, 13, 128, 255});
    CHECK(color("", "\tKD 0,2 # one number is a grey") == Rgba8{51, 51, 51, 255});
    CHECK_THAT(error_from([&] { color("", "Kd spectral a.rfl"); }), has_text("a.mtl: 3: expected a number"));
}

TEST_CASE("Every library is read, and names are told apart exactly", "[assets][obj]") {
    const ScratchFolder folder;
    folder.write("one lib.mtl", "newmtl Body\nKd 1 0 0\n");
    folder.write("two.mtl", "newmtl body\nKd 0 1 0\nnewmtl Body\nKd 1 1 1\n");
    const std::string faces = "usemtl Body\n" + kObjFace + "usemtl body\n" + kObjFace;
    const Model model = load_obj(folder, "mtllib one lib.mtl two.mtl\n" + kObjFace + faces);
    CHECK(mesh_colors(model) == std::vector{Rgba8{214, 206, 196, 255}, kRed, kPureGreen});
    CHECK(obj_remarks(model).empty());
    CHECK(std::ranges::count(model.files, (folder / "two.mtl").string()) == 1);

    const std::string joined = "mtllib one lib.mtl\nusemtl Body\n" + kObjFace + "mtllib two.mtl\n" + faces;
    CHECK(mesh_colors(load_obj(folder, joined)) == std::vector{kRed, kWhite, kPureGreen});
}

TEST_CASE("A library or material that is missing is refused or reported", "[assets][obj]") {
    const ScratchFolder folder;
    folder.write("one.mtl", "newmtl m\nKd 1 0 0\n");
    const std::string libraries = GENERATE("mtllib one.mtl\nmtllib gone.mtl\n", "mtllib gone.mtl one.mtl\n");
    CHECK_THAT(error_from([&] { load_obj(folder, libraries + "usemtl lost\n" + kObjFace); }),
               has_text("material library \"gone.mtl\" is missing"));
    CHECK(
        load_obj(folder, libraries + "usemtl lost\n" + kObjFace, {.stand_in_textures = true}).notes.missing_textures ==
        std::vector<std::string>{"gone.mtl"});
    CHECK_THAT(obj_remarks(load_obj(folder, libraries + "usemtl m\n" + kObjFace)), has_text("\"gone.mtl\" is missing"));
    CHECK_THAT(obj_remarks(load_obj(folder, "mtllib one.mtl\nusemtl M\n" + kObjFace)),
               has_text("undefined-material") && has_text("\"M\""));

    folder.write("a.mtl", "newmtl m\nKd 0 1 0\n");
    const Model renamed = load_obj(folder, "mtllib old name.mtl\nusemtl m\n" + kObjFace);
    CHECK(mesh_colors(renamed) == std::vector{kPureGreen});
    CHECK_THAT(obj_remarks(renamed), has_text("old name.mtl") && has_text("a.mtl is used"));
}

TEST_CASE("A map's options are read with any number of their arguments", "[assets][obj]") {
    const ScratchFolder folder;
    folder.write("2 a.png", flat_png(kRed));
    folder.write("b.png", flat_png(kRed));
    const auto load = [&](const std::string& line) { return load_model(write_obj(folder, "map_Kd " + line).string()); };
    const auto placed = [&](const std::string& line) {
        const Model model = load(line);
        CHECK(first_texel(model.materials.at(0)) == kRed);
        CHECK(obj_remarks(model).empty());
        return model.materials[0].map(MapRole::Color).transform * glm::vec3(1, 1, 1);
    };
    CHECK(placed("-s 2 b.png") == glm::vec2(2, 1));
    CHECK(placed("-s 2 3 b.png") == glm::vec2(2, 3));
    CHECK(placed("-o -0.5 -s 2 3 1 2 a.png") == glm::vec2(1.5, 3));
    CHECK(placed("-mm 0 1 -t 0 -blendu on -bm 1.000 b.png -o 1 2 # trailing") == glm::vec2(2, 3));
    CHECK_THAT(obj_remarks(load("-mm 0.2 -t 0.1 0.1 b.png")),
               has_text("model.mtl: line 2: \"-mm 0.2\" is not applied") && has_text("\"-t 0.1 0.1\""));
    CHECK_THAT(obj_remarks(load("-s 2 2")), has_text("names no file"));
    CHECK_THAT(error_from([&] { load("-zoom 2 b.png"); }), has_text("\"-zoom\" is not an option"));
}

TEST_CASE("A texture beside its library wins, and a namesake is reported", "[assets][obj]") {
    const ScratchFolder folder;
    folder.write("skin.png", flat_png(kWhite));
    folder.write("red/skin.png", flat_png(kRed));
    folder.write("green/skin.png", flat_png(kPureGreen));
    for (const std::string name : {"red", "green", "blue"})
        folder.write(name + "/a.mtl", "newmtl " + name + "\nmap_Kd skin.png\n");
    const Model both =
        load_obj(folder, "mtllib red/a.mtl green\\a.mtl\nusemtl red\n" + kObjFace + "usemtl green\n" + kObjFace);
    CHECK(first_texel(both.materials.at(0)) == kRed);
    CHECK(first_texel(both.materials.at(1)) == kPureGreen);
    CHECK(both.materials[1].map(MapRole::Color).image->name() == "green/skin.png");
    CHECK(obj_remarks(both).empty());

    const Model guessed = load_obj(folder, "mtllib blue/a.mtl\nusemtl blue\n" + kObjFace);
    CHECK(first_texel(guessed.materials.at(0)) == kWhite);
    CHECK_THAT(obj_remarks(guessed), has_text("texture-namesake") && has_text((folder / "skin.png").string()));
    CHECK_THAT(obj_remarks(load_model(write_obj(folder, "map_Kd gone/skin.png").string())), has_text("gone/skin.png"));
    CHECK(obj_remarks(load_model(write_obj(folder, "map_Kd " + (folder / "red/skin.png").string()).string())).empty());
}

TEST_CASE("One mesh's vertex colours leave its neighbour's colour alone", "[assets][obj]") {
    const ScratchFolder folder;
    folder.write("a.mtl", "newmtl m\nKd 0.2 0.2 0.2\n");
    const Model model = load_obj(folder,
                                 "mtllib a.mtl\nusemtl m\no plain\nf 1 2 3\no painted\n"
                                 "v 0 0 1 0 1 0\n  v 1 0 1 0 1 0 1\nv 0 1 \\\n1 0 1 0\nf 4 5 6 # green\n");
    CHECK(mesh_colors(model) == std::vector{Rgba8{51, 51, 51, 255}, kWhite});
    CHECK(model.materials.at(1).name == "m.painted");
    CHECK(std::ranges::count(model.parts.at(0).meshes.at(0).colors, kPureGreen) == 0);
    CHECK(model.parts.at(1).meshes.at(0).colors == std::vector(3, kPureGreen));
}

TEST_CASE("An import decodes only the maps that may have alpha, and counts what it keeps", "[assets][obj]") {
    const ScratchFolder folder;
    folder.write("alpha.png", flat_png(kRed));
    folder.write("opaque.jpg", read_file(Path(PICA200_SOURCE_DIR) / "tests/base/images/flat.jpg"));
    const auto held = [&](const std::string& file) {
        const Model model = load_model(write_obj(folder, "map_Kd " + file).string());
        return model.materials.at(0).map(MapRole::Color).image->bytes_held();
    };
    CHECK(held("alpha.png") == 4 * sizeof(Rgba8));
    CHECK(held("opaque.jpg") == 0);
}

TEST_CASE("A comment may follow a number or a file, whose name may hold a '#'", "[assets][obj]") {
    const ScratchFolder folder;
    folder.write("Map #1.png", flat_png(kRed));
    const auto material = [&](const std::string& line) {
        return load_model(write_obj(folder, line).string()).materials.at(0);
    };
    CHECK(material("Kd 1 0 1e-50#red").color == kRed);
    CHECK(first_texel(material("map_Kd -s 1.5 Map #1.png")) == kRed);
    CHECK(first_texel(material("map_Kd Map #1.png #old.png")) == kRed);
    CHECK_FALSE(material("map_Kd # none").map(MapRole::Color));
}

TEST_CASE("An opacity of 0 is clear from Blender, and otherwise a guess that is reported", "[assets][obj]") {
    const ScratchFolder folder;
    const Path file =
        folder.write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\nusemtl b\nf 3 2 1\n");
    const auto outcome = [&](const std::string& library) {
        folder.write("a.mtl", library);
        const Model model = load_model(file.string());
        return std::pair(int{model.materials.at(0).color.a},
                         model.notes.remarks.empty() ? "" : model.notes.remarks[0].rule);
    };
    using Outcome = std::pair<int, std::string>;
    CHECK(outcome("# Blender MTL File: 'a.blend'\nnewmtl a\nd 0\nnewmtl b\nd 1\n") == Outcome{0, ""});
    CHECK(outcome("newmtl a\nd 0\nnewmtl b\nd 1\n") == Outcome{255, "zero-opacity"});
    CHECK(outcome("newmtl a\nd 0\nnewmtl b\nd 0\n") == Outcome{255, ""});
}

TEST_CASE("Within each material d wins over Tr", "[assets][obj]") {
    const ScratchFolder folder;
    folder.write("a.mtl", "newmtl both\nd 0.2\nTr 0.2\nnewmtl clear\nTr 0.2\n");
    const Model model = load_obj(folder, "mtllib a.mtl\nusemtl both\n" + kObjFace + "usemtl clear\n" + kObjFace);
    CHECK(model.materials.at(0).color.a == 51);
    CHECK(model.materials.at(1).color.a == 204);
}

TEST_CASE("A library's only material needs no usemtl, and a library without a header is as its model",
          "[assets][obj]") {
    const ScratchFolder folder;
    folder.write("a.mtl", "newmtl m\nKd 0.5 0 0\n");
    const Path model = folder.write("a.obj", "# Blender 4.0.0\nmtllib a.mtl\n" + kObjCorners + kObjFace);
    CHECK(mesh_colors(load_model(model.string())) == std::vector{Rgba8{188, 0, 0, 255}});
}

}  // namespace
}  // namespace pica200::test
