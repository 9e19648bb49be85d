#include "pica200/scene/compile/subjects.h"

#include <cstring>
#include <map>

#include "pica200/scene/compile/cached.h"
#include "pica200/scene/preset/pass/program.h"

namespace pica200 {
namespace {

/// A batch's vertices, and the box of those that each bone moves.
struct MeasuredVertices {
    SharedBytes vertices;
    std::vector<Bounds> boxes;
};

struct PartBatches {
    std::vector<Batch> batches;
    std::vector<MeasuredVertices> at_rest;
    std::vector<bool> has_part_ids;
    Bounds rest_bounds;
};

GpuVertex vertex_at(const SharedBytes& vertices, std::size_t index) {
    GpuVertex vertex{};
    std::memcpy(static_cast<void*>(&vertex), vertices.data() + index * sizeof vertex, sizeof vertex);
    return vertex;
}

glm::vec3 position_of(const GpuVertex& vertex) { return {vertex.position[0], vertex.position[1], vertex.position[2]}; }

MeasuredVertices measure(const Batch& batch, SharedBytes vertices) {
    std::vector<Bounds> boxes(batch.palette.size());
    for (u32 i = 0; i < batch.vertex_count; ++i) {
        const GpuVertex vertex = vertex_at(vertices, i);
        for (u32 slot = 0; slot < batch.influences; ++slot) {
            if (vertex.weights[slot] > 0) boxes[vertex.bone_rows[slot] / 3].add(position_of(vertex));
        }
    }
    return {std::move(vertices), std::move(boxes)};
}

/// A skinned vertex is a mean of where its bones put it, so it lies within the box around their boxes.
void add_moved_box(Bounds& bounds, const Bounds& box, const glm::mat4& bone, float margin) {
    if (box.empty()) return;
    const glm::vec3 center(bone * glm::vec4(box.center(), 1));
    const glm::mat3 spread(glm::abs(glm::vec3(bone[0])), glm::abs(glm::vec3(bone[1])), glm::abs(glm::vec3(bone[2])));
    const glm::vec3 half = spread * box.size() / 2.0F + margin;
    bounds.add(center - half);
    bounds.add(center + half);
}

void require(BatchOptions& options, Material& drawn, const Look& look, const PassCopy& copy) {
    if (copy.program->bones > 0) options.palette_size = std::min(options.palette_size, copy.program->bones);
    if (!copy.lighting || !copy.lighting->bump || copy.lighting->bump->space != NormalSpace::Tangent) return;
    options.split_mirrored = true;
    const u8 unit = copy.lighting->bump->unit;
    if (unit < kImageUnits && copy.textures.units[unit]->map) {
        drawn.map(MapRole::Normal) = look.values[*copy.textures.units[unit]->map].map->map;
    }
}

/// Gives each of `drawn` the normal map that its look reads.
BatchOptions batch_options_for(const Instance& instance, std::vector<Material>& drawn) {
    BatchOptions options{.palette_size = kLargestPalette, .hull_normals = false, .materials = drawn};
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        const Look& look = instance.looks[i];
        for (const Pass& pass : *look.passes) {
            if (pass.geometry == Geometry::Hull) options.hull_normals = true;
            for (const PassCopy& copy : pass.copies) require(options, drawn[i], look, copy);
        }
    }
    return options;
}

CacheKey batches_key(const Part& part, const BatchOptions& options) {
    auto key = CacheKey("batches").add(&part, options.palette_size, options.split_mirrored, options.hull_normals);
    for (const Mesh& mesh : part.meshes) {
        const Material& material = options.materials[mesh.material];
        const Map& map = material.map(MapRole::Normal);
        key.add(material.alpha_mode, map.uv_set, map.transform[0].x, map.transform[0].y, map.transform[1].x,
                map.transform[1].y);
    }
    return key;
}

PartBatches batch_part(const Instance& instance, const Part& part, const BatchOptions& options, CacheNotes& notes) {
    notes.holds = {instance.model};
    PartBatches result{make_batches(*instance.model, part, options)};
    for (const Batch& batch : result.batches) {
        result.at_rest.push_back(measure(batch, batch.vertices));
        for (const Bounds& box : result.at_rest.back().boxes) add_moved_box(result.rest_bounds, box, glm::mat4(1), 0);
        const bool painted =
            std::ranges::any_of(part.meshes[batch.mesh].colors, [](Rgba8 color) { return color.a != 255; });
        result.has_part_ids.push_back(painted && options.materials[batch.material].alpha_mode == AlphaMode::Opaque);
        notes.bytes += batch.vertices.size() + batch.indices.size();
    }
    return result;
}

class Poser {
public:
    Poser(const Instance& instance, const glm::mat4& transform, double seconds, AssetCache& cache)
        : instance_(instance),
          transform_(transform),
          cache_(cache),
          pose_(
              pose_at(*instance.model, instance.clip, std::max(seconds - instance.clip_start, 0.0) * instance.speed)) {
        for (std::size_t material = 0; material < instance.looks.size(); ++material)
            subjects_.push_back(subject_of(material, seconds));
    }

