#include "pica200/assets/import/formats/obj.h"

#include <fmt/core.h>

#include <map>

#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/file_search.h"
#include "pica200/assets/import/formats/mtl.h"
#include "pica200/assets/import/formats/obj_text.h"
#include "pica200/assets/import/formats/tidy.h"
#include "pica200/assets/import/formats/words.h"
#include "pica200/assets/import/refusals.h"
#include "pica200/base/names.h"

namespace pica200 {
namespace {

/// Blanks separate the files of a `mtllib` line, but a name may hold them too. So a name runs to its ".mtl".
std::vector<std::string_view> library_names(std::string_view line) {
    std::vector<std::string_view> names;
    while (!(line = without_blanks(line)).empty() && (names.empty() || !line.starts_with('#'))) {
        const char* const start = line.data();
        while (!line.empty()) {
            const std::string word = lower_case(take_word(line));
            if (word.ends_with(".mtl") || word.ends_with(".mtl\"")) break;
        }
        names.emplace_back(start, line.data());
    }
    return names;
}

class ObjLibraries {
public:
    ObjLibraries(const Path& path, bool linear, Model& model) : path_(path), linear_(linear), model_(model) {
        specs_.push_back(blank_mtl_material(""));
        specs_[0].is_placeholder = true;
    }

    void read_statement(std::size_t statement, std::string_view line, bool is_only_statement) {
        const std::vector<std::string_view> names = library_names(line);
        for (const std::string_view name : names) {
            FileSearch search = search_beside(path_, name);
            // A renamed pair of files still names the old library.
            if (!search.found && is_only_statement && names.size() == 1) {
                search.found = search_beside(path_, path_.stem().string() + ".mtl").found;
                search.is_guess = true;
            }
            if (!search.found) {
                missing_.emplace_back(name, std::move(search.tried));
                continue;
            }
            if (search.is_guess) remark_on_guess("material-library", name, search.found->string(), model_);
            for (const u32 spec : specs_of(*search.found)) definitions_[specs_[spec].name].try_emplace(statement, spec);
        }
    }

    ObjMaterials resolve(const std::vector<ObjMaterialUse>& uses, const LoadOptions& options) {
        ObjMaterials materials{.by_number = {0}};
        // Some exporters write one material, and never say to use it.
        if (uses.empty()) materials.by_number[0] = static_cast<u32>(specs_.size() - 1);
        if (uses.empty() && specs_.size() > 2) {
            model_.notes.remarks.push_back(
                {"undefined-material",
                 fmt::format("no face names a material, so all have the last one, \"{}\"", as_utf8(specs_.back().name)),
                 "add a usemtl line before the faces"});
        }
        for (const ObjMaterialUse& use : uses) materials.by_number.push_back(spec_for(use));
        undefined_.erase("(null)");  // how exporters say that faces have no material
        report(options, !undefined_.empty() || definitions_.empty());
        materials.specs = std::move(specs_);
        return materials;
    }

private:
    const std::vector<u32>& specs_of(const Path& library) {
        const auto [known, fresh] = libraries_.try_emplace(library);
        if (!fresh) return known->second;
        model_.files.push_back(library.string());
        for (MaterialSpec& spec : read_mtl(text_of(read_tidy_model_file(library, ".mtl")), library, linear_)) {
            known->second.push_back(static_cast<u32>(specs_.size()));
            specs_.push_back(std::move(spec));
        }
        return known->second;
    }

    /// Files that were joined may each have a material of one name, so the last `mtllib` before the use wins.
    u32 spec_for(const ObjMaterialUse& use) {
        auto named = definitions_.find(use.name);
        if (named == definitions_.end()) named = definitions_.find(use.name.substr(0, use.name.find(" #")));
        if (named != definitions_.end()) {
            const auto later = named->second.lower_bound(use.libraries_before);
            return (later == named->second.begin() ? later : std::prev(later))->second;
        }
        if (use.name.empty()) return 0;
        const auto [known, fresh] = undefined_.try_emplace(use.name, specs_.size());
        if (fresh) specs_.push_back(blank_mtl_material(use.name));
        return known->second;
    }

    /// A grey model must not slip into a golden.
    void report(const LoadOptions& options, bool needs_missing) {
        for (const auto& [name, tried] : missing_) {
            if (!needs_missing) {
                model_.notes.remarks.push_back({"material-library",
                                                fmt::format("its material library \"{}\" is missing", as_utf8(name)),
                                                "put it beside the model, or remove it from the mtllib line"});
                continue;
            }
            if (!options.stand_in_textures) refuse_missing(NamedFile::MaterialLibrary, name, tried);
            model_.notes.missing_textures.push_back(as_utf8(name));
        }
        if (undefined_.empty() || !missing_.empty()) return;
        constexpr std::size_t kMostNamed = 8;
        std::string names;
        std::size_t count = 0;
        for (const auto& [name, spec] : undefined_)
            if (count++ < kMostNamed) names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", as_utf8(name));
        if (count > kMostNamed) names += fmt::format(" and {} more", count - kMostNamed);
        model_.notes.remarks.push_back(
            {"undefined-material", fmt::format("usemtl names what is undefined, and so is drawn grey: {}", names),
             "give each a newmtl of exactly that name, in a library that a mtllib line names"});
    }

    const Path& path_;
    bool linear_;
    Model& model_;
    std::vector<MaterialSpec> specs_;
    std::map<Path, std::vector<u32>> libraries_;
    std::map<std::string, std::map<std::size_t, u32>> definitions_;  ///< by name, and then by `mtllib` line
    std::map<std::string, u32> undefined_;
    std::vector<std::pair<std::string, std::vector<Path>>> missing_;
};

}  // namespace

ObjMaterials separate_obj_materials(Bytes& content, const Path& path, const LoadOptions& options, Model& model) {
    ObjText text = split_obj_text(text_of(content));
    ObjLibraries libraries(path, has_linear_header(text_of(content)).value_or(false), model);
    for (std::size_t i = 0; i < text.library_lines.size(); ++i)
        libraries.read_statement(i, text.library_lines[i], text.library_lines.size() == 1);
    content = std::move(text.geometry);
    return libraries.resolve(text.uses, options);
}

}  // namespace pica200
