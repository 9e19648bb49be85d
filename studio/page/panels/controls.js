// One control for each type of value.
/** @import {Json} from "../core/types.js" */
import { fillSelect, make, onNumber, rounded, showValue } from "../core/dom.js";

/** @typedef {{parts: HTMLElement[], show: (value: Json) => void}} Control */
/** @typedef {(value: Json | undefined) => void} Setter Undefined takes a setting back. */

/** @type {(label: string, range: number[], set: (value: number) => void, whole?: boolean) => Control} */
export function numberControl(label, [low, high], set, whole = false) {
    const step = whole ? 1 : 10 ** Math.floor(Math.log10((high - low) / 100 || 1));
    const limits = { min: String(low), max: String(high) };
    const slider = make("input", { type: "range", ...limits, step: String(step), ariaLabel: label });
    const box = make("input", { type: "number", ...limits, step: whole ? "1" : "any", ariaLabel: `${label} value` });
    slider.oninput = () => {
        box.value = slider.value;
        set(slider.valueAsNumber);
    };
    onNumber(box, set);
    const show = (/** @type {Json} */ value) => {
        slider.value = String(value);
        showValue(box, rounded(Number(value), 3));
    };
    return { parts: [slider, box], show };
}

/** @type {(label: string, range: number[], set: Setter, axes?: string[]) => Control} */
export function vectorControl(label, range, set, axes = ["x", "y"]) {
    let vector = axes.map(() => 0);
    const sliders = axes.map((axis, index) =>
        numberControl(`${label} ${axis}`, range, (value) => set((vector = vector.map((old, at) => (at === index ? value : old))))));
    const rows = sliders.map(({ parts }) => make("div", { className: "control" }, ...parts));
    const show = (/** @type {Json} */ value) => {
        vector = /** @type {number[]} */ (value);
        sliders.forEach((slider, index) => slider.show(vector[index]));
    };
    return { parts: [make("div", { className: "control stacked" }, ...rows)], show };
}

/** @type {(label: string, set: Setter) => Control} */
export function switchControl(label, set) {
    const box = make("input", { type: "checkbox", ariaLabel: label, onchange: () => set(box.checked) });
    return { parts: [box], show: (value) => (box.checked = Boolean(value)) };
}

/** @type {(label: string, set: Setter) => Control} */
export function colorControl(label, set) {
    let alpha = "";
    const well = make("input", { type: "color", ariaLabel: label, oninput: () => set(well.value + alpha) });
    const box = make("input", { type: "text", spellcheck: false, ariaLabel: `${label} in hexadecimal`, required: true });
    box.pattern = "\\s*#?[0-9a-fA-F]{6}([0-9a-fA-F]{2})?\\s*";
    box.title = "#rrggbb or #rrggbbaa";
    const withHash = (/** @type {string} */ text) => `#${text.trim().replace("#", "").toLowerCase()}`;
    box.onchange = () => {
        delete box.dataset.typing;
        if (box.reportValidity()) set(withHash(box.value));
    };
    const show = (/** @type {Json} */ value) => {
        const color = withHash(String(value));
        alpha = color.slice(7);
        well.value = color.slice(0, 7);
        showValue(box, color);
    };
    return { parts: [well, box], show };
}

/**
 * A value that is none of the choices is shown all the same.
 * @type {(label: string, choices: () => [Json | undefined, string][], set: Setter) => Control}
 */
export function choiceControl(label, choices, set) {
    const select = make("select", { ariaLabel: label, onchange: () => set(JSON.parse(select.value) ?? undefined) });
    const show = (/** @type {Json} */ value) => {
        const chosen = JSON.stringify(value);
        /** @type {[string, string][]} */
        const options = choices().map(([choice, name]) => [JSON.stringify(choice ?? null), name]);
        if (!options.some(([key]) => key === chosen)) options.push([chosen, typeof value === "string" ? value : "Its own"]);
        fillSelect(select, options, chosen);
    };
    return { parts: [select], show };
}

/** @type {(names: string[]) => [string, string][]} */
export const named = (names) => names.map((name) => [name, name]);
