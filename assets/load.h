#pragma once

#include <array>
#include <string>
#include <string_view>

#include "pica200/assets/model.h"

namespace pica200 {

inline constexpr std::string_view kMascotName = "mascot";
inline constexpr std::array<std::string_view, 4> kBuiltInModels{kMascotName, "sphere", "cube", "knot"};

inline constexpr std::size_t kMaxModelFileBytes = std::size_t{256} << 20;
inline constexpr std::size_t kMaxModelTriangles = 2'000'000;
inline constexpr std::size_t kMaxMeshVertices = 3 * kMaxModelTriangles;
inline constexpr std::size_t kMaxNodeDepth = 1024;
/// What a glTF file may unpack to, counting each use of its data.
inline constexpr std::size_t kMaxUnpackedBytes = std::size_t{2} << 30;

enum class UpAxis : u8 { Auto, Y, Z };

constexpr std::array<std::string_view, 3> names_of(UpAxis /*tag*/) { return {"auto", "y", "z"}; }

struct LoadOptions {
    bool stand_in_textures = false;  ///< a chequerboard for each missing texture, instead of an error
    UpAxis up = UpAxis::Auto;        ///< for formats that do not record it, such as OBJ, STL and PLY

    friend auto operator<=>(const LoadOptions&, const LoadOptions&) = default;
};

bool is_built_in_model(std::string_view name);

/// Whether the extension is that of a model format.
bool is_model_file(const std::string& path);

/// Builds a built-in model or imports a file. Textures are found now and decoded when first used. Throws Error.
Model load_model(const std::string& name_or_path, const LoadOptions& options = {});

}  // namespace pica200
