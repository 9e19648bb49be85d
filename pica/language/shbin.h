// SHBIN, the container of compiled shaders that picasso writes and libctru loads.
#pragma once

#include "pica200/base/bytes.h"
#include "pica200/pica/language/program.h"

namespace pica200 {

bool is_shbin(ByteView file);

/// `name` stands for the file in errors.
ShaderProgram decode_shbin(ByteView file, const std::string& name);
Bytes encode_shbin(const ShaderProgram& program);

}  // namespace pica200
