// Presets and scenes as people type them, right and wrong.
#include <fmt/core.h>

#include <random>

#include "easel.h"
#include "pica200/pica/trace/citrace.h"
#include "pica200/scene/timeline.h"

namespace pica200::test {
namespace {

Bytes trace_of(const Path& scene, const Json& options = {}) {
    return encode_citrace(compile(Scene::open(scene.string(), options)));
}

TEST_CASE("A byte-order mark, CRLF, comments, letter case and backslashes change nothing", "[scene][typed]") {
    const ScratchFolder folder;
    folder.write("looks/clean.json", R"({"version": 1, "extends": "cel-hull", "set": {"ink": "#aa00ff"},
        "passes": {"surface": {"stages": [{"rgb": "(primary + secondary) * color_map"}]}}})");
    folder.write("looks/typed.json",
                 "\xEF\xBB\xBF// mine\r\n{\"Version\": 1, \"EXTENDS\": \"Cel-Hull\", /* violet */\r\n"
                 "\"Set\": {\"Ink\": \"AA00FF\"}, \"Passes\": {\"Surface\": {\"Stages\":\r\n"
                 "[{\"RGB\": \"( Primary+SECONDARY )*Color_Map\"}]}}}\r\n");
    const Path clean = folder.write("clean.json", R"({"version": 1, "model": "cube", "preset": "looks/clean.json",
        "size": "64x48", "background": "#102030", "timeline": {"camera/yaw": [[0, 10, "smooth"], [1, 20]]}, "time": 0.3})");
    const Path typed = folder.write(
        "typed.JSON",
        "\xEF\xBB\xBF{\"VERSION\": 1.0, \"Model\": \"Cube\", \"Preset\": \"looks\\\\typed.json\", // comment\r\n"
        "\"Size\": \"64X48\", \"Background\": \"102030FF\",\r\n"
        "\"Timeline\": {\"Camera/Yaw\": [[0, 10, \"Smooth\"], [1, 20]]}, \"Time\": 3e-1}\r\n");
    CHECK(render(Scene::open(clean.string())) == render(Scene::open(typed.string())));
}

struct Refusal {
    std::string text;
    std::vector<std::string_view> message;
};

std::string repeated(int count, const std::string& pattern) {
    std::string text;
    for (int i = 0; i < count; ++i) text += (i > 0 ? "," : "") + fmt::format(fmt::runtime(pattern), i);
    return text;
}

void check_refusals(const std::vector<Refusal>& refusals, bool as_preset) {
    const ScratchFolder folder;
    folder.write("loop.json", R"({"version": 1, "extends": "./bad.json"})");
    folder.write("cut.png", "\x89PNG\r\n\x1a\n");
    folder.write("bad.pica", "#include <layout>\n.proc main\n    jump r0\n.end\n");
    const auto cache = std::make_shared<AssetCache>();
    for (const Refusal& refusal : refusals) {
        const std::string file = folder.write("bad.json", "{\"version\": 1,\n" + refusal.text + "}").string();
        cache->forget(file);
        const std::string error = error_from([&] {
            compile(as_preset ? Scene::open("cube", Json::object({{"preset", file}}), cache)
                              : Scene::open(file, {}, cache));
        });
        INFO(refusal.text.substr(0, 200));
        for (const std::string_view part : refusal.message) CHECK_THAT(error, has_text(part));
    }
}

