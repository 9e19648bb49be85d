#include "pica200/base/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "pica200/base/error.h"
#include "pica200/base/names.h"

namespace pica200 {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;

class FileDescriptor {
public:
    explicit FileDescriptor(int number = -1) : number_(number) {}
    FileDescriptor(const FileDescriptor&) = delete;
    FileDescriptor& operator=(const FileDescriptor&) = delete;
    ~FileDescriptor() { reset(-1); }

    [[nodiscard]] int get() const { return number_; }
    [[nodiscard]] bool is_open() const { return number_ >= 0; }
    void reset(int number) {
        if (is_open()) ::close(number_);
        number_ = number;
    }

private:
    int number_;
};

/// Holds back Ctrl-C and its like for the moment in which files change names.
class DeferredSignals {
public:
    DeferredSignals() {
        sigset_t signals;
        sigemptyset(&signals);
        for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&signals, number);
        pthread_sigmask(SIG_BLOCK, &signals, &previous_);
    }
    DeferredSignals(const DeferredSignals&) = delete;
    DeferredSignals& operator=(const DeferredSignals&) = delete;
    ~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

private:
    sigset_t previous_{};
};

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

[[noreturn]] void fail_on_file(const Path& path, std::string_view verb, int code) {
    throw Error({.file = path.string(),
                 .cause = fmt::format("cannot {} the file: {}", verb, std::generic_category().message(code)),
                 .remedy = remedy_for_errno(code)});
}

[[noreturn]] void refuse_large_file(const Path& path, std::size_t limit) {
    const std::string amount =
        limit >= kMebibyte ? fmt::format("{} MiB", limit / kMebibyte) : fmt::format("{} bytes", limit);
    throw Error({.file = path.string(),
                 .cause = fmt::format("the file is larger than the limit of {}", amount),
                 .remedy = "check that it is the right file, or make it smaller"});
}

[[noreturn]] void refuse_input_as_output(const Path& path) {
    throw Error({.file = path.string(),
                 .cause = "this output would overwrite an input",
                 .remedy = "give the output another name"});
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
    for (std::size_t used = 0;;) {
        if (used == content.size()) content.resize(std::min(2 * used, limit + 1));
        const ssize_t count = ::read(file.get(), content.data() + used, content.size() - used);
        if (count < 0 && errno != EINTR) fail_on_file(path, "read", errno);
        if (count == 0) {
            content.resize(used);
            return content;
        }
        used += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
        if (used > limit) refuse_large_file(path, limit);
    }
}

void write_whole(int descriptor, ByteView content, const Path& path) {
    while (!content.empty()) {
        const ssize_t count = ::write(descriptor, content.data(), content.size());
        if (count < 0 && errno != EINTR) fail_on_file(path, "write", errno);
        content = content.subspan(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
}

/// Pipes and devices cannot be replaced, only written to.
bool is_stream(const Path& path) {
    std::error_code unreadable;
    return is_standard_output(path) || fs::is_other(path, unreadable);
}

void write_stream(const Path& path, ByteView content) {
    const FileDescriptor stream(is_standard_output(path) ? ::dup(STDOUT_FILENO)
                                                         : ::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!stream.is_open()) fail_on_file(path, "write", errno);
    write_whole(stream.get(), content, path);
}

Path resolved(const Path& path, std::string_view verb) {
    std::error_code error;
    Path result = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error) fail_on_file(path, verb, error.value());
    return result;
}

Path nearest_existing_folder(Path folder) {
    std::error_code unreadable;
    while (!fs::exists(folder, unreadable) && folder.has_relative_path()) folder = folder.parent_path();
    return folder;
}

}  // namespace

/// A finished file that waits for its name.
class OutputFiles::Staged {
public:
    Staged(Path path, Path target) : path_(std::move(path)), target_(std::move(target)) {}
    Staged(const Staged&) = delete;
    Staged& operator=(const Staged&) = delete;
    ~Staged() {
        if (!temporary_.empty()) ::unlink(temporary_.c_str());
    }

