#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "pica200/assets/bake/light_table.h"
#include "pica200/assets/bake/normals.h"
#include "pica200/assets/export/new_normals.h"
#include "pica200/assets/load.h"
#include "pica200/assets/selection.h"
#include "pica200/assets/texture/maps.h"
#include "pica200/assets/texture/prepare.h"
#include "pica200/base/error.h"
#include "pica200/base/image_file.h"
#include "pica200/base/names.h"
#include "pica200/base/shell.h"
#include "pica200/cli/commands.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/cli/options/chip_options.h"

namespace pica200::cli {
namespace {

enum class Baked : u8 { Normals, Highlight, Shadow, Table };
constexpr std::array<std::string_view, 4> kBakedNames{"normals", "highlight", "shadow", "table"};

/// The options that belong to some kinds only, and those kinds.
constexpr std::array<std::array<std::string_view, 2>, 13> kBakeOptionKinds{{
    {"INPUT", "normals highlight shadow"},
    {"--material", "normals shadow"},
    {"--up", "normals"},
    {"--smooth", "normals"},
    {"--proxy", "normals"},
    {"--part", "normals"},
    {"--space", "normals"},
    {"--size", "normals"},
    {"--uv-set", "normals"},
    {"--normals", "highlight"},
    {"--edge", "table"},
    {"--softness", "table"},
    {"--bands", "table"},
}};

class BakeCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"bake",
                "Make smooth normals, a highlight or shadow-colour map, or a light table",
                {"bake normals hero.glb --material skin -o skin-normals.png",
                 "bake normals hero.glb --part head --smooth 8 -o hero-smooth.glb",
                 "bake normals hero.glb --proxy simple-hero.glb --space object -o normals.png",
                 "bake highlight bright-eyes.png --normals normals.png -o folded.png",
                 "bake shadow skin.png -o skin-shadow.png", "bake table --bands 3 --softness 0.02 -o light.png"}};
    }

    void declare(Options& options) override {
        // Notes each use, so that an option of another kind is refused instead of ignored.
        const auto noted = [this](Option& option) -> Option& {
            option.take = [this, name = option.names, take = option.take](const std::string& value) {
                given_.insert(name);
                take(value);
            };
            return option;
        };
        options.choice("KIND", "What to make", kBakedNames, [this](std::size_t i) { kind_ = static_cast<Baked>(i); })
            .required();
        noted(options.text("INPUT", "", "normals: a model. highlight: a grey image. shadow: a colour map or a model",
                           input_));
        options
            .text("-o,--output", "FILE", "A .png; for normals, a .glb saves the model with new vertex normals", output_)
            .required();
        noted(options.text("--material", "NAME", "Whose map to make, if the model has several materials", material_));
        options.threads();

        options.group("normals");
        noted(options.real("--smooth", "PERCENT", "Even out bumps up to this share of the model's size (5)", smooth_, 0,
                           50));
        noted(options.text("--proxy", "MODEL", "Take the normals from your own proxy instead", proxy_));
        noted(options.list("--part", "NAME", "Change only this part; * matches any text; may be repeated", parts_));
        noted(options.choice("--space", "The map's axes (tangent)", kSpaceNames,
                             [this](std::size_t i) { map_.space = static_cast<NormalSpace>(i); }));
        noted(options.whole("--size", "N", "The map's side, a power of two (256)", map_.side, kSmallestTextureSide,
                            kLargestTextureSide));
        noted(options.whole("--uv-set", "0|1", "The UVs that the map lies on", map_.uv_set, 0, 1));
        noted(options.choice("--up", "The file's up axis, if it does not say", kUpNames,
                             [this](std::size_t i) { load_.up = static_cast<UpAxis>(i); }));

        options.group("highlight");
        noted(options.text("--normals", "FILE", "The normal map to fold it into (a flat one)", normals_));

        options.group("table");
        noted(options.real("--edge", "N.L", "Where shade ends, from -1 to 1 (0.17)", table_.edge, -1, 1));
        noted(options.real("--softness", "WIDTH", "The width of each border (0.06)", table_.softness, 0, 2));
        noted(options.whole("--bands", "N", "How many tones (2)", table_.bands, 2, 16));
    }

    Exit run() override {
        require_fitting_options();
        const bool to_vertices = kind_ == Baked::Normals && lower_extension(output_) == ".glb";
        if (!to_vertices) require_png_name(output_);
        show_activity("Baking", [&] {
            outputs_.add(output_, to_vertices ? model_with_normals() : encode_png(baked_image(), PngEffort::Smallest));
        });
        outputs_.commit();
        print_note(note_);
        return Exit::Done;
    }

