#include "pica200/scene/scene.h"

#include <algorithm>
#include <cmath>

#include "pica200/assets/pose.h"
#include "pica200/scene/read/values.h"
#include "pica200/scene/timeline.h"

namespace pica200 {
namespace {

/// Past this many, fitting the camera to each extent would take longer than drawing.
constexpr std::size_t kMaxExtents = 48;

using Points = std::vector<glm::vec3>;

Extent extent_of(const Instance& instance, AssetCache& cache) {
    auto key = CacheKey("extent").add(instance.model.get(), instance.clip);
    for (const bool visible : instance.appearance.visible) key.add(visible);
    const auto measure = [&](CacheNotes& notes) {
        Points points = framing_points(*instance.model, instance.clip, instance.appearance.visible);
        notes = {.bytes = points.size() * sizeof(glm::vec3), .holds = {instance.model}};
        return points;
    };
    return {cache.get<Points>(key, measure), instance.transform, instance.margin * glm::length(instance.transform[0])};
}

Extent box_around(std::span<const Extent> extents) {
    Bounds box;
    float margin = 0;
    for (const Extent& extent : extents) {
        for (const glm::vec3 point : *extent.points) box.add(glm::vec3(extent.transform * glm::vec4(point, 1)));
        margin = std::max(margin, extent.margin);
    }
    return {std::make_shared<const Points>(corners_of(box)), glm::mat4(1), margin};
}

}  // namespace

std::vector<glm::vec3> corners_of(const Bounds& box) {
    std::vector<glm::vec3> corners;
    for (u32 corner = 0; corner < 8 && !box.empty(); ++corner) {
        corners.push_back(glm::mix(box.low, box.high, glm::bvec3(corner & 1, corner & 2, corner & 4)));
    }
    return corners;
}

Scene::Scene(Json document, std::shared_ptr<AssetCache> cache, std::vector<Path>* files)
    : document_(std::make_shared<const Json>(std::move(document))),
      cache_(cache ? std::move(cache) : std::make_shared<AssetCache>()) {
    std::vector<Path> own;
    std::vector<Path>& seen = files != nullptr ? *files : own;
    if (is_scene_file(document_->file())) seen.emplace_back(document_->file());
    read(seen);
    std::ranges::sort(seen);
    seen.erase(std::unique(seen.begin(), seen.end()), seen.end());
    files_ = seen;
}

Scene Scene::open(const std::string& source, const Json& options, std::shared_ptr<AssetCache> cache) {
    return Scene(scene_document(source, options), std::move(cache));
}

void Scene::read(std::vector<Path>& files) {
    const Json& json = *document_;
    json.allow_keys(scene_keys());
    if (json.find("version") != nullptr) json.require_version();
    if (const Json* time = json.find("time")) time_ = time->number(0, kMaxSceneSeconds);
    if (const Json* rate = json.find("fps")) frames_per_second_ = rate->number(0.1, 240);

    const Loader loader{*cache_, files};
    if (const Json* timeline = json.find("timeline"); timeline != nullptr && !timeline->members().empty()) {
        timeline_ = std::make_shared<const Timeline>(json);
        timeline_->for_each_key([&](const Json& moment) { add_extents(read_shot(moment, loader)); });
        duration_ = timeline_->end();
    }
    still_ = std::make_shared<const Shot>(read_shot(timeline_ ? timeline_->at(time_) : json, loader));
    if (!timeline_) add_extents(*still_);
    for (const Instance& instance : still_->instances) {
        if (timeline_ || instance.clip == nullptr || instance.speed == 0) continue;
        duration_ = std::max(duration_, instance.clip->duration / std::abs(instance.speed));
    }
    if (const Json* duration = json.find("duration")) duration_ = duration->number(0, kMaxSceneSeconds);
}

void Scene::add_extents(const Shot& shot) {
    for (const Instance& instance : shot.instances) {
        Extent extent = extent_of(instance, *cache_);
        if (std::ranges::find(extents_, extent) == extents_.end()) extents_.push_back(std::move(extent));
        if (extents_.size() > kMaxExtents) extents_ = {box_around(extents_)};
    }
}

std::vector<double> Scene::turning_points() const {
    return timeline_ ? timeline_->turning_points() : std::vector<double>();
}

std::shared_ptr<const Shot> Scene::at(double seconds) const {
    if (!timeline_ || seconds == time_) return still_;
    std::vector<Path> files;
    return std::make_shared<const Shot>(read_shot(timeline_->at(seconds), {*cache_, files}));
}

}  // namespace pica200
