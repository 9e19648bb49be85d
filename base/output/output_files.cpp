#include "pica200/base/output/output_files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <deque>

#include "pica200/base/error.h"
#include "pica200/base/os/descriptor.h"
#include "pica200/base/os/interrupts.h"
#include "pica200/base/output/file_kind.h"

namespace pica200 {
namespace {

namespace fs = std::filesystem;

/// Pipes and devices cannot be replaced, only written to.
bool is_stream(const Path& path) {
    std::error_code unreadable;
    return is_standard_output(path) || fs::is_other(path, unreadable);
}

void write_stream(const Path& path, ByteView content) {
    const FileDescriptor stream(is_standard_output(path) ? ::dup(STDOUT_FILENO)
                                                         : ::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!stream.is_open()) fail_on_file(path, "write", errno);
    stream.write(content, path);
}

Path nearest_existing_folder(Path folder) {
    std::error_code unreadable;
    while (!fs::exists(folder, unreadable) && folder.has_relative_path()) folder = folder.parent_path();
    return folder;
}

void require_writable(const Path& path, const Path& target, MissingFolder missing) {
    if (!target.has_filename() || fs::is_directory(target)) fail_on_file(path, "write", EISDIR);
    if (fs::exists(target) && ::access(target.c_str(), W_OK) != 0) fail_on_file(path, "write", errno);
    const Path folder = nearest_existing_folder(target.parent_path());
    if (folder != target.parent_path() && missing == MissingFolder::Refuse) {
        throw Error({.file = path.string(),
                     .cause = "cannot write the file: its folder does not exist",
                     .remedy = "make the folder, or check the path"});
    }
    if (::access((folder / ".").c_str(), W_OK) != 0) fail_on_file(path, "write", errno);
}

/// A new hidden file, whose name goes when this ends.
class TemporaryName {
public:
    explicit TemporaryName(const Path& folder)
        : path_(folder / fmt::format(".pica200-{}-{}.tmp", ::getpid(), static_cast<const void*>(this))) {}
    TemporaryName(const TemporaryName&) = delete;
    TemporaryName& operator=(const TemporaryName&) = delete;
    ~TemporaryName() { ::unlink(path_.c_str()); }

    [[nodiscard]] const Path& path() const { return path_; }

    /// `output` is for errors.
    [[nodiscard]] std::unique_ptr<FileDescriptor> create(const Path& output) const {
        constexpr mode_t kNewFileMode = 0666;
        ::unlink(path_.c_str());
        const int number = ::open(path_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, kNewFileMode);
        if (number < 0) fail_on_file(output, "write", errno);
        return std::make_unique<FileDescriptor>(number);
    }

private:
    Path path_;
};

[[noreturn]] void refuse_overwriting(const Path& path, const std::string& what, const std::string& remedy) {
    throw Error({.file = path.string(), .cause = "this output would overwrite " + what, .remedy = remedy});
}

}  // namespace

OutputFiles::OutputFiles(std::size_t memory_bytes) : memory_left_(memory_bytes) {}
OutputFiles::~OutputFiles() = default;

void OutputFiles::protect(const Path& input, std::string what, std::string remedy) {
    if (input.empty() || is_stream(input)) return;
    const Path source = real_path(input);
    const std::scoped_lock lock(mutex_);
    if (targets_.contains(source)) refuse_overwriting(input, what, remedy);
    protected_.emplace(source, Protection{std::move(what), std::move(remedy)});
}

bool OutputFiles::is_protected(const Path& file) const {
    const std::scoped_lock lock(mutex_);
    return protected_.contains(real_path(file));
}

bool OutputFiles::has_output(const Path& file) const {
    const std::scoped_lock lock(mutex_);
    return targets_.contains(real_path(file));
}

void OutputFiles::claim(const Path& path, const Path& target) {
    if (const auto found = protected_.find(target); found != protected_.end())
        refuse_overwriting(path, found->second.what, found->second.remedy);
    if (!targets_.insert(target).second)
        throw Error({.file = path.string(), .cause = "two outputs have this name", .remedy = "give each its own"});
}

void OutputFiles::add(const Path& path, ByteView content, MissingFolder folder, Replacing replacing) {
    Output output{path, is_stream(path) ? Path() : real_path(path)};
    const bool is_file = !output.target.empty();
    const std::scoped_lock lock(mutex_);
    if (is_file) {
        require_writable(path, output.target, folder);
        claim(path, output.target);
        if (replacing == Replacing::SameKind && fs::exists(output.target)) require_same_kind(path, content);
    }
    // A single large output is in memory already, and gains nothing from being written twice.
    if (is_file && !outputs_.empty() && content.size() > memory_left_) {
        spool(output, content);
    } else {
        output.content.assign(content.begin(), content.end());
        memory_left_ -= std::min(memory_left_, content.size());
    }
    outputs_.push_back(std::move(output));
}

void OutputFiles::spool(Output& output, ByteView content) {
    // On the outputs' own disk, because the system's temporary folder is often small.
    if (!spool_) spool_ = TemporaryName(nearest_existing_folder(output.target.parent_path())).create(output.path);
    ::lseek(spool_->get(), static_cast<off_t>(spool_bytes_), SEEK_SET);  // over what a failed write left
    spool_->write(content, output.path);
    output.spooled_bytes = content.size();
    spool_bytes_ += content.size();
}

void OutputFiles::remove(const Path& file) {
    const Path name = in_real_folder(file);
    const std::scoped_lock lock(mutex_);
    claim(file, name);
    removals_.push_back(file);
}

void OutputFiles::write_files() {
    if (spool_) ::lseek(spool_->get(), 0, SEEK_SET);
    // Whatever can run out of space comes before the first file is replaced.
    std::deque<TemporaryName> written;
    for (const Output& output : outputs_) {
        std::error_code error;
        fs::create_directories(output.target.parent_path(), error);
        if (error) fail_on_file(output.path, "write", error.value());
        const auto file = written.emplace_back(output.target.parent_path()).create(output.path);
        if (struct stat old{}; ::stat(output.target.c_str(), &old) == 0)
            ::fchmod(file->get(), old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
        Bytes spooled(output.spooled_bytes);
        if (!spooled.empty() && spool_->read(spooled, output.path) != spooled.size())
            fail_on_file(output.path, "write", EIO);
        file->write(spooled.empty() ? output.content : spooled, output.path);
    }
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
        if (::rename(written[i].path().c_str(), outputs_[i].target.c_str()) != 0)
            fail_on_file(outputs_[i].path, "write", errno);
    }
    for (const Path& file : removals_)
        if (::unlink(file.c_str()) != 0 && errno != ENOENT) fail_on_file(file, "delete", errno);
}

void OutputFiles::commit() {
    // What went down a pipe cannot be taken back, and a closed one must fail before any file is replaced.
    for (const Output& output : outputs_)
        if (output.target.empty()) write_stream(output.path, output.content);
    std::erase_if(outputs_, [](const Output& output) { return output.target.empty(); });
    without_interrupts([this] { write_files(); });
    outputs_.clear();
    removals_.clear();
    spool_bytes_ = 0;
}

}  // namespace pica200