TEST_CASE("A scene is refused with its file, its place and the names that exist", "[scene][typed]") {
    check_refusals(
        {{R"("clip": "idel")", {"bad.json", "line 2, /clip", "choose from: idle"}},
         {R"("hide": "horn")", {"/hide", "horns", "eyes"}},
         {R"("variant": "night")", {"/variant", "dusk, bloom"}},
         {R"("materials": {"skin": {}})", {"/materials/skin", "face, body"}},
         {R"("set": {"recolour": 1})", {"/set/recolour", "did you mean \"recolor\"", "tint"}},
         {R"("set": {"expression": "cross"})", {"/set/expression", "closed"}},
         {R"("preset": "toon")", {"/preset", "cel-hull"}},
         {R"("camra": {})", {"did you mean \"camera\""}},
         {R"("size": "400x240" "time": 1)", {"bad.json", "line 2"}},
         {R"("time": 1, "time": 2)", {"bad.json", "line 2", "twice"}},
         {R"("time": "1")", {"/time", "expected a number", "fix:"}},
         {R"("set": {"recolor": 2})", {"/set/recolor", "from 0 to 1"}},
         {R"("set": {"tint": "reddish"})", {"/set/tint", "#RRGGBB"}},
         {R"("model": "gone.glb")", {"/model", "gone.glb"}},
         {R"("set": {"color_map": "gone.png"})", {"/set/color_map", "gone.png"}},
         {R"("set": {"color_map": "cut.png"})", {"cut.png"}},
         {R"("size": "1025x10")", {"/size", "1024"}},
         {R"("size": "600x600", "antialias": "2x2")", {"/antialias", "1200x1200"}},
         {R"("timeline": {"set/recolor": [[1, 0], [0, 1]]})", {"order of time"}},
         {R"("timeline": {"set/recolor": [[0, 0], [9, 7]]})", {"/timeline/set", "from 0 to 1"}},
         {R"("timeline": {"recolor": [[0, 0]]})", {"set/NAME"}},
         {R"("models": {"a": {"model": "cube"}}, "timeline": {"models/b/scale": [[0, 1]]})", {"choose from: a"}},
         {R"("extends": "cel")", {"this is a preset", "--preset"}},
         {"\"lights\": {" + repeated(9, R"("{}": {{}})") + "}", {"9 lights"}},
         {R"("model": "cube", "models": {)" + repeated(257, R"("{}": {{}})") + "}", {"256"}},
         {R"("timeline": {"scale": [)" + repeated(10'001, "[{}, 1]") + "]}", {"10000 keys"}},
         {"\"set\": " + std::string(40, '[') + std::string(40, ']'), {"32"}}},
        false);
}

TEST_CASE("A preset is refused with its file, its place and the hardware's budget", "[scene][typed]") {
    const auto surface = [](const std::string& members) {
        return R"("extends": "cel", "passes": {"surface": {)" + members + "}}";
    };
    const auto stage = [&](const std::string& rgb) { return surface(R"("stages": [{"rgb": ")" + rgb + "\"}]"); };
    check_refusals(
        {{R"("extends": "loop.json")", {"loop.json", "circular", "fix:"}},
         {R"("extends": "gone.json")", {"bad.json", "/extends", "gone.json"}},
         {R"("description": "nothing")", {"no passes"}},
         {R"("extends": "cel", "set": {"band": 1})", {"/set/band", "did you mean \"bands\""}},
         {R"("extends": "cel", "parameters": {"a": {"type": "number", "default": 5}})", {"from 0 to 1"}},
         {surface("\"stages\": [" + repeated(7, R"({{"rgb": "vertex"}})") + "]"), {"needs 7 stages", "has 6"}},
         {surface(R"("textures": {"texture3": {"map": "color_map"}})"), {"needs 4 image units", "has 3"}},
         {surface(R"("textures": {"texture1": {"map": "color_map", "coordinates": "reflection"}})"), {"only unit 0"}},
         {surface(R"("shader": "bad.pica")"), {"bad.pica", "3:", "jump"}},
         {surface(R"("when": {"shiny": {}})"), {"unknown parameter", "specular"}},
         {stage("texture0 * primary * vertex"), {"/passes/surface/stages/0/rgb", "more than one hardware operation"}},
         {stage("lerp(ambient, specular, vertex)"), {"one RGBA colour"}},
         {stage("texture1"), {"not a parameter or an input", "texture0"}},
         {stage("previous"), {"no previous result"}},
         {stage("vertex +"), {"character 9"}},
         {stage(std::string(241, '(')), {"240 characters"}},
         {"\"extends\": [" + repeated(65, "\"unlit\"") + "]", {"over 64 presets"}},
         {R"("extends": "cel", "passes": {)" + repeated(33, R"("{}": {{}})") + "}", {"over 32 passes"}},
         {R"("extends": "cel", "parameters": {)" + repeated(257, R"("p{}": {{}})") + "}", {"over 256 parameters"}}},
        true);
}

TEST_CASE("Any stage expression is either one operation or an error", "[scene][property]") {
    constexpr std::array<std::string_view, 18> kPieces{"vertex", "texture0", "color", "lerp(", "(",   ")",
                                                       ",",      "*",        "+",     "-",     "1",   "2",
                                                       ".a",     ".x",       "#",     "1e9",   "ff0", " "};
    const Easel easel;
    std::mt19937 random(7);  // NOLINT(cert-msc*): the same cases on every run
    int accepted = 0;
    for (int round = 0; round < 400; ++round) {
        std::string text;
        for (auto length = 1 + random() % 5; length > 0; --length) text += kPieces[random() % kPieces.size()];
        const std::string error = error_from([&] {
            compile(easel.scene({R"("model": "cube", "preset": {"extends": "unlit", "passes": {"surface":
                                    {"stages": [{"rgb": ")" +
                                 text + "\"}]}}}"}));
        });
        INFO(text);
        accepted += error == "no error" ? 1 : 0;
        if (error != "no error") CHECK_THAT(error, has_text("/stages/0/rgb"));
    }
    CHECK(accepted > 20);
}

TEST_CASE("An option wins over what a scene says of single models, and over its timeline", "[scene]") {
    const ScratchFolder folder;
    const Path scene = folder.write("scene.json", R"({"version": 1, "lights": {"sun": {"yaw": 5, "color": "#ff0000"}},
        "models": {"a": {"model": "cube", "preset": "cel", "set": {"opacity": 0.5}}},
        "timeline": {"models/a/set/opacity": [[0, 0.1]]}})");
    const Path plain = folder.write("plain.json", R"({"version": 1, "lights": {"sun": {"yaw": 70, "color": "#ff0000"}},
        "models": {"a": {"model": "cube", "preset": "phong"}}})");
    CHECK(trace_of(scene, Json::parse(R"({"preset": "phong", "set": {"opacity": 1}, "lights": {"key": {"yaw": 70}}})",
                                      "")) == trace_of(plain));
}

TEST_CASE("A timeline mixes numbers, colours and lists, and switches the rest", "[scene]") {
    const Timeline timeline(Json::parse(R"({"timeline": {
        "scale": [[1, 1, "smooth"], [3, 2]], "background": [[0, "#000000"], [2, "#ff8040"]],
        "position": [[0, [0, 0, 0], "step"], [2, [2, 4, 6]], [4, [4, 4, 4]]], "clip": [[0, "walk"], [1.25, "run"]]}})",
                                        ""));
    CHECK(timeline.at(1.5).dump() ==
          Json::parse(R"({"scale": 1.15625, "background": "#bf6030", "position": [0, 0, 0], "clip": "run",
                          "clip_start": 1.25})",
                      "")
              .dump());
    CHECK(timeline.at(3).at("position") == Json::array({3, 4, 5}));
    CHECK(timeline.at(0).at("scale") == Json(1));
    CHECK(timeline.at(9).at("scale") == Json(2));
}

