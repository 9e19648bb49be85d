// Assimp's small types as GLM's. Templates, so that this header needs none of Assimp's.
#pragma once

#include <glm/mat4x4.hpp>
#include <span>

namespace pica200 {

template <class Vector>
glm::vec3 to_vec3(const Vector& vector) {
    return {vector.x, vector.y, vector.z};
}

template <class Matrix>
glm::dmat4 to_glm(const Matrix& m) {
    return {m.a1, m.b1, m.c1, 0, m.a2, m.b2, m.c2, 0, m.a3, m.b3, m.c3, 0, m.a4, m.b4, m.c4, 1};
}

/// One of Assimp's arrays, which may be null whatever its count says.
template <class T>
std::span<const T> items_of(const T* first, unsigned count) {
    return {first, first == nullptr ? 0 : count};
}

}  // namespace pica200
