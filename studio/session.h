// One opened model or scene, and all that the page can ask about it.
//
// The session keeps the document as it is on disk. The page keeps the unsaved edits, and sends them with each request
// as a JSON merge patch, so that undo costs nothing here and a file that is reloaded keeps the edits on top.
#pragma once

#include <mutex>

#include "pica200/pica/gpu.h"
#include "pica200/scene/scene.h"
#include "pica200/studio/folders.h"
#include "pica200/studio/watcher.h"

namespace pica200::studio {

struct Answer {
    Json facts = Json::object();
    Bytes content{};
};

class Session {
public:
    /// As `Scene::open`, and it refuses the same.
    Session(const std::string& source, const Json& options);

    /// Safe to call from many threads. What goes wrong is in the answer's "error".
    ///
    /// | Request | Keys of the body | Answer |
    /// |---|---|---|
    /// | open | | The document, and what the page can offer |
    /// | changes | | "revision", which grows when a file changes |
    /// | frame | view, "scope" | `frame_facts`, "width", "height" and RGBA bytes |
    /// | explain | view, "pixel" | As `pica200 explain --json` |
    /// | png, animation, trace | view | The file |
    /// | command | view | "command", or null if the scene must be saved first |
    /// | save-scene | "edits", "file", "agreed" | "question" and "stamp", which "agreed" repeats to go ahead |
    /// | save-preset | "presets", "set", "file", "agreed" | The same |
    /// | add-case | view, "file", "name" | "golden" |
    ///
    /// A view is "edits", "time", and optionally "plane", "draw" and "stage". Paths start from the document's folder.
    Answer answer(std::string_view request, std::string_view body);

private:
    Answer open(const Json& request);
    Answer changes(const Json& request);
    Answer frame(const Json& request);
    Answer explain(const Json& request);
    Answer png(const Json& request);
    Answer animation(const Json& request);
    Answer trace(const Json& request);
    Answer command(const Json& request);
    Answer save_scene(const Json& request);
    Answer save_preset(const Json& request);
    Answer add_case(const Json& request);

    /// Stands for the page in errors, and makes its paths start from `home_`.
    [[nodiscard]] std::string edits_name() const { return (home_ / "(edits)").string(); }
    void note_changes();
    const Json& saved_document();
    const Scene& scene_for(const Json& request);
    [[nodiscard]] bool is_saved(const Scene& scene);
    [[nodiscard]] Path file_to_save(const Json& request) const;
    void refuse_input(const Path& file) const;
    [[nodiscard]] std::optional<Answer> question_about(const Path& file, const Json& request) const;
    void save(const Path& file, const Json& document, bool keeps_text);

    std::mutex mutex_;
    Path home_;        ///< the document's folder
    Path scene_file_;  ///< empty until a model has been saved as a scene
    Json saved_;       ///< null while the scene file must be read again
    Json options_;     ///< of the command, which a page starts with as edits until they are saved
    Folders folders_;
    Watcher watcher_;
    u32 revision_ = 0;
    std::set<Path> inputs_;                    ///< real paths of what the last good scene was read from
    std::map<Path, std::string> known_texts_;  ///< of JSON files by real path, as first read or last saved here
    std::shared_ptr<AssetCache> cache_ = std::make_shared<AssetCache>();
    std::optional<Scene> scene_;  ///< the last one asked for, which playback asks for again
    Json scene_edits_;
    Gpu gpu_;
};

}  // namespace pica200::studio