private:
    static constexpr auto kSpaceNames = names_of(NormalSpace{});
    static constexpr auto kUpNames = names_of(UpAxis{});

    void require_fitting_options() const {
        const std::string_view kind = kBakedNames[static_cast<std::size_t>(kind_)];
        for (const auto& [option, kinds] : kBakeOptionKinds)
            if (given_.contains(option) && kinds.find(kind) == std::string_view::npos)
                refuse_usage(fmt::format("bake {} takes no {}", kind, option));
        if (kind_ != Baked::Table && input_.empty()) refuse_usage(fmt::format("bake {} needs an INPUT", kind));
        if (given_.contains("--proxy") && given_.contains("--smooth"))
            refuse_usage("your own proxy is used as it is, so --smooth does not apply");
        if (given_.contains("--up") && is_built_in_model(input_))
            refuse_usage("a built-in model stands upright already");
        if (legal_texture_side(map_.side) != map_.side) refuse_usage("--size must be a power of two");
    }

    [[noreturn]] static void refuse_usage(std::string cause) {
        throw Error({.cause = std::move(cause), .remedy = "see pica200 bake --help"});
    }

    Model read_model(const std::string& name) {
        Model model = load_model(name, load_);
        for (const std::string& file : model.files) outputs_.protect(file);
        for (const ImportRemark& remark : model.notes.remarks)
            print_note(fmt::format("note: {}", Error({name, "", remark.cause, remark.remedy}).what()));
        return model;
    }

    Image read_input_image(const Path& file) {
        outputs_.protect(file);
        return read_image(file);
    }

    [[nodiscard]] std::vector<bool> chosen_parts(const Model& model) const {
        return parts_.empty() ? std::vector(model.parts.size(), true) : parts_named(model, parts_);
    }

    PartProxies proxies_for(const Model& model, const std::vector<bool>& chosen) {
        if (!proxy_.empty()) return given_proxies(model, chosen, read_model(proxy_));
        return smoothed_proxies(model, chosen, static_cast<float>(smooth_ / 100));
    }

    [[nodiscard]] u32 chosen_material(const Model& model) const {
        if (!material_.empty()) return find_material(model, material_);
        const std::vector<bool> chosen = chosen_parts(model);
        std::set<u32> used;
        for (std::size_t part = 0; part < chosen.size(); ++part)
            for (const Mesh& mesh : model.parts[part].meshes)
                if (chosen[part]) used.insert(mesh.material);
        if (used.size() == 1) return *used.begin();
        throw Error({.file = model.name,
                     .cause = "it has several materials, and a map is for one",
                     .remedy = "add --material; " + list_choices(names_in(model.materials), "")});
    }

    Bytes model_with_normals() {
        for (const std::string_view option : {"--material", "--space", "--size", "--uv-set"})
            if (given_.contains(option)) refuse_usage(fmt::format("{} is for a map, not for vertex normals", option));
        Model model = read_model(input_);
        const std::vector<bool> chosen = chosen_parts(model);
        bake_vertex_normals(model, proxies_for(model, chosen));
        note_ = "see it with: pica200 render " + shell_path(output_);
        return glb_with_new_normals(model, chosen);
    }

    Image normal_map() {
        constexpr float kNoticeableMisfit = 0.03F;
        const Model model = read_model(input_);
        map_.material = chosen_material(model);
        std::vector<bool> chosen = chosen_parts(model);
        for (std::size_t part = 0; part < chosen.size(); ++part)
            if (std::ranges::count(model.parts[part].meshes, map_.material, &Mesh::material) == 0) chosen[part] = false;
        BakedNormalMap baked = bake_normal_map(model, proxies_for(model, chosen), map_);
        aim_hint_at(model, map_.material);
        note_ = use_it_with("normal_map");
        if (map_.uv_set) note_ += setting("normal_map.uv_set", std::to_string(*map_.uv_set));
        if (map_.space == NormalSpace::Object) note_ += setting("normal_space", "object");
        if (load_.up != UpAxis::Auto) note_ += " --up " + enum_name(load_.up);
        if (baked.misfit > kNoticeableMisfit)
            note_ += fmt::format(
                "\nwarning: {:.0f}% of the surface shares texels with a part that faces another way; "
                "try a larger --size, or UVs that do not overlap",
                100 * baked.misfit);
        return std::move(baked.image);
    }

    Image shadow_map() {
        if (!is_built_in_model(input_) && !is_model_file(input_)) {
            if (!material_.empty()) refuse_usage("--material is for a model, not for an image");
            note_ = use_it_with("shadow_map");
            return shadow_map_of(read_input_image(input_));
        }
        const Model model = read_model(input_);
        const u32 material = chosen_material(model);
        const Map& map = model.materials[material].map(MapRole::Color);
        aim_hint_at(model, material);
        note_ = use_it_with("shadow_map");
        // A preset multiplies both maps by the material's colour.
        constexpr int kPlainSide = kSmallestTextureSide;
        return shadow_map_of(map ? map.image->pixels() : Image(kPlainSide, kPlainSide, {255, 255, 255, 255}));
    }

    /// Without its material's name, a setting would put the map on every material.
    void aim_hint_at(const Model& model, u32 material) {
        if (model.materials.size() > 1) hint_prefix_ = model.materials[material].name + ':';
    }

    [[nodiscard]] std::string setting(std::string_view key, std::string_view value) const {
        const std::string assignment = fmt::format("{}{}={}", hint_prefix_, key, value);
        return (assignment.starts_with('-') ? " --set=" : " --set ") + shell_word(assignment);
    }

    [[nodiscard]] std::string use_it_with(std::string_view parameter) const {
        // A bare word could be taken for a number, a colour or "none".
        return "use it with:" + setting(parameter, (output_.has_extension() ? output_ : "." / output_).string());
    }

    Image baked_image() {
        if (kind_ == Baked::Normals) return normal_map();
        if (kind_ == Baked::Highlight) {
            note_ = use_it_with("normal_map") + setting("normal_length", fmt::format("{}", kBodyNormalLength));
            const Image highlight = read_input_image(input_);
            return fold_highlight(normals_.empty() ? Image(1, 1, kFlatNormal) : read_input_image(normals_), highlight);
        }
        if (kind_ == Baked::Shadow) return shadow_map();
        note_ = use_it_with("light_table");
        return light_table_strip(table_);
    }

    Baked kind_ = Baked::Normals;
    std::string input_;
    Path output_;
    std::string material_;
    double smooth_ = 5;
    std::string proxy_;
    std::vector<std::string> parts_;
    LoadOptions load_;
    NormalMapOptions map_;
    Path normals_;
    LightTableShape table_;
    std::set<std::string, std::less<>> given_;
    OutputFiles outputs_;
    std::string hint_prefix_;
    std::string note_;
};

}  // namespace

std::unique_ptr<Command> make_bake_command() { return std::make_unique<BakeCommand>(); }

}  // namespace pica200::cli
