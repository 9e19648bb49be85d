#include "model_files.h"
#include "pica200/assets/mesh/geometry.h"

namespace pica200::test {
namespace {

/// The usual triangle, centred and standing on the ground.
Near standing_triangle() { return {{{-0.5, 0, 0}, {0.5, 0, 0}, {-0.5, 1, 0}}}; }

std::string collada_triangle(const std::string& asset, const std::string& positions) {
    return R"(<?xml version="1.0"?><COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset>)" +
           asset + R"(</asset><library_geometries><geometry id="g"><mesh><source id="p">
        <float_array id="a" count="9">)" +
           positions + R"(</float_array><technique_common><accessor source="#a" count="3" stride="3">
        <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor>
        </technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>
        </library_geometries><library_visual_scenes><visual_scene id="s"><node name="shape">
        <instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#s"/></scene></COLLADA>)";
}

/// Z is up, the front faces -Y, and the unit is the centimetre.
constexpr std::string_view kZUpFbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "UpAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",1
  }
}
Objects: {
  Geometry: 1, "Geometry::shape", "Mesh" {
    Vertices: *9 {
      a: 0,0,0,200,0,0,0,0,200
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
  }
  Model: 2, "Model::shape", "Mesh" {
    Version: 232
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
}
)";

TEST_CASE("Z-up and centimetre files stand upright, and know their size in metres", "[assets][import]") {
    const ScratchFolder folder;
    const std::vector<Path> files{
        folder.write("a.dae",
                     collada_triangle(R"(<unit meter="0.01"/><up_axis>Z_UP</up_axis>)", "0 0 0 200 0 0 0 0 200")),
        folder.write("a.fbx", kZUpFbx),
        folder.write("A.STL",
                     "solid a\nfacet normal 0 -1 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 0 2\n"
                     "endloop\nendfacet\nendsolid a\n")};
    for (const Path& file : files) {
        CAPTURE(file);
        const Model model = load_model(file.string());
        CHECK(Near{corners(model)} == standing_triangle());
        CHECK(Near{{first_mesh(model).normals[0]}} == Near{{{0, 0, 1}}});
        CHECK(model.file_size == Approx(2));
    }
}

TEST_CASE("The user says which way is up when the format cannot", "[assets][import]") {
    const ScratchFolder folder;
    const Path file = folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
    CHECK(Near{corners(load_model(file.string(), {.up = UpAxis::Z}))} == standing_triangle());
    CHECK(bounds_of(load_model(file.string())).size().y == 0);
}

TEST_CASE("A distant, tiny or huge model lands in the same place", "[assets][import]") {
    for (const std::string transform :
         {R"("translation": [1e7, -3e7, 5e6])", R"("scale": [1e-9, 1e-9, 1e-9])", R"("scale": [1e12, 1e12, 1e12])"}) {
        CAPTURE(transform);
        const Model model = GltfDraft().patch(R"({"nodes": [{"mesh": 0, )" + transform + "}]}").load();
        CHECK(Near{corners(model)} == standing_triangle());
        CHECK(Near{first_mesh(model).positions} == standing_triangle());
    }
}

TEST_CASE("A mirrored node keeps its front faces and normals outward", "[assets][import]") {
    GltfDraft file;
    file.attribute("NORMAL", 3, {0, 0, 1, 0, 0, 1, 0, 0, 1}).patch(R"({"nodes": [{"mesh": 0, "scale": [-1, 1, 1]}]})");
    const Model model = file.load();
    CHECK(Near{corners(model)} == Near{{{0.5, 0, 0}, {0.5, 1, 0}, {-0.5, 0, 0}}});
    CHECK(Near{{first_mesh(model).normals[0]}} == Near{{{0, 0, 1}}});
}

TEST_CASE("Normals stay square to a stretched surface", "[assets][import]") {
    GltfDraft file;
    file.attribute("POSITION", 3, {4, 0, 0, 0, 3, 0, 4, 0, 1});
    file.attribute("NORMAL", 3, {0.6, 0.8, 0, 0.6, 0.8, 0, 0.6, 0.8, 0});
    const Model model = file.patch(R"({"nodes": [{"mesh": 0, "scale": [9, 16, 1]}]})").load();
    // The slope now runs from (36, 0) to (0, 48).
    CHECK(Near{{first_mesh(model).normals[0]}} == Near{{{0.8, 0.6, 0}}});
}

TEST_CASE("A mesh on several nodes is a part for each, under a name of its own", "[assets][import]") {
    const Model model = GltfDraft()
                            .patch(R"({"scenes": [{"nodes": [0, 1]}], "nodes": [{"name": "wing", "mesh": 0},
                                       {"name": "wing", "mesh": 0, "translation": [1, 0, 0]}]})")
                            .load();
    CHECK(names_in(model.parts) == std::vector<std::string_view>{"wing", "wing.2"});
    CHECK(Near{corners(model)} == Near{{{-0.5, 0, 0}, {0, 0, 0}, {-0.5, 0.5, 0}, {0, 0, 0}, {0.5, 0, 0}, {0, 0.5, 0}}});
}

