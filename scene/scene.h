// Models, presets, camera, lights and a timeline: all that `compile` needs.
//
// A scene is always made from one JSON document. The options of a command, a suite's case or the studio are keys of
// that same format ("preset", "set", "size", "clip", "camera", ...), laid over the scene file or the bare model.
#pragma once

#include "pica200/assets/pose.h"
#include "pica200/scene/shot.h"

namespace pica200 {

class Timeline;

/// The top-level keys of a scene, for formats that embed them.
std::span<const std::string_view> scene_keys();

/// Whether a source names a scene file rather than a model.
bool is_scene_file(const std::string& source);

/// Whether the keys inside this one are matched exactly when documents are merged. A model may have the materials
/// "Body" and "body"; if it has only one, two spellings reach it in order, which comes to the same as merging them.
inline bool has_exact_keys(std::string_view key) { return same_name(key, "materials"); }

/// Changes one value of a "set". Settings for a map add to those that it has; anything else replaces the value.
void merge_setting(Json& value, const Json& change);

/// Lays options over a scene document as a merge patch. An option also wins over what the scene says for single models
/// and materials, and over its timeline.
void apply_options(Json& document, const Json& options);

/// The document for a model (a file or a built-in name; the mascot if empty) or a scene file, with options applied.
Json scene_document(const std::string& source, const Json& options = {});

/// None if the box is empty.
std::vector<glm::vec3> corners_of(const Bounds& box);

/// A model's outermost points where a scene puts it.
struct Extent {
    std::shared_ptr<const std::vector<glm::vec3>> points;
    glm::mat4 transform{1.0F};
    float margin = 0;

    friend bool operator==(const Extent&, const Extent&) = default;
};

/// Immutable, cheap to copy and safe to share between threads. Paths are relative to the file that each value of the
/// document came from. Construction checks everything that it can, and throws Error.
class Scene {
public:
    /// `files`, if given, receives what was read even when this throws, so that a broken file can be watched.
    explicit Scene(Json document, std::shared_ptr<AssetCache> cache = nullptr, std::vector<Path>* files = nullptr);

    static Scene open(const std::string& source, const Json& options = {}, std::shared_ptr<AssetCache> cache = nullptr);

    [[nodiscard]] const Json& document() const { return *document_; }
    [[nodiscard]] AssetCache& cache() const { return *cache_; }
    [[nodiscard]] const std::shared_ptr<AssetCache>& shared_cache() const { return cache_; }
    /// The scene file, models, textures, presets and shaders that it was read from, without repeats.
    [[nodiscard]] const std::vector<Path>& files() const { return files_; }

    /// The moment that a single picture shows, in seconds.
    [[nodiscard]] double time() const { return time_; }
    /// "duration", else the end of the timeline or of the longest clip; 0 for a still.
    [[nodiscard]] double duration() const { return duration_; }
    [[nodiscard]] double frames_per_second() const { return frames_per_second_; }

    [[nodiscard]] bool has_timeline() const { return timeline_ != nullptr; }
    /// The times at which the timeline may have changed more than where things are: every such key, and half way
    /// between each two.
    [[nodiscard]] std::vector<double> turning_points() const;

    /// With the timeline applied.
    [[nodiscard]] std::shared_ptr<const Shot> at(double seconds) const;
    /// Where the models are at any time, so that the framing stays fixed.
    [[nodiscard]] const std::vector<Extent>& extents() const { return extents_; }

private:
    void add_extents(const Shot& shot);
    void read(std::vector<Path>& files);

    std::shared_ptr<const Json> document_;
    std::shared_ptr<AssetCache> cache_;
    std::shared_ptr<const Timeline> timeline_;
    std::shared_ptr<const Shot> still_;  ///< at `time_`
    std::vector<Extent> extents_;
    std::vector<Path> files_;
    double time_ = 0;
    double duration_ = 0;
    double frames_per_second_ = 30;
};

}  // namespace pica200
