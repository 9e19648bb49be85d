#include <algorithm>
#include <set>
#include <span>

#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/raw_model.h"

namespace pica200 {
namespace {

/// Points the tracks at parts instead of nodes, with a weight for each target. Drops those that have nothing to move.
void point_at_parts(std::vector<MorphTrack>& tracks, const std::vector<const Part*>& part_on_node, const Model& model) {
    std::erase_if(tracks, [&](const MorphTrack& track) {
        return part_on_node[track.part] == nullptr || track.weights.times.empty();
    });
    for (MorphTrack& track : tracks) {
        const Part* part = part_on_node[track.part];
        track.part = static_cast<u32>(part - model.parts.data());
        for (std::vector<float>& weights : track.weights.values) weights.resize(part->morph_weights.size());
    }
}

/// Older exporters write one motion as an animation for each joint.
bool are_one_motion(const std::vector<Clip>& clips) {
    std::set<u32> nodes;
    return clips.size() > 1 && std::all_of(clips.begin(), clips.end(), [&](const Clip& clip) {
               return clip.name.empty() && clip.nodes.size() == 1 && clip.morphs.empty() &&
                      nodes.insert(clip.nodes[0].node).second;
           });
}

}  // namespace

void add_clips(std::vector<Clip> clips, Model& model) {
    std::vector<const Part*> part_on_node(model.nodes.size());
    for (const Part& part : model.parts) part_on_node[part.node] = &part;
    for (Clip& clip : clips) point_at_parts(clip.morphs, part_on_node, model);
    std::erase_if(clips, [](const Clip& clip) { return clip.nodes.empty() && clip.morphs.empty(); });
    if (are_one_motion(clips)) {
        for (Clip& piece : std::span(clips).subspan(1)) {
            clips[0].duration = std::max(clips[0].duration, piece.duration);
            clips[0].nodes.push_back(std::move(piece.nodes[0]));
        }
        clips.resize(1);
    }
    UniqueNames names;
    for (Clip& clip : clips) clip.name = names.claim(clip.name.empty() ? "animation" : clip.name);
    model.clips = std::move(clips);
}

}  // namespace pica200