TEST_CASE("A bare cube gets hard edges, a material and one side", "[assets][import]") {
    const ScratchFolder folder;
    const std::string open_box =
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
        "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 4 1 5 8\n";
    const Model model = load_model(folder.write("cube.obj", open_box + "f 3 4 8 7\n").string());
    const Mesh& mesh = first_mesh(model);
    CHECK(mesh.triangles.size() == 12);
    CHECK(mesh.positions.size() == 24);
    for (std::size_t i = 0; i < mesh.positions.size(); ++i)
        CHECK(glm::dot(mesh.normals[i], mesh.positions[i] - glm::vec3(0, 0.5, 0)) == Approx(0.5));
    CHECK(model.notes.meshes_without_normals == 1);
    CHECK(model.materials.at(0).name == "default");
    CHECK_FALSE(model.materials[0].double_sided);
    // Without its lid the inside shows.
    CHECK(load_model(folder.write("box.obj", open_box).string()).materials.at(0).double_sided);
}

TEST_CASE("Made-up normals are smooth over a gentle fold", "[assets][import]") {
    const ScratchFolder folder;
    const Path file = folder.write("roof.obj", "v 0 1 0\nv 0 1 4\nv 4 0 2\nv -4 0 2\nf 1 2 3\nf 2 1 4\n");
    const Model model = load_model(file.string());
    CHECK(first_mesh(model).positions.size() == 4);
    CHECK(Near{{first_mesh(model).normals[0]}} == Near{{{0, 1, 0}}});
}

TEST_CASE("Points and lines are left out, also of the framing", "[assets][import]") {
    const ScratchFolder folder;
    const std::string vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 50 50 50\n";
    const Model model = load_model(folder.write("a.obj", vertices + "f 1 2 3\nl 1 4\np 4\n").string());
    CHECK(Near{corners(model)} == standing_triangle());
    CHECK(model.notes.points_and_lines == 2);
    CHECK_THAT(error_from([&] { load_model(folder.write("b.obj", vertices + "l 1 4\n").string()); }),
               has_text("b.obj: it holds no triangles, only points or lines"));
}

TEST_CASE("Text formats may have a byte-order mark, CRLF, tabs and no last newline", "[assets][import]") {
    const ScratchFolder folder;
    folder.write("my model.mtl", "\xEF\xBB\xBFnewmtl skin\r\n\tKd 1 0 0");
    const Path file = folder.write(
        "my model.obj", "\xEF\xBB\xBFmtllib my model.mtl\r\nv 0 0 0\r\nv\t1 0 0\r\nv 0 1 0\r\nusemtl skin\r\nf 1 2 3");
    const Model model = load_model(file.string());
    CHECK(Near{corners(model)} == standing_triangle());
    CHECK(model.materials.at(0).color == kRed);

    GltfDraft gltf;
    const std::string text = read_text_file(gltf.save());
    CHECK(Near{corners(load_model(gltf.folder.write("model.gltf", "\xEF\xBB\xBF" + text).string()))} ==
          standing_triangle());
}

