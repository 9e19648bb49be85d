#pragma once

#include "pica200/pica/record/recorder.h"
#include "pica200/scene/compile/view.h"

namespace pica200 {

/// The scene's lights in view space, before a preset gives them colours.
class ViewLights {
public:
    ViewLights(std::span<const SceneLight> lights, const View& camera, AssetCache& cache);

    /// Sends the lighting state and its tables.
    void send(Recorder& recorder, const Pass& pass, const LightingRule& rule, const Look& look, Numbers numbers) const;

private:
    struct Placed {
        Light light;
        glm::vec4 color{1.0F};
        std::shared_ptr<const LightTableEntries> spot_table{};
        std::shared_ptr<const LightTableEntries> distance_table{};
    };
    struct Assignment {
        const LightRule* rule = nullptr;
        const Placed* placed = nullptr;  ///< null for a light of the preset's own
    };

    [[nodiscard]] Placed place(const SceneLight& light, const View& camera) const;
    [[nodiscard]] std::vector<Assignment> assign(const Pass& pass, const LightingRule& rule) const;
    [[nodiscard]] std::shared_ptr<const LightTableEntries> table(const Curve& curve,
                                                                 const CurveSampling& sampling) const;
    void send_tables(Recorder& recorder, LightingState& state, const LightingRule& rule, const Look& look,
                     Numbers numbers) const;

    AssetCache& cache_;
    std::vector<Placed> lights_;
};

}  // namespace pica200
