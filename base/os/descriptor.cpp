#include "pica200/base/os/descriptor.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "pica200/base/error.h"

namespace pica200 {
namespace {

std::string remedy_for_errno(int code) {
    switch (code) {
        case ENOENT:
        case ENOTDIR: return "check the path";
        case EISDIR: return "name a file, not a folder";
        case EACCES:
        case EPERM:
        case EROFS: return "check the permissions, or use another place";
        case ENOSPC:
        case EDQUOT: return "free some space, or write to another disk";
        default: return "";
    }
}

}  // namespace

FileDescriptor::~FileDescriptor() {
    if (is_open()) ::close(number_);
}

std::size_t FileDescriptor::read(std::span<u8> room, const Path& path) const {
    std::size_t used = 0;
    while (used < room.size()) {
        const ssize_t count = ::read(number_, room.data() + used, room.size() - used);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) fail_on_file(path, "read", errno);
        used += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    }
    return used;
}

void FileDescriptor::write(ByteView content, const Path& path) const {
    while (!content.empty()) {
        const ssize_t count = ::write(number_, content.data(), content.size());
        if (count < 0 && errno != EINTR) fail_on_file(path, "write", errno);
        content = content.subspan(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
}

void fail_on_file(const Path& path, std::string_view verb, int code) {
    throw Error({.file = path.string(),
                 .cause = fmt::format("cannot {} the file: {}", verb, std::generic_category().message(code)),
                 .remedy = remedy_for_errno(code)});
}

}  // namespace pica200