TEST_CASE("The framing holds every key of a model, whose settings may be meant for another", "[scene]") {
    const Scene scene(Json::parse(R"({"model": "cube", "set": {"shininess": 9},
        "models": {"A": {}, "b": {"preset": "phong"}}, "timeline": {"models/a/position": [[0, [0, 0, 0]], [2, [8, 0, 0]]]},
        "camera": {"yaw": 0, "pitch": 0}})",
                                  ""));
    CHECK(scene.duration() == 2);
    CHECK(compile_frame(scene, 0).camera_target.x == Approx(4));
}

TEST_CASE("The cache makes a value once, forgets a changed file, and keeps to its budget", "[scene]") {
    AssetCache cache(10'000);
    int made = 0;
    const auto get = [&](int key) {
        return *cache.get<int>(CacheKey("test").add(key), [&](CacheNotes& notes) {
            notes = {.bytes = 3000, .files = {fmt::format("{}.png", key)}};
            return ++made;
        });
    };
    CHECK(get(1) == 1);
    CHECK(get(2) == 2);
    CHECK(get(1) == 1);
    CHECK(get(3) == 3);  // drops 2, which has gone unused for longest
    CHECK(get(1) == 1);
    CHECK(get(2) == 4);
    cache.forget("./1.png");
    CHECK(get(1) == 5);
    CHECK(cache.bytes() <= 10'000);
}

}  // namespace
}  // namespace pica200::test
