#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "pica200/assets/import/formats/gltf_document.h"
#include "pica200/assets/import/refusals.h"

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

/// Each of a spline's keys holds the slope before it, its value, and the slope after it.
StraightKeys from_spline(const StraightKeys& spline) {
    constexpr float kKeysPerSecond = 60;
    constexpr float kMostKeysPerSpan = 32;
    StraightKeys keys{.width = spline.width / 3};
    const std::size_t width = keys.width;
    for (std::size_t i = 0; i + 1 < spline.times.size(); ++i) {
        const std::span<const float> from = spline.at(i);
        const std::span<const float> to = spline.at(i + 1);
        const float seconds = spline.times[i + 1] - spline.times[i];
        const auto count = static_cast<int>(std::clamp(std::ceil(seconds * kKeysPerSecond), 1.0F, kMostKeysPerSpan));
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

StraightKeys read_sampler(const GltfDocument& document, GltfValue sampler) {
    StraightKeys keys{document.floats(sampler, "input"), document.floats(sampler, "output")};
    keys.width = keys.values.size() / keys.times.size();
    const auto finite = [](float value) { return std::isfinite(value); };
    if (!std::ranges::all_of(keys.times, finite) || !std::ranges::all_of(keys.values, finite))
        refuse_damaged("an animation key is not a number");
    if (!std::ranges::is_sorted(keys.times)) refuse_damaged("an animation's keys are not in order of time");
    const auto interpolation = gltf_value_or<std::string_view>(sampler, "interpolation", "");
    if (interpolation == "STEP") return from_steps(keys);
    if (interpolation == "CUBICSPLINE") return from_spline(keys);
    return keys;
}

template <class Convert>
auto typed_keys(StraightKeys& keys, std::size_t least_width, Convert convert) {
    if (keys.width < least_width) refuse_damaged("an animation has fewer values than times");
    Keys<decltype(convert(keys.at(0)))> typed{std::move(keys.times), {}};
    typed.values.reserve(typed.times.size());
    for (std::size_t i = 0; i < typed.times.size(); ++i) typed.values.push_back(convert(keys.at(i)));
    return typed;
}

/// A rest matrix cannot tell which axis a mirror was on, so the track takes what it does not key from the node.
void keep_mirror(GltfValue node, NodeTrack& track) {
    const auto numbers = [&](std::string_view key, glm::vec4 value) {
        const std::vector<GltfValue> items = gltf_list(node, key);
        for (int i = 0; i < std::min<i64>(4, std::ssize(items)); ++i) value[i] = static_cast<float>(double{items[i]});
        return value;
    };
    const glm::vec3 scale = numbers("scale", glm::vec4(1));
    if (scale == glm::abs(scale)) return;
    const glm::vec4 turn = numbers("rotation", {0, 0, 0, 1});
    if (track.scale.times.empty()) track.scale = {{0}, {scale}};
    if (track.rotation.times.empty()) track.rotation = {{0}, {glm::quat(turn.w, turn.x, turn.y, turn.z)}};
}

Clip read_gltf_clip(const GltfDocument& document, GltfValue animation) {
    using Numbers = std::span<const float>;
    const auto vector = [](Numbers v) { return glm::vec3(v[0], v[1], v[2]); };
    const auto rotation = [](Numbers v) { return glm::normalize(glm::quat(v[3], v[0], v[1], v[2])); };
    const auto weights = [](Numbers v) { return std::vector<float>(v.begin(), v.end()); };

    Clip clip{.name = std::string(gltf_value_or<std::string_view>(animation, "name", ""))};
    const std::vector<GltfValue> samplers = gltf_list(animation, "samplers");
    std::map<u32, NodeTrack> tracks;
    for (const GltfValue channel : gltf_list(animation, "channels")) {
        const GltfValue target = channel["target"];
        const u64 number = gltf_value_or<u64>(target, "node", document.nodes.size());
        if (number >= document.nodes.size()) continue;  // an extension's channel
        const auto node = static_cast<u32>(number);
        const std::string_view path = target["path"];
        StraightKeys keys = read_sampler(document, gltf_item(samplers, channel, "sampler"));
        clip.duration = std::max(clip.duration, keys.times.back());
        if (path == "translation") tracks[node].translation = typed_keys(keys, 3, vector);
        if (path == "rotation") tracks[node].rotation = typed_keys(keys, 4, rotation);
        if (path == "scale") tracks[node].scale = typed_keys(keys, 3, vector);
        if (path == "weights") clip.morphs.push_back({node, typed_keys(keys, 1, weights)});
    }
    for (auto& [node, track] : tracks) {
        track.node = node;
        keep_mirror(document.nodes[node], track);
        clip.nodes.push_back(std::move(track));
    }
    return clip;
}

}  // namespace

std::vector<Clip> read_gltf_clips(const GltfDocument& document) {
    const std::vector<GltfValue> animations = gltf_list(document.root, "animations");
    std::vector<Clip> clips(animations.size());
    tbb::parallel_for(std::size_t{0}, clips.size(),
                      [&](std::size_t i) { clips[i] = read_gltf_clip(document, animations[i]); });
    return clips;
}

}  // namespace pica200
