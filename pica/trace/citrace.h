// Traces on disk: CiTrace version 1 in the classic layout, with our annotations after the stream, where other readers
// do not look.
#pragma once

#include "pica200/base/files.h"
#include "pica200/pica/trace/trace.h"

namespace pica200 {

bool is_citrace(ByteView file);

/// The trace's memory loads share the file's bytes. `name` stands for the file in errors.
Trace decode_citrace(const SharedBytes& file, const std::string& name);
Trace read_citrace(const Path& path);

/// Bytes that several loads share are stored once.
Bytes encode_citrace(const Trace& trace);

}  // namespace pica200