TEST_CASE("A binary PLY file may start its data with any byte, and hold a face without corners", "[assets][import]") {
    const ScratchFolder folder;
    for (const u32 first_byte : {0x0AU, 0x0DU, 0x20U, 0x09U, 0x00U}) {
        const std::array<float, 9> corners{std::bit_cast<float>(0x3F800000U | first_byte), 0, 0, 2, 0, 0, 1, 1, 0};
        const std::array<u8, 5> faces{0, 3, 0, 1, 2};
        const Path file =
            folder.write("a.ply", std::string("ply\nformat binary_little_endian 1.0\nelement vertex 3\n"
                                              "property float x\nproperty float y\nproperty float z\nelement face 2\n"
                                              "property list uchar uchar vertex_indices\nend_header\n")
                                      .append(text_of(raw_bytes(corners)))
                                      .append(text_of(faces)));
        const Model model = load_model(file.string());
        CHECK(Near{first_mesh(model).positions} == Near{{{-0.5, 0, 0}, {0.5, 0, 0}, {-0.5, 1, 0}}});
    }
}

TEST_CASE("A Collada colour may start with a blank", "[assets][import]") {
    const ScratchFolder folder;
    std::string text = collada_triangle("", "0 0 0 1 0 0 0 1 0");
    text.insert(text.find("<library_geometries>"),
                R"(<library_effects><effect id="e"><profile_COMMON><technique sid="t">
        <phong><diffuse><color sid="d">  1 0 0 1 </color></diffuse></phong></technique></profile_COMMON></effect></library_effects>)");
    CHECK(Near{corners(load_model(folder.write("a.dae", text).string()))} == standing_triangle());
}

TEST_CASE("Vertex colours are kept as displayed", "[assets][import]") {
    // glTF's are linear: half the light is 188 in sRGB.
    const Model model = GltfDraft().attribute("COLOR_0", 3, {0.5, 0, 1, 0, 0, 0, 1, 1, 1}).load();
    CHECK(first_mesh(model).colors == std::vector<Rgba8>{{188, 0, 255, 255}, {0, 0, 0, 255}, kWhite});
    const Model black = GltfDraft().attribute("COLOR_0", 3, std::vector<float>(9)).load();
    CHECK(first_mesh(black).colors == std::vector(3, Rgba8{0, 0, 0, 255}));
}

TEST_CASE("Missing tangents follow u, and a mirrored island is marked", "[assets][import]") {
    const Model plain = GltfDraft().attribute("TEXCOORD_0", 2, {0, 1, 1, 1, 0, 0}).load();
    const TangentField field = tangent_field(first_mesh(plain), {}, 0);
    CHECK_FALSE(field.mirrored[0]);
    CHECK(Near{{glm::normalize(field.directions[0][0])}} == Near{{{1, 0, 0}}});

    const Model mirrored = GltfDraft().attribute("TEXCOORD_0", 2, {1, 1, 0, 1, 1, 0}).load();
    const TangentField other = tangent_field(first_mesh(mirrored), {}, 0);
    CHECK(other.mirrored[0]);
    CHECK(Near{{glm::normalize(other.directions[0][1])}} == Near{{{-1, 0, 0}}});
}

TEST_CASE("Stored tangents keep their handedness", "[assets][import]") {
    GltfDraft file;
    file.attribute("NORMAL", 3, {0, 0, 1, 0, 0, 1, 0, 0, 1}).attribute("TEXCOORD_0", 2, {0, 1, 1, 1, 0, 0});
    const Model model = file.attribute("TANGENT", 4, {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1}).load();
    CHECK(first_mesh(model).tangents.at(0) == glm::vec4(1, 0, 0, 1));
    const Model mirrored = file.patch(R"({"nodes": [{"mesh": 0, "scale": [-1, 1, 1]}]})").load();
    CHECK(first_mesh(mirrored).tangents.at(0) == glm::vec4(-1, 0, 0, -1));
}

}  // namespace
}  // namespace pica200::test
