#pragma once

#include <set>

#include "pica200/scene/notes.h"
#include "pica200/scene/preset/look.h"

namespace pica200 {

/// A "set" reaches several materials, and must mean something to at least one of them.
class SetChecker {
public:
    /// `set` was applied to this material.
    void note(const Json* set, const Look& look, const Material& material);

    /// Refuses a key that no preset has, and lists those that no material is drawn with.
    void check(std::vector<SceneNote>& idle_values) const;

private:
    struct Entry {
        const Json* set = nullptr;
        std::vector<std::shared_ptr<const Preset>> presets{};
        std::vector<std::string> expressions{"auto"};
        std::set<const Json*> acting{};  ///< the values that some material is drawn with
    };

    static const Parameter& parameter_for(const Entry& entry, const Json::Member& setting);

    std::vector<Entry> entries_;
};

}  // namespace pica200
