// Shape keys, embedded textures and vertex colours of FBX files.
#include <fmt/core.h>

#include "model_files.h"
#include "pica200/assets/import/formats/fbx.h"
#include "pica200/base/byte_stream.h"
#include "pica200/base/png.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
#define PICA200_FINDS_LEAKS
#endif
#endif

namespace pica200::test {
namespace {

/// A text FBX file. Objects are numbered from 1 as they are added.
class FbxDraft {
public:
    int add(std::string_view type, std::string_view name, std::string_view kind, std::string_view body, int parent,
            std::string_view property = "") {
        objects_ += fmt::format("{}: {}, \"{}::{}\", \"{}\" {{\n{}\n}}\n", type, ++count_, type, name, kind, body);
        if (parent >= 0) connect(count_, parent, property);
        return count_;
    }

    void connect(int child, int parent, std::string_view property = "") {
        links_ += property.empty() ? fmt::format("C: \"OO\",{},{}\n", child, parent)
                                   : fmt::format("C: \"OP\",{},{}, \"{}\"\n", child, parent, property);
    }

    /// The triangle (0, 0, 0), (1, 0, 0), (0, 1, 0), facing +Z. Its geometry is the next object after its model.
    int triangle(std::string_view name, std::string_view layers = "") {
        const int model = add("Model", name, "Mesh", "Version: 232", 0);
        add("Geometry", "", "Mesh",
            fmt::format(R"(Vertices: *9 {{ a: 0,0,0,1,0,0,0,1,0 }}
            PolygonVertexIndex: *3 {{ a: 0,1,-3 }}
            LayerElementNormal: 0 {{ {0} Normals: *9 {{ a: 0,0,1,0,0,1,0,0,1 }} }}
            LayerElementMaterial: 0 {{ MappingInformationType: "AllSame"
                ReferenceInformationType: "IndexToDirect"
                Materials: *1 {{ a: 0 }} }}
            LayerElementColor: 0 {{ {0} Colors: *12 {{ a: {1} }} }}
            Layer: 0 {{ {2} {3} {4} }})",
                        "MappingInformationType: \"ByPolygonVertex\"\nReferenceInformationType: \"Direct\"\n",
                        layers.empty() ? "0" : layers, element("Normal"), element("Material"),
                        layers.empty() ? "" : element("Color")),
            model);
        return model;
    }

    /// A shape that moves the triangle's top corner.
    void shape(int key, std::string_view name, std::string_view offset) {
        add("Geometry", name, "Shape",
            fmt::format("Indexes: *1 {{ a: 2 }}\nVertices: *3 {{ a: {} }}\nNormals: *3 {{ a: 0,0,0 }}", offset), key);
    }

    [[nodiscard]] Model load() const {
        const std::string text = fmt::format(R"(; FBX 7.4.0 project file
            FBXHeaderExtension: {{ FBXVersion: 7400
                Creator: "{}" }}
            GlobalSettings: {{ Properties70: {{ P: "TimeMode", "enum", "", "",11 }} }}
            Objects: {{ {} }}
            Connections: {{ {} }})",
                                             creator, objects_, links_);
        return load_model(folder.write("a.fbx", text).string());
    }

    ScratchFolder folder;
    std::string creator = "a test";

private:
    static std::string element(std::string_view kind) {
        return fmt::format("LayerElement: {{\nType: \"LayerElement{}\"\nTypedIndex: 0\n}}\n", kind);
    }

    std::string objects_;
    std::string links_;
    int count_ = 0;
};

TEST_CASE("A shape key has its saved weight, and turns the normals", "[assets][fbx]") {
    FbxDraft file;
    for (const auto& [name, percent] : {std::pair("one", "DeformPercent: 100"), std::pair("two", R"(Properties70: {
                                            P: "DeformPercent", "Number", "", "A",25
                                        })")}) {
        const int keys = file.add("Deformer", "", "BlendShape", "", file.triangle(name) + 1);
        file.shape(file.add("Deformer", "Lean", "BlendShapeChannel", percent, keys), "Lean", "0,0,1");
    }
    const Model model = file.load();
    CHECK(model.parts.at(0).morph_weights == std::vector{1.0F});
    CHECK(model.parts.at(1).morph_weights == std::vector{0.25F});
    const Mesh& mesh = first_mesh(model);
    CHECK(Near{{mesh.normals[0] + mesh.morphs.at(0).normals.at(0)}} == Near{{{0, -0.7071, 0.7071}}});
}

