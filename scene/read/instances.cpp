#include "pica200/scene/read/instances.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "pica200/assets/load.h"
#include "pica200/base/error.h"
#include "pica200/scene/read/set_checker.h"
#include "pica200/scene/read/values.h"
#include "pica200/scene/rotation.h"

namespace pica200 {
namespace {

constexpr u32 kStencilIds = 127;

struct LoadedModel {
    Model model;
    std::vector<bool> vertex_colors;  ///< for each material: whether any vertex is not white
};

/// Gives an error from the asset library the place in the scene that led to it.
template <class Action>
decltype(auto) reported_at(const Json& place, const Action& action) {
    try {
        return action();
    } catch (const Error& error) {
        if (place.place().empty()) throw;
        Problem problem = error.problem();
        const std::string remedy = std::exchange(problem.remedy, {});
        place.fail(Error(problem).what(), remedy);
    }
}

std::size_t image_bytes(const Model& model) {
    std::set<const LazyImage*> counted;
    std::size_t bytes = 0;
    const auto count = [&](const std::vector<Material>& materials) {
        for (const Material& material : materials) {
            for (const Map& map : material.maps)
                if (map && counted.insert(map.image.get()).second) bytes += map.image->bytes_held();
        }
    };
    count(model.materials);
    for (const Variant& variant : model.variants) count(variant.materials);
    return bytes;
}

LoadedModel survey_model(Model model, CacheNotes& notes) {
    constexpr std::size_t kBytesPerVertex = 100;
    std::vector<bool> colored(model.materials.size());
    for (const Part& part : model.parts) {
        for (const Mesh& mesh : part.meshes) {
            notes.bytes += mesh.positions.size() * kBytesPerVertex * (1 + mesh.morphs.size() / 4);
            if (std::ranges::any_of(mesh.colors, [](Rgba8 c) { return (c.r & c.g & c.b) != 255; }))
                colored[mesh.material] = true;
        }
    }
    notes.bytes += image_bytes(model);
    return {std::move(model), std::move(colored)};
}

std::shared_ptr<const LoadedModel> open_model(const Json& name, const LoadOptions& options, const Loader& loader) {
    const auto built_in = find_name(kBuiltInModels, name.text());
    const std::string file = built_in ? std::string(kBuiltInModels[*built_in]) : name.path().string();
    const auto load = [&](CacheNotes& notes) {
        if (!built_in) notes.files.emplace_back(file);
        Model model = reported_at(name, [&] { return load_model(file, options); });
        notes.files.insert(notes.files.end(), model.files.begin(), model.files.end());
        return survey_model(std::move(model), notes);
    };
    const auto key = CacheKey("model").add_text(file).add(options.stand_in_textures, options.up);
    return loader.cache.get<LoadedModel>(key, load, &loader.files);
}

/// Nested objects, outermost first, of which an inner one overrides an outer one.
struct Scopes {
    std::vector<const Json*> objects;

