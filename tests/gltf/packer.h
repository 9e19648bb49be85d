// Stores numbers and bytes in a glTF document, each time in another of the ways that the specification allows.
#pragma once

#include <random>

#include "gltf/random_gltf.h"
#include "pica200/base/json.h"

namespace pica200::test {

using Rows = std::vector<std::vector<float>>;

class GltfPacker {
public:
    GltfPacker(u32 seed, bool in_one_file);

    /// One of `ways`, which is noted under `topic`.
    std::string choose(const std::string& topic, const std::vector<std::string>& ways);
    std::size_t append(std::string_view list, Json item);
    void use_extension(const std::string& name);

    enum class Use : u8 { Vertices, Indices, Other };

    /// Each of `types` is "float", "u8", "i8", "u16", "i16" or "u32", with " normalized" after it if it is.
    std::size_t accessor(const std::string& topic, const Rows& rows, const std::vector<std::string>& types, Use use);
    /// Fills in a primitive's indices and attributes, packed with Draco. False in a build without it.
    bool draco(Json& primitive, const Rows& indices, const std::map<std::string, Rows>& attributes);
    Json image(const Bytes& file, const std::string& extension);

    GltfFiles finish();

    Json document;
    std::mt19937 random;

private:
    struct Component;

    std::string uri_of(const Bytes& bytes, const std::string& extension, const std::string& way);
    Json range_of(const Bytes& bytes);
    std::size_t view(const Bytes& bytes, std::size_t stride = 0);
    std::size_t meshopt_view(const Rows& rows, const Component& component, Use use);
    void store_densely(Json& accessor, const Rows& rows, const Component& component, Use use);

    bool in_one_file_;
    GltfFiles written_;
    Bytes first_buffer_;
};

}  // namespace pica200::test