TEST_CASE("Shape keys with different key times each move evenly, whatever shapes lie in between", "[assets][fbx]") {
#ifdef PICA200_FINDS_LEAKS
    const __lsan::ScopedDisabler assimp_leaks;  // Assimp 5.2 never frees its working copy of animated shape keys
#endif
    FbxDraft file;
    const int keys = file.add("Deformer", "", "BlendShape", "", file.triangle("card") + 1);
    // A second is 46186158000 ticks.
    const int clip =
        file.add("AnimationStack", "clip", "", R"(Properties70: { P: "LocalStop", "KTime", "", "",92372316000 })", -1);
    const int layer = file.add("AnimationLayer", "", "", "", clip);
    for (const std::string_view curve :
         {"KeyTime: *2 { a: 0,92372316000 }\nKeyValueFloat: *2 { a: 0,100 }",
          "KeyTime: *3 { a: 0,46186158000,92372316000 }\nKeyValueFloat: *3 { a: 0,100,0 }"}) {
        const int key = file.add("Deformer", fmt::format("key{}", curve.size()), "BlendShapeChannel", "", keys);
        file.shape(key, fmt::format("half{}", curve.size()), "0,0,0.3");
        file.shape(key, fmt::format("full{}", curve.size()), "0,0,1");
        const int node = file.add("AnimationCurveNode", "DeformPercent", "", "", layer);
        file.connect(node, key, "DeformPercent");
        file.add("AnimationCurve", "", "", curve, node, "d|DeformPercent");
    }
    const Model model = file.load();
    CHECK(model.notes.remarks.at(0).rule == "in-between-shapes");
    CHECK(model.clips.at(0).morphs.at(0).weights.values.at(1) == std::vector{0.5F, 1.0F});
}

TEST_CASE("Blender's Mapping node comes through FBX", "[assets][fbx]") {
    FbxDraft file;
    file.folder.write("a.png", encode_png(Image(8, 8, {9, 9, 9, 255})));
    // Scale (2, 4), a quarter turn and location (0.25, 0), as Blender 3.4 writes them.
    file.add("Texture", "a", "", R"(RelativeFilename: "a.png"
        Properties70: {
            P: "Translation", "Vector3D", "Vector", "",0.25,0,0
            P: "Rotation", "Vector3D", "Vector", "",0,0,-1.5707963
            P: "Scaling", "Vector3D", "Vector", "",0.5,0.25,1
        })",
             file.add("Material", "m", "", "", file.triangle("card")), "DiffuseColor");
    const auto corner = [&] {
        return glm::vec3(file.load().materials.at(0).map(MapRole::Color).transform * glm::vec3(1), 0);
    };
    file.creator = "Blender (stable FBX IO) - 3.4.1 - 4.37.1";
    CHECK(Near{{corner()}} == Near{{{-3.75, 2, 0}}});
    file.creator = "Blender (stable FBX IO) - 2.79 (sub 0) - 3.7.17";
    CHECK(Near{{corner()}} == Near{{{0.5, 0.5, 0}}});
}

