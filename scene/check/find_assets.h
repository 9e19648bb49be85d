#pragma once

#include "pica200/base/files.h"
#include "pica200/scene/check/report.h"

namespace pica200 {

struct AssetName {
    std::string name;  ///< a path, or a built-in model or preset
    AssetKind kind = AssetKind::Model;
};

struct FoundAssets {
    std::vector<AssetName> assets;
    std::vector<Path> passed_over;  ///< JSON files that are neither scenes nor presets
};

inline constexpr std::size_t kMaxCheckedAssets = 10'000;

/// Files as they are named, and the assets below each folder in order of name, each once. Hidden entries, and JSON
/// files of other kinds, are passed over in folders. Throws Error for a path that does not exist or holds no asset.
FoundAssets find_assets(std::span<const std::string> paths);

}  // namespace pica200
