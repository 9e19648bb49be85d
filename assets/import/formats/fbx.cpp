#include "pica200/assets/import/formats/fbx.h"

#include <cmath>
#include <unordered_map>
#include <vector>

#include "pica200/assets/import/formats/fbx_records.h"
#include "pica200/assets/import/formats/skim.h"

namespace pica200 {
namespace {

/// A binary file writes "name\0\1class", and a text file "class::name".
std::string_view fbx_object_name(std::string_view written) {
    const std::size_t end = written.find(std::string_view("\0\1", 2));
    const std::size_t start = written.find("::");
    return end != std::string_view::npos ? written.substr(0, end)
                                         : written.substr(start == std::string_view::npos ? 0 : start + 2);
}

class FbxGraph {
public:
    void read(const FbxRecord& record) {
        const auto& values = record.values;
        if (record.depth <= 1) current_ = nullptr;
        if (record.depth == 1 && values.size() >= 3) {
            if (record.name == "C") links_.emplace_back(values[1].integer, values[2].integer);
            if (record.name == "Model" || record.name == "Geometry" || record.name == "Deformer") {
                current_ = &objects_[values[0].integer];
                *current_ = {.kind = record.name == "Model" ? record.name : values[2].text,
                             .name = fbx_object_name(values[1].text)};
            }
        }
        if (current_ == nullptr || values.empty()) return;
        if (record.name == "DeformPercent" || (record.name == "P" && values[0].text == "DeformPercent"))
            current_->percent = values.back().real;
    }

    void connect() {
        objects_.try_emplace(kRoot, Object{.kind = "Model"});
        for (const auto& [child, parent] : links_) {
            if (!objects_.contains(child) || !objects_.contains(parent)) continue;
            objects_[parent].children.push_back(child);
            if (objects_[parent].kind == "Model") ++objects_[child].parent_models;
        }
    }

    [[nodiscard]] bool is_shallow_tree() const {
        std::vector<i64> level{kRoot};
        for (std::size_t depth = 0; !level.empty(); ++depth) {
            std::vector<i64> next;
            for (const i64 model : level) {
                if (depth > kSurelySafeDepth || objects_.at(model).parent_models > 1) return false;
                for (const i64 child : children(model, "Model")) next.push_back(child);
            }
            level = std::move(next);
        }
        return true;
    }

    void list_shape_keys(FbxOutline& outline) const {
        for (const auto& [mesh, model] : links_) {
            if (!is(model, "Model") || !is(mesh, "Mesh")) continue;
            for (const i64 deformer : children(mesh, "BlendShape"))
                for (const i64 key : children(deformer, "BlendShapeChannel")) list_shape_key(model, mesh, key, outline);
        }
    }

private:
    static constexpr i64 kRoot = 0;

    struct Object {
        std::string_view kind{};
        std::string_view name{};
        double percent = 0;
        std::size_t parent_models = 0;
        std::vector<i64> children{};
    };

    [[nodiscard]] bool is(i64 id, std::string_view kind) const {
        const auto object = objects_.find(id);
        return object != objects_.end() && object->second.kind == kind;
    }

    [[nodiscard]] std::vector<i64> children(i64 parent, std::string_view kind) const {
        std::vector<i64> found = objects_.at(parent).children;
        std::erase_if(found, [&](i64 child) { return !is(child, kind); });
        return found;
    }

    void list_shape_key(i64 model, i64 mesh, i64 key, FbxOutline& outline) const {
        const auto name = [&](i64 id) { return std::string(objects_.at(id).name); };
        const auto weight = static_cast<float>(objects_.at(key).percent / 100);
        const FbxShapeKey entry{key, std::isfinite(weight) ? weight : 0};
        std::vector<i64> targets = children(key, "Shape");
        targets.push_back(key);
        for (const i64 target : targets) {
            outline.shape_keys.try_emplace({name(model), name(mesh), name(target)}, entry);
            outline.shape_keys.try_emplace({name(model), "", name(target)}, entry);
            outline.shape_keys.try_emplace({"", name(mesh), name(target)}, entry);
        }
    }

    std::unordered_map<i64, Object> objects_;
    std::vector<std::pair<i64, i64>> links_;  ///< child and parent
    Object* current_ = nullptr;
};

}  // namespace

const FbxShapeKey* FbxOutline::shape_key(const std::string& node, const std::string& mesh,
                                         const std::string& target) const {
    auto found = shape_keys.find({node, mesh, target});
    if (found == shape_keys.end()) found = shape_keys.find({node, "", target});
    if (found == shape_keys.end()) found = shape_keys.find({"", mesh, target});
    return found == shape_keys.end() ? nullptr : &found->second;
}

FbxOutline read_fbx_outline(std::string_view content) {
    FbxGraph graph;
    const bool is_sound = for_each_fbx_record(content, [&](const FbxRecord& record) { graph.read(record); });
    graph.connect();
    FbxOutline outline{.is_shallow_tree = is_sound && graph.is_shallow_tree()};
    graph.list_shape_keys(outline);
    return outline;
}

}  // namespace pica200
