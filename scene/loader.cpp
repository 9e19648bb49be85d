#include "pica200/scene/loader.h"

#include <fmt/core.h>

#include "pica200/base/error.h"
#include "pica200/base/image_file.h"

namespace pica200 {
namespace {

Bytes built_in_file(const Json& name) {
    const std::string_view wanted = std::string_view(name.text()).substr(kBuiltInPrefix.size());
    const auto names = names_in(built_in_files());
    const auto position = find_name(names, wanted);
    if (!position) name.fail(fmt::format("there is no built-in file \"{}\"", wanted), list_choices(names, wanted));
    const ByteView content = bytes_of(built_in_files()[*position].content);
    return {content.begin(), content.end()};
}

Bytes file_on_disk(const Json& name, const Path& path) {
    try {
        return read_file(path);
    } catch (const Error& error) {
        name.fail(fmt::format("{}: {}", path.string(), error.problem().cause), error.problem().remedy);
    }
}

}  // namespace

std::string file_named_by(const Json& name) {
    return name.text().starts_with(kBuiltInPrefix) ? name.text() : name.path().string();
}

std::shared_ptr<const Bytes> Loader::bytes(const Json& name) const {
    const std::string file = file_named_by(name);
    const auto read = [&](CacheNotes& notes) {
        const bool built_in = file.starts_with(kBuiltInPrefix);
        if (!built_in) notes.files.emplace_back(file);
        Bytes content = built_in ? built_in_file(name) : file_on_disk(name, file);
        notes.bytes = content.size();
        return content;
    };
    return cache.get<Bytes>(CacheKey("file").add_text(file), read, &files);
}

SharedImage Loader::image(const Json& name) const {
    const std::string file = file_named_by(name);
    const auto open = [&](CacheNotes& notes) {
        const auto content = Loader{cache, notes.files}.bytes(name);
        decode_image_size(*content, file);  // refuses at once what is no image
        notes.bytes = content->size();
        return lazy_image(file, [content, file] { return decode_image(*content, file); });
    };
    return *cache.get<SharedImage>(CacheKey("image").add_text(file), open, &files);
}

}  // namespace pica200
