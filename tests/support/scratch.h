// Helpers for tests that touch files or expect an Error.
#pragma once

#include <string>
#include <vector>

#include "pica200/base/error.h"
#include "pica200/base/files.h"

namespace pica200::test {

/// A new folder that is removed with its content.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const Path& path() const { return path_; }
    Path operator/(const Path& name) const { return path_ / name; }

    /// Writes a file, with the folders that it needs, and gives its path.
    Path write(const Path& name, ByteView content) const;  // NOLINT(modernize-use-nodiscard)
    Path write(const Path& name, std::string_view text) const { return write(name, bytes_of(text)); }  // NOLINT

    /// Every file below the folder, hidden ones too, as sorted relative paths.
    [[nodiscard]] std::vector<std::string> files() const;

private:
    Path path_;
};

/// The message of the Error that `action` throws, or "no error".
template <class Action>
std::string error_from(Action action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace pica200::test
