#include <algorithm>
#include <array>
#include <vector>

#include "pica200/assets/texture/resize.h"

namespace pica200 {
namespace {

/// Works outwards from the visible texels, one ring at a time.
class ColorSpreader {
public:
    explicit ColorSpreader(Image& image) : image_(image), states_(image.pixels.size()) {
        for (std::size_t i = 0; i < states_.size(); ++i)
            states_[i] = image.pixels[i].a == 0 ? State::Clear : State::Colored;
    }

    void spread() {
        std::vector<Place> ring;
        for (int y = 0; y < image_.height; ++y) {
            for (int x = 0; x < image_.width; ++x)
                if (image_.at(x, y).a != 0) queue_around({x, y}, ring);
        }
        while (!ring.empty()) {
            for (const Place place : ring) color_from_neighbors(place);
            for (const Place place : ring) state_at(place) = State::Colored;
            std::vector<Place> next;
            for (const Place place : ring) queue_around(place, next);
            ring = std::move(next);
        }
    }

private:
    enum class State : u8 { Clear, Queued, Colored };
    struct Place {
        int x;
        int y;
    };

    State& state_at(Place place) { return states_[static_cast<std::size_t>(place.y) * image_.width + place.x]; }

    /// Calls `visit(place, wrapped)`. A repeating texture's edge is mixed with the opposite one, so those count too.
    template <class Visit>
    void for_each_neighbor(Place centre, Visit visit) {
        const auto wrap = [](int at, int side) { return at < 0 ? side - 1 : at == side ? 0 : at; };
        for (int y = centre.y - 1; y <= centre.y + 1; ++y) {
            for (int x = centre.x - 1; x <= centre.x + 1; ++x) {
                const Place place{wrap(x, image_.width), wrap(y, image_.height)};
                visit(place, place.x != x || place.y != y);
            }
        }
    }

    void queue_around(Place centre, std::vector<Place>& ring) {
        for_each_neighbor(centre, [&](Place place, bool /*wrapped*/) {
            if (state_at(place) != State::Clear) return;
            state_at(place) = State::Queued;
            ring.push_back(place);
        });
    }

    void color_from_neighbors(Place centre) {
        constexpr u32 kOwnSideWeight = 4096;  // the opposite edge decides only where nothing else does
        std::array<u32, 3> sums{};
        u32 total = 0;
        for_each_neighbor(centre, [&](Place place, bool wrapped) {
            if (state_at(place) != State::Colored) return;
            const Rgba8 texel = image_.at(place.x, place.y);
            const u32 weight = wrapped ? 1 : kOwnSideWeight;
            for (std::size_t c = 0; c < sums.size(); ++c) sums[c] += weight * texel[c];
            total += weight;
        });
        const auto mean = [&](u32 sum) { return static_cast<u8>((sum + total / 2) / std::max(total, 1U)); };
        image_.at(centre.x, centre.y) = {mean(sums[0]), mean(sums[1]), mean(sums[2]), 0};
    }

    Image& image_;
    std::vector<State> states_;
};

}  // namespace

void spread_visible_colors(Image& image) {
    if (std::ranges::any_of(image.pixels, [](Rgba8 texel) { return texel.a == 0; })) ColorSpreader(image).spread();
}

}  // namespace pica200
