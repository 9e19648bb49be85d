#include "pica200/base/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "pica200/base/error.h"
#include "pica200/base/names.h"
#include "pica200/base/os/descriptor.h"
#include "pica200/base/output/output_files.h"

namespace pica200 {
namespace {

[[noreturn]] void refuse_large_file(const Path& path, std::size_t limit) {
    const std::string amount =
        limit >= kMebibyte ? fmt::format("{} MiB", limit / kMebibyte) : fmt::format("{} bytes", limit);
    throw Error({.file = path.string(),
                 .cause = fmt::format("the file is larger than the limit of {}", amount),
                 .remedy = "check that it is the right file, or make it smaller"});
}

template <class Buffer>
Buffer read_whole(const Path& path, std::size_t limit) {
    constexpr std::size_t kFirstPipeRead = 1 << 16;
    const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status {};
    if (!file.is_open() || ::fstat(file.get(), &status) != 0) fail_on_file(path, "read", errno);
    const auto size = static_cast<std::size_t>(status.st_size);
    if (S_ISREG(status.st_mode) && size > limit) refuse_large_file(path, limit);

    // One spare byte lets the read that finds the end happen without growing the buffer.
    Buffer content(S_ISREG(status.st_mode) ? size + 1 : kFirstPipeRead, 0);
    for (std::size_t used = 0;; content.resize(std::min(2 * used, limit + 1))) {
        used += file.read({reinterpret_cast<u8*>(content.data()) + used, content.size() - used}, path);
        if (used > limit) refuse_large_file(path, limit);
        if (used == content.size()) continue;
        content.resize(used);
        return content;
    }
}

}  // namespace

Bytes read_file(const Path& path, std::size_t limit) { return read_whole<Bytes>(path, limit); }

std::string read_text_file(const Path& path, std::size_t limit) { return read_whole<std::string>(path, limit); }

std::string lower_extension(const Path& path) { return lower_case(path.extension().string()); }

Path real_path(const Path& path) {
    std::error_code error;
    Path result = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    if (error) fail_on_file(path, "find", error.value());
    return result;
}

Path folder_of(const Path& file) { return real_path(std::filesystem::absolute(file).parent_path()); }

Path in_real_folder(const Path& file) { return folder_of(file) / file.filename(); }

bool is_inside(const Path& path, const Path& folder) { return path.native().starts_with((folder / "").native()); }

bool is_standard_output(const Path& path) {
    return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1";
}

std::vector<Path> entries_of(const Path& folder) {
    std::vector<Path> entries;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, unreadable))
        entries.push_back(folder / entry.path().filename());
    std::ranges::sort(entries);
    return entries;
}

void write_file(const Path& path, ByteView content, MissingFolder folder) {
    OutputFiles output;
    output.add(path, content, folder, Replacing::AnyKind);
    output.commit();
}

}  // namespace pica200
