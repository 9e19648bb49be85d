#include "pica200/assets/import/model_file.h"

#include <fmt/core.h>

#include "pica200/assets/load.h"
#include "pica200/base/error.h"

namespace pica200 {

Bytes read_model_file(const Path& path) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    const auto refuse = [&](std::string cause, std::string remedy) {
        throw Error({.file = path.string(), .cause = std::move(cause), .remedy = std::move(remedy)});
    };
    if (failure)
        refuse("cannot read the model: " + failure.message(), "name a model file, or mascot, sphere, cube or knot");
    if (size == 0 && lower_extension(path) != ".mtl") refuse("the file is empty", "export the model again");
    if (size > kMaxModelFileBytes)
        refuse(fmt::format("the file is over the limit of {} MiB", kMaxModelFileBytes / kMebibyte),
               "export fewer triangles or smaller textures");
    Bytes content = read_file(path);
    if (text_of(content).starts_with("version https://git-lfs"))
        refuse("this is a Git LFS pointer, not the model", "fetch the real file: git lfs pull");
    return content;
}

std::string_view utf8_text(std::string_view text) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw Error({.cause = "the text is UTF-16", .remedy = "save it as UTF-8"});
    return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

}  // namespace pica200
