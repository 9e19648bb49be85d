// The scene around the models: picture, camera, key light, placement and parts.
/** @import {Json, Path} from "../core/types.js" */
/** @import {Field} from "./fields.js" */
import { objectOr, oneOrMany, valueAt, withValue } from "../core/document.js";
import { byId, titleOf } from "../core/dom.js";
import { ownValue, setValue, trackPath } from "../core/keys.js";
import { lightPath, scopePath } from "../core/scopes.js";
import { edit, on, state } from "../core/store.js";
import { choiceControl, colorControl, named, numberControl, switchControl, vectorControl } from "./controls.js";
import { showFields } from "./fields.js";

/** @type {(group: string, path: Path, value: Json, control: Field["control"], more?: Partial<Field>) => Field} */
const field = (group, path, value, control, more) => ({ group, path, value, control, label: titleOf(path[path.length - 1]), ...more });

/** @type {(low: number, high: number) => Field["control"]} */
const slider = (low, high) => (label, set) => numberControl(label, [low, high], set);

/** @type {(path: Path, label: string, choices: [Json | undefined, string][]) => Field} */
const choice = (path, label, choices) =>
    field("Picture", path, ownValue(path) ?? null, (name, set) => choiceControl(name, () => choices, set), { label, still: true });

/**
 * Switching it off also removes its keys, which would bring it back.
 * @param {string} key
 */
function feature(key) {
    const set = (/** @type {Json | undefined} */ isOn) => {
        const tracks = Object.keys(objectOr(valueAt(state.document, ["timeline"]))).filter((track) => trackPath(track)[0] === key);
        const rest = tracks.reduce((document, track) => withValue(document, ["timeline", track], undefined), state.document);
        edit(withValue(rest, [key], isOn || undefined));
    };
    return field("Picture", [key], ownValue([key]) ?? false, switchControl, { still: true, set });
}

/** @param {Path} path */
const valueNow = (path) => valueAt(state.facts.moment, path);

/** Where the chosen model stands. */
function placement() {
    const { name } = state.facts.performer;
    const placed = (/** @type {string} */ key, /** @type {Json} */ usual) => {
        const path = [...scopePath({ model: name }), key];
        const value = valueNow(path) ?? valueNow([key]) ?? usual;
        const [low, high] = { position: [-3, 3], rotation: [-360, 360] }[key] ?? [0.1, 4];
        /** @type {Field["control"]} */
        const triple = (label, set) => vectorControl(label, [low, high], set, ["x", "y", "z"]);
        return field(name ? `Model: ${name}` : "Model", path, value, Array.isArray(value) ? triple : slider(low, high), { shape: typeof value });
    };
    return [placed("position", [0, 0, 0]), placed("rotation", 0), placed("scale", 1)];
}

/** A switch for each part of the chosen model. Changing one spells out any pattern in "hide". */
function partSwitches() {
    const { name, parts } = state.facts.performer;
    const path = [...scopePath({ model: name }), "hide"];
    const literal = (/** @type {string} */ text) => text.replace(/\W/g, "\\$&");
    const patterns = oneOrMany(valueNow(path) ?? valueNow(["hide"]))
        .map((pattern) => new RegExp(`^${String(pattern).split("*").map(literal).join(".*")}$`, "i"));
    const hidden = parts.filter((part) => patterns.some((pattern) => pattern.test(part)));
    return (parts.length > 1 ? parts : []).map((part) => {
        const set = (/** @type {Json | undefined} */ isShown) => setValue(path, isShown ? hidden.filter((other) => other !== part) : [...hidden, part]);
        return field("Parts", path, !hidden.includes(part), switchControl, { label: part, shape: part, set, still: true, shared: true });
    });
}

function showStaging() {
    if (state.tab !== "staging") return;
    const { camera, light, background } = state.facts;
    const lightField = (/** @type {string} */ name, /** @type {Json} */ value, /** @type {Field["control"]} */ control) =>
        field("Key light", [...lightPath(), name], value, control, { label: `Light ${titleOf(name).toLowerCase()}` });
    showFields(byId("staging"), [
        field("Picture", ["background"], background, colorControl),
        feature("ground"),
        feature("fog"),
        choice(["screen"], "Screen", [[undefined, "Top"], ["bottom", "Bottom"], ["wide", "Top, wide mode"]]),
        choice(["antialias"], "Anti-aliasing", [[undefined, "None"], ...named(["2x1", "2x2"])]),
        choice(["maps", "format"], "Map format", [[undefined, "Usual"], ...named(state.opened.map_formats)]),
        choice(["maps", "size"], "Map size", [[undefined, "Usual"], ...[32, 64, 128, 256, 512, 1024].map((side) => /** @type {[number, string]} */ ([side, String(side)]))]),
        field("Camera", ["camera", "yaw"], camera.yaw, slider(-360, 360)),
        field("Camera", ["camera", "pitch"], camera.pitch, slider(-90, 90)),
        field("Camera", ["camera", "zoom"], camera.zoom, slider(0.1, 8)),
        field("Camera", ["camera", "pan"], camera.pan, (label, set) => vectorControl(label, [-2, 2], set)),
        field("Camera", ["camera", "fov"], camera.fov, slider(0, 120), { label: "Field of view", help: "0 is orthographic" }),
        ...(light.directional ? [lightField("yaw", light.yaw, slider(-180, 180)), lightField("pitch", light.pitch, slider(-90, 90))] : []),
        lightField("color", valueNow([...lightPath(), "color"]) ?? "#ffffff", colorControl),
        lightField("intensity", valueNow([...lightPath(), "intensity"]) ?? 1, slider(0, 4)),
        ...placement(),
        ...partSwitches(),
    ]);
}

export function startStaging() {
    on("picture", showStaging);
    on("tab", showStaging);
}
