// The inspection that a studio runs on each delivery.
#pragma once

#include "pica200/scene/check/budget.h"
#include "pica200/scene/check/find_assets.h"

namespace pica200 {

struct CheckOptions {
    Budget budget;
    std::string preset;   ///< what bare models are drawn with; the default if empty
    bool strict = false;  ///< warnings fail too
    bool thumbnails = false;
};

/// Checks the assets side by side and draws each: a preset on the mascot, and a scene at each turning point. An asset
/// that cannot be read fails alone. `on_done` is called after each, from any thread.
std::vector<AssetReport> check_assets(std::span<const AssetName> assets, const CheckOptions& options,
                                      const std::function<void()>& on_done = {});

}  // namespace pica200
