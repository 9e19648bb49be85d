#include "pica200/assets/import/gltf/clips.h"

#include <algorithm>
#include <cmath>

#include "pica200/assets/import/gltf/accessors.h"
#include "pica200/assets/parallel.h"

namespace pica200 {
namespace {

/// Keys of `width` numbers each, to be joined by straight lines.
struct StraightKeys {
    std::vector<float> times;
    std::vector<float> values;
    std::size_t width = 0;

    [[nodiscard]] std::span<const float> at(std::size_t key) const {
        return std::span(values).subspan(key * width, width);
    }
    void add(float time, std::span<const float> value) {
        times.push_back(time);
        values.insert(values.end(), value.begin(), value.end());
    }
};

/// A step is two keys at one time.
StraightKeys from_steps(const StraightKeys& steps) {
    StraightKeys keys{.width = steps.width};
    for (std::size_t i = 0; i < steps.times.size(); ++i) {
        if (i > 0) keys.add(steps.times[i], steps.at(i - 1));
        keys.add(steps.times[i], steps.at(i));
    }
    return keys;
}

/// How many straight lines stand for one span of a spline.
int lines_for_span(float seconds) {
    constexpr float kKeysPerSecond = 60;
    constexpr float kMostKeysPerSpan = 32;
    return static_cast<int>(std::clamp(std::ceil(seconds * kKeysPerSecond), 1.0F, kMostKeysPerSpan));
}

/// Each of a spline's keys holds the slope before it, its value, and the slope after it.
StraightKeys from_spline(const StraightKeys& spline, const GltfDocument& document) {
    StraightKeys keys{.width = spline.width / 3};
    const std::size_t width = keys.width;
    for (std::size_t i = 0; i + 1 < spline.times.size(); ++i) {
        const std::span<const float> from = spline.at(i);
        const std::span<const float> to = spline.at(i + 1);
        const float seconds = spline.times[i + 1] - spline.times[i];
        const int count = lines_for_span(seconds);
        document.reserve(count, (width + 1) * sizeof(float));
        for (int key = 0; key < count; ++key) {
            const float s = static_cast<float>(key) / static_cast<float>(count);
            keys.times.push_back(std::min(spline.times[i] + s * seconds, spline.times[i + 1]));
            for (std::size_t c = 0; c < width; ++c) {
                const float eased = from[width + c] + (to[width + c] - from[width + c]) * s * s * (3 - 2 * s);
                keys.values.push_back(eased + seconds * s * (1 - s) * (from[2 * width + c] * (1 - s) - to[c] * s));
            }
        }
    }
    keys.add(spline.times.back(), spline.at(spline.times.size() - 1).subspan(width, width));
    return keys;
}

/// By accessor, because most samplers of a clip share theirs.
using KnownTimes = std::map<std::size_t, std::vector<float>>;

/// `width` is that of one value, or 0 for morph weights, which have any.
StraightKeys read_sampler(const GltfDocument& document, const GltfValue& sampler, std::size_t width,
                          KnownTimes& known_times) {
    const GltfValue interpolation = sampler["interpolation"];
    const std::string_view kind = interpolation.text("LINEAR");
    if (kind != "LINEAR" && kind != "STEP" && kind != "CUBICSPLINE") interpolation.fail("is not one that glTF has");
    const auto [times, fresh] = known_times.try_emplace(sampler["input"].whole());
    if (fresh) times->second = read_accessor(document, sampler["input"], {1}).values;
    document.reserve(times->second.size(), sizeof(float));
    StraightKeys keys{times->second,
                      read_accessor(document, sampler["output"], {std::max<std::size_t>(width, 1)}).values};
    if (keys.times.empty()) return keys;
    const std::size_t per_key = kind == "CUBICSPLINE" ? 3 : 1;
    keys.width = width > 0 ? width * per_key : keys.values.size() / keys.times.size() / per_key * per_key;
    if (keys.width == 0 || keys.values.size() < keys.width * keys.times.size())
        sampler.fail("have fewer values than times");
    const auto finite = [](float value) { return std::isfinite(value); };
    if (!std::ranges::all_of(keys.times, finite) || !std::ranges::all_of(keys.values, finite))
        sampler.fail("have a key that is not a number");
    if (!std::ranges::is_sorted(keys.times)) sampler.fail("have keys that are not in order of time");
    if (kind == "STEP") return from_steps(keys);
    if (kind == "CUBICSPLINE") return from_spline(keys, document);
    return keys;
}

template <class Convert>
auto typed_keys(StraightKeys& keys, Convert convert) {
    Keys<decltype(convert(keys.at(0)))> typed{std::move(keys.times), {}};
    typed.values.reserve(typed.times.size());
    for (std::size_t i = 0; i < typed.times.size(); ++i) typed.values.push_back(convert(keys.at(i)));
    return typed;
}

/// What a track does not key is normally taken from the node's rest matrix. But a matrix cannot tell which axis is
/// mirrored, nor how a node of no size is turned, so for such a node the file's own values become keys.
void keep_unkeyed(const GltfValue& node, NodeTrack& track) {
    const glm::vec3 scale = node["scale"].numbers(glm::vec3(1));
    if (scale.x > 0 && scale.y > 0 && scale.z > 0) return;
    if (track.scale.times.empty()) track.scale = {{0}, {scale}};
    if (track.rotation.times.empty())
        track.rotation = {{0}, {gltf_quaternion(node["rotation"].numbers(glm::vec4(0, 0, 0, 1)))}};
}

/// `morph_counts` has an entry for each node of the model.
Clip read_gltf_clip(const GltfDocument& document, const GltfScene& scene, const std::vector<std::size_t>& morph_counts,
                    const GltfValue& animation) {
    using Numbers = std::span<const float>;
    const auto vector = [](Numbers v) { return glm::vec3(v[0], v[1], v[2]); };
    const auto rotation = [](Numbers v) { return glm::normalize(gltf_quaternion({v[0], v[1], v[2], v[3]})); };
    const auto weights = [](Numbers v) { return std::vector<float>(v.begin(), v.end()); };

    Clip clip{.name = animation["name"].label()};
    const std::vector<GltfValue> samplers = animation["samplers"].items();
    KnownTimes known_times;
    std::map<u32, NodeTrack> tracks;
    for (const GltfValue& channel : animation["channels"].items()) {
        const GltfValue target = channel["target"];
        const std::string_view path = target["path"].text();
        const std::size_t width = path == "rotation" ? 4 : path == "translation" || path == "scale" ? 3 : 0;
        if (!target["node"] || (width == 0 && path != "weights")) continue;  // an extension's channel
        const u32 node = scene.places[target["node"].index_below(scene.places.size())];
        StraightKeys keys = read_sampler(document, gltf_item(samplers, channel["sampler"]), width, known_times);
        if (keys.times.empty()) continue;
        clip.duration = std::max(clip.duration, keys.times.back());
        if (node == 0) continue;
        if (path == "translation") tracks[node].translation = typed_keys(keys, vector);
        if (path == "rotation") tracks[node].rotation = typed_keys(keys, rotation);
        if (path == "scale") tracks[node].scale = typed_keys(keys, vector);
        if (path != "weights" || morph_counts[node] == 0) continue;
        document.reserve(keys.times.size(), sizeof(std::vector<float>) + morph_counts[node] * sizeof(float));
        clip.morphs.push_back({node, typed_keys(keys, weights)});
    }
    for (auto& [node, track] : tracks) {
        track.node = node;
        keep_unkeyed(document.nodes[scene.sources[node]], track);
        clip.nodes.push_back(std::move(track));
    }
    return clip;
}

}  // namespace

std::vector<Clip> read_gltf_clips(const GltfDocument& document, const GltfScene& scene, const Model& model) {
    std::vector<std::size_t> morph_counts(model.nodes.size());
    for (const Part& part : model.parts) morph_counts[part.node] = part.morph_weights.size();
    const std::vector<GltfValue> animations = document.root["animations"].items();
    std::vector<Clip> clips(animations.size());
    for_each_in_parallel(
        clips.size(), [&](std::size_t i) { clips[i] = read_gltf_clip(document, scene, morph_counts, animations[i]); });
    return clips;
}

}  // namespace pica200
