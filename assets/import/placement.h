#pragma once

#include "pica200/assets/mesh/geometry.h"

namespace pica200 {

/// How a node's matrix acts on each kind of attribute.
class Placement {
public:
    explicit Placement(const glm::dmat4& matrix) : matrix_(matrix) {
        const glm::dmat3 axes = glm::dmat3(matrix) / glm::length(matrix[0]);
        axes_ = axes;
        normals_ = glm::transpose(glm::inverse(axes));
        mirrors_ = glm::determinant(axes) < 0;
    }

    /// A mirror would turn a triangle's front inwards.
    [[nodiscard]] Triangle wound(const Triangle& t) const { return mirrors_ ? Triangle{t[0], t[2], t[1]} : t; }
    [[nodiscard]] glm::vec3 position(glm::vec3 p) const { return matrix_ * glm::dvec4(p, 1); }
    [[nodiscard]] glm::vec3 normal(glm::vec3 n) const { return unit_or(normals_ * n, {}); }
    [[nodiscard]] glm::vec3 stretched_normal(glm::vec3 n) const { return normals_ * n; }
    [[nodiscard]] glm::vec4 tangent(glm::vec4 t) const {
        return {unit_or(axes_ * glm::vec3(t), {}), (t.w < 0) != mirrors_ ? -1 : 1};
    }
    /// What to add to the placed normal `from` to reach the direction of `to`.
    [[nodiscard]] glm::vec3 normal_change(glm::vec3 from, glm::vec3 to) const {
        return normals_ * (to - from) / glm::length(normals_ * from);
    }

private:
    glm::dmat4 matrix_;
    glm::mat3 axes_{};
    glm::mat3 normals_{};
    bool mirrors_ = false;
};

}  // namespace pica200