    void write(ByteView content, MissingFolder missing) {
        struct stat old {};
        const bool replaces = ::stat(target_.c_str(), &old) == 0;
        if (!target_.has_filename() || (replaces && S_ISDIR(old.st_mode))) fail_on_file(path_, "write", EISDIR);
        if (replaces && ::access(target_.c_str(), W_OK) != 0) fail_on_file(path_, "write", errno);

        const Path folder = nearest_existing_folder(target_.parent_path());
        if (folder != target_.parent_path() && missing == MissingFolder::Refuse) {
            throw Error({.file = path_.string(),
                         .cause = "cannot write the file: its folder does not exist",
                         .remedy = "make the folder, or check the path"});
        }
        open_in(folder);
        if (replaces) ::fchmod(file_.get(), old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
        write_whole(file_.get(), content, path_);
    }

    /// The last step that can run out of space.
    void link_beside_target() {
        std::error_code error;
        fs::create_directories(target_.parent_path(), error);
        if (error) fail_on_file(path_, "write", error.value());
        if (!temporary_.empty()) return;
        const Path name = temporary_name(target_.parent_path());
        const std::string handle = fmt::format("/proc/self/fd/{}", file_.get());
        ::unlink(name.c_str());
        if (::linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0)
            fail_on_file(path_, "write", errno);
        temporary_ = name;
    }

    void replace_target() {
        if (::rename(temporary_.c_str(), target_.c_str()) != 0) fail_on_file(path_, "write", errno);
        temporary_.clear();
    }

private:
    void open_in(const Path& folder) {
#ifdef O_TMPFILE
        if (::access("/proc/self/fd", X_OK) == 0)
            file_.reset(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode));
        if (file_.is_open()) return;
#endif
        // Not every system has nameless files.
        const Path name = temporary_name(folder);
        ::unlink(name.c_str());
        file_.reset(::open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode));
        if (!file_.is_open()) fail_on_file(path_, "write", errno);
        temporary_ = name;
    }

    [[nodiscard]] Path temporary_name(const Path& folder) const {
        return folder / fmt::format(".pica200-{}-{}.tmp", ::getpid(), static_cast<const void*>(this));
    }

    Path path_;  ///< as the user gave it
    Path target_;
    Path temporary_;
    FileDescriptor file_;
};

Bytes read_file(const Path& path, std::size_t limit) { return read_whole<Bytes>(path, limit); }

std::string read_text_file(const Path& path, std::size_t limit) { return read_whole<std::string>(path, limit); }

std::string lower_extension(const Path& path) { return lower_case(path.extension().string()); }

Path real_path(const Path& path) { return resolved(path, "find"); }

bool is_inside(const Path& path, const Path& folder) { return path.native().starts_with((folder / "").native()); }

bool is_standard_output(const Path& path) {
    return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1";
}

OutputFiles::OutputFiles() = default;
OutputFiles::~OutputFiles() = default;

void OutputFiles::protect(const Path& input) {
    if (input.empty() || is_stream(input)) return;
    const Path source = resolved(input, "read");
    if (targets_.contains(source)) refuse_input_as_output(input);
    inputs_.insert(source);
}

void OutputFiles::add(const Path& path, ByteView content, MissingFolder folder) {
    if (is_stream(path)) {
        streams_.push_back({path, Bytes(content.begin(), content.end())});
        return;
    }
    const Path target = resolved(path, "write");
    if (inputs_.contains(target)) refuse_input_as_output(path);
    if (!targets_.insert(target).second) {
        throw Error({.file = path.string(), .cause = "two outputs have this name", .remedy = "give each its own"});
    }
    auto file = std::make_unique<Staged>(path, target);
    file->write(content, folder);
    files_.push_back(std::move(file));
}

void OutputFiles::commit() {
    // What went down a pipe cannot be taken back, and a closed one must fail before any file is replaced.
    for (const Stream& stream : streams_) write_stream(stream.path, stream.content);
    streams_.clear();

    const DeferredSignals deferred;
    const auto files = std::exchange(files_, {});
    for (const auto& file : files) file->link_beside_target();
    for (const auto& file : files) file->replace_target();
}

void write_file(const Path& path, ByteView content, MissingFolder folder) {
    OutputFiles output;
    output.add(path, content, folder);
    output.commit();
}

}  // namespace pica200
