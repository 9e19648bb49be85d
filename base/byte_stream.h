// Little-endian reading and writing of binary files.
#pragma once

#include <concepts>
#include <string>

#include "pica200/base/bytes.h"

namespace pica200 {

/// A cursor over a file. Going past the end is an Error that names the file, the offset and the part being read.
class ByteReader {
public:
    /// `remedy` is the advice that every error of this file gives; the views must outlive the reader.
    ByteReader(ByteView file, std::string_view name, std::string_view remedy)
        : file_(file), name_(name), remedy_(remedy) {}

    /// A reader of the same file at `offset`, once it is known that `size` bytes lie there.
    [[nodiscard]] ByteReader part(std::string_view what, u64 offset, u64 size) const;

    ByteView bytes(std::size_t count) {
        if (count > remaining()) fail_truncated();
        offset_ += count;
        return file_.subspan(offset_ - count, count);
    }

    template <std::unsigned_integral T>
    T read() {
        const ByteView source = bytes(sizeof(T));
        T value = 0;
        for (std::size_t i = 0; i < sizeof(T); ++i) value |= static_cast<T>(T{source[i]} << (8 * i));
        return value;
    }

    std::vector<u32> words(std::size_t count);

    [[nodiscard]] std::size_t offset() const { return offset_; }
    [[nodiscard]] std::size_t remaining() const { return file_.size() - offset_; }

    [[noreturn]] void fail(std::string cause) const;

private:
    [[noreturn]] void fail_truncated() const;

    ByteView file_;
    std::string_view name_;
    std::string_view remedy_;
    std::string_view what_ = "header";
    std::size_t offset_ = 0;
};

/// Appends each value as a `T`.
template <std::unsigned_integral T, class... Values>
void append_le(Bytes& bytes, Values... values) {
    for (const u64 value : {static_cast<u64>(values)...})
        for (std::size_t i = 0; i < sizeof(T); ++i) bytes.push_back(static_cast<u8>(value >> (8 * i)));
}

inline void append_bytes(Bytes& bytes, ByteView more) { bytes.insert(bytes.end(), more.begin(), more.end()); }

}  // namespace pica200
