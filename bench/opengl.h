// As much OpenGL as the peer needs, on OSMesa.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>

#include <glm/mat4x4.hpp>
#include <span>
#include <string>

#include "pica200/base/bytes.h"
#include "pica200/base/image.h"

namespace pica200::bench::gl {

/// Makes a context current for the rest of the process.
void start();
/// Binds a new RGBA8 and D24S8 target, and culls back faces.
void bind_target(u32 width, u32 height);
void clear();
Image read_target(u32 width, u32 height);

/// Both are GLSL 3.30 without the version line. Samplers named t0 to t3 get their units.
void use_program(const std::string& vertex, const std::string& fragment);
GLint uniform(const char* name);
void set_matrix(const char* name, const glm::mat4& matrix);
/// A new texture, whose name it returns.
GLuint bind_texture(u32 unit, const Image& image, bool mipmaps);

/// A new static buffer.
void bind_buffer(GLenum target, ByteView content);
/// A new vertex array, with one buffer of floats that holds attributes of these sizes.
GLuint make_vertex_array(ByteView vertices, std::span<const u32> attribute_floats, ByteView indices);

}  // namespace pica200::bench::gl
