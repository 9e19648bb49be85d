// The requests that write files.
#include "pica200/base/error.h"
#include "pica200/base/output/output_files.h"
#include "pica200/base/png.h"
#include "pica200/scene/read/values.h"
#include "pica200/scene/render.h"
#include "pica200/studio/saving/json_edit.h"
#include "pica200/studio/saving/preset_file.h"
#include "pica200/studio/saving/suite_case.h"
#include "pica200/studio/session.h"

namespace pica200::studio {

Path Session::file_to_save(const Json& request) const {
    const Json& name = request.at("file");
    Path file = name.path().lexically_normal();
    folders_.require_writable(file);
    if (!is_scene_file(file.string())) name.fail(name.dump() + " is not a JSON file", "end the name with .json");
    return file;
}

void Session::refuse_input(const Path& file) const {
    const Path real = real_path(file);
    if (!inputs_.contains(real) && (scene_file_.empty() || real != real_path(scene_file_))) return;
    throw Error({.file = file.string(), .cause = "the scene is read from this file", .remedy = "choose another name"});
}

/// The stamp ties the user's answer to the content that they were asked about.
std::optional<Answer> Session::question_about(const Path& file, const Json& request) const {
    if (!std::filesystem::exists(file)) return std::nullopt;
    const std::string text = read_text_file(file);
    const Path real = real_path(file);
    const bool is_open = inputs_.contains(real) || (!scene_file_.empty() && real == real_path(scene_file_));
    const auto known = known_texts_.find(real);
    if (is_open && known != known_texts_.end() && known->second == text) return std::nullopt;
    const Json stamp = std::to_string(std::hash<std::string>{}(text));
    if (const Json* agreed = request.find("agreed"); agreed != nullptr && *agreed == stamp) return std::nullopt;
    const char* question =
        is_open ? " has changed on disk. Save your edits on top of those changes?" : " already exists. Replace it?";
    return Answer{Json::object({{"question", path_from(home_, file) + question}, {"stamp", stamp}})};
}

void Session::save(const Path& file, const Json& document, bool keeps_text) {
    const std::string text = keeps_text ? edit_json_text(read_text_file(file), document) : document.dump(4);
    write_file(file, text, MissingFolder::Create);
    known_texts_[real_path(file)] = text;
    note_changes();
    cache_->forget(file);
    scene_.reset();
}

Answer Session::save_scene(const Json& request) {
    const Path file = file_to_save(request);
    note_changes();
    const Json document = relocated(scene_for(request).document(), folder_of(file));
    const bool in_place = !scene_file_.empty() && real_path(file) == real_path(scene_file_);
    if (!in_place) refuse_input(file);
    if (auto question = question_about(file, request)) return *question;
    save(file, document, in_place);
    home_ = folder_of(file);
    scene_file_ = home_ / file.filename();
    saved_ = {};
    options_ = {};
    return {};
}

Answer Session::save_preset(const Json& request) {
    const Path file = file_to_save(request);
    const Json& presets = request.at("presets");
    folders_.require_readable(presets);
    folders_.require_readable(request.at("set"));
    note_changes();
    const bool in_place = starts_from_file(presets, file);
    if (!in_place) refuse_input(file);
    const Json document = preset_document(file, presets, request.at("set"), *cache_);
    if (auto question = question_about(file, request)) return *question;
    save(file, document, in_place);
    return {};
}

Answer Session::add_case(const Json& request) {
    const Path file = file_to_save(request);
    const Scene& scene = scene_for(request);
    refuse_input(file);
    const double time = request.at("time").number(0, kMaxSceneSeconds);
    const auto [text, golden] =
        suite_with_case(file, request.at("name"), scene.document(), is_saved(scene) ? scene_file_ : Path(), time);
    folders_.require_writable(golden);
    OutputFiles outputs;
    outputs.add(golden, encode_png(render(scene, time, gpu_), PngEffort::Smallest), MissingFolder::Create);
    outputs.add(file, text, MissingFolder::Create, Replacing::AnyKind);
    outputs.commit();
    return {Json::object({{"golden", path_from(home_, golden)}})};
}

}  // namespace pica200::studio
