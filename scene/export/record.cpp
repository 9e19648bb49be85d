#include "pica200/scene/export/record.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/base/error.h"

namespace pica200 {
namespace {

/// FNV-1a. Git may give source files other line endings, which is no edit.
std::string checksum_of(const Path& file, ByteView content) {
    const bool is_source = lower_extension(file) != ".bin";
    u64 hash = 0xCBF29CE484222325;
    for (const u8 byte : content)
        if (!is_source || byte != '\r') hash = (hash ^ byte) * 0x100000001B3;
    return fmt::format("{:016x}", hash);
}

}  // namespace

std::vector<Path> add_export(OutputFiles& outputs, const Path& folder, std::span<const ExportedFile> files) {
    namespace fs = std::filesystem;
    const Path record_file = folder / fmt::format(".{}.export", Path(files.front().name).stem().string());
    Json record = fs::exists(record_file) ? Json::load(record_file) : Json::object();
    std::vector<Path> left_over;
    for (const Json::Member& earlier : record.members()) {
        if (std::ranges::count(files, earlier.key, &ExportedFile::name) == 0 && fs::exists(folder / earlier.key))
            left_over.push_back(folder / earlier.key);
    }
    for (const auto& [name, content] : files) {
        const Path file = folder / name;
        const Json fresh = checksum_of(file, content.view());
        const Json present = fs::is_regular_file(file) ? checksum_of(file, read_file(file)) : fresh;
        if (present != fresh && present != record[name]) {
            throw Error({.file = file.string(),
                         .cause = record[name].is_null() ? "no export has recorded this file, so it may be your own"
                                                         : "this file has been edited since it was exported",
                         .remedy = "move or delete it, or export to another folder or under another --name"});
        }
        record[name] = fresh;
        outputs.add(file, content.view(), MissingFolder::Create, Replacing::AnyKind);
    }
    outputs.add(record_file, record.dump(2), MissingFolder::Create, Replacing::AnyKind);
    return left_over;
}

}  // namespace pica200
