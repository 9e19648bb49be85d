#include "model_files.h"

namespace pica200::test {
namespace {

std::string refusal(const Path& file) {
    return error_from([&] { load_model(file.string()); });
}

std::string repeated(std::string_view text, std::size_t count) {
    std::string result;
    result.reserve(text.size() * count);
    while (count-- > 0) result += text;
    return result;
}

TEST_CASE("A file that is no model is refused with the cause", "[assets][import]") {
    const ScratchFolder folder;
    CHECK_THAT(refusal(folder / "none.glb"), has_text("none.glb: cannot read the model: No such file"));
    CHECK_THAT(refusal(folder.path()), has_text("cannot read the model: Is a directory"));
    CHECK_THAT(refusal(folder.write("empty.obj", "")), has_text("empty.obj: the file is empty"));
    CHECK_THAT(refusal(folder.write("page.glb", "<html>404 Not Found</html>")), has_text("page.glb: cannot import"));
    CHECK_THAT(refusal(folder.write("line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n")), has_text("has any area"));
    CHECK_THAT(refusal(folder.write("wide.obj", std::string_view("\xFF\xFEv\0", 4))),
               has_text("wide.obj: the text is UTF-16"));
    CHECK_THAT(refusal(folder.write("big.fbx", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n")),
               has_text("git lfs pull"));
}

TEST_CASE("A glTF file or its buffer is refused at every truncated length", "[assets][import]") {
    GltfDraft file;
    const Path model = file.save();
    for (const std::string name : {"model.gltf", "model.bin"}) {
        const Bytes whole = read_file(file.folder / name);
        for (std::size_t length = 0; length < whole.size(); length += 7) {
            CAPTURE(length);
            file.folder.write(name, ByteView(whole).first(length));
            CHECK_THAT(refusal(model), has_text(name));
        }
        file.folder.write(name, whole);
    }
    std::filesystem::remove(file.folder / "model.bin");
    CHECK_THAT(refusal(model), has_text("model.gltf") && has_text("model.bin"));
}

TEST_CASE("A PLY file with fewer lines than it declares is refused", "[assets][import]") {
    const ScratchFolder folder;
    const std::string header =
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "element face 2\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n";
    CHECK(refusal(folder.write("whole.ply", header + "0 1 0\n3 0 1 2\n3 2 1 0\n")) == "no error");
    CHECK_THAT(refusal(folder.write("a.ply", header + "0 1 0\n3 0 1 2\n")), has_text("truncated"));
    CHECK_THAT(refusal(folder.write("b.ply", header)), has_text("truncated"));
}

TEST_CASE("A model past a limit is refused before it is parsed", "[assets][limits]") {
    const ScratchFolder folder;
    const Path huge = folder.write("huge.glb", "glTF");
    std::filesystem::resize_file(huge, kMaxModelFileBytes + 1);
    CHECK_THAT(refusal(huge), has_text("over the limit of 256 MiB"));

    // None of these has the vertices that its faces need, so parsing would give another error.
    const std::string too_many = "limit of 2000000 triangles";
    CHECK_THAT(refusal(folder.write("a.obj", repeated("f 1 2 3 4 5 6 7 8 9 1 2 3\n", kMaxModelTriangles / 10 + 1))),
               has_text(too_many));
    CHECK_THAT(refusal(folder.write("a.ply", "ply\nformat ascii 1.0\nelement face 2000001\nend_header\n")),
               has_text(too_many));
    const Path stl = folder.write("a.stl", std::string(80, ' ') + std::string("\x81\x84\x1E\0", 4));
    std::filesystem::resize_file(stl, 84 + 50 * (kMaxModelTriangles + 1));
    CHECK_THAT(refusal(stl), has_text(too_many));
}

TEST_CASE("Instances count towards the limit of triangles", "[assets][limits]") {
    GltfDraft file;
    file.patch_primitive(R"({"indices": )" + file.shorts(1, std::vector<u16>(30'000)) + "}");
    std::string roots = "0";
    for (int i = 1; i <= 200; ++i) roots += "," + std::to_string(i);
    file.patch(R"({"scenes": [{"nodes": [)" + roots + R"(]}], "nodes": [)" + repeated(R"({"mesh": 0},)", 200) +
               R"({"mesh": 0}]})");
    CHECK_THAT(refusal(file.save()), has_text("limit of 2000000 triangles"));
}

TEST_CASE("Nodes nested past the limit are refused, however deep", "[assets][limits]") {
    const auto chain = [](std::size_t depth) {
        std::string nodes;
        for (std::size_t i = 1; i < depth; ++i) nodes += R"({"children": [)" + std::to_string(i) + "]},";
        GltfDraft file;
        return refusal(file.patch(R"({"nodes": [)" + nodes + R"({"mesh": 0}]})").save());
    };
    const std::string too_deep = "nest deeper than the limit of 1024";
    CHECK(chain(kMaxNodeDepth) == "no error");
    CHECK_THAT(chain(kMaxNodeDepth + 1), has_text(too_deep));
    CHECK_THAT(chain(30'000), has_text(too_deep));

    const ScratchFolder folder;
    CHECK_THAT(refusal(folder.write("a.fbx", repeated("Node: {\n", 100'000))), has_text(too_deep));
    const std::string nodes = repeated("<node>", 100'000) + repeated("</node>", 100'000);
    CHECK_THAT(refusal(folder.write("a.dae", "<COLLADA><library_visual_scenes><visual_scene id=\"s\">" + nodes +
                                                 "</visual_scene></library_visual_scenes></COLLADA>")),
               has_text(too_deep));
}

}  // namespace
}  // namespace pica200::test
