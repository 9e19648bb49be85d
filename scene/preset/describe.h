// Presets as text, for `pica200 presets` and the reference page.
#pragma once

#include "pica200/scene/preset/look.h"

namespace pica200 {

/// The most that any copy of a pass uses.
struct PassBudget {
    u32 units = 0;   ///< of kImageUnits
    u32 stages = 0;  ///< of kStageCount
    u32 tables = 0;
};

PassBudget budget_of(const Pass& pass);

/// The preset on an opaque material that has a colour, a shadow-colour and a normal map.
Look sample_look(std::shared_ptr<const Preset> preset, const Loader& loader);

/// Parameters and passes, for a terminal.
std::string describe_look(const Look& look);

/// The same as data: {"name", "description", "parameters": [...], "passes": [...]}, with each parameter's declaration
/// and present value, and each pass's budget and stages.
Json look_as_json(const Look& look);

/// A Markdown page about every built-in preset.
std::string preset_reference(const Loader& loader);

}  // namespace pica200
