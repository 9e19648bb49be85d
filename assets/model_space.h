#pragma once

#include "pica200/assets/model.h"

namespace pica200 {

/// Moves and scales the root node so that this box stands on the origin with its longest side 1.
inline void fit_to_model_space(Model& model, glm::dvec3 low, glm::dvec3 high) {
    const glm::dvec3 size = high - low;
    const double longest = glm::max(size.x, glm::max(size.y, size.z));
    if (!(longest > 0)) return;
    glm::dmat4 fit(1 / longest);
    fit[3] = glm::dvec4(-glm::dvec3(low.x + size.x / 2, low.y, low.z + size.z / 2) / longest, 1);
    model.nodes[0].local = fit * model.nodes[0].local;
    model.file_size *= longest;
}

}  // namespace pica200
