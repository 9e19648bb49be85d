// A preset as one material wears it.
#pragma once

#include "pica200/scene/preset/preset.h"

namespace pica200 {

struct Look {
    std::shared_ptr<const Preset> preset;
    std::vector<ParameterValue> values;               ///< one for each parameter
    std::shared_ptr<const std::vector<Pass>> passes;  ///< those that apply with these values

    /// The slots that formulas read, with the engine's left at zero.
    [[nodiscard]] std::vector<glm::vec4> numbers() const;
    /// Whether a pass reads the parameter, or a condition chooses passes by it.
    [[nodiscard]] bool depends_on(std::size_t parameter) const;
};

/// Starts from the preset's defaults and the model, then applies each "set" object in order. Keys that the preset does
/// not have are skipped, because other materials may have them.
Look make_look(std::shared_ptr<const Preset> preset, const MaterialFacts& facts, std::span<const Json* const> sets,
               const Loader& loader);

}  // namespace pica200