    [[nodiscard]] const Json* find(std::string_view key) const {
        const std::vector<const Json*> values = all(key);
        return values.empty() ? nullptr : values.back();
    }
    [[nodiscard]] std::vector<const Json*> all(std::string_view key) const {
        std::vector<const Json*> values;
        for (const Json* object : objects) {
            if (const Json* value = object->find(key)) values.push_back(value);
        }
        return values;
    }
};

glm::mat4 read_transform(const Scopes& scopes) {
    glm::mat4 transform(1);
    if (const Json* rotation = scopes.find("rotation")) {
        const glm::vec3 angles = rotation->is_array()
                                     ? read_triple(*rotation, kMaxSceneAngle)
                                     : glm::vec3(0, rotation->number(-kMaxSceneAngle, kMaxSceneAngle), 0);
        transform = glm::mat4(rotation_about(1, angles.y) * rotation_about(0, angles.x) * rotation_about(2, angles.z));
    }
    if (const Json* scale = scopes.find("scale"))
        transform *= static_cast<float>(scale->number(0.01, kMaxSceneDistance));
    const Json* position = scopes.find("position");
    transform[3] = glm::vec4(position != nullptr ? read_triple(*position) : glm::vec3(0), 1);
    return transform;
}

std::vector<std::string> read_name_list(const Json* json) {
    std::vector<std::string> names;
    if (json == nullptr) return names;
    for (const Json& name : json->one_or_many()) names.push_back(name.text());
    return names;
}

Appearance read_appearance(const Model& model, const Scopes& scopes) {
    const Json* variant = scopes.find("variant");
    const Json* hide = scopes.find("hide");
    const auto variants = read_name_list(variant);
    const auto hidden = read_name_list(hide);
    if (variant == nullptr && hide == nullptr) return appearance_of(model);
    if (variant != nullptr && hide != nullptr) reported_at(*variant, [&] { return appearance_of(model, variants); });
    return reported_at(hide != nullptr ? *hide : *variant, [&] { return appearance_of(model, variants, hidden); });
}

void read_playback(Instance& instance, const Scopes& scopes) {
    if (const Json* clip = scopes.find("clip"); clip != nullptr && *clip != Json(false)) {
        const std::string& name = clip->text();
        instance.clip = reported_at(*clip, [&] { return &find_clip(*instance.model, name); });
    }
    if (const Json* start = scopes.find("clip_start"))
        instance.clip_start = start->number(-kMaxSceneSeconds, kMaxSceneSeconds);
    if (const Json* speed = scopes.find("speed")) instance.speed = speed->number(-100, 100);
}

class InstanceReader {
public:
    InstanceReader(const Loader& loader, std::vector<SceneNote>& idle_values)
        : loader_(loader), idle_values_(idle_values) {}

    Instance read(std::string name, const Scopes& scopes) {
        LoadOptions options;
        if (const Json* up = scopes.find("up")) options.up = up->choice<UpAxis>("axis");
        if (const Json* stand_in = scopes.find("stand_in_textures")) options.stand_in_textures = stand_in->boolean();
        const Json* source = scopes.find("model");
        const auto loaded = open_model(source != nullptr ? *source : Json(kMascotName), options, loader_);
        Instance instance{
            .name = std::move(name), .model = {loaded, &loaded->model}, .transform = read_transform(scopes)};
        read_playback(instance, scopes);
        note_use(scopes.find("up"), !is_built_in_model(loaded->model.name), "a built-in model stands upright already");
        for (const std::string_view key : {"clip_start", "speed"})
            note_use(scopes.find(key), instance.clip != nullptr, "no clip is playing");
        instance.appearance = read_appearance(loaded->model, scopes);
        dress(instance, scopes, loaded->vertex_colors, kDefaultPreset);
        return instance;
    }

    void dress(Instance& instance, const Scopes& scopes, const std::vector<bool>& vertex_colors,
               std::string_view usual_preset) {
        const std::vector<Material>& materials = instance.appearance.materials;
        const std::vector<Scopes> by_material = material_scopes(*instance.model, scopes);
        const u8 model_id = stencil_id(ids_ + materials.size());
        const bool has_eyes = std::ranges::any_of(materials, [](const Material& m) { return !!m.map(MapRole::Iris); });
        for (std::size_t i = 0; i < materials.size(); ++i) {
            const Json* preset = by_material[i].find("preset");
            const auto sets = by_material[i].all("set");
            const u8 id = stencil_id(ids_ + materials[i].seamless_with.value_or(i));
            const MaterialFacts facts{materials[i], vertex_colors[i], id, model_id, has_eyes};
            Look look = make_look(
                load_preset(preset != nullptr ? *preset : Json(usual_preset), by_material[i].find("outline"), loader_),
                facts, sets, loader_);
            for (const Json* set : sets) checker_.note(set, look, materials[i]);
            instance.margin = std::max(instance.margin, std::min(look.preset->margin.number(look.numbers()), 10.0F));
            instance.looks.push_back(std::move(look));
        }
        ids_ += materials.size() + 1;
    }

