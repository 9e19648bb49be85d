// Reading with limits, and writing that never leaves half a file. Every failure is an Error that names the file.
#pragma once

#include <filesystem>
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

/// The real folder of a file, even if the file itself is a link to somewhere else.
Path folder_of(const Path& file);

/// Like `real_path`, but a link stays a link, because the paths inside a file start from the folder it is opened in.
Path in_real_folder(const Path& file);

/// Whether `path` lies below `folder`. Both are real paths.
bool is_inside(const Path& path, const Path& folder);

/// Whether `path` is "-", "/dev/stdout" or another name of standard output.
bool is_standard_output(const Path& path);

/// What a folder holds, in order of name. Nothing if it cannot be listed.
std::vector<Path> entries_of(const Path& folder);

/// What to do about an output whose folder does not exist.
enum class MissingFolder : u8 { Refuse, Create };

/// Replaces one file atomically, whatever it held.
void write_file(const Path& path, ByteView content, MissingFolder folder = MissingFolder::Refuse);
inline void write_file(const Path& path, std::string_view text, MissingFolder folder = MissingFolder::Refuse) {
    write_file(path, bytes_of(text), folder);
}

}  // namespace pica200
