// What the look costs the hardware: each pass's stages, the budgets, and what a console would object to.
/** @import {Pass} from "../core/types.js" */
import { ask } from "../core/api.js";
import { byId, make, rebuild, titleOf } from "../core/dom.js";
import { editsOf, on, state, update } from "../core/store.js";
import { paint } from "../view/pictures.js";
import { showTab } from "./tabs.js";

const hardware = { units: 3, stages: 6, tables: 7, vramKibibytes: 6144 };
const settleMilliseconds = 120;

/** @type {{button: HTMLElement, canvas: HTMLCanvasElement, stop: {draw?: number, stage: number}}[]} */
let thumbnails = [];
let timer = 0;

/** @type {(label: string, used: number, limit: number, unit?: string) => HTMLElement} */
const gauge = (label, used, limit, unit = "") =>
    make("div", { className: "gauge" },
        make("span", { className: "muted" }, label),
        make("progress", { max: limit, value: used, ariaLabel: label }),
        make("span", { className: used > limit ? "bad" : "" }, `${used} of ${limit}${unit}`));

/** @type {(name: string, pass: Pass) => HTMLElement} */
function passSection(name, pass) {
    const rows = (pass.stages ?? []).map(({ rgb, alpha }, stage) => {
        // A pass that is drawn once can be stopped in; the others show that stage in all of their draws.
        const stop = { draw: pass.scope === "frame" ? state.facts.last_draws[name] : undefined, stage };
        const canvas = make("canvas");
        const equations = make("span", {}, make("span", { className: "muted" }, `Stage ${stage}`),
            ...(rgb ? [make("code", {}, `rgb = ${rgb}`)] : []), ...(alpha ? [make("code", {}, `a = ${alpha}`)] : []));
        const button = make("button", { className: "stage" }, ...(pass.target === "color" ? [canvas] : [make("span")]), equations);
        button.disabled = pass.target !== "color";
        button.onclick = () => update({ view: { plane: state.view.plane, ...(button.ariaPressed === "true" ? {} : stop) } });
        if (!button.disabled) thumbnails.push({ button, canvas, stop });
        return button;
    });
    const owner = pass.scope === "frame" ? "" : ` of ${pass.material}`;
    return make("details", { open: name === "surface", ontoggle: drawThumbnailsSoon },
        make("summary", {}, titleOf(name), make("span", { className: "muted" }, owner)),
        gauge("Texture units", pass.units, hardware.units),
        gauge("Stages", rows.length, hardware.stages),
        gauge("Light tables", pass.tables, hardware.tables),
        ...rows);
}

function drawThumbnailsSoon() {
    clearTimeout(timer);
    const mine = (timer = window.setTimeout(async () => {
        for (const { button, canvas, stop } of thumbnails) {
            if (timer !== mine || !button.closest("details")?.open) continue;
            // The viewport reports a broken scene.
            await ask("frame", { edits: editsOf(), time: state.time, ...stop }).then((frame) => paint(canvas, frame), () => {});
        }
    }, settleMilliseconds));
}

const [budget, passList] = [make("div"), make("div")];

function showStages() {
    const { memory, diagnostics, triangles, draws, passes, last_draws: drawn } = state.facts;
    const hangs = diagnostics.some((diagnostic) => diagnostic.hangs);
    const health = { hidden: diagnostics.length === 0, className: hangs ? "bad" : "warn" };
    Object.assign(byId("health"), health, { textContent: hangs ? "A console would hang on this" : "A console may draw this differently" });
    if (state.tab !== "stages") return;

    const kibibytes = (/** @type {number} */ bytes) => Math.ceil(bytes / 1024);
    rebuild(budget, [memory, diagnostics, triangles, draws], () => [
        make("h3", {}, `${triangles.toLocaleString("en")} triangles in ${draws} draws`),
        gauge("VRAM, in KiB", kibibytes(memory.buffers + memory.textures), hardware.vramKibibytes),
        make("div", { className: "muted" }, `${kibibytes(memory.buffers)} of buffers and ${kibibytes(memory.textures)} of maps; ${kibibytes(memory.geometry)} of meshes besides`),
        ...diagnostics.map((diagnostic) => make("p", { className: `diagnostic ${diagnostic.hangs ? "bad" : "warn"}` }, diagnostic.text)),
    ]);
    rebuild(passList, [passes, drawn], () => {
        thumbnails = [];
        return Object.keys(drawn).filter((name) => passes[name]).map((name) => passSection(name, passes[name]));
    });
    for (const { button, stop } of thumbnails)
        button.ariaPressed = String(stop.stage === state.view.stage && stop.draw === state.view.draw);
    drawThumbnailsSoon();
}

export function startStages() {
    byId("stages").append(budget, make("h3", { className: "muted" }, "Passes"), passList);
    byId("health").onclick = () => showTab("stages");
    on("picture", showStages);
    on("tab", showStages);
}