    std::vector<Subject> take() {
        const Model& model = *instance_.model;
        std::vector<Material> drawn = instance_.appearance.materials;
        const BatchOptions options = batch_options_for(instance_, drawn);
        std::vector<u32> shown;
        std::vector<CacheKey> keys;
        for (u32 part = 0; part < model.parts.size(); ++part) {
            if (!instance_.appearance.visible[part]) continue;
            shown.push_back(part);
            keys.push_back(batches_key(model.parts[part], options));
        }
        const auto parts = get_all<PartBatches>(cache_, keys, [&](std::size_t i, CacheNotes& notes) {
            return batch_part(instance_, model.parts[shown[i]], options, notes);
        });
        for (std::size_t i = 0; i < parts.size(); ++i) {
            for (std::size_t batch = 0; batch < parts[i]->batches.size(); ++batch) add_batch(shown[i], parts[i], batch);
        }
        for (Subject& subject : subjects_) subject.rest_bounds = rest_bounds_;
        return std::move(subjects_);
    }

private:
    [[nodiscard]] Subject subject_of(std::size_t index, double seconds) const {
        const Material& material = instance_.appearance.materials[index];
        const Look& look = instance_.looks[index];
        Subject subject{.instance = &instance_,
                        .look = &look,
                        .label = instance_.name.empty() ? material.name : instance_.name + "/" + material.name,
                        .numbers = look.numbers(),
                        .size = glm::length(transform_[0])};
        subject.numbers[kTimeSlot] = glm::vec4(static_cast<float>(seconds));
        subject.numbers[kClipGazeSlot] = glm::vec4(pose_.eyes[index].gaze, 0, 0);
        for (std::size_t i = 0; i < look.values.size(); ++i) {
            if (look.preset->parameters[i].type != ParameterType::Expression) continue;
            const auto chosen = find_name(names_in(material.expressions), look.values[i].word);
            const glm::vec2 offset = chosen ? material.expressions[*chosen].offset : pose_.eyes[index].expression;
            subject.numbers[kFirstParameterSlot + i] = glm::vec4(offset, 0, 0);
        }
        return subject;
    }

    /// Null if no morph target applies.
    [[nodiscard]] std::shared_ptr<const MeasuredVertices> morphed(u32 part,
                                                                  const std::shared_ptr<const Batch>& batch) const {
        const std::vector<float>& weights = pose_.morph_weights[part];
        if (std::ranges::all_of(weights, [](float weight) { return weight == 0; })) return nullptr;
        auto key = CacheKey("morphed").add(batch.get());
        for (const float weight : weights) key.add(weight);
        return cache_.get<MeasuredVertices>(key, [&](CacheNotes& notes) {
            notes = {.bytes = batch->vertices.size(), .holds = {batch}};
            return measure(*batch, morphed_vertices(instance_.model->parts[part], *batch, weights));
        });
    }

    void add_batch(u32 part, const std::shared_ptr<const PartBatches>& batches, std::size_t index) {
        const std::shared_ptr<const Batch> batch(batches, &batches->batches[index]);
        const auto changed = morphed(part, batch);
        const MeasuredVertices& vertices = changed ? *changed : batches->at_rest[index];
        Subject& subject = subjects_[batch->material];
        PosedBatch posed{
            .batch = batch, .vertices = vertices.vertices, .part = part, .has_part_ids = batches->has_part_ids[index]};
        posed.bones.reserve(batch->palette.size());
        for (std::size_t bone = 0; bone < batch->palette.size(); ++bone) {
            posed.bones.push_back(transform_ * pose_.matrix(batch->palette[bone]));
            add_moved_box(subject.bounds, vertices.boxes[bone], posed.bones.back(), instance_.margin * subject.size);
        }
        posed.mirrored = std::ranges::all_of(
            posed.bones, [](const glm::mat4& bone) { return glm::determinant(glm::mat3(bone)) < 0; });
        rest_bounds_.add(batches->rest_bounds.low);
        rest_bounds_.add(batches->rest_bounds.high);
        subject.batches.push_back(std::move(posed));
    }

    const Instance& instance_;
    const glm::mat4& transform_;
    AssetCache& cache_;
    Pose pose_;
    Bounds rest_bounds_;
    std::vector<Subject> subjects_;
};

/// Points that keep their distance, found through a grid whose cells are that distance wide.
class SparseSet {
public:
    explicit SparseSet(float spacing) : spacing_(spacing) {}

    bool try_add(glm::vec3 point) {
        const glm::ivec3 cell(glm::floor(glm::clamp(point / spacing_, -kFarthestCell, kFarthestCell)));
        const auto is_near = [&](glm::vec3 other) { return glm::distance(point, other) < spacing_; };
        for (int i = 0; i < 27; ++i) {
            const auto found = cells_.find({cell.x + i % 3 - 1, cell.y + i / 3 % 3 - 1, cell.z + i / 9 - 1});
            if (found != cells_.end() && std::ranges::any_of(found->second, is_near)) return false;
        }
        cells_[{cell.x, cell.y, cell.z}].push_back(point);
        return true;
    }

private:
    static constexpr float kFarthestCell = 1e6F;

    float spacing_;
    std::map<std::array<int, 3>, std::vector<glm::vec3>> cells_;
};

}  // namespace

void add_subjects(std::vector<Subject>& subjects, const Instance& instance, const glm::mat4& transform, double seconds,
                  AssetCache& cache) {
    for (Subject& subject : Poser(instance, transform, seconds, cache).take()) {
        if (!subject.batches.empty()) subjects.push_back(std::move(subject));
    }
}

SharedBytes sparse_vertices(const PosedBatch& posed, float spacing, AssetCache& cache) {
    constexpr float kLeastSpacing = 1e-3F;
    const auto choose = [&](CacheNotes& notes) {
        SparseSet chosen(spacing > kLeastSpacing ? spacing : kLeastSpacing);
        Bytes indices;
        for (u32 i = 0; i < posed.batch->vertex_count; ++i) {
            if (!chosen.try_add(position_of(vertex_at(posed.batch->vertices, i)))) continue;
            indices.insert(indices.end(), {static_cast<u8>(i), static_cast<u8>(i >> 8)});
        }
        notes = {.bytes = indices.size(), .holds = {posed.batch}};
        return SharedBytes(std::move(indices));
    };
    return *cache.get<SharedBytes>(CacheKey("sparse").add(posed.batch.get(), spacing), choose);
}

}  // namespace pica200