    void finish() const {
        checker_.check(idle_values_);
        for (const Use& use : uses_)
            if (!use.acts) idle_values_.push_back(no_effect(*use.value, std::string(use.why_not)));
    }

private:
    /// A key that several models inherit is idle only if it acts on none.
    struct Use {
        const Json* value;
        std::string_view why_not;
        bool acts = false;
    };

    void note_use(const Json* value, bool acts, std::string_view why_not) {
        if (value == nullptr) return;
        auto use = std::ranges::find(uses_, value, &Use::value);
        if (use == uses_.end()) use = uses_.insert(use, {value, why_not});
        use->acts = use->acts || acts;
    }

    static u8 stencil_id(std::size_t count) { return static_cast<u8>(1 + count % kStencilIds); }

    static std::vector<Scopes> material_scopes(const Model& model, const Scopes& scopes) {
        std::vector<Scopes> by_material(model.materials.size(), scopes);
        for (const Json* materials : scopes.all("materials")) {
            for (const Json::Member& entry : materials->members()) {
                entry.value.allow_keys({"preset", "outline", "set"});
                const u32 index = reported_at(entry.value, [&] { return find_material(model, entry.key); });
                by_material[index].objects.push_back(&entry.value);
            }
        }
        return by_material;
    }

    const Loader& loader_;
    std::vector<SceneNote>& idle_values_;
    std::vector<Use> uses_;
    std::size_t ids_ = 0;
    SetChecker checker_;
};

/// A square of side 2 around the origin.
Model ground_model() {
    Mesh mesh{.triangles = {{0, 1, 2}, {0, 2, 3}},
              .positions = {{-1, 0, 1}, {1, 0, 1}, {1, 0, -1}, {-1, 0, -1}},
              .normals = std::vector<glm::vec3>(4, {0, 1, 0}),
              .bones = {Bone{}}};
    mesh.uvs[0] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    return {.name = "ground",
            .nodes = {Node{"ground"}},
            .parts = {Part{.name = "ground", .meshes = {mesh}}},
            .materials = {Material{"ground"}}};
}

}  // namespace

std::vector<Instance> read_instances(const Json& document, const Loader& loader, std::vector<SceneNote>& idle_values) {
    InstanceReader reader(loader, idle_values);
    std::vector<Instance> instances;
    if (const Json* models = document.find("models")) {
        if (!models->is_object() || models->members().empty() || models->members().size() > kMaxSceneModels) {
            models->fail(fmt::format("expected an object with 1 to {} models by name", kMaxSceneModels),
                         R"(write "models": {"hero": {"model": "hero.glb"}})");
        }
        for (const Json::Member& entry : models->members()) {
            entry.value.allow_keys(kInstanceKeys);
            if (document.find("model") == nullptr) (void)entry.value.at("model");
            instances.push_back(reader.read(entry.key, {{&document, &entry.value}}));
        }
    } else {
        instances.push_back(reader.read("", {{&document}}));
    }
    reader.finish();
    return instances;
}

Ground read_ground(const Json& json, const Loader& loader, std::vector<SceneNote>& idle_values) {
    json.allow_keys({"radius", "preset", "set"});
    Ground ground;
    read_number(json, "radius", ground.radius, 0.01, kMaxSceneDistance);
    ground.instance.model =
        loader.cache.get<Model>(CacheKey("ground"), [](CacheNotes& /*notes*/) { return ground_model(); });
    ground.instance.appearance = appearance_of(*ground.instance.model);
    InstanceReader reader(loader, idle_values);
    reader.dress(ground.instance, {{&json}}, {false}, "parts/ground");
    reader.finish();
    return ground;
}

}  // namespace pica200
