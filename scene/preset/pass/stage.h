// Combiner stages from the equations that people write.
#pragma once

#include "pica200/scene/preset/values/formula.h"

namespace pica200 {

struct Stage {
    std::string rgb_text;  ///< as written; empty for a half that passes the previous result on
    std::string alpha_text;
    CombinerStage hardware;
    std::array<std::optional<Formula>, 4> constant;  ///< each channel takes its own lane of its formula

    [[nodiscard]] CombinerStage operator()(Numbers numbers) const;
};

/// Adds the names of the fragment inputs that every pass has.
void add_stage_inputs(Symbols& symbols);

/// Reads a list of {"rgb", "alpha", "save"}. `final_alpha`, if given, becomes the alpha half of the last stage, or of
/// one more stage if that has no room for it. Refuses more than the hardware has.
std::vector<Stage> read_stages(const Json& stages, const Json* final_alpha, Symbols& symbols);

}  // namespace pica200