TEST_CASE("The weight of a shape key is found in a binary file too", "[assets][fbx]") {
    using namespace std::string_literals;
    const bool is_wide = GENERATE(false, true);
    Bytes file;
    append_bytes(file, bytes_of("Kaydara FBX Binary  \0\x1A\0"s));
    append_le<u32>(file, is_wide ? 7500 : 7400);
    const auto text = [](const std::string& value) {
        return "S"s + static_cast<char>(value.size()) + "\0\0\0"s + value;
    };
    const auto id = [](char value) { return "L"s + value + std::string(7, '\0'); };
    const auto record = [&](
                            const std::string& name, u32 count, const std::string& values,
                            const std::function<void()>& children = [] {}) {
        const std::size_t start = file.size();
        is_wide ? append_le<u64>(file, 0, count, values.size()) : append_le<u32>(file, 0, count, values.size());
        append_bytes(file, bytes_of(static_cast<char>(name.size()) + name + values));
        children();
        file[start] = static_cast<u8>(file.size());
        file[start + 1] = static_cast<u8>(file.size() >> 8);
    };
    record("Objects", 0, "", [&] {
        record("Model", 3, id(1) + text("card\0\1Model"s) + text("Mesh"));
        record("Geometry", 3, id(2) + text("plane\0\1Geometry"s) + text("Mesh"));
        record("Deformer", 3, id(3) + text("\0\1Deformer"s) + text("BlendShape"));
        record("Deformer", 3, id(4) + text("Tall\0\1SubDeformer"s) + text("BlendShapeChannel"),
               [&] { record("DeformPercent", 1, "D\0\0\0\0\0\0\x49\x40"s); });  // 50
    });
    record("Connections", 0, "", [&] {
        for (char child = 1; child <= 4; ++child)
            record("C", 3, text("OO") + id(child) + id(static_cast<char>(child - 1)));
    });
    const FbxOutline outline = read_fbx_outline(text_of(file));
    CHECK(outline.is_shallow_tree);
    REQUIRE(outline.shape_key("card", "plane", "Tall") != nullptr);
    CHECK(outline.shape_key("card", "plane", "Tall")->rest_weight == 0.5F);
    CHECK_FALSE(read_fbx_outline(text_of(file).substr(0, file.size() - 1)).is_shallow_tree);
}

TEST_CASE("Maps of one last name are told apart, embedded or not", "[assets][fbx]") {
    FbxDraft file;
    file.folder.write("c/skin.pgm", "P2 1 1 255 30");
    // In base 64, "P2 1 1 255 10" and "P2 1 1 255 20".
    for (const auto& [path, content] : {std::pair("a\\skin.pgm", "Content: \"UDIgMSAxIDI1NSAxMA==\""),
                                        std::pair("b\\skin.pgm", "Content: \"UDIgMSAxIDI1NSAyMA==\""),
                                        std::pair("c\\skin.pgm", ""), std::pair("b/skin.pgm", "")}) {
        const std::string name = fmt::format("RelativeFilename: \"{}\"\n", path);
        const int material = file.add("Material", path, "", "ShadingModel: \"phong\"", file.triangle(path));
        file.add("Video", path, "Clip", name + content, file.add("Texture", path, "", name, material, "DiffuseColor"));
    }
    const Model model = file.load();
    Bytes greys;
    for (const Material& material : model.materials)
        greys.push_back(material.map(MapRole::Color).image->pixels().at(0, 0).r);
    CHECK(greys == Bytes{10, 20, 30, 20});
    CHECK(model.notes.remarks.empty());
}

TEST_CASE("Only a painted mesh loses the colour of a shared material", "[assets][fbx]") {
    FbxDraft file;
    const int red =
        file.add("Material", "red", "", "Properties70: {\nP: \"DiffuseColor\", \"Color\", \"\", \"A\",1,0,0\n}", -1);
    for (const std::string_view colors : {"", "1,1,1,1,1,1,1,1,1,1,1,1", "0,1,0,1,0,1,0,1,0,1,0,1"})
        file.connect(red, file.triangle(colors, colors));
    const Model model = file.load();
    std::vector<Rgba8> colors;
    for (const Part& part : model.parts) colors.push_back(model.materials[part.meshes.at(0).material].color);
    CHECK(colors == std::vector{kRed, kRed, kWhite});
}

TEST_CASE("Models that descend from themselves, or from too many others, are refused", "[assets][fbx][limits]") {
    FbxDraft file;
    const int first = file.triangle("card");
    int last = first;
    const int count = GENERATE(2, 1100, 30'000);
    for (int i = 0; i < count; ++i) last = file.add("Model", std::to_string(i), "Null", "Version: 232", last);
    if (count == 2) file.connect(first, last);
    CHECK_THAT(error_from([&] { (void)file.load(); }), has_text("nest deeper than the limit of 1024"));
}

}  // namespace
}  // namespace pica200::test
