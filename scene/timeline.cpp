#include "pica200/scene/timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "pica200/scene/preset/values/formula.h"
#include "pica200/scene/read/values.h"
#include "pica200/scene/scene.h"

namespace pica200 {
namespace {

constexpr std::array<std::string_view, 20> kKeyable{
    "models", "model",    "preset",   "outline", "set",        "materials", "variant", "hide", "clip",   "clip_start",
    "speed",  "position", "rotation", "scale",   "background", "camera",    "lights",  "fog",  "ground", "maps"};

std::string unescaped_step(std::string_view step) {
    std::string name;
    for (std::size_t i = 0; i < step.size(); ++i) {
        const bool escaped = step.substr(i, 2) == "~0" || step.substr(i, 2) == "~1";
        name += !escaped ? step[i] : step[++i] == '0' ? '~' : '/';
    }
    return name;
}

Json mixed(const Json& from, const Json& to, double share) {
    if (from.is_number() && to.is_number()) {
        const double low = std::min(from.number(), to.number());
        const double high = std::max(from.number(), to.number());
        return Json(std::clamp(from.number() + (to.number() - from.number()) * share, low, high)).placed_at(from);
    }
    if (from.is_text() && to.is_text() && parse_hex_color(from.text()) && parse_hex_color(to.text())) {
        const glm::vec4 start = to_unit_range(from.color());
        return Json(hex_color(to_color(start + (to_unit_range(to.color()) - start) * static_cast<float>(share))))
            .placed_at(from);
    }
    Json result = from;
    if (from.is_array() && to.is_array() && from.items().size() == to.items().size()) {
        for (std::size_t i = 0; i < from.items().size(); ++i)
            result.edit_items()[i] = mixed(from.items()[i], to.items()[i], share);
    } else if (from.is_object() && to.is_object()) {
        for (const Json::Member& member : from.members()) {
            if (const Json* other = to.find(member.key)) result[member.key] = mixed(member.value, *other, share);
        }
    }
    return result;
}

Json& member_on(Json& object, std::span<const std::string> path, std::size_t step) {
    return object.member(path[step], step > 0 && has_exact_keys(path[step - 1]));
}

/// Makes what is missing on the way, so that errors there point at `place`.
Json& parent_of(Json& document, std::span<const std::string> path, const Json& place) {
    Json* object = &document;
    for (std::size_t step = 0; step + 1 < path.size(); ++step) {
        object = &member_on(*object, path, step);
        if (object->is_null() || *object == Json(true)) *object = Json::object().placed_at(place);
    }
    return *object;
}

/// A misspelt model or light would otherwise become a new one.
void check_track_owner(const Json& document, std::span<const std::string> path, const Json& place) {
    const bool of_model = same_name(path[0], "models");
    if (path.size() < 2 || (!of_model && !same_name(path[0], "lights"))) return;
    std::vector<std::string_view> names;
    if (const Json* owners = document.find(path[0])) {
        for (const Json::Member& owner : owners->members()) names.emplace_back(owner.key);
    } else if (!of_model) {
        names.emplace_back("key");
    }
    (void)Json(path[1]).placed_at(place).choice(names, of_model ? "model" : "light");
}

/// They may be meant for the preset of a model that has been left out.
void erase_shared_settings(Json& document) {
    document.erase("set");
    const Json* materials = document.find("materials");
    if (materials == nullptr) return;
    for (const Json::Member& material : Json::Object(materials->members()))
        document["materials"][material.key].erase("set");
}

}  // namespace

Timeline::Timeline(const Json& document) : base_(document) {
    base_.erase("timeline");
    std::size_t keys = 0;
    for (const Json::Member& json : document.at("timeline").members()) {
        keys += json.value.items().size();
        if (keys > kMaxTimelineKeys)
            json.value.fail(fmt::format("over {} keys", kMaxTimelineKeys), "split the sequence");
        steady_the_framing(tracks_.emplace_back(read_track(json)));
    }
}

Timeline::Track Timeline::read_track(const Json::Member& json) const {
    Track track;
    for (const std::string_view step : split_at(json.key, '/')) track.path.push_back(unescaped_step(step));
    if (!find_name(kKeyable, track.path[0]) || track.path.size() > kMaxJsonDepth) {
        json.value.fail(
            fmt::format("\"{}\" is not the path of a value that can change", json.key),
            "write a parameter as \"set/NAME\"; to start the path, " + list_choices(kKeyable, track.path[0]));
    }
    check_track_owner(base_, track.path, json.value);
    for (const Json& key : json.value.items(1, kMaxTimelineKeys)) {
        const Json::Array& fields = key.items(2, 3);
        const double time = fields[0].number(0, kMaxSceneSeconds);
        if (!track.keys.empty() && time <= track.keys.back().time) {
            key.fail("the key is not later than the one before it", "put the keys in order of time");
        }
        track.keys.push_back({time, fields[1], fields.size() > 2 ? fields[2].choice<Ease>("ease") : Ease::Linear});
    }
    return track;
}

void Timeline::steady_the_framing(const Track& track) {
    if (track.path.size() != 2 || !same_name(track.path[0], "camera")) return;
    const bool tilts = same_name(track.path[1], "pitch");
    if (!tilts && !same_name(track.path[1], "yaw")) return;
    Json& fit = base_["camera"]["fit"];
    const bool chosen_here = fit.is_null() || fit.file().empty();
    if (chosen_here && fit != Json("sphere")) fit = tilts ? "sphere" : "turn";
}

std::string Timeline::Track::model() const {
    return path.size() > 2 && same_name(path[0], "models") ? lower_case(path[1]) : "";
}

bool Timeline::Track::only_moves() const {
    constexpr std::array<std::string_view, 6> kMoving{"camera", "position",   "rotation",
                                                      "scale",  "clip_start", "background"};
    return find_name(kMoving, path[model().empty() ? 0 : 2]).has_value();
}

std::vector<double> Timeline::turning_points() const {
    std::set<double> keyed;
    for (const Track& track : tracks_)
        for (const Key& key : track.keys)
            if (!track.only_moves()) keyed.insert(key.time);
    std::vector<double> times;
    for (const double time : keyed) {
        if (!times.empty()) times.push_back((times.back() + time) / 2);
        times.push_back(time);
    }
    return times;
}

void Timeline::apply(Json& document, const Track& track, double seconds) {
    const auto next = std::ranges::upper_bound(track.keys, seconds, {}, &Key::time);
    const Key& key = next == track.keys.begin() ? *next : *std::prev(next);
    Json& parent = parent_of(document, track.path, key.value);
    Json value = key.value;
    if (next != track.keys.begin() && next != track.keys.end() && key.ease != Ease::Step) {
        const double share = (seconds - key.time) / (next->time - key.time);
        value = mixed(key.value, next->value, key.ease == Ease::Smooth ? share * share * (3 - 2 * share) : share);
    }
    member_on(parent, track.path, track.path.size() - 1) = std::move(value);
    if (same_name(track.path.back(), "clip")) parent["clip_start"] = key.time;
}

Json Timeline::at(double seconds) const {
    Json document = base_;
    for (const Track& track : tracks_) apply(document, track, seconds);
    return document;
}

double Timeline::end() const {
    double last = 0;
    for (const Track& track : tracks_) last = std::max(last, track.keys.back().time);
    return last;
}

std::vector<double> Timeline::telling_times(const Tracks& tracks) {
    constexpr int kTurnSamples = 8;
    std::vector<double> times{0};
    for (const Track* track : tracks) {
        const int samples = same_name(track->path.back(), "rotation") ? kTurnSamples : 1;
        double previous = track->keys.front().time;
        for (const Key& key : track->keys) {
            for (int left = 0; left < samples; ++left)
                times.push_back(key.time - (key.time - previous) * left / samples);
            previous = key.time;
        }
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

void Timeline::for_each_key(const std::function<void(const Json&)>& visit) const {
    std::map<std::string, Tracks> by_model;
    for (const Track& track : tracks_) by_model[track.model()].push_back(&track);
    const Tracks shared = std::exchange(by_model[""], {});
    by_model.erase("");
    for (const double time : telling_times(shared)) visit(at(time));

    for (const auto& [name, own] : by_model) {
        Json alone = base_;
        alone["models"] = Json::object({{name, base_.at("models").at(name)}});
        for (const double time : telling_times(own)) {
            Json document = alone;
            for (const Tracks* tracks : {&shared, &own}) {
                for (const Track* track : *tracks) apply(document, *track, time);
            }
            erase_shared_settings(document);
            visit(document);
        }
    }
}

}  // namespace pica200
