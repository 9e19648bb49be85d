// Playing and scrubbing, and the clip and variants that the chosen model wears.
import { oneOrMany, sameName, valueAt, withValue } from "../core/document.js";
import { byId, inputById, make, onNumber, rebuild, rounded, showValue } from "../core/dom.js";
import { onFrame, sequenceLength, setValue } from "../core/keys.js";
import { inherited, scopePath } from "../core/scopes.js";
import { edit, on, state, update } from "../core/store.js";
import { choiceControl, named } from "../panels/controls.js";
import { showFields } from "../panels/fields.js";

let animation = 0;

function pause() {
    cancelAnimationFrame(animation);
    animation = 0;
    byId("play").textContent = "Play";
}

export function playOrPause() {
    if (animation) return pause();
    byId("play").textContent = "Pause";
    const start = performance.now() - 1000 * state.time;
    const advance = () => {
        const time = onFrame(((performance.now() - start) / 1000) % sequenceLength());
        if (time !== state.time) update({ time });
        animation = requestAnimationFrame(advance);
    };
    advance();
}

/** @param {number} time */
export function seek(time) {
    pause();
    update({ time });
}

function showClock() {
    const [length, fps] = [sequenceLength(), state.facts.fps];
    Object.assign(inputById("scrub"), { max: length * fps, step: 1, value: state.time * fps, ariaValueText: `${state.time} seconds` });
    showValue(inputById("time"), rounded(state.time, 3));
    showValue(inputById("length"), rounded(length, 3));
    byId("lanes").style.setProperty("--playhead", `${Math.min((100 * state.time) / length, 100)}%`);
    rebuild(byId("ticks"), length, () => {
        const decade = 10 ** Math.floor(Math.log10(length / 10));
        const spacing = decade * ([1, 2, 5].find((factor) => length / (decade * factor) <= 10) ?? 10);
        return Array.from({ length: Math.ceil(length / spacing - 0.3) }, (_, index) => {
            const tick = make("span", {}, String(rounded(index * spacing, 3)));
            tick.style.left = `${(100 * index * spacing) / length}%`;
            return tick;
        });
    });
}

const [clipBox, variantBox] = [make("span"), make("span", { className: "control" })];

function showPerformer() {
    const { name, clips, variants, clip } = state.facts.performer;
    const path = scopePath({ model: name });
    showFields(clipBox, clips.length === 0 ? [] : [{
        label: name ? `Clip of ${name}` : "Clip",
        path: [...path, "clip"],
        value: clip,
        control: (label, set) => choiceControl(label, () => [[false, "None"], ...named(state.facts.performer.clips)], set),
    }]);
    const worn = () => oneOrMany(inherited("variant", { model: name }).at(-1)).map(String);
    rebuild(variantBox, [name, variants], () => variants.map((variant) => {
        const toggle = () => {
            const others = worn().filter((other) => !sameName(other, variant));
            const chosen = others.length < worn().length ? others : [...others, variant];
            setValue([...path, "variant"], chosen.length > 0 || (name && valueAt(state.document, ["variant"])) ? chosen : undefined);
        };
        return make("button", { title: "Variant", onclick: toggle }, variant);
    }));
    variantBox.querySelectorAll("button").forEach((button, index) => {
        button.ariaPressed = String(worn().some((variant) => sameName(variant, variants[index])));
    });
}

export function startTransport() {
    byId("performer").append(clipBox, variantBox);
    byId("play").onclick = playOrPause;
    byId("scrub").oninput = () => seek(onFrame(inputById("scrub").valueAsNumber / state.facts.fps));
    onNumber(inputById("time"), seek);
    onNumber(inputById("length"), (seconds) => edit(withValue(state.document, ["duration"], seconds)));
    on("picture", () => {
        showClock();
        showPerformer();
    });
}
