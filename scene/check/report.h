// What the inspection of one asset found.
#pragma once

#include "pica200/base/json.h"
#include "pica200/pica/gpu.h"

namespace pica200 {

enum class AssetKind : u8 { Model, Preset, Scene, Trace };

constexpr std::array<std::string_view, 4> names_of(AssetKind /*tag*/) { return {"model", "preset", "scene", "trace"}; }

/// From best to worst.
enum class Grade : u8 { Pass, Warn, Fail };

constexpr std::array<std::string_view, 3> names_of(Grade /*tag*/) { return {"pass", "warn", "fail"}; }

enum class FindingCategory : u8 { File, Geometry, Uvs, Rig, Maps, Console };

constexpr std::array<std::string_view, 6> names_of(FindingCategory /*tag*/) {
    return {"file", "geometry", "uvs", "rig", "maps", "console"};
}

struct Finding {
    Grade grade = Grade::Warn;
    FindingCategory category = FindingCategory::File;
    std::string rule;  ///< a fixed name such as "degenerate-triangles"
    std::string message;
    std::string remedy;
};

struct AssetReport {
    std::string name;
    AssetKind kind = AssetKind::Model;
    std::vector<Finding> findings;
    std::optional<std::size_t> triangles;  ///< of its models, as shown
    std::optional<std::size_t> bones;
    std::optional<std::size_t> vram_kib;  ///< targets and textures
    std::optional<Counters> counters;     ///< of one frame, or of a whole trace
    Bytes thumbnail;                      ///< a PNG, if one was asked for and it could be drawn

    [[nodiscard]] Grade verdict() const;
    [[nodiscard]] Json as_json() const;
};

/// "3 assets: 1 failed, 1 with warnings, 1 passed"
std::string summary_of(std::span<const AssetReport> reports);

}  // namespace pica200
