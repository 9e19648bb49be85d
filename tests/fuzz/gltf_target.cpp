#include "gltf/random_gltf.h"
#include "pica200/assets/import/gltf/reader.h"
#include "pica200/assets/mesh/batches.h"
#include "pica200/assets/pose.h"
#include "targets.h"

namespace pica200::test {
namespace {

/// Also uses the model as drawing would, which trusts every index in it.
void run_gltf(ByteView file) {
    if (is_gltf_1(file)) return;
    // A small limit keeps runs short; inputs that need more memory are refused like any other.
    const Model model = import_gltf(file, {}, {}, kMebibyte);
    const Pose pose = pose_at(model, model.clips.empty() ? nullptr : model.clips.data(), 0.25);
    for (std::size_t i = 0; i < model.parts.size(); ++i) {
        for (const Mesh& mesh : model.parts[i].meshes) posed_positions(mesh, pose, pose.morph_weights[i]);
        for (const Batch& batch : make_batches(model, model.parts[i]))
            morphed_vertices(model.parts[i], batch, pose.morph_weights[i]);
    }
}

std::vector<Bytes> gltf_seeds() {
    // What the random models lack. The buffer holds the floats 0, 0, 0, 1, 0, 0, 0, 1, 0.
    const ByteView rest = bytes_of(R"({"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_lights_punctual"],
"buffers": [{"uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
"bufferViews": [{"buffer": 0, "byteLength": 36}], "images": [{"bufferView": 0}],
"accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
{"bufferView": 0, "byteOffset": 8, "componentType": 5126, "type": "SCALAR", "count": 2},
{"componentType": 5126, "type": "VEC3", "count": 6}, {"componentType": 5121, "type": "VEC4", "count": 3}],
"extensions": {"VRM": {"materialProperties": [{"shader": "VRM/MToon"}]}, "KHR_materials_variants": {"variants": [{"name": "a"}]}},
"samplers": [{"wrapS": 33071, "magFilter": 9728}], "textures": [{"source": 0, "sampler": 0}],
"materials": [{"alphaMode": "MASK", "alphaCutoff": 0.3, "emissiveFactor": [1, 0, 0], "normalTexture": {"index": 0, "scale": 2},
"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "extensions": {"KHR_materials_unlit": {}}}],
"meshes": [{"extras": {"targetNames": ["a"]}, "primitives": [{"attributes": {"POSITION": 0, "TANGENT": 3},
"targets": [{"POSITION": 0, "NORMAL": 0}], "extensions": {"KHR_materials_variants": {"mappings": [{"material": 0, "variants": [0]}]}}}]}],
"nodes": [{"mesh": 0, "scale": [-1, 1, 1]}], "animations": [{"channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}},
{"sampler": 1, "target": {"node": 0, "path": "weights"}}],
"samplers": [{"input": 1, "output": 2, "interpolation": "CUBICSPLINE"}, {"input": 1, "output": 1, "interpolation": "STEP"}]}]})");
    std::vector<Bytes> seeds{Bytes(rest.begin(), rest.end())};
    for (u32 seed = 0; seed < 24; ++seed) seeds.push_back(random_gltf(seed, seed, true).files.begin()->second);
    return seeds;
}

}  // namespace

FuzzTarget gltf_fuzz_target() { return {"gltf", run_gltf, gltf_seeds}; }

}  // namespace pica200::test
