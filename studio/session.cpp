// The session's document, and how it follows the disk.
#include "pica200/studio/session.h"

#include "pica200/assets/load.h"
#include "pica200/base/error.h"

namespace pica200::studio {
namespace {

Json text_list(const std::vector<std::string>& texts) { return Json::array({texts.begin(), texts.end()}); }

/// Without what the user knows already: the folder, and that an edit came from the page.
std::string short_message(std::string message, const Path& home) {
    const std::string folder = (home / "").string();
    for (const std::string& known : {folder + "(edits): line 1, /edits/", folder + "(edits): line 1, ",
                                     folder + "(edits): line 1: ", folder + "(edits): ", folder}) {
        for (std::size_t at = 0; known != "/" && (at = message.find(known, at)) != std::string::npos;)
            message.erase(at, known.size());
    }
    return message;
}

}  // namespace

Session::Session(const std::string& source, const Json& options) {
    const Scene opened = Scene::open(source, options);  // with the user's own paths in its errors
    const bool is_file = !source.empty() && !is_built_in_model(source);
    home_ = is_file ? folder_of(source) : real_path(".");
    folders_.add(home_);
    if (is_scene_file(source)) scene_file_ = home_ / Path(source).filename();
    if (const Json* presets = options.is_null() ? nullptr : options.find("preset")) {
        for (const Json& preset : presets->one_or_many())
            if (is_scene_file(preset.text())) folders_.add(folder_of(preset.path()));
    }
    for (const Path& file : opened.files()) folders_.admit(file);
    const Json page = Json::parse("{}", edits_name());
    const auto from_home = [&](const Json& json) { return relocated(json, home_).placed_at(page); };
    if (scene_file_.empty()) {
        saved_ = from_home(opened.document());
    } else {
        options_ = from_home(options);
        known_texts_[real_path(scene_file_)] = read_text_file(scene_file_);
    }
}

Answer Session::answer(std::string_view request, std::string_view body) {
    using Handler = Answer (Session::*)(const Json&);
    struct Route {
        std::string_view name;
        Handler handler;
    };
    static constexpr std::array kRoutes{Route{"open", &Session::open},
                                        Route{"changes", &Session::changes},
                                        Route{"frame", &Session::frame},
                                        Route{"explain", &Session::explain},
                                        Route{"png", &Session::png},
                                        Route{"animation", &Session::animation},
                                        Route{"trace", &Session::trace},
                                        Route{"command", &Session::command},
                                        Route{"save-scene", &Session::save_scene},
                                        Route{"save-preset", &Session::save_preset},
                                        Route{"add-case", &Session::add_case}};
    const std::scoped_lock lock(mutex_);
    try {
        const Handler handler = kRoutes[Json(request).choice(names_in(kRoutes), "request")].handler;
        return (this->*handler)(Json::parse(body, edits_name()));
    } catch (const std::exception& error) {
        return {Json::object({{"error", short_message(error.what(), home_)}})};
    }
}

Answer Session::open(const Json& /*request*/) {
    note_changes();
    Json facts = folders_.list(home_);
    facts["document"] = saved_document();
    apply_options(facts["initial"] = saved_document(), options_);
    facts["file"] = scene_file_.filename().string();
    facts["folder"] = home_.string();
    facts["revision"] = revision_;
    facts["default_preset"] = kDefaultPreset;
    facts["built_in_presets"] = text_list(built_in_presets());
    facts["outlines"] = text_list(built_in_outlines());
    for (const std::string_view format : names_of(TextureFormat{})) facts["map_formats"].push_back(format);
    return {facts};
}

Answer Session::changes(const Json& /*request*/) {
    note_changes();
    return {Json::object({{"revision", revision_}})};
}

void Session::note_changes() {
    for (const Path& file : watcher_.changes()) {
        cache_->forget(file);
        if (file == scene_file_) saved_ = {};
        scene_.reset();
        ++revision_;
    }
}

const Json& Session::saved_document() {
    if (saved_.is_null()) {
        watcher_.watch(scene_file_, Watcher::Time::max());
        saved_ = scene_document(scene_file_.string());
    }
    return saved_;
}

const Scene& Session::scene_for(const Json& request) {
    const Json& edits = request.at("edits");
    if (scene_ && edits == scene_edits_) return *scene_;
    (void)edits.members();
    folders_.require_readable(edits);
    Json document = saved_document();
    document.merge(edits);

    const Watcher::Time start = Watcher::Time::clock::now();
    std::vector<Path> files;
    const auto watch_files = [&] {
        for (const Path& file : files) watcher_.watch(file, start);
    };
    const std::vector<Path> earlier = scene_ ? scene_->files() : std::vector<Path>{};
    scene_.reset();
    try {
        scene_.emplace(std::move(document), cache_, &files);
    } catch (const Error&) {
        watch_files();
        throw;
    }
    watch_files();
    scene_edits_ = edits;
    if (files == earlier) return *scene_;
    inputs_.clear();
    for (const Path& file : files) {
        folders_.admit(file);
        const Path& real = *inputs_.insert(real_path(file)).first;
        if (is_scene_file(file.string()) && !known_texts_.contains(real)) known_texts_[real] = read_text_file(real);
    }
    return *scene_;
}

bool Session::is_saved(const Scene& scene) { return !scene_file_.empty() && scene.document() == saved_document(); }

}  // namespace pica200::studio
