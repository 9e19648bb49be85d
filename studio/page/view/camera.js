// Orbit, pan and zoom, by pointer and by keyboard.
/** @import {Facts} from "../core/types.js" */
import { valueAt, withValue } from "../core/document.js";
import { arrowOf, byId, clamp, drag, rounded } from "../core/dom.js";
import { keysOf, ownValue, withSetting } from "../core/keys.js";
import { edit, state } from "../core/store.js";

const degreesPerHeight = 200;
const arrowStep = 0.025;

/**
 * @template {keyof Facts["camera"]} Name
 * @param {Name} name
 */
const present = (name) => /** @type {Facts["camera"][Name]} */ (ownValue(["camera", name]) ?? state.facts.camera[name]);

/** A fitted camera would swell and shrink as it turns. */
function pinned() {
    const isSteady = valueAt(state.document, ["camera", "fit"]) || keysOf("camera/yaw").length + keysOf("camera/pitch").length > 0;
    let document = state.document;
    for (const name of /** @type {const} */ (["target", "distance"])) {
        if (!isSteady && ownValue(["camera", name]) === undefined) document = withValue(document, ["camera", name], present(name));
    }
    return document;
}

/**
 * Gives a function that moves the picture from where it is now, right and up in picture heights.
 * @param {boolean} pans
 * @returns {(right: number, up: number) => void}
 */
function grab(pans) {
    const [yaw, pitch, [x, y]] = [present("yaw"), present("pitch"), present("pan")];
    return (right, up) => {
        if (pans) return edit(withSetting(state.document, ["camera", "pan"], [rounded(x + right, 3), rounded(y + up, 3)]), "camera");
        const turned = withSetting(pinned(), ["camera", "yaw"], rounded(yaw - right * degreesPerHeight, 1));
        edit(withSetting(turned, ["camera", "pitch"], rounded(clamp(pitch - up * degreesPerHeight, -90, 90), 1)), "camera");
    };
}

/** @param {number} factor */
const zoomBy = (factor) =>
    edit(withSetting(state.document, ["camera", "zoom"], rounded(clamp(present("zoom") * factor, 0.1, 40), 3)), "camera");

/** Back to the saved camera, or from there to a fitted one. */
export function resetView() {
    const saved = valueAt(state.opened.document, ["camera"]);
    const isSaved = JSON.stringify(saved) === JSON.stringify(valueAt(state.document, ["camera"]));
    edit(withValue(state.document, ["camera"], isSaved ? undefined : saved));
}

/** @param {(event: PointerEvent) => void} onClick */
export function startCamera(onClick) {
    const frame = byId("frame");
    frame.oncontextmenu = (event) => event.preventDefault();
    frame.onpointerdown = (start) => {
        const move = grab(start.shiftKey || start.button !== 0);
        const height = frame.clientHeight;
        drag(start, ({ clientX, clientY }) => move((clientX - start.clientX) / height, (start.clientY - clientY) / height), () => onClick(start));
    };
    frame.onwheel = (event) => {
        event.preventDefault();
        zoomBy(2 ** (-event.deltaY / 600));
    };
    frame.onkeydown = (event) => {
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        const arrow = arrowOf(event);
        if (arrow) grab(event.shiftKey)(arrow[0] * arrowStep, arrow[1] * arrowStep);
        else if (["+", "=", "-"].includes(event.key)) zoomBy(event.key === "-" ? 1 / 1.1 : 1.1);
        else return;
        event.preventDefault();
    };
    byId("reset-view").onclick = resetView;
}
