#include "opengl.h"

#include <algorithm>
#include <array>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>
#include <stdexcept>

namespace pica200::bench::gl {
namespace {

/// OpenGL's first row is the lowest.
Image flipped(Image image) {
    for (int y = 0; y < image.height / 2; ++y)
        std::swap_ranges(&image.at(0, y), &image.at(0, y) + image.width, &image.at(0, image.height - 1 - y));
    return image;
}

}  // namespace

void start() {
    constexpr std::array kAttributes{
        OSMESA_PROFILE, OSMESA_CORE_PROFILE, OSMESA_CONTEXT_MAJOR_VERSION, 3, OSMESA_CONTEXT_MINOR_VERSION, 3, 0};
    static std::array<Rgba8, 16> unused_window;
    OSMesaContext context = OSMesaCreateContextAttribs(kAttributes.data(), nullptr);
    if (context == nullptr || OSMesaMakeCurrent(context, unused_window.data(), GL_UNSIGNED_BYTE, 4, 4) == 0)
        throw std::runtime_error("OSMesa has no OpenGL 3.3");
    const std::string renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    if (!renderer.starts_with("llvmpipe")) throw std::runtime_error("OSMesa draws with " + renderer + ", not llvmpipe");
}

void bind_target(u32 width, u32 height) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (const auto& [format, attachment] : {std::pair<GLenum, GLenum>{GL_RGBA8, GL_COLOR_ATTACHMENT0},
                                             {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT}}) {
        GLuint buffer = 0;
        glGenRenderbuffers(1, &buffer);
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorage(GL_RENDERBUFFER, format, static_cast<GLsizei>(width), static_cast<GLsizei>(height));
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    }
    glViewport(0, 0, static_cast<GLsizei>(width), static_cast<GLsizei>(height));
    glEnable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glDisable(GL_STENCIL_TEST);
}

void clear() { glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT); }

Image read_target(u32 width, u32 height) {
    Image image(static_cast<int>(width), static_cast<int>(height));
    glReadPixels(0, 0, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
    return flipped(std::move(image));
}

void use_program(const std::string& vertex, const std::string& fragment) {
    const GLuint program = glCreateProgram();
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        const GLuint shader = glCreateShader(stage);
        const std::array texts{"#version 330\n", (stage == GL_VERTEX_SHADER ? vertex : fragment).c_str()};
        glShaderSource(shader, texts.size(), texts.data(), nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    if (glGetError() != GL_NO_ERROR) throw std::runtime_error("a shader of the peer does not compile");
    for (int unit = 0; unit < 4; ++unit) glUniform1i(uniform(("t" + std::to_string(unit)).c_str()), unit);
}

GLint uniform(const char* name) {
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return glGetUniformLocation(program, name);
}

void set_matrix(const char* name, const glm::mat4& matrix) {
    glUniformMatrix4fv(uniform(name), 1, GL_FALSE, glm::value_ptr(matrix));
}

GLuint bind_texture(u32 unit, const Image& image, bool mipmaps) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 flipped(image).pixels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, mipmaps ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    if (mipmaps) glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

void bind_buffer(GLenum target, ByteView content) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(content.size()), content.data(), GL_STATIC_DRAW);
}

GLuint make_vertex_array(ByteView vertices, std::span<const u32> attribute_floats, ByteView indices) {
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    bind_buffer(GL_ARRAY_BUFFER, vertices);
    bind_buffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    const auto stride =
        static_cast<GLsizei>(sizeof(float) * std::accumulate(attribute_floats.begin(), attribute_floats.end(), 0U));
    std::size_t offset = 0;
    for (GLuint input = 0; input < attribute_floats.size(); offset += sizeof(float) * attribute_floats[input++]) {
        glEnableVertexAttribArray(input);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
        const auto* start = reinterpret_cast<const void*>(offset);
        glVertexAttribPointer(input, static_cast<GLint>(attribute_floats[input]), GL_FLOAT, GL_FALSE, stride, start);
    }
    return array;
}

}  // namespace pica200::bench::gl
