#include "pica200/base/output/file_kind.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "pica200/base/error.h"
#include "pica200/base/names.h"
#include "pica200/base/os/descriptor.h"

namespace pica200 {
namespace {

constexpr std::size_t kTellingBytes = 512;

/// A file is of this kind if it begins with `start` and has `sign` soon after. White space does not count.
struct FileKind {
    std::string_view name;
    std::string_view start;
    std::string_view sign;
    std::string_view extension{};  ///< if no other kind uses it, so that it tells a damaged file
};

constexpr std::array<FileKind, 6> kFileKinds{{
    {"a PNG picture", "\x89PNG", "", ".png"},
    {"a trace", "CiTr", "", ".ctf"},
    {"a binary glTF model", "glTF", "", ".glb"},
    {"a page by pica200", "<!doctypehtml>", "default-src'none';img-srcdata:;"},
    {"JUnit results", "<?xml", "<testsuites"},
    {"the results of a suite", R"({"version":1,"suite":)", ""},
}};

const FileKind* kind_of_content(ByteView content) {
    std::string head(text_of(content).substr(0, kTellingBytes));
    std::erase_if(head, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
    const auto* kind = std::ranges::find_if(kFileKinds, [&](const FileKind& known) {
        return head.starts_with(known.start) && head.find(known.sign) != std::string::npos;
    });
    return kind == kFileKinds.end() ? nullptr : kind;
}

/// For a file without a signature. Raw memory never has one, so an earlier dump is also known by its size.
bool seems_of_kind(const Path& existing, const FileKind* kind, std::size_t size) {
    constexpr std::array<std::string_view, 5> kRawExtensions{".bin", ".raw", ".dat", ".dump", ".mem"};
    if (kind != nullptr) return !kind->extension.empty() && lower_extension(existing) == kind->extension;
    return find_name(kRawExtensions, existing.extension().string()) || std::filesystem::file_size(existing) == size;
}

}  // namespace

void require_same_kind(const Path& existing, ByteView content) {
    const FileDescriptor file(::open(existing.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file.is_open()) fail_on_file(existing, "read", errno);
    Bytes head(kTellingBytes);
    head.resize(file.read(head, existing));
    const FileKind* kind = kind_of_content(content);
    const FileKind* old_kind = kind_of_content(head);
    if (head.empty() || (old_kind != nullptr ? old_kind == kind : seems_of_kind(existing, kind, content.size())))
        return;
    throw Error({.file = existing.string(),
                 .cause = fmt::format("this output would overwrite a file that is not {}",
                                      kind != nullptr ? kind->name : "raw memory"),
                 .remedy = "give the output another name, or delete that file first"});
}

}  // namespace pica200
