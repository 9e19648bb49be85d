// Why one pixel has its colour, as `pica200 explain` tells it.
import { ask } from "../core/api.js";
import { byId, canvasById, clamp, make, onNumber, rounded, titleOf } from "../core/dom.js";
import { on, state, viewRequest } from "../core/store.js";
import { showTab } from "./tabs.js";

/**
 * @typedef {object} Fragment
 * @property {string} pass
 * @property {string} material
 * @property {{unit: number, coordinates: number[], color: number[]}[]} texels
 * @property {{primary: number[], secondary: number[], lights: Light[]} | null} lighting
 * @property {{rgb: string, alpha: string, result: number[]}[]} stages
 * @property {{test: string, condition: string, passed: boolean}[]} tests
 * @property {string | null} rejected_by
 * @property {string | null} blend
 * @property {number[]} source
 * @property {{color: number[] | null}} after
 */
/** @typedef {{light: number, tables: {table: string, input: string, input_value: number, result: number}[]}} Light */

const settleMilliseconds = 60;
const position = ["X", "Y"].map((name) => make("input", { type: "number", min: "0", ariaLabel: name }));
const story = make("div");
let timer = 0;

/** @param {number[] | null} color */
function swatch(color) {
    const element = make("span", color ? { className: "swatch", title: color.join(", ") } : {});
    if (color) element.style.background = `rgb(${color.slice(0, 3).join()})`;
    return element;
}

/** @type {(label: string, color: number[] | null, ...lines: string[]) => HTMLElement} */
const step = (label, color, ...lines) =>
    make("div", { className: "step" }, make("span", { className: "muted" }, label), swatch(color),
        make("span", {}, ...lines.map((line) => make("code", {}, line))));

/**
 * A line for the names, one for the numbers and one for the result; none if the stage passes its input on.
 * @type {(half: string, equation: string) => string[]}
 */
const equationLines = (half, equation) =>
    /^previous(\.a)? = [^k]*$/.test(equation)
        ? []
        : equation.split(" = ").map((side, index) => `${index === 0 ? half : ""} = ${side.replace(/, (?=\d)/g, ",")}`);

/** @type {(fragment: Fragment, open: boolean) => HTMLElement} */
function fragmentSection({ pass, material, texels, lighting, stages, tests, rejected_by, blend, source, after }, open) {
    return make("details", { open },
        make("summary", {}, swatch(source), ` ${titleOf(pass)}${material && ` of ${material}`} `,
            make("span", { className: "muted" }, rejected_by ? `fails the ${rejected_by}` : "")),
        ...texels.map(({ unit, coordinates: [u, v], color }) =>
            step(`Texture ${unit}`, color, `(${color}) at ${rounded(u, 3)}, ${rounded(v, 3)}`)),
        ...(lighting?.lights ?? []).filter(({ tables }) => tables.length > 0).map(({ light, tables }) =>
            step(`Light ${light}`, null, ...tables.map(({ table, input, input_value, result }) =>
                `${table}(${input} = ${rounded(input_value, 3)}) = ${rounded(result, 3)}`))),
        ...(lighting ? /** @type {const} */ (["primary", "secondary"]).map((name) => step(titleOf(name), lighting[name], `(${lighting[name]})`)) : []),
        ...stages.flatMap(({ rgb, alpha, result }, number) => {
            const lines = [...equationLines("rgb", rgb), ...equationLines("a", alpha)];
            return lines.length > 0 ? [step(`Stage ${number}`, result, ...lines)] : [];
        }),
        ...tests.map(({ test, condition, passed }) => step(`${titleOf(test)} test`, null, `${condition}: ${passed ? "passes" : "fails"}`)),
        ...(blend ? [step("Written", after.color, blend)] : []));
}

function explainSoon() {
    const marker = byId("marker");
    marker.hidden = state.tab !== "pixel";
    clearTimeout(timer);
    if (marker.hidden) return;
    const { width, height } = canvasById("picture");
    const pixel = [width, height].map((side, axis) => {
        const box = position[axis];
        box.valueAsNumber = clamp(Math.floor(box.value === "" ? side / 2 : box.valueAsNumber), 0, side - 1);
        return box.valueAsNumber;
    });
    const [left, top, across, down] = [pixel[0] / width, pixel[1] / height, 1 / width, 1 / height].map((share) => `${100 * share}%`);
    Object.assign(marker.style, { left, top, width: across, height: down });
    timer = window.setTimeout(() => explain(pixel), settleMilliseconds);
}

/** @param {number[]} pixel */
async function explain(pixel) {
    try {
        /** @type {{color: number[], fragments: Fragment[]}} */
        const { color, fragments } = (await ask("explain", { ...viewRequest(), pixel })).facts;
        const decisive = fragments.filter(({ after, rejected_by }) => after.color && !rejected_by).at(-1);
        story.replaceChildren(
            make("h3", {}, swatch(color), ` ${color.join(", ")}`),
            make("p", { className: "muted" }, decisive ? "What fell on it, in the order of drawing:" : "This is the background."),
            ...fragments.map((fragment) => fragmentSection(fragment, fragment === decisive)));
    } catch {
        story.replaceChildren(); // the viewport reports a broken scene
    }
}

/** @param {PointerEvent} click */
export function explainClick({ clientX, clientY }) {
    const picture = canvasById("picture");
    const box = picture.getBoundingClientRect();
    position[0].valueAsNumber = ((clientX - box.left) * picture.width) / box.width;
    position[1].valueAsNumber = ((clientY - box.top) * picture.height) / box.height;
    showTab("pixel");
}

export function startPixel() {
    for (const box of position) onNumber(box, explainSoon);
    const boxes = make("div", { className: "control" }, ...position, make("span", { className: "muted" }, "or click one"));
    byId("pixel").append(make("div", { className: "field" }, make("span", {}, "Pixel"), boxes), story);
    on("picture", explainSoon);
    on("tab", explainSoon);
}
