// Reading with limits, and writing that never leaves half a file. Every failure is an Error that names the file.
#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "pica200/base/bytes.h"

namespace pica200 {

using Path = std::filesystem::path;

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;
inline constexpr std::size_t kMaxFileBytes = 512 * kMebibyte;
inline constexpr std::size_t kMaxTextBytes = 16 * kMebibyte;

/// The whole of a file or pipe.
Bytes read_file(const Path& path, std::size_t limit = kMaxFileBytes);
std::string read_text_file(const Path& path, std::size_t limit = kMaxTextBytes);

/// The extension with its dot, in lower case: ".png".
std::string lower_extension(const Path& path);

/// Absolute and free of links, whether or not the file exists.
Path real_path(const Path& path);

/// Whether `path` lies below `folder`. Both are real paths.
bool is_inside(const Path& path, const Path& folder);

/// Whether `path` is "-", "/dev/stdout" or another name of standard output.
bool is_standard_output(const Path& path);

/// What to do about an output whose folder does not exist.
enum class MissingFolder : u8 { Refuse, Create };

/// The outputs of one command: all of them appear, or none does.
///
/// `add` writes to a file that has no name yet, so a full disk or a read-only folder shows before anything is
/// replaced, and an interrupt leaves nothing behind. Pipes and devices are held in memory until `commit`.
class OutputFiles {
public:
    OutputFiles();
    OutputFiles(const OutputFiles&) = delete;
    OutputFiles& operator=(const OutputFiles&) = delete;
    ~OutputFiles();

    /// Refuses every output, earlier or later, that is this file under any name.
    void protect(const Path& input);

    void add(const Path& path, ByteView content, MissingFolder folder = MissingFolder::Refuse);
    void add(const Path& path, std::string_view text, MissingFolder folder = MissingFolder::Refuse) {
        add(path, bytes_of(text), folder);
    }

    void commit();

private:
    class Staged;
    struct Stream {
        Path path;
        Bytes content;
    };

    std::set<Path> inputs_;
    std::set<Path> targets_;
    std::vector<std::unique_ptr<Staged>> files_;
    std::vector<Stream> streams_;
};

/// Replaces one file atomically.
void write_file(const Path& path, ByteView content, MissingFolder folder = MissingFolder::Refuse);
inline void write_file(const Path& path, std::string_view text, MissingFolder folder = MissingFolder::Refuse) {
    write_file(path, bytes_of(text), folder);
}

}  // namespace pica200
