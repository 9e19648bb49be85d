// A scene's "timeline": keys for any value of the scene document, which is read again for each moment.
//
//     "timeline": {"models/hero/set/recolor": [[0, 0], [1.5, 1, "smooth"]], "camera/yaw": [[0, 25], [3, 60]]}
//
// A track's name is the path of its value, with "~1" for a slash and "~0" for a tilde within a name. A key is
// [seconds, value] or [seconds, value, ease], the ease being that of the way to the next key. Numbers, colours and
// lists or objects of them are mixed; anything else switches at its key.
#pragma once

#include <functional>

#include "pica200/base/json.h"

namespace pica200 {

inline constexpr std::size_t kMaxTimelineKeys = 10'000;

enum class Ease : u8 { Linear, Smooth, Step };

constexpr std::array<std::string_view, 3> names_of(Ease /*tag*/) { return {"linear", "smooth", "step"}; }

class Timeline {
public:
    /// The document must have a "timeline".
    explicit Timeline(const Json& document);

    /// The document as it is at that time, without its timeline.
    [[nodiscard]] Json at(double seconds) const;
    /// The time of the last key.
    [[nodiscard]] double end() const;
    /// The keys of the tracks that do more than move things, and the moments half way between them, in order.
    [[nodiscard]] std::vector<double> turning_points() const;
    /// Visits documents that between them hold every key, and some moments between the keys that turn a model. For the
    /// keys of a single model the document has that model alone, so that a crowd is not read again for each of them.
    void for_each_key(const std::function<void(const Json&)>& visit) const;

private:
    struct Key {
        double time = 0;
        Json value;
        Ease ease = Ease::Linear;
    };
    struct Track {
        std::vector<std::string> path;
        std::vector<Key> keys;

        /// In lower case; empty unless the track lies within one of "models".
        [[nodiscard]] std::string model() const;
        /// Whether all that lies between two of its keys can be drawn just as they can.
        [[nodiscard]] bool only_moves() const;
    };
    using Tracks = std::vector<const Track*>;

    static void apply(Json& document, const Track& track, double seconds);
    static std::vector<double> telling_times(const Tracks& tracks);

    [[nodiscard]] Track read_track(const Json::Member& json) const;
    void steady_the_framing(const Track& track);

    Json base_;
    std::vector<Track> tracks_;
};

}  // namespace pica200
