// Open files, as POSIX has them. Every failure is an Error that names the file.
#pragma once

#include "pica200/base/files.h"

namespace pica200 {

/// Closes its file when it ends.
class FileDescriptor {
public:
    explicit FileDescriptor(int number = -1) : number_(number) {}
    FileDescriptor(const FileDescriptor&) = delete;
    FileDescriptor& operator=(const FileDescriptor&) = delete;
    ~FileDescriptor();

    [[nodiscard]] int get() const { return number_; }
    [[nodiscard]] bool is_open() const { return number_ >= 0; }

    /// Fewer bytes than fit only at the end of the file. `path` is for errors.
    [[nodiscard]] std::size_t read(std::span<u8> room, const Path& path) const;
    void write(ByteView content, const Path& path) const;

private:
    int number_;
};

/// "cannot VERB the file", with the cause and the remedy of an `errno` code.
[[noreturn]] void fail_on_file(const Path& path, std::string_view verb, int code);

}  // namespace pica200
