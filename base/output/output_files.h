// The one way in which a command replaces or deletes a file.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "pica200/base/files.h"

namespace pica200 {

class FileDescriptor;

/// What an output may take the place of.
enum class Replacing : u8 {
    SameKind,  ///< so that a slip on the command line cannot turn a model into a trace
    AnyKind,   ///< the caller knows that the file is its own
};

/// The outputs of one command: all of them appear, or none does, and none takes the place of a file that matters.
///
/// No folder changes before `commit`, so an error or an interrupt leaves nothing behind. Any number of outputs need
/// two open files and a bounded amount of memory. All but `commit` may be called from many threads.
class OutputFiles {
public:
    /// Content past `memory_bytes` waits in a file without a name.
    explicit OutputFiles(std::size_t memory_bytes = 64 * kMebibyte);
    OutputFiles(const OutputFiles&) = delete;
    OutputFiles& operator=(const OutputFiles&) = delete;
    ~OutputFiles();

    /// Refuses every output and removal, earlier or later, that is this file under any name. The error says that it
    /// "would overwrite" `what`.
    void protect(const Path& input, std::string what = "an input", std::string remedy = "give the output another name");
    [[nodiscard]] bool is_protected(const Path& file) const;

    void add(const Path& path, ByteView content, MissingFolder folder = MissingFolder::Refuse,
             Replacing replacing = Replacing::SameKind);
    void add(const Path& path, std::string_view text, MissingFolder folder = MissingFolder::Refuse,
             Replacing replacing = Replacing::SameKind) {
        add(path, bytes_of(text), folder, replacing);
    }
    [[nodiscard]] bool has_output(const Path& file) const;

    /// A link is deleted itself, not what it points at.
    void remove(const Path& file);

    void commit();

private:
    struct Protection {
        std::string what;
        std::string remedy;
    };
    struct Output {
        Path path;    ///< as the user gave it
        Path target;  ///< its real path; empty for a pipe or a device
        Bytes content;
        std::size_t spooled_bytes = 0;  ///< instead of `content`
    };

    void claim(const Path& path, const Path& target);
    void spool(Output& output, ByteView content);
    void write_files();

    mutable std::mutex mutex_;
    std::map<Path, Protection> protected_;
    std::set<Path> targets_;
    std::vector<Output> outputs_;
    std::vector<Path> removals_;
    std::size_t memory_left_;
    std::unique_ptr<FileDescriptor> spool_;  ///< the spooled outputs, one after the other
    std::size_t spool_bytes_ = 0;
};

}  // namespace pica200
