#include <assimp/scene.h>

#include <algorithm>
#include <set>
#include <utility>

#include "pica200/assets/import/assimp/conversions.h"
#include "pica200/assets/import/assimp/source.h"
#include "pica200/assets/import/file_names.h"

namespace pica200 {
namespace {

constexpr double kDefaultTicksPerSecond = 25;

/// A key names only the targets that have a key at its time. Each of the others is between two keys of its own.
std::vector<std::vector<float>> weights_at_every_key(const Keys<const aiMeshMorphKey*>& keys,
                                                     const std::vector<float>& at_rest) {
    std::vector<std::vector<float>> weights;
    std::vector<std::optional<std::size_t>> last_key(at_rest.size());
    for (std::size_t now = 0; now < keys.times.size(); ++now) {
        weights.push_back(now == 0 ? at_rest : weights.back());
        const aiMeshMorphKey& key = *keys.values[now];
        for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
            const unsigned target = key.mValues[i];
            if (target >= at_rest.size()) continue;
            const auto weight = static_cast<float>(key.mWeights[i]);
            const std::optional<std::size_t> last = std::exchange(last_key[target], now);
            for (std::size_t between = last ? *last + 1 : 0; between < now; ++between) {
                const float share =
                    last ? (keys.times[between] - keys.times[*last]) / (keys.times[now] - keys.times[*last]) : 1;
                weights[between][target] = glm::mix(weights[between][target], weight, share);
            }
            weights[now][target] = weight;
        }
    }
    return weights;
}

class ClipReader {
public:
    ClipReader(const aiAnimation& animation, const NodeIndex& nodes, const Model& model)
        : animation_(animation),
          nodes_(nodes),
          model_(model),
          ticks_per_second_(animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : kDefaultTicksPerSecond) {}

    Clip read() {
        clip_.name = animation_.mName.C_Str();
        for (const aiNodeAnim* channel : items_of(animation_.mChannels, animation_.mNumChannels))
            add_node_track(*channel);
        for (const aiMeshMorphAnim* channel : items_of(animation_.mMorphMeshChannels, animation_.mNumMorphMeshChannels))
            add_morph_track(*channel);
        return std::move(clip_);
    }

private:
    /// Leaves out keys that are not in order of time.
    template <class Key, class Convert>
    auto read_keys(const Key* first, unsigned count, Convert convert) {
        Keys<decltype(convert(*first))> keys;
        keys.times.reserve(count);
        keys.values.reserve(count);
        for (const Key& key : items_of(first, count)) {
            const auto time = static_cast<float>(key.mTime / ticks_per_second_);
            if (!std::isfinite(time) || (!keys.times.empty() && time <= keys.times.back())) continue;
            keys.times.push_back(time);
            keys.values.push_back(convert(key));
            clip_.duration = std::max(clip_.duration, time);
        }
        return keys;
    }

    void add_node_track(const aiNodeAnim& channel) {
        const auto named = nodes_.by_name.find(channel.mNodeName.C_Str());
        if (named == nodes_.by_name.end()) return;
        // Channels with one name go to the nodes of that name in turn.
        const auto node = std::find_if(named->second.begin(), named->second.end(),
                                       [&](u32 candidate) { return animated_.insert(candidate).second; });
        if (node == named->second.end()) return;
        const auto vector = [](const aiVectorKey& key) { return to_vec3(key.mValue); };
        const auto rotation = [](const aiQuatKey& key) {
            return glm::normalize(glm::quat(key.mValue.w, key.mValue.x, key.mValue.y, key.mValue.z));
        };
        clip_.nodes.push_back({.node = *node,
                               .translation = read_keys(channel.mPositionKeys, channel.mNumPositionKeys, vector),
                               .rotation = read_keys(channel.mRotationKeys, channel.mNumRotationKeys, rotation),
                               .scale = read_keys(channel.mScalingKeys, channel.mNumScalingKeys, vector)});
    }

    void add_morph_track(const aiMeshMorphAnim& channel) {
        const std::string full_name = as_utf8(channel.mName.C_Str());
        const std::string name = full_name.substr(0, full_name.rfind('*'));  // FBX appends the mesh's number
        const auto part = std::find_if(model_.parts.begin(), model_.parts.end(), [&](const Part& candidate) {
            return !candidate.morph_weights.empty() && model_.nodes[candidate.node].name == name;
        });
        if (part == model_.parts.end()) return;
        const Keys<const aiMeshMorphKey*> keys =
            read_keys(channel.mKeys, channel.mNumKeys, [](const aiMeshMorphKey& key) { return &key; });
        clip_.morphs.push_back({part->node, {keys.times, weights_at_every_key(keys, part->morph_weights)}});
    }

    const aiAnimation& animation_;
    const NodeIndex& nodes_;
    const Model& model_;
    double ticks_per_second_;
    std::set<u32> animated_;
    Clip clip_;
};

}  // namespace

std::vector<Clip> read_clips(const Source& source, const NodeIndex& nodes, const Model& model) {
    std::vector<Clip> clips;
    for (const aiAnimation* animation : items_of(source.scene->mAnimations, source.scene->mNumAnimations))
        clips.push_back(ClipReader(*animation, nodes, model).read());
    return clips;
}

}  // namespace pica200
