#include "pica200/base/byte_stream.h"

#include <fmt/core.h>

#include "pica200/base/error.h"

namespace pica200 {

ByteReader ByteReader::part(std::string_view what, u64 offset, u64 size) const {
    if (offset > file_.size() || size > file_.size() - offset) {
        fail(fmt::format("the file is truncated or damaged: its {} ({} bytes at 0x{:X}) lies beyond its {} bytes", what,
                         size, offset, file_.size()));
    }
    ByteReader reader = *this;
    reader.what_ = what;
    reader.offset_ = offset;
    return reader;
}

std::vector<u32> ByteReader::words(std::size_t count) {
    if (count > remaining() / sizeof(u32)) fail_truncated();
    std::vector<u32> values(count);
    for (u32& value : values) value = read<u32>();
    return values;
}

void ByteReader::fail(std::string cause) const {
    throw Error({.file = std::string(name_),
                 .place = offset_ == 0 ? "" : fmt::format("near byte 0x{:X}", offset_),
                 .cause = std::move(cause),
                 .remedy = std::string(remedy_)});
}

void ByteReader::fail_truncated() const { fail(fmt::format("the file is truncated: it ends inside its {}", what_)); }

}  // namespace pica200
