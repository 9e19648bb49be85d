// What a user should hear about a scene that can be drawn: what its import guessed, and what has no effect.
#pragma once

#include <string>
#include <vector>

#include "pica200/base/error.h"

namespace pica200 {

class Json;
class Scene;

inline constexpr const char* kNoEffectRule = "no-effect";

struct SceneNote {
    std::string rule;  ///< its name among the findings of `check`
    Problem problem;
};

/// About a value that somebody wrote, at its place.
SceneNote no_effect(const Json& value, const std::string& cause, std::string remedy = {});

/// The same for each of these keys that the object has.
void note_if_given(const Json& object, std::initializer_list<std::string_view> keys, const std::string& cause,
                   std::vector<SceneNote>& notes);

/// `is_animated` says that other moments are drawn than the scene's own.
std::vector<SceneNote> notes_on(const Scene& scene, bool is_animated = false);

/// Whether the two give some parameter different numbers, and yet give the chip the same to draw: as when `tint`
/// differs while `recolor` is 0, or on a hidden material. It compiles both.
bool differ_without_effect(const Scene& a, const Scene& b);

inline std::string to_string(const SceneNote& note) { return Error(note.problem).what(); }

}  // namespace pica200
