// The timeline's tracks. A key is dragged or moved with the arrows, and Delete removes it.
/** @import {Key} from "../core/types.js" */
import { objectOr, valueAt } from "../core/document.js";
import { arrowOf, byId, clamp, drag, inputById, make, onNumber, rebuild, selectById, showValue, titleOf } from "../core/dom.js";
import { keyAt, keysOf, onFrame, sequenceLength, trackName, trackPath, withKey } from "../core/keys.js";
import { allScopes, scopePath } from "../core/scopes.js";
import { edit, on, state } from "../core/store.js";
import { seek } from "./transport.js";

/** The chosen key is this track's at the playhead. */
let chosenTrack = "";

/**
 * "models/hero/set/rim" as "hero · Rim".
 * @param {string} track
 */
function labelOf(track) {
    const steps = trackPath(track);
    const owners = steps.slice(0, -1).filter((step) => !["models", "materials", "set"].includes(step));
    return [...owners, titleOf(steps[steps.length - 1])].join(" · ");
}

/** @param {number} time */
function moveChosen(time) {
    const key = keyAt(chosenTrack);
    if (!key || keyAt(chosenTrack, time)) return;
    edit(withKey(chosenTrack, key, /** @type {Key} */ ([time, ...key.slice(1)])), "key");
    seek(time);
    showTracks();
    focusChosen();
}

function focusChosen() {
    if (document.activeElement?.closest("#key-tools")) return;
    /** @type {HTMLElement | null} */ (byId("tracks").querySelector("[aria-pressed=true]") ?? byId("scrub"))?.focus();
}

function deleteChosen() {
    edit(withKey(chosenTrack, keyAt(chosenTrack), undefined));
    showTracks();
    byId("scrub").focus();
}

/** @type {(track: string, index: number, lane: HTMLElement) => HTMLElement} */
function keyButton(track, index, lane) {
    const choose = () => {
        chosenTrack = track;
        // The panels then show the key's value.
        const [owner] = allScopes().filter(([scope]) => track.startsWith(`${trackName(scopePath(scope))}/`)).at(-1) ?? [{}];
        if (JSON.stringify(owner) !== JSON.stringify(state.scope)) state.scope = owner;
        seek(keysOf(track)[index][0]);
    };
    const moveTo = (/** @type {number} */ time) => moveChosen(onFrame(clamp(time, 0, sequenceLength())));
    const button = make("button", { className: "key", onclick: choose });
    button.onpointerdown = (start) => {
        choose();
        const [from, secondsPerPixel] = [state.time, sequenceLength() / lane.clientWidth];
        drag(start, ({ clientX }) => moveTo(from + (clientX - start.clientX) * secondsPerPixel));
    };
    button.onkeydown = (event) => {
        const frames = (arrowOf(event)?.[0] ?? 0) * (event.shiftKey ? 10 : 1);
        if (!frames && event.key !== "Delete" && event.key !== "Backspace") return;
        event.preventDefault();
        choose();
        if (frames) moveTo(state.time + frames / state.facts.fps);
        else deleteChosen();
    };
    return button;
}

function showTracks() {
    const tracks = Object.keys(objectOr(valueAt(state.document, ["timeline"]))).filter((track) => Array.isArray(keysOf(track)));
    rebuild(byId("tracks"), tracks.map((track) => [track, keysOf(track).length]), () => tracks.map((track) => {
        const lane = make("div", { className: "lane" });
        lane.append(...keysOf(track).map((_, index) => keyButton(track, index, lane)));
        return make("div", { className: "track" }, make("span", { title: track }, labelOf(track)), lane);
    }));
    const chosen = keyAt(chosenTrack);
    tracks.forEach((track, row) => byId("tracks").children[row].querySelectorAll("button").forEach((button, index) => {
        const key = keysOf(track)[index];
        button.style.left = `${(100 * key[0]) / sequenceLength()}%`;
        button.ariaLabel = button.title = `${labelOf(track)} at ${key[0]} s`;
        button.ariaPressed = String(key === chosen);
    }));
    byId("key-tools").hidden = !chosen;
    if (!chosen) return;
    showValue(inputById("key-time"), chosen[0]);
    selectById("key-ease").value = (chosen[2] ?? "linear").toLowerCase();
}

export function startTracks() {
    onNumber(inputById("key-time"), moveChosen);
    byId("key-delete").onclick = deleteChosen;
    byId("key-ease").onchange = () => {
        const key = keyAt(chosenTrack);
        if (key) edit(withKey(chosenTrack, key, [key[0], key[1], selectById("key-ease").value]));
    };
    on("picture", showTracks);
}
