#include "pica200/golden/named_files.h"

#include "pica200/assets/load.h"
#include "pica200/base/error.h"
#include "pica200/scene/scene.h"

namespace pica200 {
namespace {

class NamedFiles {
public:
    std::set<Path> found_from(const Json& document, std::vector<DamagedFile>* damaged) {
        visit(document);
        while (!unread_.empty()) {
            const Path file = std::move(unread_.back());
            unread_.pop_back();
            try {
                visit(Json::load(file));
            } catch (const Error&) {
                if (damaged != nullptr) damaged->emplace_back(file);
            }
        }
        return std::move(found_);
    }

private:
    void add(const Path& file) {
        std::error_code unreadable;
        if (!tried_.insert(file).second || !std::filesystem::is_regular_file(file, unreadable)) return;
        if (found_.insert(in_real_folder(file)).second && is_scene_file(file.string())) unread_.push_back(file);
    }

    void visit(const Json& value) {
        if (value.is_array())
            for (const Json& item : value.items()) visit(item);
        if (value.is_object())
            for (const Json::Member& member : value.members()) visit(member.value);
        if (value.is_text() && !value.text().empty() && value.text().find('\0') == std::string::npos) add(value.path());
    }

    std::set<Path> tried_;
    std::set<Path> found_;
    std::vector<Path> unread_;
};

}  // namespace

DamagedFile::DamagedFile(Path path) : path_(std::move(path)) {
    try {
        lower_text_ = lower_case(read_text_file(path_, kMaxModelFileBytes));
    } catch (const Error&) {
        lower_text_ = std::nullopt;
    }
}

bool DamagedFile::mentions(std::string_view text) const {
    return lower_text_ && lower_text_->find(lower_case(text)) != std::string::npos;
}

std::set<Path> files_named_in(const Json& document, std::vector<DamagedFile>* damaged) {
    return NamedFiles().found_from(document, damaged);
}

std::optional<std::vector<Path>> files_of_model(const Path& model) {
    try {
        const std::vector<std::string> files = load_model(model.string(), {.stand_in_textures = true}).files;
        return std::vector<Path>(files.begin(), files.end());
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

}  // namespace pica200
