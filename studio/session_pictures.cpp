// The requests that draw.
#include "pica200/base/png.h"
#include "pica200/golden/explain/explain.h"
#include "pica200/pica/trace/citrace.h"
#include "pica200/scene/read/values.h"
#include "pica200/scene/render.h"
#include "pica200/scene/sequence.h"
#include "pica200/studio/command_line.h"
#include "pica200/studio/facts.h"
#include "pica200/studio/session.h"

namespace pica200::studio {
namespace {

struct RequestedView {
    double time = 0;
    Plane plane = Plane::Color;
    ReplayOptions replay;

    explicit RequestedView(const Json& request) : time(request.at("time").number(0, kMaxSceneSeconds)) {
        if (const Json* name = request.find("plane")) plane = name->choice<Plane>("plane");
        if (const Json* draw = request.find("draw")) replay.last_draw = draw->integer(0);
        if (const Json* stage = request.find("stage")) replay.last_stage = stage->integer(0, kStageCount - 1);
    }

    Image draw(const Trace& trace, Gpu& gpu) const {
        gpu.replay(trace, replay);
        return read_picture(gpu, trace.annotations, plane);
    }
};

}  // namespace

Answer Session::frame(const Json& request) {
    const RequestedView view(request);
    const Scene& scene = scene_for(request);
    const CompiledFrame compiled = compile_frame(scene, view.time);
    const Image picture = view.draw(compiled.trace, gpu_);
    Answer result;
    if (const Json* scope = request.find("scope")) {
        // The budget and the diagnostics are those of the whole frame.
        if (view.replay.last_draw) gpu_.replay(compiled.trace);
        result.facts = frame_facts(scene, view.time, *scope, compiled, gpu_);
    }
    result.facts["width"] = picture.width;
    result.facts["height"] = picture.height;
    const auto* pixels = reinterpret_cast<const u8*>(picture.pixels.data());
    result.content.assign(pixels, pixels + picture.pixels.size() * sizeof(Rgba8));
    return result;
}

Answer Session::explain(const Json& request) {
    const RequestedView view(request);
    const Json::Array& pixel = request.at("pixel").items(2, 2);
    const PixelPosition position{pixel[0].integer(0), pixel[1].integer(0)};
    const Trace compiled = compile(scene_for(request), view.time);
    return {explanation_as_json(explain_pixels(compiled, gpu_, {&position, 1}, std::nullopt, view.replay).front())};
}

Answer Session::png(const Json& request) {
    const RequestedView view(request);
    return {.content = encode_png(view.draw(compile(scene_for(request), view.time), gpu_))};
}

Answer Session::animation(const Json& request) {
    const Scene& edited = scene_for(request);
    const Scene scene = edited.duration() > edited.time() ? edited : Scene(with_turntable(edited), cache_);
    const FrameRange range = whole_range(scene);
    std::vector<PngFrame> frames(range.count);
    render_frames(scene, range, {}, {},
                  [&](u32 number, const Image& picture) { frames[number] = compress_png_frame(picture); });
    return {.content = encode_animated_png(frames, range.frames_per_second)};
}

Answer Session::trace(const Json& request) {
    return {.content = encode_citrace(compile(scene_for(request), RequestedView(request).time))};
}

Answer Session::command(const Json& request) {
    const RequestedView view(request);
    const Scene& scene = scene_for(request);
    const Path here = real_path(".");
    std::optional<Words> words;
    if (is_saved(scene)) words = Words{(Path(".") / path_from(here, scene_file_)).string()};
    if (scene_file_.empty()) words = render_arguments(relocated(scene.document(), here));
    if (!words) return {Json::object({{"command", {}}})};
    words->insert(words->begin(), {"pica200", "render"});
    const auto add = [&](const char* option, const Json& value) {
        words->insert(words->end(), {option, value.dump()});
    };
    if (view.time != 0 || scene.time() != 0) add("--time", view.time);
    if (view.replay.last_draw) add("--stop-after-draw", *view.replay.last_draw);
    if (view.replay.last_stage) add("--stop-after-stage", *view.replay.last_stage);
    constexpr std::array kOutputOptions{"-o", "--raw-depth", "--stencil", "--depth"};
    words->insert(words->end(), {kOutputOptions[static_cast<std::size_t>(view.plane)], "render.png"});
    return {Json::object({{"command", shell_line(*words)}})};
}

}  // namespace pica200::studio
